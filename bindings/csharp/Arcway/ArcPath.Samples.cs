#nullable enable
using System.Numerics;

namespace Arcway
{
    public sealed partial class ArcPath
    {
        /// <summary>
        /// The point at <paramref name="distance"/>. In every query, an open path clamps the distance and a closed
        /// one wraps it.
        /// </summary>
        public Vector3 Position(double distance) => (Vector3)PositionD(distance);

        /// <summary>The point at <paramref name="distance"/>, in doubles.</summary>
        public Vector3d PositionD(double distance) => Calls.PathPosition(this, distance);

        /// <summary>The unit tangent. At a corner it is the one leaving.</summary>
        public Vector3 Tangent(double distance) => (Vector3)TangentD(distance);

        /// <summary>The unit tangent, in doubles.</summary>
        public Vector3d TangentD(double distance) => Calls.PathTangent(this, distance);

        /// <summary>The unit normal in the XY plane. It is the tangent turned a quarter from +X towards +Y.</summary>
        public Vector3 Normal(double distance) => (Vector3)NormalD(distance);

        /// <summary>The unit normal in the XY plane, in doubles.</summary>
        public Vector3d NormalD(double distance) => Calls.PathNormal(this, distance);

        /// <summary>The curvature. It points into the bend, with length 1 / radius.</summary>
        public Vector3 Curvature(double distance) => (Vector3)CurvatureD(distance);

        /// <summary>The curvature, in doubles.</summary>
        public Vector3d CurvatureD(double distance) => Calls.PathCurvature(this, distance);

        /// <summary>The angle of the tangent in the XY plane, from +X towards +Y, in radians.</summary>
        public double Heading(double distance) => Calls.PathHeading(this, distance);

        /// <summary>The position, and the way to face there.</summary>
        public Frame Frame(double distance) => Calls.PathFrame(this, distance);

        /// <summary>
        /// The motion of something whose <paramref name="speed"/> along the path changes at the rate
        /// <paramref name="speedChange"/>.
        /// </summary>
        public Kinematics Kinematics(double distance, double speed, double speedChange = 0) =>
            Calls.PathKinematics(this, distance, speed, speedChange);

        /// <summary>The value of one of its curve's channels.</summary>
        public double Channel(int channel, double distance) => Calls.PathChannel(this, channel, distance);

        /// <summary>The curve's t at <paramref name="distance"/>.</summary>
        public double Parameter(double distance) => Calls.PathParameter(this, distance);

        /// <summary>The distance at the curve's <paramref name="t"/>.</summary>
        public double Distance(double t) => Calls.PathDistance(this, t);
    }
}
