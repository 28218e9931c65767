// Paths, and every query on them.
#ifndef ARCWAY_PATH_HPP
#define ARCWAY_PATH_HPP

#include "curve.hpp"

namespace arcway {

using Audit = Sized<ArcwayAudit>;
using BakeOptions = Sized<ArcwayBakeOptions>;
using Bounds = ArcwayBounds;
using Closest = ArcwayClosest;
using Crossing = ArcwayCrossing;
using CrowdCrossing = ArcwayCrowdCrossing;
using Entry = ArcwayEntry;
using Frame = ArcwayFrame;
using Kinematics = ArcwayKinematics;
using Offset = Sized<ArcwayOffset>;
using ParentPlace = ArcwayParentPlace;
using PathReport = Sized<ArcwayPathReport>;
using Placement = Sized<ArcwayPlacement>;
using Progress = ArcwayProgress;
using Quat = ArcwayQuat;
using Stretch = ArcwayStretch;

/// Followers on one path, in the caller's own arrays. `lanes` may be empty.
struct Crowd {
    Span<double> travels;
    Numbers speeds;
    Numbers lanes = {};
    uint32_t wrap = ARCWAY_WRAP_AUTO;
    bool face_tangent = false;
};

inline Result<Quat> rotation(const Frame &frame, uint32_t forward_axis = ARCWAY_AXIS_DEFAULT,
                             uint32_t up_axis = ARCWAY_AXIS_DEFAULT) {
    return detail::value<Quat>(arcway_frame_rotation, &frame, forward_axis, up_axis);
}

/// A curve and its arc-length table. It never changes, so any thread may use it.
class Path : public Handle<Path, ArcwayPath, arcway_path_retain, arcway_path_release> {
  public:
    static Result<Path> bake(const Curve &curve, const BakeOptions &options = {}) {
        return detail::handle<Path>(arcway_path_bake, curve.get(), &options);
    }
    static Result<Path> load(Bytes bytes) {
        return detail::handle<Path>(arcway_path_load, bytes.data(), bytes.size());
    }
    /// The bytes are aligned to 64, and stay unchanged until the path's last copy is destroyed.
    static Result<Path> view(Bytes bytes) {
        return detail::handle<Path>(arcway_path_view, bytes.data(), bytes.size());
    }
    Result<std::vector<uint8_t>> save() const {
        return detail::list<uint8_t>(arcway_path_save, get());
    }

    double length() const { return arcway_path_length(get()); }
    uint64_t version() const { return arcway_path_version(get()); }
    Result<PathReport> report() const {
        return detail::value<PathReport>(arcway_path_report, get());
    }
    Result<Audit> audit() const { return detail::value<Audit>(arcway_path_audit, get()); }
    Result<Curve> curve() const { return detail::handle<Curve>(arcway_path_curve, get()); }
    Result<BakeOptions> options() const {
        return detail::value<BakeOptions>(arcway_path_options, get());
    }
    Result<std::vector<Entry>> entries() const {
        return detail::list<Entry>(arcway_path_entries, get());
    }
    Result<std::vector<double>> markers() const {
        return detail::list<double>(arcway_path_markers, get());
    }

    // By distance.
    template <class V = Vec3> Result<V> position(double distance) const {
        return detail::vector<V>(arcway_path_position, get(), distance);
    }
    template <class V = Vec3> Result<V> tangent(double distance) const {
        return detail::vector<V>(arcway_path_tangent, get(), distance);
    }
    template <class V = Vec3> Result<V> normal(double distance) const {
        return detail::vector<V>(arcway_path_normal, get(), distance);
    }
    template <class V = Vec3> Result<V> curvature(double distance) const {
        return detail::vector<V>(arcway_path_curvature, get(), distance);
    }
    Result<double> heading(double distance) const {
        return detail::value<double>(arcway_path_heading, get(), distance);
    }
    Result<Frame> frame(double distance) const {
        return detail::value<Frame>(arcway_path_frame, get(), distance);
    }
    Result<Kinematics> kinematics(double distance, double speed, double speed_change = 0) const {
        return detail::value<Kinematics>(arcway_path_kinematics, get(), distance, speed,
                                         speed_change);
    }
    Result<double> channel(uint32_t channel, double distance) const {
        return detail::value<double>(arcway_path_channel, get(), channel, distance);
    }
    Result<double> parameter(double distance) const {
        return detail::value<double>(arcway_path_parameter, get(), distance);
    }
    Result<double> distance(double t) const {
        return detail::value<double>(arcway_path_distance, get(), t);
    }

    // In batches.
    Status positions(Numbers distances, VectorsOut out, Point origin = {}) const {
        return detail::batch(distances.size(), out, arcway_path_positions_as, get(),
                             distances.data(), distances.size(), &origin);
    }
    Status tangents(Numbers distances, VectorsOut out) const {
        return detail::batch(distances.size(), out, arcway_path_tangents, get(), distances.data(),
                             distances.size());
    }
    Status normals(Numbers distances, VectorsOut out) const {
        return detail::batch(distances.size(), out, arcway_path_normals, get(), distances.data(),
                             distances.size());
    }
    Status curvatures(Numbers distances, VectorsOut out) const {
        return detail::batch(distances.size(), out, arcway_path_curvatures, get(), distances.data(),
                             distances.size());
    }
    Status headings(Numbers distances, Strided<double> out) const {
        return detail::batch(distances.size(), out, arcway_path_headings, get(), distances.data(),
                             distances.size());
    }
    Status frames(Numbers distances, Strided<Frame> out) const {
        return detail::batch(distances.size(), out, arcway_path_frames, get(), distances.data(),
                             distances.size());
    }
    Status channel_values(uint32_t channel, Numbers distances, Strided<double> out) const {
        return detail::batch(distances.size(), out, arcway_path_channel_values, get(), channel,
                             distances.data(), distances.size());
    }
    Status transforms(Numbers distances, const Placement &placement, TransformsOut out) const {
        return detail::batch(distances.size(), out.in_layout(placement.layout),
                             arcway_path_transforms, get(), distances.data(), distances.size(),
                             &placement);
    }
    /// `speed_changes` may be empty, for zeros.
    Status kinematics(Numbers distances, Numbers speeds, Numbers speed_changes,
                      Span<Kinematics> out) const {
        const size_t count = distances.size();
        if (speeds.size() != count || !fits_or_empty(speed_changes, count)) {
            return detail::unequal;
        }
        return out.size() < count
                   ? detail::no_room
                   : arcway_path_kinematics_batch(get(), distances.data(), speeds.data(),
                                                  or_null(speed_changes), count, out.data());
    }
    /// Fills the whole of `out`.
    Status even_points(VectorsOut out, Point origin = {}) const {
        return detail::batch(out.count, out, arcway_path_even_points, get(), out.count, &origin);
    }
    template <class V = Vec3>
    Result<std::vector<V>> polyline(double tolerance, Point origin = {}) const {
        return detail::vectors<V>([&](Vec3 *out, size_t capacity, size_t *total) {
            return arcway_path_polyline(get(), tolerance, &origin, ARCWAY_FORMAT_DOUBLE3, out,
                                        sizeof(Vec3), capacity, total);
        });
    }

    // From a point.
    Result<Closest> closest(Point point) const {
        return detail::value<Closest>(arcway_path_closest, get(), &point);
    }
    Result<Closest> closest_within(Point point, double from, double to) const {
        return detail::value<Closest>(arcway_path_closest_within, get(), &point, from, to);
    }
    Status closest_batch(PackedPoints points, Strided<Closest> out) const {
        return detail::batch(points.size(), out, arcway_path_closest_batch, get(), points.data(),
                             points.size());
    }
    Status closest_within_batch(PackedPoints points, Span<const Stretch> windows,
                                Strided<Closest> out) const {
        return windows.size() != points.size()
                   ? detail::unequal
                   : detail::batch(points.size(), out, arcway_path_closest_within_batch, get(),
                                   points.data(), windows.data(), points.size());
    }
    Result<Closest> ahead(double travel, double reach) const {
        return detail::value<Closest>(arcway_path_ahead, get(), nullptr, travel, reach);
    }
    Result<Closest> ahead(Point point, double travel, double reach) const {
        return detail::value<Closest>(arcway_path_ahead, get(), &point, travel, reach);
    }
    Result<Found<Stretch>> stretches_within(Point point, double radius,
                                            Span<Stretch> buffer) const {
        return detail::found(buffer, arcway_path_stretches_within, get(), &point, radius);
    }
    Result<Bounds> bounds() const { return detail::value<Bounds>(arcway_path_bounds, get()); }

    // Followers.
    Result<Progress> wrap(uint32_t wrap, double travel) const {
        return detail::value<Progress>(arcway_path_wrap, get(), wrap, travel);
    }
    Result<Closest> track(uint32_t wrap, double travel, Point target, double reach) const {
        return detail::value<Closest>(arcway_path_track, get(), wrap, travel, &target, reach);
    }
    Result<Found<Crossing>> crossings(uint32_t wrap, double from, double to, Numbers markers,
                                      Span<Crossing> buffer) const {
        return detail::found(buffer, arcway_path_crossings, get(), wrap, from, to, markers.data(),
                             markers.size());
    }
    Result<Found<Crossing>> stored_crossings(uint32_t wrap, double from, double to,
                                             Span<Crossing> buffer) const {
        return detail::found(buffer, arcway_path_stored_crossings, get(), wrap, from, to);
    }
    Status advance_crowd(const Crowd &crowd, double dt, const Placement &placement,
                         TransformsOut out) const {
        const ArcwayCrowd arrays = arrays_of(crowd);
        return !is_even(crowd)
                   ? detail::unequal
                   : detail::batch(arrays.count, out.in_layout(placement.layout),
                                   arcway_path_advance_crowd, get(), &arrays, dt, &placement);
    }
    /// If `buffer` is too small no one moves, the list is empty, and its `total` is the room
    /// needed.
    Result<Found<CrowdCrossing>> advance_crowd_with_markers(const Crowd &crowd, double dt,
                                                            const Placement &placement,
                                                            TransformsOut out, Numbers markers,
                                                            Span<CrowdCrossing> buffer) const {
        const ArcwayCrowd arrays = arrays_of(crowd);
        const Strided<float> floats = out.in_layout(placement.layout);
        if (!is_even(crowd) || floats.count < arrays.count) {
            return {is_even(crowd) ? detail::no_room : detail::unequal, {}};
        }
        auto crossed =
            detail::found(buffer, arcway_path_advance_crowd_with_markers, get(), &arrays, dt,
                          &placement, floats.first, floats.stride, markers.data(), markers.size());
        if (crossed->total > buffer.size()) {
            *crossed = {{}, crossed->total};
        }
        return crossed;
    }

    // Edits.
    Result<Path> rebake(const Curve &curve) const {
        return detail::handle<Path>(arcway_path_rebake, get(), curve.get());
    }
    Result<double> map_distance(const Path &edited, double distance,
                                uint32_t keep = ARCWAY_KEEP_PLACE) const {
        return detail::value<double>(arcway_path_map_distance, get(), edited.get(), distance, keep);
    }
    Result<Progress> map_travel(const Path &edited, uint32_t wrap, double travel,
                                uint32_t keep = ARCWAY_KEEP_PLACE) const {
        return detail::value<Progress>(arcway_path_map_travel, get(), edited.get(), wrap, travel,
                                       keep);
    }

    // Paths from paths.
    Result<Path> transformed(const Affine &transform) const {
        return detail::handle<Path>(arcway_path_transformed, get(), &transform);
    }
    Result<Path> slice(double from, double to) const {
        return detail::handle<Path>(arcway_path_slice, get(), from, to);
    }
    Result<Path> reversed() const { return detail::handle<Path>(arcway_path_reversed, get()); }
    Result<Path> offset(const Offset &offset, const Trajectory &weave = {}) const {
        return detail::handle<Path>(arcway_path_offset, get(), &offset, weave.get());
    }
    static Result<Path> join(Span<const Path> parts, bool closed = false, double weld = 0) {
        std::vector<const ArcwayPath *> raw;
        for (const Path &part : parts) {
            raw.push_back(part.get());
        }
        return detail::handle<Path>(arcway_path_join_within, raw.data(), raw.size(), closed, weld);
    }
    Result<ParentPlace> to_parent(double distance) const {
        return detail::value<ParentPlace>(arcway_path_to_parent, get(), distance);
    }
    Result<double> from_parent(uint32_t parent, double distance) const {
        return detail::value<double>(arcway_path_from_parent, get(), parent, distance);
    }

  private:
    static bool fits_or_empty(Numbers numbers, size_t count) {
        return numbers.empty() || numbers.size() == count;
    }
    static const double *or_null(Numbers numbers) {
        return numbers.empty() ? nullptr : numbers.data();
    }
    static bool is_even(const Crowd &crowd) {
        return crowd.speeds.size() == crowd.travels.size() &&
               fits_or_empty(crowd.lanes, crowd.travels.size());
    }
    static ArcwayCrowd arrays_of(const Crowd &crowd) {
        return {crowd.travels.data(), crowd.speeds.data(), or_null(crowd.lanes),
                crowd.travels.size(), crowd.wrap,          crowd.face_tangent};
    }
};

} // namespace arcway
#endif
