using System.Diagnostics;
using System.Runtime.InteropServices;
using Benchmark;

Console.WriteLine($"{RuntimeInformation.FrameworkDescription}: ns for each item, at random distances and 0.1 mm");
Console.WriteLine($"{"",-44}{"arcway",10}{"chords",10}{"ratio",8}");
Run("cubic", ArcCurve.Bezier(new Vector3[] { new(0, 0, 0), new(2, 6, 0), new(8, -2, 0), new(10, 4, 0) }));
Run("track", Winding(1, 64, 31));
Run("road", Winding(2, 4096, 25));
BareCalls.Run(Winding(1, 64, 31));

static void Run(string name, ArcCurve curve)
{
    const int Count = 16384;
    var options = new BakeOptions { Tolerance = ChordTable.Tolerance };
    using var path = ArcPath.Bake(curve, options);
    var (table, random) = (ChordTable.Fewest(curve), new Random(1));
    var distances = Enumerable.Range(0, Count).Select(_ => random.NextDouble() * path.Length).ToArray();
    var (points, matrices) = (new Vector3[Count], new Matrix4x4[Count]);
    var (travels, speeds) = (distances.ToArray(), Enumerable.Repeat(5.0, Count).ToArray());

    void Race(string operation, Action ours, Action peer)
    {
        // The best of many short turns each, so that other work on the machine does not count.
        var (best, peerBest) = (double.MaxValue, double.MaxValue);
        for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < 400;)
        {
            best = Math.Min(best, Timing.Nanoseconds(ours) / Count);
            peerBest = Math.Min(peerBest, Timing.Nanoseconds(peer) / Count);
        }
        Console.WriteLine($"{name + ": " + operation,-44}{best,10:f1}{peerBest,10:f1}{peerBest / best,8:f1}");
    }

    void PeerPositions() => Loops.Positions(table, distances, points);
    void PeerTangents() => Loops.Tangents(table, distances, points);
    void PeerTransforms() => Loops.Transforms(table, distances, matrices);
    Race("position, one call", () => Loops.Positions(path, distances, points), PeerPositions);
    Race("position, one bare P/Invoke", () => Loops.BarePositions(BareCalls.Pointer(path), distances, points), PeerPositions);
    Race("positions, batches of 64", () => Loops.SmallBatches(path, distances, points), PeerPositions);
    Race("positions, one batch", () => path.Positions(distances, points), PeerPositions);
    Race("tangent, one call", () => Loops.Tangents(path, distances, points), PeerTangents);
    Race("tangents, one batch", () => path.Tangents(distances, points), PeerTangents);
    Race("transforms, one batch", () => path.Transforms(distances, matrices), PeerTransforms);
    Race("crowd step", () => path.AdvanceCrowd(new Crowd(travels, speeds, wrap: Wrap.Loop), 0.016, matrices), PeerTransforms);
}

// The same chains as `winding` in tests/common/mod.rs.
static ArcCurve Winding(ulong seed, int segments, double meanStep)
{
    double Between(double low, double high)
    {
        seed = seed * 6364136223846793005 + 1442695040888963407;
        return low + (high - low) * (((seed ^ (seed >> 32)) * 0xd6e8feb86659fd93) >> 11) / (1L << 53);
    }
    Vector3d Direction(double heading)
    {
        var direction = new Vector3d(Math.Cos(heading), Between(-0.1, 0.1), Math.Sin(heading));
        return direction * (1 / direction.Length());
    }
    var (points, heading, tangent) = (new List<Vector3d> { default }, 0.0, new Vector3d(1, 0));
    for (var i = 0; i < segments; i++)
    {
        var (step, turn) = (meanStep * Between(0.4, 1.6), Between(-0.9, 0.9));
        var end = points[^1] + step * Direction(heading + turn / 2);
        points.Add(points[^1] + tangent * step * Between(0.2, 0.45));
        tangent = Direction(heading += turn);
        points.AddRange([end - tangent * step * Between(0.2, 0.45), end]);
    }
    return ArcCurve.BezierD(points.ToArray());
}
