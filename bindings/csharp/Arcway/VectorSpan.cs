#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Arcway
{
    /// <summary>Where a batch writes vectors. Pass an array or span of any vector type, and it converts.</summary>
    public readonly ref partial struct VectorSpan
    {
        internal readonly Span<byte> Bytes;
        internal readonly int Length, Stride;
        internal readonly Format Format;

        private VectorSpan(Span<byte> bytes, int length, int stride, Format format)
        {
            Bytes = bytes;
            (Length, Stride, Format) = (length, stride, format);
        }

        /// <summary>Three floats each.</summary>
        public static implicit operator VectorSpan(Span<Vector3> items) => Whole(items, Format.Float3);

        /// <summary>Three floats each.</summary>
        public static implicit operator VectorSpan(Vector3[] items) => items.AsSpan();

        /// <summary>X and Y, as floats.</summary>
        public static implicit operator VectorSpan(Span<Vector2> items) => Whole(items, Format.Float2);

        /// <summary>X and Y, as floats.</summary>
        public static implicit operator VectorSpan(Vector2[] items) => items.AsSpan();

        /// <summary>Three doubles each.</summary>
        public static implicit operator VectorSpan(Span<Vector3d> items) => Whole(items, Format.Double3);

        /// <summary>Three doubles each.</summary>
        public static implicit operator VectorSpan(Vector3d[] items) => items.AsSpan();

        /// <summary>X and Y, as doubles.</summary>
        public static implicit operator VectorSpan(Span<Vector2d> items) => Whole(items, Format.Double2);

        /// <summary>X and Y, as doubles.</summary>
        public static implicit operator VectorSpan(Vector2d[] items) => items.AsSpan();

        /// <summary>The vector that is <paramref name="offset"/> bytes into each of your own structs.</summary>
        public static unsafe VectorSpan Of<T>(Span<T> items, Format format, int offset = 0)
            where T : unmanaged
        {
            var size = format switch
            {
                Format.Float2 => 8,
                Format.Float3 => 12,
                Format.Double2 => 16,
                Format.Double3 => 24,
                _ => throw new ArgumentOutOfRangeException(nameof(format)),
            };
            return new VectorSpan(Spans.Field(items, offset, size), items.Length, sizeof(T), format);
        }

        private static unsafe VectorSpan Whole<T>(Span<T> items, Format format)
            where T : unmanaged => new(MemoryMarshal.AsBytes(items), items.Length, sizeof(T), format);
    }
}
