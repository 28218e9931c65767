#nullable enable
using System;
using System.Numerics;

namespace Arcway
{
    /// <summary>Geometry as it was authored. It never changes: an edit makes a new one. Knot i is at t = i.</summary>
    public sealed partial class ArcCurve : ArcHandle
    {
        internal ArcCurve(IntPtr pointer) : base(pointer, static held => Native.arcway_curve_release(held)) { }

        /// <summary>Its kind, number of segments and parameter, and whether it is closed.</summary>
        public CurveInfo Info => Calls.CurveInfo(this);

        /// <summary>Cubic Bezier segments. For n of them give 3n + 1 points, or 3n if <paramref name="closed"/>.</summary>
        public static ArcCurve Bezier(ReadOnlySpan<Vector3> points, bool closed = false) =>
            BezierD(Spans.Widen(points), closed);

        /// <summary>Cubic Bezier segments, from doubles.</summary>
        public static ArcCurve BezierD(ReadOnlySpan<Vector3d> points, bool closed = false) =>
            Calls.CurveBezier(points, closed);

        /// <summary>
        /// A Catmull-Rom curve through every point. <paramref name="alpha"/> is 0 for uniform, 0.5 for centripetal
        /// and 1 for chordal.
        /// </summary>
        public static ArcCurve CatmullRom(ReadOnlySpan<Vector3> points, bool closed = false, double alpha = 0.5) =>
            CatmullRomD(Spans.Widen(points), closed, alpha);

        /// <summary>A Catmull-Rom curve through every point, from doubles.</summary>
        public static ArcCurve CatmullRomD(ReadOnlySpan<Vector3d> points, bool closed = false, double alpha = 0.5) =>
            Calls.CurveCatmullRom(points, closed, alpha);

        /// <summary>A curve through every point, with the given derivatives by t on arriving and leaving.</summary>
        public static ArcCurve Hermite(ReadOnlySpan<Vector3> points, ReadOnlySpan<Vector3> arrive, ReadOnlySpan<Vector3> leave, bool closed = false) =>
            HermiteD(Spans.Widen(points), Spans.Widen(arrive), Spans.Widen(leave), closed);

        /// <summary>
        /// A curve through every point, with the given derivatives by t on arriving and leaving, from doubles.
        /// </summary>
        public static ArcCurve HermiteD(ReadOnlySpan<Vector3d> points, ReadOnlySpan<Vector3d> arrive, ReadOnlySpan<Vector3d> leave, bool closed = false) =>
            Calls.CurveHermite(points, arrive, leave, closed);

        /// <summary>Straight lines through at least two points.</summary>
        public static ArcCurve Polyline(ReadOnlySpan<Vector3> points, bool closed = false) =>
            PolylineD(Spans.Widen(points), closed);

        /// <summary>Straight lines through at least two points, from doubles.</summary>
        public static ArcCurve PolylineD(ReadOnlySpan<Vector3d> points, bool closed = false) =>
            Calls.CurvePolyline(points, closed);

        /// <summary>
        /// A curve through every point with continuous curvature. <paramref name="alpha"/> is as for Catmull-Rom.
        /// </summary>
        public static ArcCurve Spline(ReadOnlySpan<Vector3> points, bool closed = false, double alpha = 0.5) =>
            SplineD(Spans.Widen(points), closed, alpha);

        /// <summary>A curve through every point with continuous curvature, from doubles.</summary>
        public static ArcCurve SplineD(ReadOnlySpan<Vector3d> points, bool closed = false, double alpha = 0.5) =>
            Calls.CurveSpline(points, closed, alpha);

        /// <summary>
        /// A uniform cubic B-spline, which passes near its points. Give an end point three times to reach it.
        /// </summary>
        public static ArcCurve BSpline(ReadOnlySpan<Vector3> points, bool closed = false) =>
            BSplineD(Spans.Widen(points), closed);

        /// <summary>A uniform cubic B-spline, which passes near its points, from doubles.</summary>
        public static ArcCurve BSplineD(ReadOnlySpan<Vector3d> points, bool closed = false) =>
            Calls.CurveBSpline(points, closed);

        /// <summary>
        /// A polyline whose corners are arcs of <paramref name="radius"/>. They are tighter where the lines are too
        /// short.
        /// </summary>
        public static ArcCurve RoundedPolyline(ReadOnlySpan<Vector3> points, double radius, bool closed = false) =>
            RoundedPolylineD(Spans.Widen(points), radius, closed);

        /// <summary>A polyline whose corners are arcs of <paramref name="radius"/>, from doubles.</summary>
        public static ArcCurve RoundedPolylineD(ReadOnlySpan<Vector3d> points, double radius, bool closed = false) =>
            Calls.CurveRoundedPolyline(points, closed, radius);

        /// <summary>
        /// The way that <paramref name="start"/> goes in a right-handed turn of <paramref name="angle"/> radians
        /// about <paramref name="axis"/> through <paramref name="centre"/>.
        /// </summary>
        public static ArcCurve Arc(Vector3d centre, Vector3d start, Vector3d axis, double angle) =>
            Calls.CurveArc(centre, start, axis, angle);

        /// <summary>A closed arc of one whole turn.</summary>
        public static ArcCurve Circle(Vector3d centre, Vector3d start, Vector3d axis) =>
            Calls.CurveCircle(centre, start, axis);

        /// <summary>The arc through three points that are not in line.</summary>
        public static ArcCurve ArcThrough(Vector3d start, Vector3d via, Vector3d end) =>
            Calls.CurveArcThrough(start, via, end);

        /// <summary>A trajectory on a leg, as one segment.</summary>
        public static ArcCurve Trajectory(ArcTrajectory trajectory, in Leg leg) =>
            Calls.CurveTrajectory(trajectory, leg);

        /// <summary>A curve from its <see cref="Info"/> and <see cref="Points"/>.</summary>
        public static ArcCurve Create(CurveKind kind, ReadOnlySpan<Vector3d> points, bool closed = false, double parameter = 0) =>
            Calls.CurveNew(kind, points, closed, parameter);

        /// <summary>Its control points.</summary>
        public Vector3d[] Points() => Spans.All<Vector3d>(output => Calls.CurvePoints(this, output));

        /// <summary>
        /// The trajectory that it was made from, which is yours to dispose of. Any other kind of curve throws.
        /// </summary>
        public ArcTrajectory SourceTrajectory() => Calls.CurveSourceTrajectory(this);

        /// <summary>
        /// The point at <paramref name="t"/>. Outside its range an open curve clamps and a closed one wraps.
        /// </summary>
        public Vector3 Position(double t) => (Vector3)PositionD(t);

        /// <summary>The point at <paramref name="t"/>, in doubles.</summary>
        public Vector3d PositionD(double t) => Calls.CurvePosition(this, t);

        /// <summary>
        /// The first derivative by <paramref name="t"/>. At a knot it is that of the segment that starts there.
        /// </summary>
        public Vector3 Derivative(double t) => (Vector3)DerivativeD(t);

        /// <summary>The first derivative by <paramref name="t"/>, in doubles.</summary>
        public Vector3d DerivativeD(double t) => Calls.CurveDerivative(this, t);

        /// <summary>The second derivative by <paramref name="t"/>.</summary>
        public Vector3 SecondDerivative(double t) => (Vector3)SecondDerivativeD(t);

        /// <summary>The second derivative by <paramref name="t"/>, in doubles.</summary>
        public Vector3d SecondDerivativeD(double t) => Calls.CurveSecondDerivative(this, t);

        /// <summary>Its exact image, with the same t.</summary>
        public ArcCurve Transformed(in Affine transform) => Calls.CurveTransformed(this, transform);

        /// <summary>A second owner of the same curve, to be disposed of separately.</summary>
        public ArcCurve Retain() => new(AddOwner(static held => Native.arcway_curve_retain(held)));

        /// <summary>Its file, which is the same on every platform.</summary>
        public byte[] Save() => Spans.All<byte>(buffer => Calls.CurveSave(this, buffer));

        /// <summary>Validates what <see cref="Save"/> gave, and reads it.</summary>
        public static ArcCurve Load(ReadOnlySpan<byte> bytes) => Calls.CurveLoad(bytes);
    }
}
