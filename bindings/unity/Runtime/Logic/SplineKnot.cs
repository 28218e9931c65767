#nullable enable
using System.Numerics;

namespace Arcway
{
    /// <summary>A knot as Unity stores it: its tangents are relative to it, and in its own axes.</summary>
    internal struct SplineKnot
    {
        public Vector3 Position, TangentIn, TangentOut;
        public Quaternion Rotation;

        public readonly Vector3d HandleIn => (Vector3d)Position + Turn(TangentIn);

        public readonly Vector3d HandleOut => (Vector3d)Position + Turn(TangentOut);

        public readonly Vector3d Up => Turn(Vector3.UnitY);

        // A knot made with `default` has a rotation of all zeros.
        private readonly Vector3 Turn(Vector3 local) => Rotation == default ? local : Vector3.Transform(local, Rotation);
    }
}
