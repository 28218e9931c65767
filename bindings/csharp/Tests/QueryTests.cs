using System.Text.RegularExpressions;

namespace Tests;

internal static class QueryTests
{
    private static readonly Vector3[] Square = [new(0, 0, 0), new(10, 0, 0), new(10, 10, 0), new(0, 10, 0)];

    public static void EveryExportedCallIsWrapped()
    {
        var header = File.ReadAllText(Path.Combine(Root, "include/arcway.h"));
        var sources = string.Concat(Directory.GetFiles(Path.Combine(Root, "bindings/csharp/Arcway"), "*.cs").Select(File.ReadAllText));
        var used = Regex.Matches(sources, @"(?:Calls\.|Native\.arcway_)(\w+)\(").Select(Key).ToHashSet();
        var exported = Regex.Matches(header, @"arcway_(\w+)\(").Select(Key).ToArray();
        used.Add("pathjoin"); // arcway_path_join_within covers it.
        True(exported.Length > 100, "the header's calls");
        Equal(string.Join(' ', exported.Except(used)), "");

        static string Key(Match found) => found.Groups[1].Value.Replace("_", "").ToLowerInvariant();
    }

    public static void APolylineOfAnySizeIsWhole()
    {
        using var curve = ArcCurve.Circle(default, new(2, 0, 0), Vector3.UnitZ);
        using var path = ArcPath.Bake(curve);
        foreach (var (tolerance, least) in new[] { (1e-2, 30), (1e-8, 30_000) })
        {
            var (points, expected) = (path.Polyline(tolerance), new Vector3[path.Polyline(tolerance, Array.Empty<Vector3>())]);
            path.Polyline(tolerance, expected);
            True(points.Length > least && points.SequenceEqual(expected), $"all {expected.Length} points");
        }
    }

    public static void ACircleMatchesItsMathematics()
    {
        using var curve = ArcCurve.Circle(default, new(2, 0, 0), Vector3.UnitZ);
        using var path = ArcPath.Bake(curve);
        Near(path.Length, 4 * Math.PI, 1e-6);
        for (var angle = -7.0; angle < 7; angle += 0.37)
        {
            Vector3d outwards = new(Math.Cos(angle), Math.Sin(angle)), along = new(-outwards.Y, outwards.X);
            Near(path.Position(2 * angle), 2 * outwards);
            Near(path.Tangent(2 * angle), along, 1e-4);
            Near(path.Normal(2 * angle), -outwards, 1e-4);
            Near(path.Curvature(2 * angle), -0.5 * outwards, 1e-3);
            Near(Vector3.Transform(-Vector3.UnitZ, path.Frame(2 * angle).Rotation()), along, 1e-4);
        }
    }

    public static void SystemNumericsMatricesMeanWhatTheyUsuallyDo()
    {
        using var path = Loop();
        var (matrices, flat, turns) = (new Matrix4x4[1], new Matrix3x2[1], new Quaternion[1]);
        path.Transforms([13], matrices);
        path.Transforms([13], flat);
        path.Transforms([13], turns, new Placement { ForwardAxis = Axis.X });
        Near(Vector3.Transform(-Vector3.UnitZ, matrices[0]), new(10, 4, 0));
        Near(Vector2.Transform(Vector2.UnitX, flat[0]), new(10, 4, 0));
        Near(Vector3.Transform(Vector3.UnitX, turns[0]), Vector3.UnitY);

        var matrix = Matrix4x4.CreateFromYawPitchRoll(1, 2, 3) * Matrix4x4.CreateTranslation(4, 5, 6);
        using var moved = path.Transformed(matrix);
        Near(moved.Position(moved.Distance(2)), Vector3.Transform(Square[2], matrix));
    }

    public static void ABatchWritesOnlyItsOwnFieldOfAStruct()
    {
        using var path = Loop();
        var vertices = new Vector4[3];
        Array.Fill(vertices, new Vector4(-1));
        path.Positions([5, 15], VectorSpan.Of<Vector4>(vertices, Format.Float2, offset: 8));
        True(vertices.SequenceEqual([new(-1, -1, 5, 0), new(-1, -1, 10, 5), new(-1)]), "two fields written");
        Throws<ArgumentOutOfRangeException>(() => VectorSpan.Of<Vector4>(vertices, Format.Float3, offset: 8));
        Throws<ArgumentOutOfRangeException>(() => TransformSpan.Of<Vector4>(vertices, Layout.Pose));
    }

    public static void FailuresCarryTheNativeMessage()
    {
        var failure = Throws<ArcwayException>(() => ArcCurve.Polyline([Vector3.Zero, new(float.NaN)]));
        Equal(failure.Status, Status.NotFinite);
        True(failure.Message.Contains("points[1]"), failure.Message);
        using var path = Loop();
        Equal(Throws<ArcwayException>(() => path.Position(double.NaN)).Status, Status.NotFinite);
        Equal(Throws<ArcwayException>(() => path.Wrap(0, (Wrap)9)).Status, Status.InvalidArgument);
        Equal(Throws<ArcwayException>(() => ArcPath.Load(path.Save().AsSpan(0, 40))).Status, Status.InvalidData);
        Throws<ArcwayException>(() => path.Channel(7, 0));
        Throws<ArcwayException>(() => ArcTrajectory.RandomSpline(1, int.MaxValue, 1));
        Equal(Throws<ArgumentNullException>(() => ArcPath.Bake(null!)).ParamName, "curve");
    }

    public static void SpansThatDoNotFitAreRefused()
    {
        using var path = Loop();
        var numbers = new double[4];
        (string Name, Action Call)[] calls =
        [
            ("output", () => path.Positions(numbers, new Vector3[3])),
            ("output", () => path.Frames(numbers, new Frame[3])),
            ("output", () => path.Transforms(numbers, TransformSpan.Packed(new float[47], Layout.Rows3x4))),
            ("output", () => path.AdvanceCrowd(new Crowd(numbers, new double[4]), 1, new Matrix4x4[3])),
            ("output", () => path.Headings(numbers.AsSpan(0, 3), numbers.AsSpan(1))),
            ("speeds", () => path.KinematicsBatch(numbers, [1], [], new Kinematics[4])),
            ("lanes", () => _ = new Crowd(numbers, new double[4], [1])),
            ("travels", () => _ = new Crowd(numbers, numbers)),
            ("leave", () => ArcCurve.Hermite(Square, Square, Square.AsSpan(1))),
        ];
        Array.ForEach(calls, each => Equal(Throws<ArgumentException>(each.Call).ParamName, each.Name));
        path.Positions([], default);
    }

    public static void ACrowdWithNoRoomForItsCrossingsStaysPut()
    {
        using var path = Loop();
        var (travels, points, met) = (new double[2], new Vector3[2], new CrowdCrossing[2]);
        var crowd = new Crowd(travels, [6, 7]);
        True(!path.TryAdvanceCrowdWithMarkers(crowd, 1, points, [5], met.AsSpan(1), out var total), "no room");
        Equal((total, travels[1]), (2, 0));
        True(path.TryAdvanceCrowdWithMarkers(crowd, 1, points, [5], met, out total), "room");
        Equal((met[1].Follower, met[1].Crossing.Travel, points[1].X), (1, 5, 7));
    }

    public static void WhatIsReadBackMakesTheSameThing()
    {
        using var plain = ArcCurve.CatmullRom(Square, closed: true, alpha: 0.25);
        using var copy = ArcCurve.Create(plain.Info.Kind, plain.Points(), plain.Info.Closed, plain.Info.Parameter);
        True(copy.Save().SequenceEqual(plain.Save()), "the same curve");
        using var rich = ArcCurve.Load(plain.WithRolls([1, 2, 3, 4]).WithUps([.. Square.Select(_ => Vector3.UnitZ)])
            .WithMarkers([1.5]).WithChannel(Anchor.Distances, Interpolation.Step, [3, 9], [5, 6]).Save());
        Equal((rich.Rolls()[3], rich.Ups()[3].Z, rich.Markers().Single()), (4, 1, 1.5));
        Equal((rich.ChannelInfo(0).Interpolation, rich.ChannelKeys(0)[1], rich.ChannelValues(0)[1]), (Interpolation.Step, 9, 6));
        Equal(plain.WithChannel(Anchor.Knots, Interpolation.Linear, [], [1, 2, 3, 4]).ChannelCount, 1);
        Near(plain.Transformed(Matrix4x4.CreateScale(2)).Position(2), 2 * Square[2]);

        using var path = ArcPath.Load(ArcPath.Bake(rich, new BakeOptions { Tolerance = 1e-3 }).Save());
        Equal((path.Options.Tolerance, path.Audit().Passed), (1e-3, true));
        using var sine = ArcTrajectory.Load(ArcTrajectory.Sine(2, 3).Save());
        using var source = ArcCurve.Trajectory(sine, new Leg(default, Vector3.UnitX, Vector3.UnitY)).SourceTrajectory();
        True(ArcTrajectory.Create(source.Kind, source.Parameters()).Save().SequenceEqual(sine.Save()), "the same trajectory");
        var version = Version.Parse(ArcLibrary.VersionString);
        Equal(ArcLibrary.Version, version.Major * 1_000_000 + version.Minor * 1000 + version.Build);
    }

    public static void ThePlaygroundsDownloadLoads()
    {
        using var square = ArcPath.Load(System.IO.File.ReadAllBytes(Root + "/bindings/web/tests/download.arcway"));
        Near(square.Length, 272 + 32 * Math.PI, 1e-4);
        Near(square.Closest(new Vector3d(120, 50)).Position, new Vector3d(100, 50), 1e-4);
    }

    public static void ASlotRefusesAStaleEdit()
    {
        using ArcPath first = Loop(), second = first.Slice(0, 5);
        using var slot = ArcSlot.Create(first);
        True(slot.PublishIf(second, first.Version) && !slot.PublishIf(first, first.Version), "one edit wins");
        Near(slot.Acquire().Length, 5);
        slot.Publish(first);
        Equal(slot.Version, first.Version);
    }

    public static void QueriesMakeNoGarbage()
    {
        using var path = Loop();
        using var arc = ArcTrajectory.Sine(1, 2);
        using var run = ArcProfile.Fastest(path, new SpeedLimits { TopSpeed = 5, Acceleration = 2 });
        var (travels, speeds, points, matrices) = (new double[9], new double[9], new Vector3d[9], new Matrix4x4[9]);
        var (met, places, homings, markers) = (new CrowdCrossing[9], new Closest[9], new Homing[9], new double[1]);
        Throws<InvalidOperationException>(() => NoGarbage(() => GC.KeepAlive(new double[99])));
        NoGarbage(() =>
        {
            path.Frame(path.Wrap(77).Distance).Rotation();
            path.Track(3, path.Position(1) + path.Tangent(2) + path.Curvature(3), 2);
            path.Ahead(run.State(2).Distance, 3, path.Closest(Vector3.One).Position);
            path.Crossings(0, 99, markers, stackalloc Crossing[4]);
            path.StretchesWithin(default, 3, stackalloc Stretch[4]);
            path.Positions(travels, points);
            path.ClosestBatch(points, places);
            path.Transforms(travels, matrices);
            path.TryAdvanceCrowdWithMarkers(new Crowd(travels, speeds), 1, matrices, markers, met, out _);
            homings.AsSpan().Fill(arc.Launch(Leg.Sideways(default, Vector3.One, Vector3.UnitY)));
            arc.Home(ref homings[0], Vector3.One, 0.1);
            arc.HomeBatch(homings, points, speeds);
        });
    }

    private static ArcPath Loop()
    {
        using var curve = ArcCurve.Polyline(Square, closed: true);
        return ArcPath.Bake(curve);
    }
}
