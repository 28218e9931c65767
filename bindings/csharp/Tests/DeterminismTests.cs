using System.Runtime.InteropServices;

namespace Tests;

/// <summary>tests/determinism/scenario.c, call for call, through the public API.</summary>
internal static class DeterminismTests
{
    private const ulong Start = 0xcbf29ce484222325;
    private const int N = 37, Knots = 12, Room = 4096;
    private static readonly Vector3d Origin = new(1, 2, 3);
    private static readonly double[] Markers = [0, 1.5, 7.25];
    private static ulong hash;
    private static uint seed;

    private delegate void Batch<T>(Span<T> output);

    private delegate int Listing<T>(Span<T> output);

    private delegate void VectorBatch(VectorSpan output);

    public static void TheHashIsTheCLibrarys()
    {
        (hash, seed) = (Start, 1);
        var (points, directions) = (new Vector3d[Knots], new Vector3d[Knots]);
        for (var i = 0; i < Knots; i++)
        {
            (points[i], directions[i]) = (DrawPoint(), DrawPoint());
        }
        double[] numbers = [0.5, -1.25, 2, 0.75];
        ArcTrajectory[] trajectories =
        [
            ArcTrajectory.Linear(),
            ArcTrajectory.Sine(2.25, 1.5, true, 0.5),
            ArcTrajectory.Polynomial(numbers),
            ArcTrajectory.Spline(numbers),
            ArcTrajectory.RandomSpline(42, 6, 2),
        ];
        foreach (var trajectory in trajectories)
        {
            var leg = DrawLeg();
            Fly(trajectory);
            Record(ArcPath.Bake(ArcCurve.Trajectory(trajectory, leg)));
        }
        EveryCurve(points, directions);

        var curve = Annotated(points, directions);
        Record(ArcPath.Bake(curve, new() { Chords = 16, Up = new(0, 0, 1), FrameMode = FrameMode.Upright }));
        Record(ArcPath.Bake(curve, new() { Tolerance = 1e-8, FrameMode = FrameMode.Transported, Blend = Blend.Even }));
        Record(ArcPath.Bake(curve, new() { Tolerance = 1e-3, FrameMode = FrameMode.Authored, Blend = Blend.Parameter }));
        var path = ArcPath.Bake(curve);
        Mix(path.Audit());
        Edit(path, curve, points);
        Derive(path, trajectories[1]);
        for (var easing = Easing.Linear; easing <= Easing.Smoothstep; easing++)
        {
            Play(ArcProfile.Eased(50, 7, easing));
        }
        Play(ArcProfile.Timetable([0, 2, 3, 7], [0, 9, 9, 30], 1, 2));
        Equal($"{hash:x16}", File.ReadAllText(Path.Combine(Root, "tests/determinism/hash.txt")).Trim());
    }

    private static void MixAll<T>(ReadOnlySpan<T> items) where T : unmanaged
    {
        foreach (var value in MemoryMarshal.AsBytes(items))
        {
            hash = (hash ^ value) * 0x100000001b3;
        }
    }

    private static void Mix<T>(params T[] items) where T : unmanaged => MixAll<T>(items);

    private static void Take<T>(Batch<T> batch, int count = N) where T : unmanaged
    {
        var output = new T[count];
        batch(output);
        Mix(output);
    }

    private static void TakeList<T>(Listing<T> list) where T : unmanaged
    {
        var output = new T[Room];
        Mix(output[..list(output)]);
    }

    private static double Draw() => ((seed = seed * 1664525 + 1013904223) >> 16) / 65536.0;

    private static Vector3d DrawPoint() => new(Draw() * 32 - 16, Draw() * 8 - 4, Draw() * 32 - 16);

    private static Leg DrawLeg() => Leg.Sideways(DrawPoint(), DrawPoint(), Vector3.UnitY);

    private static void Fly(ArcTrajectory trajectory)
    {
        var (legs, homings, targets, times) = (new Leg[N], new Homing[N], new Vector3d[N], new double[N]);
        for (var i = 0; i < N; i++)
        {
            (legs[i], times[i], targets[i]) = (DrawLeg(), Draw(), DrawPoint());
            Mix(trajectory.PositionD(legs[i], times[i]), trajectory.VelocityD(legs[i], times[i]));
            homings[i] = i % 2 == 1 ? trajectory.Launch(legs[i], targets[i]) : trajectory.Launch(legs[i]);
            trajectory.Home(ref homings[i], targets[i], 4);
        }
        trajectory.HomeBatch(homings, targets, times);
        Mix(homings);
        Take<Vector3>(output => trajectory.Positions(legs, times, output, Origin));
        Take<Vector3d>(output => trajectory.Velocities(legs, times, output));
        Mix(trajectory.Save());
    }

    private static void AskByDistance(ArcPath path, double[] distances, double[] speeds)
    {
        foreach (var (at, speed) in distances.Zip(speeds, (at, speed) => (at, speed)))
        {
            Mix(path.PositionD(at), path.TangentD(at), path.NormalD(at), path.CurvatureD(at));
            Mix(path.Heading(at), path.Parameter(at), path.Distance(speed));
            Mix(path.Kinematics(at, speed, 2));
            Mix(path.Frame(at));
            Mix(path.Frame(at).RotationD(Axis.X, Axis.Z));
        }
        VectorBatch[] batches =
        [
            output => path.Positions(distances, output, Origin),
            output => path.Tangents(distances, output),
            output => path.Normals(distances, output),
            output => path.Curvatures(distances, output),
            output => path.EvenPoints(output, Origin),
        ];
        Array.ForEach(batches, batch => Take<Vector3>(output => batch(output)));
        Array.ForEach(batches, batch => Take<Vector2>(output => batch(output)));
        Array.ForEach(batches, batch => Take<Vector3d>(output => batch(output)));
        Array.ForEach(batches, batch => Take<Vector2d>(output => batch(output)));
        Take<Vector3>(output => path.Positions(distances, output, Origin));
        Take<double>(output => path.Headings(distances, output));
        Take<Frame>(output => path.Frames(distances, output));
        Take<Kinematics>(output => path.KinematicsBatch(distances, speeds, speeds, output));
    }

    private static void AskFromPoints(ArcPath path, double[] distances)
    {
        var (points, windows) = (new Vector3d[N], new Stretch[N]);
        for (var i = 0; i < N; i++)
        {
            var (point, at) = (points[i] = DrawPoint(), distances[i]);
            windows[i] = new Stretch(at, at + 8);
            Mix(path.Closest(point), path.ClosestWithin(point, at, at + 8), path.Ahead(at, 3), path.Track(at, point, 5));
            TakeList<Stretch>(output => path.StretchesWithin(point, 6, output));
        }
        Take<Closest>(output => path.ClosestBatch(points, output));
        Take<Closest>(output => path.ClosestWithinBatch(points, windows, output));
        Mix(path.Bounds());
        TakeList<Vector3d>(output => path.Polyline(0.125, output));
    }

    private static void Follow(ArcPath path, double[] travels, double[] speeds)
    {
        int[] floats = [12, 12, 16, 3, 4, 7, 8, 6, 2, 3];
        for (var i = 0; i < floats.Length; i++)
        {
            var (layout, wrap, from, lanes) = ((Layout)i, (Wrap)(i % 4), travels[i], i % 3 != 0 ? speeds : []);
            var (placement, written) = (new Placement { Origin = Origin }, new float[N * floats[i]]);
            var crowd = new Crowd(travels, speeds, lanes, wrap);
            var output = TransformSpan.Packed(written, layout);
            Mix(path.Wrap(from * 4, wrap));
            TakeList<Crossing>(met => path.Crossings(from, 100, Markers, met, wrap));
            TakeList<Crossing>(met => path.StoredCrossings(from, -100, met, wrap));
            path.Transforms(travels, output, placement);
            Mix(written);
            path.AdvanceCrowd(crowd, 0.5, output, placement);
            Mix(written);
            var crossings = new CrowdCrossing[Room];
            True(path.TryAdvanceCrowdWithMarkers(crowd, 2, output, Markers, crossings, out var total, placement), "room");
            Mix(crossings[..total]);
            Mix(written);
            Mix(travels);
        }
    }

    private static void Play(ArcProfile profile)
    {
        var (times, distances) = (new double[N], new double[N]);
        Mix(profile.Duration);
        for (var i = 0; i < N; i++)
        {
            (times[i], distances[i]) = (Draw() * 1.25 * profile.Duration, Draw() * profile.Length);
            Mix(profile.State(times[i]));
            Mix(profile.Time(distances[i]));
        }
        Take<ProfileState>(output => profile.States(times, output));
        Take<double>(output => profile.Distances(times, output));
        Take<double>(output => profile.Times(distances, output));
    }

    private static ulong Answers(ArcPath path)
    {
        var outer = (hash, seed);
        (hash, seed) = (Start, 7);
        Mix(path.Report with { Bytes = 0 });
        Mix(path.Length);
        Mix(path.Entries());
        Mix(path.Markers());
        var (distances, speeds) = (new double[N], new double[N]);
        for (var i = 0; i < N; i++)
        {
            (distances[i], speeds[i]) = ((Draw() * 1.25 - 0.125) * path.Length, Draw() * 8 - 2);
        }
        (distances[0], distances[1]) = (0, path.Length);

        using var curve = path.Curve();
        Array.ForEach(speeds, t => Mix(curve.PositionD(t), curve.DerivativeD(t), curve.SecondDerivativeD(t)));
        Mix(curve.Save());
        for (var channel = 0; channel < curve.ChannelCount; channel++)
        {
            Mix(path.Channel(channel, path.Length / 2));
            Take<double>(output => path.ChannelValues(channel, distances, output));
        }
        AskByDistance(path, distances, speeds);
        AskFromPoints(path, distances);
        Follow(path, distances, speeds);
        Play(ArcProfile.Fastest(path, new()
        {
            Ends = curve.Info.Closed ? RunEnds.FlyingLap : RunEnds.Speeds,
            TopSpeed = 12,
            Acceleration = 3,
            Braking = 5,
            SidewaysAcceleration = 4,
            UseSpeedChannel = curve.ChannelCount > 0,
        }));
        var result = hash;
        (hash, seed) = outer;
        return result;
    }

    private static void Record(ArcPath path)
    {
        Mix(Answers(path));
        Mix(path.Save());
    }

    private static void EveryCurve(Vector3d[] points, Vector3d[] tangents)
    {
        ArcCurve[] Kinds(bool closed) =>
        [
            ArcCurve.BezierD(points.AsSpan(0, closed ? 9 : 10), closed),
            ArcCurve.CatmullRomD(points, closed, closed ? 0.5 : 0.25),
            ArcCurve.HermiteD(points.AsSpan(0, 8), tangents.AsSpan(0, 8), tangents.AsSpan(closed ? 1 : 0, 8), closed),
            ArcCurve.PolylineD(points, closed),
            ArcCurve.SplineD(points, closed),
            ArcCurve.BSplineD(points, closed),
            ArcCurve.RoundedPolylineD(points, 2, closed),
        ];
        Vector3[] cusp = [new(0, 0, 0), new(8, 8, 0), new(0, 8, 0), new(8, 0, 0), new(8, 0, 0), new(9, 1, 4), new(9, 9, 4)];
        ArcCurve[] curves =
        [
            .. Kinds(false),
            .. Kinds(true),
            ArcCurve.Arc(points[0], points[1], points[2], 4),
            ArcCurve.Circle(points[3], points[4], points[5]),
            ArcCurve.ArcThrough(points[6], points[7], points[8]),
            ArcCurve.Bezier(cusp),
        ];
        Array.ForEach(curves, curve => Record(ArcPath.Bake(curve)));
    }

    private static ArcCurve Annotated(Vector3d[] points, Vector3d[] ups)
    {
        var (keys, values) = (new double[Knots], new double[Knots]);
        for (var i = 0; i < Knots; i++)
        {
            (keys[i], values[i]) = (i + Draw(), 1 + Draw());
        }
        var marked = ArcCurve.CatmullRomD(points, closed: true).WithUpsD(ups).WithRolls(values).WithMarkers(keys);
        return Enumerable.Range(0, 3).Aggregate(marked, (curve, i) => curve.WithChannel((Anchor)i, (Interpolation)(2 - i), keys, values));
    }

    private static void Edit(ArcPath path, ArcCurve curve, Vector3d[] points)
    {
        points[4] = DrawPoint();
        var edited = path.Rebake(curve.WithPointsD(points));
        for (var i = 0; i < N; i++)
        {
            Mix(path.MapDistance(edited, i * 5.0, (Keep)(i % 3)));
            Mix(path.MapTravel(edited, i * 20.0, (Keep)(i % 3), (Wrap)(i % 4)));
        }
        Record(edited);
    }

    private static void Derive(ArcPath path, ArcTrajectory weave)
    {
        var slice = path.Slice(150, 30);
        var reversed = slice.Reversed();
        var lane = slice.Offset(new() { Sideways = 0.25, Up = 0.125, WeaveSideways = 0.25 }, weave);
        var planar = reversed.Offset(new() { Planar = true, Sideways = 0.375 });
        foreach (var made in new[] { slice, reversed, lane, planar, ArcPath.Join([slice, planar], closed: true, weld: 0.5) })
        {
            Mix(made.ToParent(20));
            Mix(made.FromParent(20));
            Record(made);
        }
        Record(path.Transformed(new Matrix4x4(2, 0, 0, 0, 0.5f, 1, 0, 0, 0, 0, -1, 0, 1e6f, 0, 0, 1)));
    }
}
