namespace Tests;

/// <summary>What a newcomer tries, rightly or wrongly.</summary>
internal static class MistakeTests
{
    public static void AnswersPrintTheirFields()
    {
        using var path = Line();
        Equal(path.Frame(0).ToString().Replace("-0", "0"), "{ Position = <0, 0, 0>, Forward = <1, 0, 0>, Up = <0, 1, 0> }");
        Equal(new Stretch(0.5, 2).ToString(), "{ From = 0.5, To = 2 }");
    }

    public static void ANegativeIndexOrCountIsNamed()
    {
        using var path = Line();
        Equal(Throws<ArgumentOutOfRangeException>(() => path.Channel(-1, 0)).ParamName, "channel");
        Equal(Throws<ArgumentOutOfRangeException>(() => path.FromParent(0, -1)).ParamName, "parent");
        Equal(Throws<ArgumentOutOfRangeException>(() => ArcTrajectory.RandomSpline(1, -1, 1)).ParamName, "count");
    }

    public static void DefaultsAndEmptySpansAreHarmless()
    {
        using var path = Line();
        using var lob = ArcTrajectory.Sine(0, 0, arch: 5);
        path.AdvanceCrowd(default, 1, default);
        path.Positions([], Array.Empty<Vector3>());
        Homing unlaunched = default;
        lob.Home(ref unlaunched, new(3, 0), 1);
        Near(unlaunched.Position, new(1, 0));
        Near(lob.Launch(default).Direction.Length(), 1);
        Throws<ArcwayException>(() => ArcCurve.Spline(null));
        Throws<ArgumentNullException>(() => ArcPath.Bake(null!));
    }

    public static void ANaNIsNamedAndMovesNothing()
    {
        using var path = Line();
        using var lob = ArcTrajectory.Sine(0, 0, arch: 5);
        var (travels, missile) = (new[] { 1.0 }, lob.Launch(new Leg(Vector3.One, new(9, 0), Vector3.UnitY)));
        var step = Throws<ArcwayException>(() => path.AdvanceCrowd(new Crowd(travels, [2]), double.NaN, new Vector2[1]));
        var aim = Throws<ArcwayException>(() => lob.Home(ref missile, new(double.NaN, 0), 1));
        Equal((step.Message, travels[0]), ("dt is not finite: NaN", 1));
        Equal((aim.Message, missile.Position), ("target is not finite: NaN", Vector3.One));
    }

    private static ArcPath Line()
    {
        using var curve = ArcCurve.Polyline([Vector3.Zero, new(10, 0, 0)]);
        return ArcPath.Bake(curve);
    }
}
