#nullable enable
using System;

namespace Arcway
{
    public sealed partial class ArcPath
    {
        /// <summary>
        /// Where <paramref name="travel"/> puts a follower. A follower is that one number: add speed × time to it.
        /// </summary>
        public Progress Wrap(double travel, Wrap wrap = default) => Calls.PathWrap(this, wrap, travel);

        /// <summary>
        /// Moves a follower to the place closest to <paramref name="target"/>, at most <paramref name="reach"/>
        /// along the path either way.
        /// </summary>
        public Closest Track(double travel, Vector3d target, double reach, Wrap wrap = default) =>
            Calls.PathTrack(this, wrap, travel, target, reach);

        /// <summary>
        /// The markers crossed between two travels, in the order met. <paramref name="markers"/> are distances that
        /// never descend. Returns how many crossings there are, and writes those that fit.
        /// </summary>
        public int Crossings(double from, double to, ReadOnlySpan<double> markers, Span<Crossing> output, Wrap wrap = default) =>
            Calls.PathCrossings(this, wrap, from, to, markers, output);

        /// <summary>As <see cref="Crossings"/>, for the markers of its curve.</summary>
        public int StoredCrossings(double from, double to, Span<Crossing> output, Wrap wrap = default) =>
            Calls.PathStoredCrossings(this, wrap, from, to, output);

        /// <summary>
        /// The distance on <paramref name="edited"/> that stands for <paramref name="distance"/> on this path.
        /// </summary>
        public double MapDistance(ArcPath edited, double distance, Keep keep = default) =>
            Calls.PathMapDistance(this, edited, distance, keep);

        /// <summary>
        /// Carries a follower over to <paramref name="edited"/>, on the same lap and with the same heading.
        /// </summary>
        public Progress MapTravel(ArcPath edited, double travel, Keep keep = default, Wrap wrap = default) =>
            Calls.PathMapTravel(this, edited, wrap, travel, keep);

        /// <summary>Adds speed × <paramref name="dt"/> to each follower's travel, and writes its transform.</summary>
        public void AdvanceCrowd(Crowd crowd, double dt, TransformSpan output, Placement placement = default) =>
            Advance(crowd, dt, output, ref placement, default, default, out _);

        /// <summary>
        /// As <see cref="AdvanceCrowd"/>, and lists the <paramref name="total"/> markers crossed, by follower. If
        /// they do not fit in <paramref name="crossings"/> it returns false and moves no one: make room and take the
        /// step again.
        /// </summary>
        public bool TryAdvanceCrowdWithMarkers(Crowd crowd, double dt, TransformSpan output, ReadOnlySpan<double> markers, Span<CrowdCrossing> crossings, out int total, Placement placement = default) =>
            Advance(crowd, dt, output, ref placement, markers, crossings, out total);

        private unsafe bool Advance(
            in Crowd crowd, double dt, in TransformSpan output, ref Placement placement,
            ReadOnlySpan<double> markers, Span<CrowdCrossing> crossings, out int total)
        {
            var hold = Enter(this, "path");
            Spans.Room(output.Length, crowd.Travels.Length, nameof(output));
            output.Complete(ref placement);
            nuint crossed = 0;
            int status;
            fixed (double* travels = crowd.Travels, speeds = crowd.Speeds, lanes = crowd.Lanes, marks = markers)
            fixed (byte* to = output.Bytes)
            fixed (Placement* placing = &placement)
            fixed (CrowdCrossing* met = crossings)
            {
                crowd.CheckApart(output.Bytes, markers, nameof(output));
                if (!markers.IsEmpty)
                {
                    crowd.CheckApart(crossings, markers, nameof(crossings));
                    Spans.Apart<byte, CrowdCrossing>(output.Bytes, crossings, nameof(crossings));
                    Spans.Apart(markers, crowd.Travels, nameof(markers));
                }
                var native = new NativeCrowd
                {
                    Travels = travels,
                    Speeds = speeds,
                    Lanes = lanes,
                    Count = (nuint)crowd.Travels.Length,
                    Wrap = (uint)crowd.Wrap,
                    FaceTangent = crowd.FaceTangent ? 1u : 0u,
                };
                status = markers.IsEmpty
                    ? Native.arcway_path_advance_crowd(hold.Pointer, &native, dt, placing, (float*)to, (nuint)output.Stride)
                    : Native.arcway_path_advance_crowd_with_markers(
                        hold.Pointer, &native, dt, placing, (float*)to, (nuint)output.Stride,
                        marks, (nuint)markers.Length, met, (nuint)crossings.Length, &crossed);
            }
            GC.KeepAlive(hold);
            total = Spans.Total(crossed);
            return ArcwayException.Passed(status, Status.BufferTooSmall);
        }
    }
}
