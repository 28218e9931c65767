#nullable enable
using System;

namespace Arcway
{
    /// <summary>What sets a follower's pace.</summary>
    public enum AnimationMethod
    {
        /// <summary>Each pass takes the duration.</summary>
        Time,
        /// <summary>It peaks at the top speed, so an eased pass takes twice as long as an even one.</summary>
        Speed,
        /// <summary>The fastest run within the top speed, acceleration, braking and grip. Easing is ignored.</summary>
        Limits,
    }

    /// <summary>What a follower does after each pass.</summary>
    public enum LoopMode
    {
        /// <summary>It stops.</summary>
        Once,
        /// <summary>It starts again.</summary>
        Loop,
        /// <summary>It eases in on the first pass only, and then keeps the speed that it reached.</summary>
        LoopEaseInOnce,
        /// <summary>It plays the pass backwards, still facing along the path.</summary>
        PingPong,
    }

    /// <summary>The quadratic easing of each pass.</summary>
    public enum EasingMode
    {
        /// <summary>Constant speed.</summary>
        None,
        /// <summary>From rest.</summary>
        EaseIn,
        /// <summary>To rest.</summary>
        EaseOut,
        /// <summary>From rest to rest.</summary>
        EaseInOut,
    }

    /// <summary>How a marker's position is measured.</summary>
    public enum MarkerUnit
    {
        /// <summary>The curve's t, with knot i at i. It stays put when another part is edited.</summary>
        Knot,
        /// <summary>World distance along the path, gaps between splines included.</summary>
        Distance,
        /// <summary>A share of the splines' length, from 0 to 1.</summary>
        Normalized,
    }

    /// <summary>A named place on a path.</summary>
    [Serializable]
    public struct PathMarker
    {
        /// <summary>What the follower reports.</summary>
        public string Name;

        /// <summary>How <see cref="Position"/> is measured.</summary>
        public MarkerUnit Unit;

        /// <summary>Where it stands.</summary>
        public float Position;
    }

    /// <summary>A follower's choices, as its component has them.</summary>
    internal struct PlaybackSettings
    {
        public AnimationMethod Method;
        public LoopMode Loop;
        public EasingMode Easing;
        public double Duration, MaxSpeed, StartOffset, Acceleration, Braking, SidewaysAcceleration;

        /// <summary>Everything that shapes a profile. The rest only scale it.</summary>
        public readonly (AnimationMethod, LoopMode, EasingMode, (double, double, double, double, double)) Shape =>
            (Method, Loop, Easing, Method == AnimationMethod.Limits ? (MaxSpeed, Acceleration, Braking, SidewaysAcceleration, Offset) : default);

        /// <summary>The start offset, at least 0 and below 1.</summary>
        public readonly double Offset => StartOffset - Math.Floor(StartOffset);
    }
}
