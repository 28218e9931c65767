#nullable enable
using System;
using Unity.Mathematics;
using UnityEngine;
using UnityEngine.Splines;
using Numerics = System.Numerics;

namespace Arcway
{
    /// <summary>Between Unity's types and the library's. No axis is flipped: the library has no handedness.</summary>
    public static class Conversions
    {
        /// <summary>The same vector.</summary>
        public static Vector3 ToUnity(this Numerics.Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>The same vector, rounded to floats.</summary>
        public static Vector3 ToUnity(this Vector3d vector) => ((Numerics.Vector3)vector).ToUnity();

        /// <summary>The same rotation.</summary>
        public static Quaternion ToUnity(this Numerics.Quaternion turn) => new(turn.X, turn.Y, turn.Z, turn.W);

        /// <summary>The same points, for making a curve.</summary>
        public static Numerics.Vector3[] ToNumerics(this Vector3[] points) =>
            Array.ConvertAll(points, point => new Numerics.Vector3(point.x, point.y, point.z));

        internal static Numerics.Quaternion ToNumerics(this Quaternion turn) => new(turn.x, turn.y, turn.z, turn.w);

        internal static SplineKnot ToKnot(this BezierKnot knot)
        {
            static Numerics.Vector3 Vector(float3 vector) => new(vector.x, vector.y, vector.z);
            var turn = knot.Rotation.value;
            return new SplineKnot
            {
                Position = Vector(knot.Position),
                TangentIn = Vector(knot.TangentIn),
                TangentOut = Vector(knot.TangentOut),
                Rotation = new Numerics.Quaternion(turn.x, turn.y, turn.z, turn.w),
            };
        }
    }

    public partial struct Vector3d
    {
        /// <summary>Widens exactly.</summary>
        public static implicit operator Vector3d(Vector3 vector) => new(vector.x, vector.y, vector.z);

        /// <summary>Widens exactly, with a Z of zero.</summary>
        public static implicit operator Vector3d(Vector2 vector) => new(vector.x, vector.y);

        /// <summary>Widens exactly.</summary>
        public static implicit operator Vector3d(float3 vector) => new(vector.x, vector.y, vector.z);
    }

    public partial struct Affine
    {
        /// <summary>The map of a matrix such as <c>localToWorldMatrix</c>.</summary>
        public static implicit operator Affine(Matrix4x4 matrix) => new()
        {
            XAxis = new Vector3d(matrix.m00, matrix.m10, matrix.m20),
            YAxis = new Vector3d(matrix.m01, matrix.m11, matrix.m21),
            ZAxis = new Vector3d(matrix.m02, matrix.m12, matrix.m22),
            Origin = new Vector3d(matrix.m03, matrix.m13, matrix.m23),
        };
    }

    public readonly ref partial struct VectorSpan
    {
        /// <summary>Three floats each.</summary>
        public static implicit operator VectorSpan(Vector3[] items) => Of<Vector3>(items, Format.Float3);

        /// <summary>X and Y, as floats.</summary>
        public static implicit operator VectorSpan(Vector2[] items) => Of<Vector2>(items, Format.Float2);
    }

    public readonly ref partial struct TransformSpan
    {
        /// <summary>Matrices from the model to the world.</summary>
        public static implicit operator TransformSpan(Matrix4x4[] items) => Of<Matrix4x4>(items, Layout.Columns4x4);

        /// <summary>Rotations alone.</summary>
        public static implicit operator TransformSpan(Quaternion[] items) => Of<Quaternion>(items, Layout.Rotation);

        /// <summary>Positions alone.</summary>
        public static implicit operator TransformSpan(Vector3[] items) => Of<Vector3>(items, Layout.Position);
    }

    public partial struct Placement
    {
        /// <summary>For Unity's models, which face +Z with +Y up.</summary>
        public static Placement Unity => new() { ForwardAxis = Axis.Z, UpAxis = Axis.Y };
    }
}
