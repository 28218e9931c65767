#nullable enable
using System;
using System.Numerics;

namespace Arcway
{
    /// <summary>An offset k(t) with k(0) = k(1) = 0. It has no end points, so one serves every projectile.</summary>
    public sealed class ArcTrajectory : ArcHandle
    {
        internal ArcTrajectory(IntPtr pointer) : base(pointer, static held => Native.arcway_trajectory_release(held)) { }

        /// <summary>Which kind it is.</summary>
        public TrajectoryKind Kind => Calls.TrajectoryKind(this);

        /// <summary>The straight line: k = 0.</summary>
        public static ArcTrajectory Linear() => Calls.TrajectoryLinear();

        /// <summary>
        /// k = amplitude sin(2π waves t), times sin(π t) if <paramref name="enveloped"/>, plus arch sin(π t).
        /// </summary>
        public static ArcTrajectory Sine(double waves, double amplitude, bool enveloped = false, double arch = 0) =>
            Calls.TrajectorySine(waves, amplitude, enveloped, arch);

        /// <summary>
        /// The polynomial with up to 64 <paramref name="coefficients"/> a2 to an. The first two make both ends zero.
        /// </summary>
        public static ArcTrajectory Polynomial(ReadOnlySpan<double> coefficients) =>
            Calls.TrajectoryPolynomial(coefficients);

        /// <summary>A smooth curve through evenly spaced <paramref name="offsets"/>, and through zero at each end.</summary>
        public static ArcTrajectory Spline(ReadOnlySpan<double> offsets) => Calls.TrajectorySpline(offsets);

        /// <summary>
        /// A spline through random offsets within ±<paramref name="amplitude"/>. A seed gives the same ones
        /// everywhere.
        /// </summary>
        public static ArcTrajectory RandomSpline(ulong seed, int count, double amplitude) =>
            Calls.TrajectoryRandomSpline(seed, count, amplitude);

        /// <summary>A trajectory from its <see cref="Kind"/> and <see cref="Parameters"/>.</summary>
        public static ArcTrajectory Create(TrajectoryKind kind, ReadOnlySpan<double> parameters) =>
            Calls.TrajectoryNew(kind, parameters);

        /// <summary>The numbers that define it.</summary>
        public double[] Parameters() => Spans.All<double>(output => Calls.TrajectoryParameters(this, output));

        /// <summary>
        /// The place on <paramref name="leg"/> at <paramref name="t"/>, from 0 to 1. The leg may change between
        /// calls.
        /// </summary>
        public Vector3 Position(in Leg leg, double t) => (Vector3)PositionD(leg, t);

        /// <summary>The place on <paramref name="leg"/> at <paramref name="t"/>, from 0 to 1, in doubles.</summary>
        public Vector3d PositionD(in Leg leg, double t) => Calls.TrajectoryPosition(this, leg, t);

        /// <summary>
        /// The derivative of position by <paramref name="t"/>. Divide it by the flight's duration for a velocity in
        /// time.
        /// </summary>
        public Vector3 Velocity(in Leg leg, double t) => (Vector3)VelocityD(leg, t);

        /// <summary>The derivative of position by <paramref name="t"/>, in doubles.</summary>
        public Vector3d VelocityD(in Leg leg, double t) => Calls.TrajectoryVelocity(this, leg, t);

        /// <summary>Writes the position on each leg at its own time, relative to <paramref name="origin"/>.</summary>
        public void Positions(ReadOnlySpan<Leg> legs, ReadOnlySpan<double> times, VectorSpan output, Vector3d origin = default) =>
            Calls.TrajectoryPositions(this, legs, times, origin, output);

        /// <summary>Writes the velocity on each leg at its own time.</summary>
        public void Velocities(ReadOnlySpan<Leg> legs, ReadOnlySpan<double> times, VectorSpan output) =>
            Calls.TrajectoryVelocities(this, legs, times, output);

        /// <summary>
        /// A projectile at the start of <paramref name="leg"/>, facing the way that it will set off. As the line to
        /// the target turns, its swing turns about <paramref name="up"/>: a weave stays sideways, and a lob stays up.
        /// </summary>
        public Homing Launch(in Leg leg, Vector3d up) => Calls.TrajectoryLaunchWithUp(this, leg, up);

        /// <summary>A projectile at the start of <paramref name="leg"/>, with up inferred from the leg.</summary>
        public Homing Launch(in Leg leg) => Calls.TrajectoryLaunch(this, leg);

        /// <summary>
        /// Moves a projectile <paramref name="distance"/> (speed × time) along what is left of the trajectory
        /// between it and <paramref name="target"/>. If that is nearer, it lands exactly and
        /// <see cref="Homing.Arrived"/> is set.
        /// </summary>
        public void Home(ref Homing homing, Vector3d target, double distance) =>
            Calls.TrajectoryHome(this, ref homing, target, distance);

        /// <summary><see cref="Home"/> for each projectile, with its own target and distance.</summary>
        public void HomeBatch(Span<Homing> homings, ReadOnlySpan<Vector3d> targets, ReadOnlySpan<double> distances) =>
            Calls.TrajectoryHomeBatch(this, homings, targets, distances);

        /// <summary>A second owner of the same trajectory, to be disposed of separately.</summary>
        public ArcTrajectory Retain() => new(AddOwner(static held => Native.arcway_trajectory_retain(held)));

        /// <summary>Its file, which is the same on every platform.</summary>
        public byte[] Save() => Spans.All<byte>(buffer => Calls.TrajectorySave(this, buffer));

        /// <summary>Validates what <see cref="Save"/> gave, and reads it.</summary>
        public static ArcTrajectory Load(ReadOnlySpan<byte> bytes) => Calls.TrajectoryLoad(bytes);
    }
}
