#nullable enable
using System;
using System.Collections.Generic;

namespace Arcway
{
    /// <summary>A follower's markers, as ordered distances on its path.</summary>
    internal sealed class MarkerSet
    {
        private PathMarker[] placed = Array.Empty<PathMarker>();
        private double[] distances = Array.Empty<double>();
        private int[] order = Array.Empty<int>();
        private Crossing[] met = new Crossing[8];
        private ArcPath? placedOn;

        public static double Distance(ArcPath path, Gaps gaps, in PathMarker marker) => marker.Unit switch
        {
            MarkerUnit.Knot => path.Distance(marker.Position),
            MarkerUnit.Normalized => gaps.Place(marker.Position),
            _ => marker.Position,
        };

        /// <summary>Does nothing unless the path or a marker has changed.</summary>
        public void Place(ArcPath path, Gaps gaps, ReadOnlySpan<PathMarker> markers)
        {
            var same = path == placedOn && markers.Length == placed.Length;
            for (var i = 0; same && i < markers.Length; i++)
            {
                same = markers[i].Unit == placed[i].Unit && markers[i].Position == placed[i].Position;
            }
            if (same)
            {
                return;
            }
            (distances, order, placedOn) = (new double[markers.Length], new int[markers.Length], null);
            for (var i = 0; i < markers.Length; i++)
            {
                (distances[i], order[i]) = (Distance(path, gaps, markers[i]), i);
            }
            Array.Sort(distances, order);
            (placed, placedOn) = (markers.ToArray(), path);
        }

        /// <summary>Adds the index of each marker passed between two travels.</summary>
        public void Cross(double from, double to, Wrap wrap, List<int> passed)
        {
            int total;
            while ((total = placedOn!.Crossings(from, to, distances, met, wrap)) > met.Length)
            {
                met = new Crossing[total];
            }
            foreach (var crossing in met.AsSpan(0, total))
            {
                passed.Add(order[crossing.Marker]);
            }
        }
    }
}
