#nullable enable
using System.Numerics;

namespace Arcway
{
    /// <summary>X and Y, as a 2D batch writes them.</summary>
    public struct Vector2d
    {
        /// <summary>The x component.</summary>
        public double X;

        /// <summary>The y component.</summary>
        public double Y;
    }

    public partial struct Quaterniond
    {
        /// <summary>Rounds to floats.</summary>
        public static explicit operator Quaternion(Quaterniond turn) =>
            new((float)turn.X, (float)turn.Y, (float)turn.Z, (float)turn.W);
    }

    public partial struct Frame
    {
        /// <summary>The rotation that turns a model's two axes to the frame's. By default it faces -Z, with +Y up.</summary>
        public readonly Quaternion Rotation(Axis forward = Axis.Default, Axis up = Axis.Default) =>
            (Quaternion)RotationD(forward, up);

        /// <summary>The rotation that turns a model's two axes to the frame's, in doubles.</summary>
        public readonly Quaterniond RotationD(Axis forward = Axis.Default, Axis up = Axis.Default) =>
            Calls.FrameRotation(this, forward, up);
    }

    public partial struct Leg
    {
        /// <summary>A leg that swings along <paramref name="offset"/>: point it up for a lob.</summary>
        public Leg(Vector3d from, Vector3d to, Vector3d offset) => (From, To, Offset) = (from, to, offset);

        /// <summary>The leg whose offset is the unit vector along up × (to - from).</summary>
        public static Leg Sideways(Vector3d from, Vector3d to, Vector3d up) => Calls.LegSideways(from, to, up);
    }

    public partial struct Stretch
    {
        /// <summary>The stretch between two travels.</summary>
        public Stretch(double from, double to) => (From, To) = (from, to);
    }

    public partial struct Affine
    {
        /// <summary>The map that <see cref="Vector3.Transform(Vector3, Matrix4x4)"/> applies.</summary>
        public static implicit operator Affine(Matrix4x4 matrix) => new()
        {
            XAxis = new Vector3d(matrix.M11, matrix.M12, matrix.M13),
            YAxis = new Vector3d(matrix.M21, matrix.M22, matrix.M23),
            ZAxis = new Vector3d(matrix.M31, matrix.M32, matrix.M33),
            Origin = matrix.Translation,
        };
    }
}
