#nullable enable
using System;

namespace Arcway
{
    /// <summary>One projectile. It keeps its trajectory between launches, so a pooled one makes no garbage.</summary>
    [Serializable]
    internal sealed class Flight : IDisposable
    {
        // These are public so that Unity carries them across a domain reload.
        public Homing Homing;
        public TrajectoryKind Kind;
        public double[] Parameters = Array.Empty<double>();
        public bool IsFlying;

        [NonSerialized] private ArcTrajectory? trajectory;

        private ArcTrajectory Trajectory => trajectory ??= ArcTrajectory.Create(Kind, Parameters);

        public void Launch(TrajectoryShape shape, Vector3d from, Vector3d to)
        {
            IsFlying = false;
            var parameters = shape.Parameters(stackalloc double[4]);
            if (shape.Kind != Kind || !parameters.SequenceEqual(Parameters))
            {
                Dispose();
                (Kind, Parameters) = (shape.Kind, parameters.ToArray());
            }
            Homing = Trajectory.Launch(shape.Leg(from, to), TrajectoryShape.Up);
            IsFlying = true;
        }

        public void Step(Vector3d target, double distance)
        {
            Trajectory.Home(ref Homing, target, distance);
            IsFlying = !Homing.Arrived;
        }

        public void Dispose()
        {
            trajectory?.Dispose();
            trajectory = null;
        }
    }
}
