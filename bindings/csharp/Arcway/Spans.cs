#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Arcway
{
    /// <summary>The checks that C cannot make, as it sees only pointers.</summary>
    internal static class Spans
    {
        /// <summary>Writes as many items as fit, and returns how many there are.</summary>
        public delegate int Fill<T>(Span<T> output);

        public static T[] All<T>(Fill<T> fill)
        {
            var items = new T[fill(default)];
            fill(items);
            return items;
        }

        public static int Total(nuint total) => total > int.MaxValue ? int.MaxValue : (int)total;

        public static void Room(int length, int count, string name)
        {
            if (length < count)
            {
                throw Mismatch(length, count, name);
            }
        }

        public static void Same(int length, int count, string name)
        {
            if (length != count)
            {
                throw Mismatch(length, count, name);
            }
        }

        public static void SameOrNone(int length, int count, string name) => Same(length == 0 ? count : length, count, name);

        /// <summary>Both must be pinned.</summary>
        public static unsafe void Apart<TIn, TOut>(ReadOnlySpan<TIn> input, Span<TOut> output, string name)
            where TIn : unmanaged
            where TOut : unmanaged
        {
            fixed (TIn* from = input)
            fixed (TOut* to = output)
            {
                if ((void*)from < to + output.Length && (void*)to < from + input.Length)
                {
                    throw new ArgumentException("An output overlaps another span of the same call.", name);
                }
            }
        }

        /// <summary>The bytes from a field of the first item on.</summary>
        public static unsafe Span<byte> Field<T>(Span<T> items, int offset, int size)
            where T : unmanaged
        {
            if (offset < 0 || offset > sizeof(T) - size)
            {
                throw new ArgumentOutOfRangeException(nameof(offset), $"{size} bytes at {offset} do not fit in an item of {sizeof(T)}.");
            }
            return items.IsEmpty ? default : MemoryMarshal.AsBytes(items).Slice(offset);
        }

        public static Vector3d[] Widen(ReadOnlySpan<Vector3> points)
        {
            var wide = new Vector3d[points.Length];
            for (var i = 0; i < wide.Length; i++)
            {
                wide[i] = points[i];
            }
            return wide;
        }

        private static ArgumentException Mismatch(int length, int count, string name) =>
            new($"It has {length} items, but the call is for {count}.", name);
    }
}
