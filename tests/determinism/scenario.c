/* To port this, keep the order of the calls and of draw(). Structs have no padding, so each result
 * is hashed as its little-endian bytes. */
#include "scenario.h"

#include "arcway.h"

#define FNV_START UINT64_C(0xcbf29ce484222325)
/* A batch of N fills every width of vector and leaves a remainder. */
enum { N = 37, KNOTS = 12, TRAJECTORIES = 5, MAX_PATHS = 64, ROOM = 4096 };

static uint64_t hash;
static uint32_t seed;
static int failed;

static uint8_t file[1 << 22];
static size_t file_size;
static size_t path_count, path_sizes[MAX_PATHS];
static uint64_t path_answers[MAX_PATHS];

/* Where every call writes, as whatever type it gives. */
static double scratch[1 << 15];
static void *const out = scratch;
static size_t total;

static void mix(const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
}

static void ok(ArcwayStatus status) { failed |= status != ARCWAY_STATUS_OK; }

/* Hashes the first `bytes` that a call wrote to `out`. */
static void take(ArcwayStatus status, size_t bytes) {
    ok(status);
    mix(out, bytes);
}

/* Hashes the `total` items of a list. */
static void take_list(ArcwayStatus status, size_t item_bytes) {
    failed |= total * item_bytes > sizeof scratch || (item_bytes > 1 && total > ROOM);
    take(status, failed ? 0 : total * item_bytes);
}

/* A multiple of 2^-16 in 0..1, so that the sums below are exact even if a compiler fuses them. */
static double draw(void) {
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 16) / 65536.0;
}

static ArcwayVec3 draw_point(void) {
    const double x = draw() * 32 - 16, y = draw() * 8 - 4, z = draw() * 32 - 16;
    return (ArcwayVec3){x, y, z};
}

static ArcwayLeg draw_leg(void) {
    const ArcwayVec3 from = draw_point(), to = draw_point(), up = {0, 1, 0};
    ArcwayLeg leg;
    ok(arcway_leg_sideways(&from, &to, &up, &leg));
    return leg;
}

static const ArcwayVec3 origin = {1, 2, 3};
static const double markers[] = {0, 1.5, 7.25};

static void fly(const ArcwayTrajectory *trajectory) {
    ArcwayLeg legs[N];
    ArcwayHoming homings[N];
    ArcwayVec3 targets[N];
    double times[N];
    for (int i = 0; i < N; i++) {
        legs[i] = draw_leg();
        times[i] = draw();
        targets[i] = draw_point();
        take(arcway_trajectory_position(trajectory, &legs[i], times[i], out), 24);
        take(arcway_trajectory_velocity(trajectory, &legs[i], times[i], out), 24);
        ok(i % 2 ? arcway_trajectory_launch_with_up(trajectory, &legs[i], &targets[i], &homings[i])
                 : arcway_trajectory_launch(trajectory, &legs[i], &homings[i]));
        ok(arcway_trajectory_home(trajectory, &homings[i], &targets[i], 4));
    }
    ok(arcway_trajectory_home_batch(trajectory, homings, targets, times, N));
    mix(homings, sizeof homings);
    take(arcway_trajectory_positions(trajectory, legs, times, N, &origin, ARCWAY_FORMAT_FLOAT3, out,
                                     12),
         N * 12);
    take(arcway_trajectory_velocities(trajectory, legs, times, N, ARCWAY_FORMAT_DOUBLE3, out, 24),
         N * 24);
    take_list(arcway_trajectory_save(trajectory, out, sizeof scratch, &total), 1);
}

static void ask_by_distance(const ArcwayPath *path, const double *distances, const double *speeds) {
    for (int i = 0; i < N; i++) {
        ArcwayFrame frame;
        take(arcway_path_position(path, distances[i], out), 24);
        take(arcway_path_tangent(path, distances[i], out), 24);
        take(arcway_path_normal(path, distances[i], out), 24);
        take(arcway_path_curvature(path, distances[i], out), 24);
        take(arcway_path_heading(path, distances[i], out), 8);
        take(arcway_path_parameter(path, distances[i], out), 8);
        take(arcway_path_distance(path, speeds[i], out), 8);
        take(arcway_path_kinematics(path, distances[i], speeds[i], 2, out), 72);
        ok(arcway_path_frame(path, distances[i], &frame));
        mix(&frame, sizeof frame);
        take(arcway_frame_rotation(&frame, ARCWAY_AXIS_X, ARCWAY_AXIS_Z, out), 32);
    }
    const size_t format_bytes[] = {12, 8, 24, 16};
    for (uint32_t format = 0; format < 4; format++) {
        const size_t size = format_bytes[format];
        take(arcway_path_positions_as(path, distances, N, &origin, format, out, size), N * size);
        take(arcway_path_tangents(path, distances, N, format, out, size), N * size);
        take(arcway_path_normals(path, distances, N, format, out, size), N * size);
        take(arcway_path_curvatures(path, distances, N, format, out, size), N * size);
        take(arcway_path_even_points(path, N, &origin, format, out, size), N * size);
    }
    take(arcway_path_positions(path, distances, N, &origin, out, 12), N * 12);
    take(arcway_path_headings(path, distances, N, out, 8), N * 8);
    take(arcway_path_frames(path, distances, N, out, 72), N * 72);
    take(arcway_path_kinematics_batch(path, distances, speeds, speeds, N, out), N * 72);
}

static void ask_from_points(const ArcwayPath *path, const double *distances) {
    ArcwayVec3 points[N];
    ArcwayStretch windows[N];
    for (int i = 0; i < N; i++) {
        const ArcwayVec3 *point = &points[i];
        points[i] = draw_point();
        windows[i] = (ArcwayStretch){distances[i], distances[i] + 8};
        take(arcway_path_closest(path, point, out), 48);
        take(arcway_path_closest_within(path, point, windows[i].from, windows[i].to, out), 48);
        take(arcway_path_ahead(path, NULL, distances[i], 3, out), 48);
        take(arcway_path_track(path, ARCWAY_WRAP_AUTO, distances[i], point, 5, out), 48);
        take_list(arcway_path_stretches_within(path, point, 6, out, ROOM, &total), 16);
    }
    take(arcway_path_closest_batch(path, points, N, out, 48), N * 48);
    take(arcway_path_closest_within_batch(path, points, windows, N, out, 48), N * 48);
    take(arcway_path_bounds(path, out), 48);
    take_list(arcway_path_polyline(path, 0.125, NULL, ARCWAY_FORMAT_DOUBLE3, out, 24, ROOM, &total),
              24);
}

/* Moves `travels` on. */
static void follow(const ArcwayPath *path, double *travels, const double *speeds) {
    const size_t layout_bytes[] = {48, 48, 64, 12, 16, 28, 32, 24, 8, 12};
    for (uint32_t layout = 0; layout < 10; layout++) {
        const size_t size = layout_bytes[layout];
        const uint32_t wrap = layout % 4;
        const double from = travels[layout];
        const ArcwayPlacement placement = {sizeof placement, layout, 0, 0, {1, 2, 3}};
        const ArcwayCrowd crowd = {travels, speeds, layout % 3 ? speeds : NULL, N, wrap, 0};
        float transforms[N * 16];
        take(arcway_path_wrap(path, wrap, from * 4, out), 40);
        take_list(arcway_path_crossings(path, wrap, from, 100, markers, 3, out, ROOM, &total), 16);
        take_list(arcway_path_stored_crossings(path, wrap, from, -100, out, ROOM, &total), 16);
        take(arcway_path_transforms(path, travels, N, &placement, out, size), N * size);
        take(arcway_path_advance_crowd(path, &crowd, 0.5, &placement, out, size), N * size);
        take_list(arcway_path_advance_crowd_with_markers(path, &crowd, 2, &placement, transforms,
                                                         size, markers, 3, out, ROOM, &total),
                  24);
        mix(transforms, N * size);
        mix(travels, N * 8);
    }
}

/* Hashes a profile, and releases it. */
static void play(ArcwayProfile *profile) {
    const double duration = arcway_profile_duration(profile);
    double times[N], distances[N];
    mix(&duration, 8);
    for (int i = 0; i < N; i++) {
        times[i] = (draw() * 1.25) * duration;
        distances[i] = draw() * arcway_profile_length(profile);
        take(arcway_profile_state(profile, times[i], out), 24);
        take(arcway_profile_time(profile, distances[i], out), 8);
    }
    take(arcway_profile_states(profile, times, N, out, 24), N * 24);
    take(arcway_profile_distances(profile, times, N, out, 8), N * 8);
    take(arcway_profile_times(profile, distances, N, out, 8), N * 8);
    arcway_profile_release(profile);
}

/* A hash of everything that a path can be asked. It depends on nothing that came before. */
static uint64_t answers(const ArcwayPath *path) {
    const uint64_t outer_hash = hash;
    const uint32_t outer_seed = seed;
    const double length = arcway_path_length(path);
    double distances[N], speeds[N];
    hash = FNV_START;
    seed = 7;

    ArcwayPathReport report = {.size = sizeof report};
    ok(arcway_path_report(path, &report));
    report.bytes = 0; /* It depends on the size of a pointer. */
    mix(&report, sizeof report);
    mix(&length, 8);
    take_list(arcway_path_entries(path, out, ROOM, &total), 16);
    take_list(arcway_path_markers(path, out, ROOM, &total), 8);

    for (int i = 0; i < N; i++) {
        distances[i] = (draw() * 1.25 - 0.125) * length;
        speeds[i] = draw() * 8 - 2;
    }
    distances[0] = 0;
    distances[1] = length;

    ArcwayCurve *curve;
    ArcwayCurveInfo info = {.size = sizeof info};
    uint32_t channels;
    ok(arcway_path_curve(path, &curve));
    ok(arcway_curve_info(curve, &info));
    ok(arcway_curve_channel_count(curve, &channels));
    for (int i = 0; i < N; i++) {
        take(arcway_curve_position(curve, speeds[i], out), 24);
        take(arcway_curve_derivative(curve, speeds[i], out), 24);
        take(arcway_curve_second_derivative(curve, speeds[i], out), 24);
    }
    take_list(arcway_curve_save(curve, out, sizeof scratch, &total), 1);
    arcway_curve_release(curve);
    for (uint32_t channel = 0; channel < channels; channel++) {
        take(arcway_path_channel(path, channel, length / 2, out), 8);
        take(arcway_path_channel_values(path, channel, distances, N, out, 8), N * 8);
    }

    ask_by_distance(path, distances, speeds);
    ask_from_points(path, distances);
    follow(path, distances, speeds);

    ArcwayProfile *profile;
    const uint32_t ends = info.closed ? ARCWAY_RUN_ENDS_FLYING_LAP : ARCWAY_RUN_ENDS_SPEEDS;
    const ArcwaySpeedLimits limits = {sizeof limits, ends, 12, 3, 5, 4, 0, 0, 0, channels > 0, 0};
    ok(arcway_profile_fastest(path, &limits, &profile));
    play(profile);

    const uint64_t result = hash;
    hash = outer_hash;
    seed = outer_seed;
    return result;
}

/* Hashes a path's answers and saved bytes, adds it to the file, and releases it. */
static void record(ArcwayPath *path) {
    path_answers[path_count] = answers(path);
    mix(&path_answers[path_count], 8);
    ok(arcway_path_save(path, file + file_size, sizeof file - file_size, &total));
    path_sizes[path_count++] = total = failed ? 0 : total;
    mix(file + file_size, total);
    file_size += total;
    arcway_path_release(path);
}

/* Records a curve's path, and releases the curve. */
static void bake(ArcwayCurve *curve, const ArcwayBakeOptions *options) {
    ArcwayPath *path;
    ok(arcway_path_bake(curve, options, &path));
    record(path);
    arcway_curve_release(curve);
}

static void every_curve(const ArcwayVec3 *points, const ArcwayVec3 *tangents) {
    /* A cusp, then a handle of no length. */
    const ArcwayVec3 cusp[] = {{0, 0, 0}, {8, 8, 0}, {0, 8, 0}, {8, 0, 0},
                               {8, 0, 0}, {9, 1, 4}, {9, 9, 4}};
    ArcwayCurve *curves[20], **next = curves;
    for (uint32_t closed = 0; closed < 2; closed++) {
        ok(arcway_curve_bezier(points, 10 - closed, closed, next++));
        ok(arcway_curve_catmull_rom(points, KNOTS, closed, closed ? 0.5 : 0.25, next++));
        ok(arcway_curve_hermite(points, tangents, tangents + closed, 8, closed, next++));
        ok(arcway_curve_polyline(points, KNOTS, closed, next++));
        ok(arcway_curve_spline(points, KNOTS, closed, 0.5, next++));
        ok(arcway_curve_b_spline(points, KNOTS, closed, next++));
        ok(arcway_curve_rounded_polyline(points, KNOTS, closed, 2, next++));
    }
    ok(arcway_curve_arc(&points[0], &points[1], &points[2], 4, next++));
    ok(arcway_curve_circle(&points[3], &points[4], &points[5], next++));
    ok(arcway_curve_arc_through(&points[6], &points[7], &points[8], next++));
    ok(arcway_curve_bezier(cusp, 7, 0, next++));
    for (ArcwayCurve **curve = curves; curve < next; curve++) {
        bake(*curve, NULL);
    }
}

static ArcwayCurve *annotated(const ArcwayVec3 *points, const ArcwayVec3 *ups) {
    double keys[KNOTS], values[KNOTS];
    ArcwayCurve *steps[7];
    for (int i = 0; i < KNOTS; i++) {
        keys[i] = i + draw();
        values[i] = 1 + draw();
    }
    ok(arcway_curve_catmull_rom(points, KNOTS, 1, 0.5, &steps[0]));
    ok(arcway_curve_with_ups(steps[0], ups, KNOTS, &steps[1]));
    ok(arcway_curve_with_rolls(steps[1], values, KNOTS, &steps[2]));
    ok(arcway_curve_with_markers(steps[2], keys, KNOTS, &steps[3]));
    for (uint32_t i = 0; i < 3; i++) { /* Each anchor and each interpolation. */
        ok(arcway_curve_with_channel(steps[3 + i], i, 2 - i, keys, values, KNOTS, &steps[4 + i]));
    }
    for (int i = 0; i < 6; i++) {
        arcway_curve_release(steps[i]);
    }
    return steps[6];
}

static void edit(const ArcwayPath *path, const ArcwayCurve *curve, ArcwayVec3 *points) {
    ArcwayCurve *moved;
    ArcwayPath *edited;
    points[4] = draw_point();
    ok(arcway_curve_with_points(curve, points, KNOTS, &moved));
    ok(arcway_path_rebake(path, moved, &edited));
    for (uint32_t i = 0; i < N; i++) {
        take(arcway_path_map_distance(path, edited, i * 5.0, i % 3, out), 8);
        take(arcway_path_map_travel(path, edited, i % 4, i * 20.0, i % 3, out), 40);
    }
    arcway_curve_release(moved);
    record(edited);
}

static void derive(const ArcwayPath *path, const ArcwayTrajectory *weave) {
    const ArcwayAffine shear = {{2, 0, 0}, {0.5, 1, 0}, {0, 0, -1}, {1e6, 0, 0}};
    const ArcwayOffset lane = {sizeof lane, 0, 0.25, 0.125, 0.25, 0};
    const ArcwayOffset planar = {sizeof planar, 1, 0.375, 0, 0, 0};
    ArcwayPath *made[6];
    ok(arcway_path_slice(path, 150, 30, &made[0]));
    ok(arcway_path_reversed(made[0], &made[1]));
    ok(arcway_path_offset(made[0], &lane, weave, &made[2]));
    ok(arcway_path_offset(made[1], &planar, NULL, &made[3]));
    const ArcwayPath *const parts[] = {made[0], made[3]};
    ok(arcway_path_join_within(parts, 2, 1, 0.5, &made[4]));
    for (int i = 0; i < 5; i++) {
        take(arcway_path_to_parent(made[i], 20, out), 16);
        take(arcway_path_from_parent(made[i], 0, 20, out), 8);
        record(made[i]);
    }
    ok(arcway_path_transformed(path, &shear, &made[5]));
    record(made[5]);
}

uint64_t scenario_run(void) {
    hash = FNV_START;
    seed = 1;
    file_size = path_count = 0;
    ArcwayVec3 points[KNOTS], directions[KNOTS];
    for (int i = 0; i < KNOTS; i++) {
        points[i] = draw_point();
        directions[i] = draw_point();
    }

    const double numbers[] = {0.5, -1.25, 2, 0.75};
    ArcwayTrajectory *trajectories[TRAJECTORIES];
    ok(arcway_trajectory_linear(&trajectories[0]));
    ok(arcway_trajectory_sine(2.25, 1.5, 1, 0.5, &trajectories[1]));
    ok(arcway_trajectory_polynomial(numbers, 4, &trajectories[2]));
    ok(arcway_trajectory_spline(numbers, 4, &trajectories[3]));
    ok(arcway_trajectory_random_spline(42, 6, 2, &trajectories[4]));
    for (int i = 0; i < TRAJECTORIES; i++) {
        const ArcwayLeg leg = draw_leg();
        ArcwayCurve *flight;
        fly(trajectories[i]);
        ok(arcway_curve_trajectory(trajectories[i], &leg, &flight));
        bake(flight, NULL);
    }
    every_curve(points, directions);

    ArcwayCurve *curve = annotated(points, directions);
    const ArcwayBakeOptions options[] = {
        {sizeof options[0], 16, 0, {0, 0, 1}, ARCWAY_FRAME_MODE_UPRIGHT, ARCWAY_BLEND_SMOOTH},
        {sizeof options[0], 0, 1e-8, {0, 0, 0}, ARCWAY_FRAME_MODE_TRANSPORTED, ARCWAY_BLEND_EVEN},
        {sizeof options[0], 0, 1e-3, {0, 0, 0}, ARCWAY_FRAME_MODE_AUTHORED, ARCWAY_BLEND_PARAMETER},
    };
    for (int i = 0; i < 3; i++) {
        arcway_curve_retain(curve);
        bake(curve, &options[i]);
    }

    ArcwayPath *path;
    ArcwayAudit audit = {.size = sizeof audit};
    ok(arcway_path_bake(curve, NULL, &path));
    ok(arcway_path_audit(path, &audit));
    mix(&audit, sizeof audit);
    edit(path, curve, points);
    derive(path, trajectories[1]);

    ArcwayProfile *profile;
    for (uint32_t easing = 0; easing <= ARCWAY_EASING_SMOOTHSTEP; easing++) {
        ok(arcway_profile_eased(50, 7, easing, &profile));
        play(profile);
    }
    const double times[] = {0, 2, 3, 7}, distances[] = {0, 9, 9, 30};
    ok(arcway_profile_timetable(times, distances, 4, 1, 2, &profile));
    play(profile);

    arcway_path_release(path);
    arcway_curve_release(curve);
    for (int i = 0; i < TRAJECTORIES; i++) {
        arcway_trajectory_release(trajectories[i]);
    }
    return failed ? 0 : hash;
}

uint8_t *scenario_file(void) { return file; }

size_t scenario_file_size(void) { return file_size; }

int scenario_load(size_t size) {
    const uint8_t *bytes = file;
    int same = size == file_size;
    for (size_t i = 0; same && i < path_count; bytes += path_sizes[i++]) {
        ArcwayPath *path;
        ok(arcway_path_load(bytes, path_sizes[i], &path));
        same = answers(path) == path_answers[i];
        arcway_path_release(path);
    }
    return same && !failed;
}
