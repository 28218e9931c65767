#nullable enable
using System;
using System.Collections.Generic;

namespace Arcway
{
    /// <summary>A follower's clock. Disposing of it frees its handles and keeps its time, for the next <see cref="Follow"/>.</summary>
    [Serializable]
    internal sealed class Playback : IDisposable
    {
        /// <summary>Among the indices of markers passed, the end of a pass.</summary>
        public const int PassEnd = -1;

        /// <summary>A step reports only its last passes beyond this many.</summary>
        private const int MaxPasses = 1024;

        // These two are public so that Unity carries them across a domain reload.
        public long Pass;
        public double Share;

        [NonSerialized] private readonly MarkerSet markerSet = new();
        [NonSerialized] private ArcPath? source, path;
        [NonSerialized] private Gaps? gaps;
        [NonSerialized] private Pacing? pacing;
        [NonSerialized] private PlaybackSettings settings;

        public bool IsFinished => settings.Loop == LoopMode.Once && Share >= 1;

        public double Distance => path!.Wrap(Travel(Share), Wrap).Distance;

        /// <summary>Whole passes, plus the share of this one's length.</summary>
        public double NormalizedTime
        {
            get => Pass + pacing!.Covered(Pass, Share);
            set
            {
                Seek(value);
                Share = pacing!.Time(Pass, Share);
            }
        }

        /// <summary>The time that it takes to get here from the start, with the present settings.</summary>
        public double ElapsedTime
        {
            get => Pass > 0 ? Seconds(0) + (Pass - 1 + Share) * Seconds(1) : Share > 0 ? Share * Seconds(0) : 0;
            set => Seek(value <= Seconds(0) ? value / Seconds(0) : 1 + (value - Seconds(0)) / Seconds(1));
        }

        private double Offset => settings.Offset;

        // With an offset, every pass runs over the end of the path and on from its start.
        private Wrap Wrap => Offset > 0 ? Wrap.Loop : settings.Loop switch
        {
            LoopMode.Once => Wrap.Clamp,
            LoopMode.PingPong => Wrap.PingPong,
            _ => Wrap.Loop,
        };

        /// <summary>Takes up the present path and settings. A change to either leaves the follower in its place.</summary>
        public void Follow(ArcPath current, Gaps currentGaps, in PlaybackSettings chosen, ReadOnlySpan<PathMarker> markers)
        {
            if (current != source || !chosen.Shape.Equals(settings.Shape))
            {
                var next = new Pacing(current, currentGaps, chosen);
                var along = pacing is null ? (double?)null : Along(current, currentGaps);
                Dispose();
                (source, path, gaps, pacing) = (current, current.Retain(), currentGaps, next);
                Pass = chosen.Loop == LoopMode.Once ? 0 : Pass;
                Share = along is double share ? next.Time(Pass, next.Mirror(Pass, share)) : Share;
            }
            settings = chosen;
            markerSet.Place(path!, gaps!, markers);
        }

        /// <summary>Moves on, and adds each marker and <see cref="PassEnd"/> in the order met.</summary>
        public void Advance(double seconds, List<int> passed)
        {
            var once = settings.Loop == LoopMode.Once;
            // Passes that take no time would never end.
            if (!(seconds > 0) || IsFinished || !(once || Seconds(Pass) > 0))
            {
                return;
            }
            while (true)
            {
                var duration = Math.Max(Seconds(Pass), 0);
                var reached = Share + seconds / duration;
                var from = Travel(Share);
                Share = Math.Min(reached, 1);
                markerSet.Cross(from, Travel(Share), Wrap, passed);
                if (reached < 1)
                {
                    return;
                }
                passed.Add(PassEnd);
                if (once)
                {
                    return;
                }
                (Pass, Share, seconds) = (Pass + 1, 0, (reached - 1) * duration);
                if (seconds > MaxPasses * Seconds(Pass))
                {
                    var ahead = Math.Min(seconds / Seconds(Pass), int.MaxValue);
                    Pass += (long)ahead - (MaxPasses - 1);
                    seconds = (MaxPasses - 1 + ahead % 1) * Seconds(Pass);
                }
            }
        }

        public void Dispose()
        {
            path?.Dispose();
            pacing?.Dispose();
            (source, path, pacing) = (null, null, null);
        }

        private double Seconds(long pass) => pacing!.Seconds(pass, gaps!.Kept, settings);

        private void Seek(double passes)
        {
            passes = passes > 0 ? Math.Min(passes, settings.Loop == LoopMode.Once ? 1 : int.MaxValue) : 0;
            Pass = settings.Loop == LoopMode.Once ? 0 : (long)passes;
            Share = passes - Pass;
        }

        private double Travel(double share)
        {
            var covered = pacing!.Covered(Pass, share);
            var turnsAtOffset = settings.Loop == LoopMode.PingPong && Offset > 0;
            var laps = Offset + (turnsAtOffset ? pacing.Mirror(Pass, covered) : Pass + covered);
            var (lap, part) = (Math.Floor(laps), laps % 1);
            return Wrap == Wrap.PingPong && lap % 2 == 1
                ? (lap + 1) * gaps!.Whole - gaps.Place(1 - part)
                : lap * gaps!.Whole + gaps.Place(part);
        }

        /// <summary>The share of the way out, from the offset, at which this place lies on another path.</summary>
        private double Along(ArcPath edited, Gaps editedGaps)
        {
            var before = pacing!.Mirror(Pass, pacing.Covered(Pass, Share));
            if (edited == source || editedGaps.Kept == 0 || gaps!.Kept == 0 || before == 0)
            {
                return before;
            }
            var after = editedGaps.Share(path!.MapDistance(edited, Distance)) - Offset;
            // Beside a seam, the same place is a whole lap away.
            var laps = Offset > 0 ? Math.Round(before - after) : after == 0 && before == 1 ? 1 : 0;
            return Math.Clamp(after + laps, 0, 1);
        }
    }
}
