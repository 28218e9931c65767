#nullable enable
using System;

namespace Arcway
{
    /// <summary>For each pass of a follower, how shares of its time map to shares of its length.</summary>
    internal sealed class Pacing : IDisposable
    {
        private readonly ArcProfile profile;
        private readonly Gaps distances, times;
        private readonly bool eased, settles, pingPong;

        // A run within limits belongs to the path, so a pass that has an offset starts part of the way through it.
        private readonly double startCovered, startTime;

        public Pacing(ArcPath path, Gaps gaps, in PlaybackSettings settings)
        {
            pingPong = settings.Loop == LoopMode.PingPong;
            if (settings.Method == AnimationMethod.Limits && gaps.Kept > 0 && settings.MaxSpeed > 0)
            {
                using var curve = path.Curve();
                var laps = curve.Info.Closed && settings.Loop is LoopMode.Loop or LoopMode.LoopEaseInOnce;
                var limits = new SpeedLimits
                {
                    Ends = laps ? RunEnds.FlyingLap : RunEnds.Speeds,
                    TopSpeed = settings.MaxSpeed,
                    Acceleration = settings.Acceleration,
                    Braking = settings.Braking,
                    SidewaysAcceleration = settings.SidewaysAcceleration,
                };
                profile = ArcProfile.Fastest(path, limits);
                (distances, times) = (gaps, gaps.During(profile));
                (startCovered, startTime) = (settings.Offset, RunTime(settings.Offset));
                return;
            }
            var once = settings.Loop == LoopMode.LoopEaseInOnce;
            var easing = settings.Easing switch
            {
                EasingMode.EaseIn => Easing.QuadraticIn,
                EasingMode.EaseInOut => once ? Easing.QuadraticIn : Easing.QuadraticInOut,
                EasingMode.EaseOut when !once => Easing.QuadraticOut,
                _ => Easing.Linear,
            };
            eased = easing != Easing.Linear;
            settles = eased && once;
            profile = ArcProfile.Eased(1, 1, easing);
            distances = times = new Gaps(1, Array.Empty<Stretch>());
        }

        /// <summary>How long a pass takes. With no speed, it is infinite.</summary>
        public double Seconds(long pass, double length, in PlaybackSettings settings)
        {
            var first = settings.Method == AnimationMethod.Time ? settings.Duration
                : !(settings.MaxSpeed > 0) ? double.PositiveInfinity
                : settings.Method == AnimationMethod.Limits && length > 0 ? times.Kept
                : (eased ? 2 : 1) * length / settings.MaxSpeed;
            return IsSteady(pass) ? first / 2 : first;
        }

        /// <summary>The share of a pass's length that is covered after a share of its time.</summary>
        public double Covered(long pass, double time) =>
            IsSteady(pass) || time <= 0 || time >= 1 ? time
            : Mirror(pass, RunCovered(startTime + Mirror(pass, time)) - startCovered);

        /// <summary>The inverse of <see cref="Covered"/>.</summary>
        public double Time(long pass, double covered) =>
            IsSteady(pass) || covered <= 0 || covered >= 1 ? covered
            : Mirror(pass, RunTime(startCovered + Mirror(pass, covered)) - startTime);

        /// <summary>A share of the way back is the rest of the way out.</summary>
        public double Mirror(long pass, double share) => pingPong && pass % 2 == 1 ? 1 - share : share;

        public void Dispose() => profile.Dispose();

        private double RunCovered(double time) => Math.Floor(time) + distances.Share(profile.State(times.Place(time % 1)).Distance);

        private double RunTime(double covered) => Math.Floor(covered) + times.Share(profile.Time(distances.Place(covered % 1)));

        private bool IsSteady(long pass) => settles && pass > 0;
    }
}
