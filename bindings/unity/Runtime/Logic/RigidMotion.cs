#nullable enable
using System;
using System.Numerics;

namespace Arcway
{
    /// <summary>How a container has moved and turned since its path was baked.</summary>
    internal readonly struct RigidMotion
    {
        /// <summary>The rounding of a float matrix from a deep hierarchy, as a share of each axis.</summary>
        private const double Rounding = 4e-6;

        /// <summary>Nearer to vertical than this angle, level means nothing.</summary>
        private const double Vertical = 1e-3;

        private readonly Quaternion turn;
        private readonly Vector3d from, to;
        private readonly bool turned;

        private RigidMotion(Quaternion turn, bool turned, Vector3d from, Vector3d to) =>
            (this.turn, this.turned, this.from, this.to) = (turn, turned, from, to);

        /// <summary>Null if the scale or the shear has changed too.</summary>
        public static RigidMotion? Between(in Affine before, Quaternion rotationBefore, in Affine now, Quaternion rotationNow)
        {
            var turn = Quaternion.Normalize(rotationNow * Quaternion.Conjugate(rotationBefore));
            var motion = new RigidMotion(turn, rotationNow != rotationBefore, before.Origin, now.Origin);
            var rigid = motion.Takes(before.XAxis, now.XAxis) && motion.Takes(before.YAxis, now.YAxis) && motion.Takes(before.ZAxis, now.ZAxis);
            return rigid && double.IsFinite(now.Origin.Length()) ? motion : null;
        }

        public Vector3d Direction(Vector3d direction) => turned ? Vector3.Transform((Vector3)direction, turn) : direction;

        public Vector3d Point(Vector3d point) => turned || from != to ? to + Direction(point - from) : point;

        /// <summary>A frame that must stay <paramref name="level"/> keeps the world's up, however the container tilts.</summary>
        public Frame Carry(in Frame frame, bool level)
        {
            var carried = new Frame { Position = Point(frame.Position), Forward = Direction(frame.Forward), Up = Direction(frame.Up) };
            if (level && turned && Math.Abs(turn.X) + Math.Abs(turn.Z) > Rounding)
            {
                var up = new Vector3d(0, 1) - carried.Forward * carried.Forward.Y;
                carried.Up = up.Length() > Vertical ? up * (1 / up.Length()) : carried.Up;
            }
            return carried;
        }

        private bool Takes(Vector3d before, Vector3d now) => (Direction(before) - now).Length() <= Rounding * now.Length();
    }
}
