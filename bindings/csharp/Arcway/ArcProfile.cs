#nullable enable
using System;

namespace Arcway
{
    /// <summary>Maps time to distance, speed and acceleration, and distance to time.</summary>
    public sealed class ArcProfile : ArcHandle
    {
        internal ArcProfile(IntPtr pointer) : base(pointer, static held => Native.arcway_profile_release(held)) =>
            (Duration, Length) = (Calls.ProfileDuration(this), Calls.ProfileLength(this));

        /// <summary>The time from start to end, or of one flying lap.</summary>
        public double Duration { get; }

        /// <summary>The distance at the end, or of one flying lap.</summary>
        public double Length { get; }

        /// <summary>
        /// The fastest run along <paramref name="path"/> within <paramref name="limits"/>. It stops at corners and
        /// cusps. From a start above the limits it brakes until it is within them.
        /// </summary>
        public static ArcProfile Fastest(ArcPath path, in SpeedLimits limits) => Calls.ProfileFastest(path, limits);

        /// <summary>
        /// The highest start speed that <see cref="Fastest"/> accepts: the one that can just brake for the first stop,
        /// or for the end speed. With neither, it is 1e150. The start speed in <paramref name="limits"/> is ignored.
        /// </summary>
        public static double HighestStartSpeed(ArcPath path, in SpeedLimits limits) =>
            Calls.ProfileHighestStartSpeed(path, limits);

        /// <summary>Covers <paramref name="length"/> in exactly <paramref name="duration"/>.</summary>
        public static ArcProfile Eased(double length, double duration, Easing easing) =>
            Calls.ProfileEased(length, duration, easing);

        /// <summary>Passes each distance at its time, smoothly and never backwards. A repeated distance is a wait.</summary>
        public static ArcProfile Timetable(ReadOnlySpan<double> times, ReadOnlySpan<double> distances, double startSpeed = 0, double endSpeed = 0) =>
            Calls.ProfileTimetable(times, distances, startSpeed, endSpeed);

        /// <summary>
        /// The state at <paramref name="time"/>. Outside its duration a flying lap repeats, and any other profile
        /// holds its nearer end.
        /// </summary>
        public ProfileState State(double time) => Calls.ProfileState(this, time);

        /// <summary>The first time at which <paramref name="distance"/> is reached.</summary>
        public double Time(double distance) => Calls.ProfileTime(this, distance);

        /// <summary>Writes the state at each time.</summary>
        public void States(ReadOnlySpan<double> times, Span<ProfileState> output) =>
            Calls.ProfileStates(this, times, output);

        /// <summary>Writes the distance at each time.</summary>
        public void Distances(ReadOnlySpan<double> times, Span<double> output) =>
            Calls.ProfileDistances(this, times, output);

        /// <summary>Writes the time at each distance.</summary>
        public void Times(ReadOnlySpan<double> distances, Span<double> output) =>
            Calls.ProfileTimes(this, distances, output);

        /// <summary>A second owner of the same profile, to be disposed of separately.</summary>
        public ArcProfile Retain() => new(AddOwner(static held => Native.arcway_profile_retain(held)));
    }
}
