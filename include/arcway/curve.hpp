// Curves, and the data attached to them.
#ifndef ARCWAY_CURVE_HPP
#define ARCWAY_CURVE_HPP

#include "trajectory.hpp"

namespace arcway {

using Affine = ArcwayAffine;
using ChannelInfo = Sized<ArcwayChannelInfo>;
using CurveInfo = Sized<ArcwayCurveInfo>;

/// Geometry as it was authored. It never changes: each `with_` gives a new curve.
class Curve : public Handle<Curve, ArcwayCurve, arcway_curve_retain, arcway_curve_release> {
  public:
    static Result<Curve> bezier(const Points &points, bool closed = false) {
        return detail::handle<Curve>(arcway_curve_bezier, points.data(), points.size(), closed);
    }
    static Result<Curve> catmull_rom(const Points &points, bool closed = false,
                                     double alpha = 0.5) {
        return detail::handle<Curve>(arcway_curve_catmull_rom, points.data(), points.size(), closed,
                                     alpha);
    }
    static Result<Curve> hermite(const Points &points, const Points &arrive, const Points &leave,
                                 bool closed = false) {
        if (arrive.size() != points.size() || leave.size() != points.size()) {
            return {detail::unequal, {}};
        }
        return detail::handle<Curve>(arcway_curve_hermite, points.data(), arrive.data(),
                                     leave.data(), points.size(), closed);
    }
    static Result<Curve> polyline(const Points &points, bool closed = false) {
        return detail::handle<Curve>(arcway_curve_polyline, points.data(), points.size(), closed);
    }
    static Result<Curve> spline(const Points &points, bool closed = false, double alpha = 0.5) {
        return detail::handle<Curve>(arcway_curve_spline, points.data(), points.size(), closed,
                                     alpha);
    }
    static Result<Curve> b_spline(const Points &points, bool closed = false) {
        return detail::handle<Curve>(arcway_curve_b_spline, points.data(), points.size(), closed);
    }
    static Result<Curve> rounded_polyline(const Points &points, bool closed, double radius) {
        return detail::handle<Curve>(arcway_curve_rounded_polyline, points.data(), points.size(),
                                     closed, radius);
    }
    static Result<Curve> arc(Point centre, Point start, Point axis, double angle) {
        return detail::handle<Curve>(arcway_curve_arc, &centre, &start, &axis, angle);
    }
    static Result<Curve> circle(Point centre, Point start, Point axis) {
        return detail::handle<Curve>(arcway_curve_circle, &centre, &start, &axis);
    }
    static Result<Curve> arc_through(Point start, Point via, Point end) {
        return detail::handle<Curve>(arcway_curve_arc_through, &start, &via, &end);
    }
    static Result<Curve> trajectory(const Trajectory &trajectory, const Leg &leg) {
        return detail::handle<Curve>(arcway_curve_trajectory, trajectory.get(), &leg);
    }
    static Result<Curve> make(uint32_t kind, const Points &points, bool closed, double parameter) {
        return detail::handle<Curve>(arcway_curve_new, kind, points.data(), points.size(), closed,
                                     parameter);
    }
    static Result<Curve> load(Bytes bytes) {
        return detail::handle<Curve>(arcway_curve_load, bytes.data(), bytes.size());
    }
    Result<std::vector<uint8_t>> save() const {
        return detail::list<uint8_t>(arcway_curve_save, get());
    }

    Result<Curve> with_points(const Points &points) const {
        return detail::handle<Curve>(arcway_curve_with_points, get(), points.data(), points.size());
    }
    Result<Curve> with_ups(const Points &ups) const {
        return detail::handle<Curve>(arcway_curve_with_ups, get(), ups.data(), ups.size());
    }
    Result<Curve> with_rolls(Numbers rolls) const {
        return detail::handle<Curve>(arcway_curve_with_rolls, get(), rolls.data(), rolls.size());
    }
    Result<Curve> with_markers(Numbers markers) const {
        return detail::handle<Curve>(arcway_curve_with_markers, get(), markers.data(),
                                     markers.size());
    }
    /// With `ARCWAY_ANCHOR_KNOTS`, pass {} for the keys.
    Result<Curve> with_channel(uint32_t anchor, uint32_t interpolation, Numbers keys,
                               Numbers values) const {
        if (anchor != ARCWAY_ANCHOR_KNOTS && keys.size() != values.size()) {
            return {detail::unequal, {}};
        }
        return detail::handle<Curve>(arcway_curve_with_channel, get(), anchor, interpolation,
                                     keys.data(), values.data(), values.size());
    }
    Result<Curve> transformed(const Affine &transform) const {
        return detail::handle<Curve>(arcway_curve_transformed, get(), &transform);
    }

    Result<CurveInfo> info() const { return detail::value<CurveInfo>(arcway_curve_info, get()); }
    template <class V = Vec3> Result<std::vector<V>> points() const {
        return detail::vectors<V>(arcway_curve_points, get());
    }
    Result<Trajectory> source_trajectory() const {
        return detail::handle<Trajectory>(arcway_curve_source_trajectory, get());
    }
    template <class V = Vec3> Result<std::vector<V>> ups() const {
        return detail::vectors<V>(arcway_curve_ups, get());
    }
    Result<std::vector<double>> rolls() const {
        return detail::list<double>(arcway_curve_rolls, get());
    }
    Result<std::vector<double>> markers() const {
        return detail::list<double>(arcway_curve_markers, get());
    }
    Result<uint32_t> channel_count() const {
        return detail::value<uint32_t>(arcway_curve_channel_count, get());
    }
    Result<ChannelInfo> channel_info(uint32_t channel) const {
        return detail::value<ChannelInfo>(arcway_curve_channel_info, get(), channel);
    }
    Result<std::vector<double>> channel_keys(uint32_t channel) const {
        return detail::list<double>(arcway_curve_channel_keys, get(), channel);
    }
    Result<std::vector<double>> channel_values(uint32_t channel) const {
        return detail::list<double>(arcway_curve_channel_values, get(), channel);
    }

    template <class V = Vec3> Result<V> position(double t) const {
        return detail::vector<V>(arcway_curve_position, get(), t);
    }
    template <class V = Vec3> Result<V> derivative(double t) const {
        return detail::vector<V>(arcway_curve_derivative, get(), t);
    }
    template <class V = Vec3> Result<V> second_derivative(double t) const {
        return detail::vector<V>(arcway_curve_second_derivative, get(), t);
    }
};

} // namespace arcway
#endif
