#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Arcway
{
    /// <summary>Where a batch writes transforms. Arrays and spans of matrices, quaternions and vectors convert.</summary>
    public readonly ref partial struct TransformSpan
    {
        internal readonly Span<byte> Bytes;
        internal readonly int Length, Stride;
        private readonly Layout layout;

        private TransformSpan(Span<byte> bytes, int length, int stride, Layout layout)
        {
            Bytes = bytes;
            (Length, Stride, this.layout) = (length, stride, layout);
        }

        /// <summary>Matrices from the model to the world.</summary>
        public static implicit operator TransformSpan(Span<Matrix4x4> items) => Whole(items, Layout.Columns4x4);

        /// <summary>Matrices from the model to the world.</summary>
        public static implicit operator TransformSpan(Matrix4x4[] items) => items.AsSpan();

        /// <summary>2D matrices from the model to the world.</summary>
        public static implicit operator TransformSpan(Span<Matrix3x2> items) => Whole(items, Layout.Columns2x3);

        /// <summary>2D matrices from the model to the world.</summary>
        public static implicit operator TransformSpan(Matrix3x2[] items) => items.AsSpan();

        /// <summary>Rotations alone.</summary>
        public static implicit operator TransformSpan(Span<Quaternion> items) => Whole(items, Layout.Rotation);

        /// <summary>Rotations alone.</summary>
        public static implicit operator TransformSpan(Quaternion[] items) => items.AsSpan();

        /// <summary>Positions alone.</summary>
        public static implicit operator TransformSpan(Span<Vector3> items) => Whole(items, Layout.Position);

        /// <summary>Positions alone.</summary>
        public static implicit operator TransformSpan(Vector3[] items) => items.AsSpan();

        /// <summary>2D positions alone.</summary>
        public static implicit operator TransformSpan(Span<Vector2> items) => Whole(items, Layout.Position2D);

        /// <summary>2D positions alone.</summary>
        public static implicit operator TransformSpan(Vector2[] items) => items.AsSpan();

        /// <summary>Transforms one after another, with no gaps.</summary>
        public static TransformSpan Packed(Span<float> floats, Layout layout) =>
            new(MemoryMarshal.AsBytes(floats), floats.Length / Floats(layout), Floats(layout) * sizeof(float), layout);

        /// <summary>The transform that is <paramref name="offset"/> bytes into each of your own structs.</summary>
        public static unsafe TransformSpan Of<T>(Span<T> items, Layout layout, int offset = 0)
            where T : unmanaged =>
            new(Spans.Field(items, offset, Floats(layout) * sizeof(float)), items.Length, sizeof(T), layout);

        internal unsafe void Complete(ref Placement placement) => (placement.Size, placement.Layout) = (sizeof(Placement), layout);

        private static unsafe TransformSpan Whole<T>(Span<T> items, Layout layout)
            where T : unmanaged => new(MemoryMarshal.AsBytes(items), items.Length, sizeof(T), layout);

        private static int Floats(Layout layout) => layout switch
        {
            Layout.Position2D => 2,
            Layout.Position or Layout.Pose2D => 3,
            Layout.Rotation => 4,
            Layout.Columns2x3 => 6,
            Layout.Pose => 7,
            Layout.Rows2x4 => 8,
            Layout.Rows3x4 or Layout.Columns3x4 => 12,
            Layout.Columns4x4 => 16,
            _ => throw new ArgumentOutOfRangeException(nameof(layout)),
        };
    }
}
