#nullable enable
using System;

namespace Arcway
{
    /// <summary>Stretches of a path, or of a run's time, that a follower jumps over.</summary>
    internal sealed class Gaps
    {
        private readonly Stretch[] stretches;

        // Where each gap starts, measured over the whole and over what is kept.
        private readonly double[] starts, keptStarts;

        public Gaps(double whole, Stretch[] ascending)
        {
            (Whole, stretches) = (whole, ascending);
            (starts, keptStarts) = (new double[ascending.Length], new double[ascending.Length]);
            var end = 0.0;
            for (var i = 0; i < ascending.Length; i++)
            {
                Kept += ascending[i].From - end;
                (starts[i], keptStarts[i], end) = (ascending[i].From, Kept, ascending[i].To);
            }
            Kept += whole - end;
        }

        public double Whole { get; }

        /// <summary>The whole, less the gaps.</summary>
        public double Kept { get; }

        /// <summary>The place at a share of what is kept. On a gap, it is the far side.</summary>
        public double Place(double share)
        {
            var kept = share * Kept;
            var i = Last(keptStarts, kept);
            return share == 1 ? Whole : i < 0 ? kept : stretches[i].To + (kept - keptStarts[i]);
        }

        /// <summary>The inverse of <see cref="Place"/>.</summary>
        public double Share(double place)
        {
            var i = Last(starts, place);
            return Kept > 0 ? (i < 0 ? place : keptStarts[i] + Math.Max(place - stretches[i].To, 0)) / Kept : 0;
        }

        /// <summary>The same gaps, in the time of a run along their path.</summary>
        public Gaps During(ArcProfile run) =>
            new(run.Duration, Array.ConvertAll(stretches, gap => new Stretch(run.Time(gap.From), run.Time(gap.To))));

        /// <summary>The index of the last item that is at most <paramref name="value"/>, or -1.</summary>
        private static int Last(double[] ascending, double value)
        {
            var i = ascending.AsSpan().BinarySearch(value);
            while (i >= 0 && i + 1 < ascending.Length && ascending[i + 1] == value)
            {
                i++;
            }
            return i >= 0 ? i : ~i - 1;
        }
    }
}
