#nullable enable
using UnityEngine;
using UnityEngine.Events;

namespace Arcway
{
    /// <summary>Flies its object along a trajectory at constant speed, to a target that may move.</summary>
    [AddComponentMenu("Arcway/Arc Projectile")]
    public sealed class ArcProjectile : MonoBehaviour
    {
        [Tooltip("What to hit. If it is destroyed, the flight ends where it last was.")]
        public Transform? Target;

        [Min(0), Tooltip("World units a second.")]
        public float Speed = 20;

        [Tooltip("Read at each launch.")]
        public TrajectoryShape Trajectory = new();

        [Tooltip("Whether to launch at the target before the first frame.")]
        public bool LaunchOnStart = true;

        [Tooltip("Whether to turn +Z along the flight.")]
        public bool FaceForward = true;

        [Tooltip("Raised once, exactly on the target.")]
        public UnityEvent Arrived = new();

        private Flight flight = new();
        private Vector3 aim;

        /// <summary>Whether it has been launched and has not arrived.</summary>
        public bool IsFlying => flight.IsFlying;

        /// <summary>Sets off from where it is, after a target.</summary>
        public void Launch(Transform target)
        {
            Launch(target.position);
            Target = target;
        }

        /// <summary>Sets off from where it is, for a fixed point.</summary>
        public void Launch(Vector3 point)
        {
            (Target, aim) = (null, point);
            flight.Launch(Trajectory, transform.position, point);
            Place();
        }

        /// <summary>Flies on. Disable the component and call this to use a clock of your own.</summary>
        public void Advance(float seconds)
        {
            if (!IsFlying)
            {
                return;
            }
            aim = Target != null ? Target.position : aim;
            flight.Step(aim, (double)Speed * seconds);
            Place();
            if (!IsFlying)
            {
                Arrived.Invoke();
            }
        }

        private void Place() => transform.SetPositionAndRotation(
            flight.Homing.Position.ToUnity(),
            FaceForward ? Quaternion.LookRotation(flight.Homing.Direction.ToUnity()) : transform.rotation);

        private void Start()
        {
            if (LaunchOnStart && !IsFlying && Target != null)
            {
                Launch(Target);
            }
        }

        private void Update() => Advance(Time.deltaTime);

#if UNITY_EDITOR
        // Unlike Awake, this runs again after a reload.
        private void OnEnable()
        {
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= flight.Dispose;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += flight.Dispose;
        }
#endif

        // Not on disabling, so that a pool of projectiles keeps its trajectories.
        private void OnDestroy()
        {
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= flight.Dispose;
#endif
            flight.Dispose();
        }

        private void OnDrawGizmosSelected()
        {
            if (Target != null && !IsFlying)
            {
                using var trajectory = Trajectory.Create();
                using var curve = ArcCurve.Trajectory(trajectory, Trajectory.Leg(transform.position, Target.position));
                using var path = ArcPath.Bake(curve);
                ArcGizmos.DrawLine(ArcGizmos.Outline(path));
            }
        }
    }
}
