#nullable enable
using System;

namespace Arcway
{
    /// <summary>A trajectory and the way that it swings, as the inspector shows them.</summary>
    [Serializable]
    public sealed class TrajectoryShape
    {
        /// <summary>Which of the fields below count.</summary>
        public TrajectoryKind Kind = TrajectoryKind.Sine;

        /// <summary>Whether it swings to the side of the line of flight. Otherwise it swings along +Y.</summary>
        public bool Sideways;

        /// <summary>For a sine: the height of one arch over the whole flight.</summary>
        public float Arch = 2;

        /// <summary>For a sine: the number of waves.</summary>
        public float Waves;

        /// <summary>For a sine: the size of the waves.</summary>
        public float Amplitude = 1;

        /// <summary>For a sine: whether the waves fade towards both ends.</summary>
        public bool Enveloped = true;

        /// <summary>A spline's offsets, or a polynomial's coefficients from a2.</summary>
        public double[] Values = Array.Empty<double>();

        /// <summary>The trajectory, which is yours to dispose of.</summary>
        public ArcTrajectory Create() => ArcTrajectory.Create(Kind, Parameters(stackalloc double[4]));

        /// <summary>The leg between two points.</summary>
        public Leg Leg(Vector3d from, Vector3d to) =>
            Sideways ? Arcway.Leg.Sideways(from, to, Up) : new Leg(from, to, Up);

        internal static Vector3d Up => new Vector3d(0, 1);

        internal ReadOnlySpan<double> Parameters(Span<double> four)
        {
            (four[0], four[1], four[2], four[3]) = (Waves, Amplitude, Enveloped ? 1 : 0, Arch);
            return Kind == TrajectoryKind.Linear ? default : Kind == TrajectoryKind.Sine ? four : Values;
        }
    }
}
