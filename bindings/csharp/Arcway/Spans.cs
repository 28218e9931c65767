#nullable enable
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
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

        /// <summary>C would read it as a huge index or count.</summary>
        public static void NotNegative(int value, string name)
        {
            if (value < 0)
            {
                throw Negative(value, name);
            }
        }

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
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static unsafe void Apart<TIn, TOut>(ReadOnlySpan<TIn> input, Span<TOut> output, string name)
            where TIn : unmanaged
            where TOut : unmanaged
        {
            fixed (TIn* from = input)
            fixed (TOut* to = output)
            {
                if ((void*)from < to + output.Length && (void*)to < from + input.Length)
                {
                    throw Overlap(name);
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
                // Field by field, as Mono is slow to copy structs.
                ref var point = ref wide[i];
                (point.X, point.Y, point.Z) = (points[i].X, points[i].Y, points[i].Z);
            }
            return wide;
        }

        private static ArgumentOutOfRangeException Negative(int value, string name) => new(name, value, "It is negative.");

        private static ArgumentException Overlap(string name) => new("An output overlaps another span of the same call.", name);

        private static ArgumentException Mismatch(int length, int count, string name) =>
            new($"It has {length} items, but the call is for {count}.", name);
    }
}
