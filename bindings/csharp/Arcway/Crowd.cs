#nullable enable
using System;

namespace Arcway
{
    /// <summary>Followers on one path, in your own arrays. Any part of them is a crowd too, for another thread.</summary>
    public readonly ref struct Crowd
    {
        internal readonly Span<double> Travels;
        internal readonly ReadOnlySpan<double> Speeds, Lanes;
        internal readonly Wrap Wrap;
        internal readonly bool FaceTangent;

        /// <summary>A crowd over spans of one length.</summary>
        /// <param name="travels">Each follower's travel, which is updated.</param>
        /// <param name="speeds">Each follower's travel in a unit of time. It may be negative.</param>
        /// <param name="lanes">Each follower's offset along forward × up, or in 2D the normal. Empty for none.</param>
        /// <param name="wrap">What happens at an end.</param>
        /// <param name="faceTangent">Whether to face along the path even when going backwards.</param>
        public Crowd(
            Span<double> travels, ReadOnlySpan<double> speeds, ReadOnlySpan<double> lanes = default,
            Wrap wrap = Wrap.Auto, bool faceTangent = false)
        {
            Spans.Same(speeds.Length, travels.Length, nameof(speeds));
            Spans.SameOrNone(lanes.Length, travels.Length, nameof(lanes));
            if (speeds.Overlaps(travels) || lanes.Overlaps(travels))
            {
                throw new ArgumentException("It overlaps the speeds or the lanes.", nameof(travels));
            }
            Travels = travels;
            Speeds = speeds;
            Lanes = lanes;
            (Wrap, FaceTangent) = (wrap, faceTangent);
        }

        internal void CheckApart<T>(Span<T> output, ReadOnlySpan<double> markers, string name)
            where T : unmanaged
        {
            Spans.Apart<double, T>(Travels, output, name);
            Spans.Apart(Speeds, output, name);
            Spans.Apart(Lanes, output, name);
            Spans.Apart(markers, output, name);
        }
    }
}
