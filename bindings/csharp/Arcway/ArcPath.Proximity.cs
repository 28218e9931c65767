#nullable enable
using System;
using System.Buffers;
using System.Numerics;

namespace Arcway
{
    public sealed partial class ArcPath
    {
        /// <summary>The smallest box that holds the path.</summary>
        public ArcBounds Bounds() => Calls.PathBounds(this);

        /// <summary>The place on the whole path that is closest to <paramref name="point"/>.</summary>
        public Closest Closest(Vector3d point) => Calls.PathClosest(this, point);

        /// <summary>The closest place in a window of travel, which keeps a mover on its own branch at a crossing.</summary>
        public Closest ClosestWithin(Vector3d point, double from, double to) =>
            Calls.PathClosestWithin(this, point, from, to);

        /// <summary>Writes the closest place to each point.</summary>
        public void ClosestBatch(ReadOnlySpan<Vector3d> points, Span<Closest> output) =>
            Calls.PathClosestBatch(this, points, output);

        /// <summary>Writes the closest place to each point, in its own window.</summary>
        public void ClosestWithinBatch(ReadOnlySpan<Vector3d> points, ReadOnlySpan<Stretch> windows, Span<Closest> output) =>
            Calls.PathClosestWithinBatch(this, points, windows, output);

        /// <summary>
        /// The stretches within <paramref name="radius"/> of <paramref name="point"/>, in order. Returns how many
        /// there are, and writes those that fit.
        /// </summary>
        public int StretchesWithin(Vector3d point, double radius, Span<Stretch> output) =>
            Calls.PathStretchesWithin(this, point, radius, output);

        /// <summary>
        /// Points whose polyline stays within <paramref name="tolerance"/> of the path. Returns how many there are,
        /// and writes those that fit.
        /// </summary>
        public int Polyline(double tolerance, VectorSpan output, Vector3d origin = default) =>
            Calls.PathPolyline(this, tolerance, origin, output);

        /// <summary>Points whose polyline stays within <paramref name="tolerance"/> of the path, in a new array.</summary>
        public Vector3[] Polyline(double tolerance)
        {
            // Counting the points costs as much as finding them, so try a buffer that is usually enough.
            var scratch = ArrayPool<Vector3>.Shared.Rent(16384);
            var points = new Vector3[Polyline(tolerance, scratch)];
            if (points.Length <= scratch.Length)
            {
                scratch.AsSpan(0, points.Length).CopyTo(points);
            }
            else
            {
                Polyline(tolerance, points);
            }
            ArrayPool<Vector3>.Shared.Return(scratch);
            return points;
        }

        /// <summary>
        /// The first place after <paramref name="travel"/> that is <paramref name="reach"/> in a straight line
        /// from <paramref name="point"/>, or by default from the path's own point. A negative reach looks behind.
        /// </summary>
        public unsafe Closest Ahead(double travel, double reach, Vector3d? point = null)
        {
            var hold = Enter(this, "path");
            var from = point.GetValueOrDefault();
            Closest found;
            ArcwayException.Check(Native.arcway_path_ahead(hold.Pointer, point.HasValue ? &from : null, travel, reach, &found));
            GC.KeepAlive(hold);
            return found;
        }
    }
}
