// Speed profiles.
#ifndef ARCWAY_PROFILE_HPP
#define ARCWAY_PROFILE_HPP

#include "path.hpp"

namespace arcway {

using ProfileState = ArcwayProfileState;
using SpeedLimits = Sized<ArcwaySpeedLimits>;

/// Maps time to distance, speed and acceleration, and distance to time.
class Profile
    : public Handle<Profile, ArcwayProfile, arcway_profile_retain, arcway_profile_release> {
  public:
    static Result<Profile> fastest(const Path &path, const SpeedLimits &limits) {
        return detail::handle<Profile>(arcway_profile_fastest, path.get(), &limits);
    }
    static Result<double> highest_start_speed(const Path &path, const SpeedLimits &limits) {
        return detail::value<double>(arcway_profile_highest_start_speed, path.get(), &limits);
    }
    static Result<Profile> eased(double length, double duration, uint32_t easing) {
        return detail::handle<Profile>(arcway_profile_eased, length, duration, easing);
    }
    static Result<Profile> timetable(Numbers times, Numbers distances, double start_speed = 0,
                                     double end_speed = 0) {
        if (times.size() != distances.size()) {
            return {detail::unequal, {}};
        }
        return detail::handle<Profile>(arcway_profile_timetable, times.data(), distances.data(),
                                       times.size(), start_speed, end_speed);
    }

    double duration() const { return arcway_profile_duration(get()); }
    double length() const { return arcway_profile_length(get()); }
    Result<ProfileState> state(double time) const {
        return detail::value<ProfileState>(arcway_profile_state, get(), time);
    }
    Result<double> time(double distance) const {
        return detail::value<double>(arcway_profile_time, get(), distance);
    }

    Status states(Numbers times, Strided<ProfileState> out) const {
        return detail::batch(times.size(), out, arcway_profile_states, get(), times.data(),
                             times.size());
    }
    Status distances(Numbers times, Strided<double> out) const {
        return detail::batch(times.size(), out, arcway_profile_distances, get(), times.data(),
                             times.size());
    }
    Status times(Numbers distances, Strided<double> out) const {
        return detail::batch(distances.size(), out, arcway_profile_times, get(), distances.data(),
                             distances.size());
    }
};

} // namespace arcway
#endif
