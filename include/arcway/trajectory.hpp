// Trajectories, legs and homing.
#ifndef ARCWAY_TRAJECTORY_HPP
#define ARCWAY_TRAJECTORY_HPP

#include "handle.hpp"

namespace arcway {

using Leg = ArcwayLeg;
using Homing = ArcwayHoming;

inline Leg leg(Point from, Point to, Point offset) { return {from, to, offset}; }
inline Result<Leg> sideways_leg(Point from, Point to, Point up) {
    return detail::value<Leg>(arcway_leg_sideways, &from, &to, &up);
}

/// An offset k(t) with k(0) = k(1) = 0, usable on any leg.
class Trajectory : public Handle<Trajectory, ArcwayTrajectory, arcway_trajectory_retain,
                                 arcway_trajectory_release> {
  public:
    static Result<Trajectory> linear() {
        return detail::handle<Trajectory>(arcway_trajectory_linear);
    }
    static Result<Trajectory> sine(double waves, double amplitude, bool enveloped = false,
                                   double arch = 0) {
        return detail::handle<Trajectory>(arcway_trajectory_sine, waves, amplitude, enveloped,
                                          arch);
    }
    static Result<Trajectory> polynomial(Numbers coefficients) {
        return detail::handle<Trajectory>(arcway_trajectory_polynomial, coefficients.data(),
                                          coefficients.size());
    }
    static Result<Trajectory> spline(Numbers offsets) {
        return detail::handle<Trajectory>(arcway_trajectory_spline, offsets.data(), offsets.size());
    }
    static Result<Trajectory> random_spline(uint64_t seed, size_t count, double amplitude) {
        return detail::handle<Trajectory>(arcway_trajectory_random_spline, seed, count, amplitude);
    }
    static Result<Trajectory> make(uint32_t kind, Numbers parameters) {
        return detail::handle<Trajectory>(arcway_trajectory_new, kind, parameters.data(),
                                          parameters.size());
    }
    static Result<Trajectory> load(Bytes bytes) {
        return detail::handle<Trajectory>(arcway_trajectory_load, bytes.data(), bytes.size());
    }
    Result<std::vector<uint8_t>> save() const {
        return detail::list<uint8_t>(arcway_trajectory_save, get());
    }

    Result<uint32_t> kind() const { return detail::value<uint32_t>(arcway_trajectory_kind, get()); }
    Result<std::vector<double>> parameters() const {
        return detail::list<double>(arcway_trajectory_parameters, get());
    }

    template <class V = Vec3> Result<V> position(const Leg &leg, double t) const {
        return detail::vector<V>(arcway_trajectory_position, get(), &leg, t);
    }
    template <class V = Vec3> Result<V> velocity(const Leg &leg, double t) const {
        return detail::vector<V>(arcway_trajectory_velocity, get(), &leg, t);
    }
    Status positions(Span<const Leg> legs, Numbers times, VectorsOut out, Point origin = {}) const {
        return legs.size() != times.size()
                   ? detail::unequal
                   : detail::batch(legs.size(), out, arcway_trajectory_positions, get(),
                                   legs.data(), times.data(), legs.size(), &origin);
    }
    Status velocities(Span<const Leg> legs, Numbers times, VectorsOut out) const {
        return legs.size() != times.size()
                   ? detail::unequal
                   : detail::batch(legs.size(), out, arcway_trajectory_velocities, get(),
                                   legs.data(), times.data(), legs.size());
    }

    Result<Homing> launch(const Leg &leg) const {
        return detail::value<Homing>(arcway_trajectory_launch, get(), &leg);
    }
    Result<Homing> launch(const Leg &leg, Point up) const {
        return detail::value<Homing>(arcway_trajectory_launch_with_up, get(), &leg, &up);
    }
    Status home(Homing &homing, Point target, double distance) const {
        return arcway_trajectory_home(get(), &homing, &target, distance);
    }
    Status home_batch(Span<Homing> homings, PackedPoints targets, Numbers distances) const {
        if (targets.size() != homings.size() || distances.size() != homings.size()) {
            return detail::unequal;
        }
        return arcway_trajectory_home_batch(get(), homings.data(), targets.data(), distances.data(),
                                            homings.size());
    }
};

} // namespace arcway
#endif
