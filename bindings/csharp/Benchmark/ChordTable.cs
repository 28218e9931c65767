using System.Runtime.CompilerServices;

namespace Benchmark;

/// <summary>
/// The peer: the fewest equal-t chords a segment that reach 0.1 mm, float distances rescaled to each
/// segment's length, and two branch-free searches with no bounds checks, inlined into the caller.
/// </summary>
internal sealed unsafe class ChordTable
{
    public const double Tolerance = 1e-4;
    private readonly Cubic[] cubics;
    private readonly double[] starts;
    private readonly float[] distances;
    private readonly int chords;
    private readonly double step;

    private ChordTable(Vector3d[] points, ArcPath exact, int chords)
    {
        var segments = points.Length / 3;
        (this.chords, step) = (chords, 1.0 / chords);
        (cubics, starts, distances) = (new Cubic[segments], new double[segments], new float[segments * (chords + 1)]);
        var sums = new double[chords + 1];
        for (var segment = 0; segment < segments; segment++)
        {
            var p = points.AsSpan(3 * segment);
            Vector3d a = 3 * (p[1] - p[0]), b = 3 * (p[2] - 2 * p[1] + p[0]), c = p[3] - p[0] + 3 * (p[1] - p[2]);
            cubics[segment] = new Cubic { Start = p[0], A = a, B = b, C = c };
            for (var chord = 0; chord < chords; chord++)
            {
                var t = (chord + 0.5) * step;
                sums[chord + 1] = sums[chord] + (a + c * (step * step / 4) + t * (2 * b + 3 * t * c)).Length();
            }
            starts[segment] = exact.Distance(segment);
            var scale = (exact.Distance(segment + 1) - starts[segment]) / sums[chords];
            for (var chord = 0; chord <= chords; chord++)
            {
                distances[segment * (chords + 1) + chord] = (float)(sums[chord] * scale);
            }
        }
    }

    public static ChordTable Fewest(ArcCurve curve)
    {
        using var exact = ArcPath.Bake(curve, new BakeOptions { Tolerance = Tolerance / 100 });
        var (points, low, high) = (curve.Points(), 0, 1024);
        while (high - low > 1)
        {
            var middle = (low + high) / 2;
            (low, high) = new ChordTable(points, exact, middle).Reaches(exact) ? (low, middle) : (middle, high);
        }
        return new ChordTable(points, exact, high);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Vector3 Position(double distance) => Position(ref cubics[Locate(distance, out var t)], t);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Vector3 Tangent(double distance) => Vector3.Normalize(Derivative(ref cubics[Locate(distance, out var t)], t));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Matrix4x4 Transform(double distance)
    {
        ref var cubic = ref cubics[Locate(distance, out var t)];
        return Matrix4x4.CreateWorld(Position(ref cubic, t), Derivative(ref cubic, t), Vector3.UnitY);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Vector3 Position(ref Cubic k, double t) => new(
        (float)(k.Start.X + t * (k.A.X + t * (k.B.X + t * k.C.X))),
        (float)(k.Start.Y + t * (k.A.Y + t * (k.B.Y + t * k.C.Y))),
        (float)(k.Start.Z + t * (k.A.Z + t * (k.B.Z + t * k.C.Z))));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Vector3 Derivative(ref Cubic k, double t) => new(
        (float)(k.A.X + t * (2 * k.B.X + 3 * t * k.C.X)),
        (float)(k.A.Y + t * (2 * k.B.Y + 3 * t * k.C.Y)),
        (float)(k.A.Z + t * (2 * k.B.Z + 3 * t * k.C.Z)));

    /// <summary>
    /// The JIT emits no conditional move in a loop. Numbers that are not negative order as their bits
    /// do, so the sign of a difference of bits is the mask.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private nint Locate(double distance, out double t)
    {
        fixed (double* first = &starts[0])
        fixed (float* rows = &distances[0])
        {
            nint segment = 0, chord = 0;
            var key = BitConverter.DoubleToInt64Bits(distance);
            for (nint size = starts.Length, half; size > 1; size -= half)
            {
                half = size >> 1;
                segment += half & (nint)((((long*)first)[segment + half] - key - 1) >> 63);
            }
            var local = (float)(distance - first[segment]);
            var row = rows + segment * (chords + 1);
            key = BitConverter.SingleToInt32Bits(local) + 1;
            for (nint size = chords, half; size > 1; size -= half)
            {
                half = size >> 1;
                chord += half & (nint)((((int*)row)[chord + half] - key) >> 63);
            }
            t = ((double)chord + (local - row[chord]) / (row[chord + 1] - row[chord])) * step;
            return segment;
        }
    }

    /// <summary>The error peaks halfway along a chord. It is taken in doubles, before any rounding.</summary>
    private bool Reaches(ArcPath exact)
    {
        for (var i = 0; i < distances.Length - 1; i++)
        {
            var middle = starts[i / (chords + 1)] + (distances[i] + distances[i + 1]) / 2.0;
            var k = cubics[Locate(middle, out var t)];
            if ((k.Start + t * (k.A + t * (k.B + t * k.C)) - exact.PositionD(middle)).Length() > Tolerance)
            {
                return false;
            }
        }
        return true;
    }

    private struct Cubic
    {
        public Vector3d Start, A, B, C;
    }
}
