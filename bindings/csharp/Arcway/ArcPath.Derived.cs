#nullable enable
using System;

namespace Arcway
{
    public sealed partial class ArcPath
    {
        /// <summary>The path of the transformed curve, with the same options and the same t.</summary>
        public ArcPath Transformed(in Affine transform) => Calls.PathTransformed(this, transform);

        /// <summary>
        /// The open path between two distances. On a closed path it runs forwards, across the seam if need be.
        /// </summary>
        public ArcPath Slice(double from, double to) => Calls.PathSlice(this, from, to);

        /// <summary>The same way, from end to start.</summary>
        public ArcPath Reversed() => Calls.PathReversed(this);

        /// <summary>
        /// The lane at <paramref name="offset"/>. A <paramref name="weave"/> is stretched over its whole length.
        /// </summary>
        public ArcPath Offset(in Offset offset, ArcTrajectory? weave = null) => Calls.PathOffset(this, offset, weave);

        /// <summary>
        /// The place on its parent that <paramref name="distance"/> along a lane, slice, reverse or route stands
        /// for.
        /// </summary>
        public ParentPlace ToParent(double distance) => Calls.PathToParent(this, distance);

        /// <summary>
        /// The distance along this path for <paramref name="distance"/> along its parent. In a route,
        /// <paramref name="parent"/> says which part.
        /// </summary>
        public double FromParent(double distance, int parent = 0) => Calls.PathFromParent(this, parent, distance);

        /// <summary>
        /// A route along each of <paramref name="parts"/> in turn. A gap that rounding explains is welded, as is one
        /// up to <paramref name="weld"/> wide. A straight bridge crosses any other.
        /// </summary>
        public static unsafe ArcPath Join(ReadOnlySpan<ArcPath> parts, bool closed = false, double weld = 0)
        {
            var (holds, pointers) = (new Hold[parts.Length], new IntPtr[parts.Length]);
            for (var i = 0; i < parts.Length; i++)
            {
                holds[i] = Enter(parts[i], nameof(parts));
                pointers[i] = holds[i].Pointer;
            }
            IntPtr route;
            fixed (IntPtr* first = pointers)
            {
                var (count, loops) = ((nuint)parts.Length, closed ? 1u : 0u);
                ArcwayException.Check(Native.arcway_path_join_within(first, count, loops, weld, &route));
            }
            GC.KeepAlive(holds);
            return new ArcPath(route);
        }
    }
}
