/* Makes every call in the header, on ordinary and awkward input, and on input that is refused.
 * Nothing here computes with a NaN or divides by zero, so it can run with traps on. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OK ARCWAY_STATUS_OK
#define NOT_FINITE ARCWAY_STATUS_NOT_FINITE
#define INVALID ARCWAY_STATUS_INVALID_ARGUMENT
#define SIZED(type) (out.sized = sizeof(type), (type *)&out)

/* More than two blocks of any batch. */
enum { MANY = 131 };
static const size_t batch_sizes[] = {1, 3, MANY};

static Watcher watcher;
static Call call;
static int failures;

/* Where every call writes. */
static union {
    uint32_t sized, index;
    double number, numbers[MANY * 9];
    float floats[MANY * 16];
    ArcwayVec3 vector;
    ArcwayLeg leg;
    ArcwayCurveInfo info;
    ArcwayFrame frame;
    ArcwayQuat rotation;
    ArcwayKinematics kinematics;
    ArcwayClosest closest;
    ArcwayStretch stretch;
    ArcwayBounds bounds;
    ArcwayEntry entry;
    ArcwayProgress progress;
    ArcwayCrossing crossing;
    ArcwayParentPlace place;
    ArcwayProfileState state;
    ArcwayHoming homing;
} out;
static size_t total;

static void begin(Kind kind, const char *text, ArcwayStatus expected) {
    memset(&out, 0, sizeof out);
    total = 0;
    call = (Call){kind, text, call.subject, expected, OK, 0, NULL};
    watcher.before(&call);
}

static int end(const void *handle) {
    call.handle = handle;
    call.outputs = total;
    for (size_t i = 0; i < COUNT(out.numbers); i++) {
        uint64_t word;
        memcpy(&word, &out.numbers[i], sizeof word);
        call.outputs = (call.outputs ^ word ^ call.outputs >> 32) * 0x100000001b3u;
    }
    if (watcher.after(&call))
        return 1;
    if (call.status != call.expected) {
        complain(&call, call.status == OK ? "it should have failed" : arcway_last_error());
        failures++;
    }
    return 0;
}

#define WATCH(kind, expected, expression, handle)                                                  \
    do {                                                                                           \
        begin(kind, #expression, expected);                                                        \
        call.status = (expression);                                                                \
    } while (end(handle))
#define ASK(expression) WATCH(QUERY, OK, expression, NULL)
#define ASK_FOR(status, expression) WATCH(QUERY, status, expression, NULL)
#define NUMBER(expression) ASK((out.number = (double)(expression), OK))
#define DO(expression) WATCH(OTHER, OK, expression, NULL)
#define MAKE(handle, expression) WATCH(MAKER, OK, expression, handle)
#define REFUSE(status, handle, expression) WATCH(MAKER, status, expression, handle)
#define RELEASE(type, handle) DO((arcway_##type##_release(handle), OK))

static const ArcwayVec3 zero = {0, 0, 0}, up = {0, 1, 0}, beside = {3, 1, 2};
static const ArcwayVec3 hills[] = {{0, 0, 0},  {10, 2, 0},  {20, 9, 6}, {14, 3, 18},
                                   {2, 0, 14}, {-6, -4, 9}, {-9, 1, 2}};
static const ArcwayLeg leg = {{0, 0, 0}, {30, 0, 10}, {0, 5, 0}};

/* Room for a file, at a multiple of 64. */
static uint8_t *file_room(size_t *capacity) {
    static uint8_t room[(4 << 20) + 64];
    *capacity = sizeof room - 64;
    return room + (64 - (uintptr_t)room % 64) % 64;
}

static double signalling_nan(void) {
    union {
        uint64_t bits;
        double number;
    } nan = {0x7ff4000000000000u};
    return sizeof(void *) == 8 ? nan.number : NAN; /* 32-bit x86 traps on merely returning one. */
}

static void ask_at(const ArcwayPath *path, double at, ArcwayStatus status) {
    ASK_FOR(status, arcway_path_position(path, at, &out.vector));
    ASK_FOR(status, arcway_path_tangent(path, at, &out.vector));
    ASK_FOR(status, arcway_path_parameter(path, at, &out.number));
    ASK_FOR(status, arcway_path_distance(path, at, &out.number));
    ASK_FOR(status, arcway_path_curvature(path, at, &out.vector));
    ASK_FOR(status, arcway_path_kinematics(path, at, 3, -1, &out.kinematics));
    ASK_FOR(status, arcway_path_frame(path, at, &out.frame));
    ASK_FOR(status, arcway_path_heading(path, at, &out.number));
    ASK_FOR(status, arcway_path_normal(path, at, &out.vector));
    ASK_FOR(status, arcway_path_positions(path, &at, 1, &beside, out.floats, 12));
    ASK_FOR(status, arcway_path_tangents(path, &at, 1, ARCWAY_FORMAT_DOUBLE3, &out, 24));
    ASK_FOR(status, arcway_path_frames(path, &at, 1, &out.frame, sizeof out.frame));
    ASK_FOR(status, arcway_path_transforms(path, &at, 1, NULL, out.floats, 48));
}

static void ask_in_bulk(const ArcwayPath *path, size_t count) {
    static double at[MANY], speeds[MANY], lanes[MANY], travels[MANY];
    static ArcwayVec3 points[MANY];
    static ArcwayStretch windows[MANY];
    static ArcwayCrowdCrossing crossings[8 * MANY];
    double length = arcway_path_length(path), markers[] = {length / 4, length / 2};
    for (size_t i = 0; i < count; i++) {
        at[i] = length * (double)i / (MANY - 1);
        speeds[i] = i % 2 ? -length : length;
        lanes[i] = (double)(i % 3) - 1;
        points[i] = (ArcwayVec3){(double)(i % 17), (double)(i % 3), (double)(i % 11)};
        windows[i] = (ArcwayStretch){at[i] / 2, at[i]};
    }
    for (uint32_t format = 0; format <= ARCWAY_FORMAT_DOUBLE2; format++) {
        ASK(arcway_path_positions_as(path, at, count, &beside, format, &out, 24));
        ASK(arcway_path_tangents(path, at, count, format, &out, 24));
        ASK(arcway_path_curvatures(path, at, count, format, &out, 24));
        ASK(arcway_path_normals(path, at, count, format, &out, 24));
        ASK(arcway_path_even_points(path, count, NULL, format, &out, 24));
    }
    ASK(arcway_path_headings(path, at, count, out.numbers, 8));
    ASK(arcway_path_frames(path, at, count, &out.frame, sizeof out.frame));
    ASK(arcway_path_kinematics_batch(path, at, speeds, lanes, count, &out.kinematics));
    ASK(arcway_path_closest_batch(path, points, count, &out.closest, sizeof out.closest));
    ASK(arcway_path_closest_within_batch(path, points, windows, count, &out.closest, 48));

    ArcwayCrowd crowd = {travels, speeds, lanes, count, ARCWAY_WRAP_CLAMP, 0};
    for (uint32_t layout = 0; layout <= ARCWAY_LAYOUT_POSE_2D; layout++) {
        ArcwayPlacement placement = {sizeof placement, layout, 0, 0, beside};
        memcpy(travels, at, sizeof at);
        ASK(arcway_path_transforms(path, at, count, &placement, out.floats, 64));
        ASK(arcway_path_advance_crowd(path, &crowd, 0.01, &placement, out.floats, 64));
    }
    memcpy(travels, at, sizeof at);
    if (length > 0) {
        ASK_FOR(ARCWAY_STATUS_BUFFER_TOO_SMALL,
                arcway_path_advance_crowd_with_markers(path, &crowd, 0.6, NULL, out.floats, 48,
                                                       markers, 2, crossings, 0, &total));
        crowd.wrap = ARCWAY_WRAP_PING_PONG;
    }
    ASK(arcway_path_advance_crowd_with_markers(path, &crowd, 1.3, NULL, out.floats, 48, markers, 2,
                                               crossings, COUNT(crossings), &total));

    at[count - 1] = travels[count - 1] = NAN;
    ASK_FOR(NOT_FINITE, arcway_path_positions(path, at, count, NULL, out.floats, 12));
    ASK_FOR(NOT_FINITE, arcway_path_transforms(path, at, count, NULL, out.floats, 48));
    ASK_FOR(NOT_FINITE, arcway_path_advance_crowd(path, &crowd, 0.01, NULL, out.floats, 48));
    /* Writing a number into a message takes the most stack of any failure. */
    travels[count - 1] = 0;
    lanes[count - 1] = 1.234567890123e300;
    ASK_FOR(ARCWAY_STATUS_LIMIT_EXCEEDED,
            arcway_path_advance_crowd(path, &crowd, 0.01, NULL, out.floats, 48));
}

static void ask_path(const ArcwayPath *path) {
    double length = arcway_path_length(path), markers[] = {0, length / 3, length};
    double ordinary[] = {0,  -0.0,          length / 7, length / 2, length, length * (1 - 1e-15),
                         -3, 3 * length + 1};
    double refused[] = {NAN, signalling_nan(), INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT(ordinary); i++)
        ask_at(path, ordinary[i], OK);
    for (size_t i = 0; i < COUNT(refused); i++)
        ask_at(path, refused[i], NOT_FINITE);
    for (size_t i = 0; i < COUNT(batch_sizes); i++)
        ask_in_bulk(path, batch_sizes[i]);

    /* Where a cell starts, the curve may stop or turn a corner. */
    ArcwayEntry entries[12];
    ASK(arcway_path_entries(path, entries, COUNT(entries), &total));
    for (size_t i = 0, count = total; i < count && i < COUNT(entries); i++) {
        ASK(arcway_path_position(path, entries[i].distance, &out.vector));
        ASK(arcway_path_tangent(path, entries[i].distance, &out.vector));
    }

    ArcwayVec3 nowhere = {0, NAN, 0};
    ASK_FOR(NOT_FINITE, arcway_path_positions(path, markers, 1, &nowhere, out.floats, 12));
    ASK_FOR(NOT_FINITE, arcway_path_closest(path, &nowhere, &out.closest));
    ASK_FOR(NOT_FINITE, arcway_path_wrap(path, ARCWAY_WRAP_LOOP, NAN, &out.progress));
    NUMBER(arcway_path_length(path));
    NUMBER(arcway_path_version(path) >> 12);
    ASK(arcway_path_report(path, SIZED(ArcwayPathReport)));
    ASK(arcway_path_options(path, SIZED(ArcwayBakeOptions)));
    ASK(arcway_path_markers(path, out.numbers, MANY, &total));
    ASK(arcway_path_bounds(path, &out.bounds));
    ASK(arcway_path_closest(path, &zero, &out.closest));
    ASK(arcway_path_closest_within(path, &beside, 0, length / 2, &out.closest));
    ASK(arcway_path_ahead(path, &beside, 0, 5, &out.closest));
    ASK(arcway_path_ahead(path, NULL, length / 2, 5, &out.closest));
    ASK(arcway_path_stretches_within(path, &beside, 9, &out.stretch, MANY, &total));
    ASK(arcway_path_polyline(path, 1e-3, NULL, ARCWAY_FORMAT_FLOAT3, &out, 12, MANY, &total));
    for (uint32_t wrap = 0; wrap <= ARCWAY_WRAP_PING_PONG; wrap++) {
        ASK(arcway_path_wrap(path, wrap, 2.5 * length, &out.progress));
        ASK(arcway_path_track(path, wrap, length / 9, &beside, length / 4, &out.closest));
        ASK(arcway_path_crossings(path, wrap, 0, 2.5 * length, markers, 3, &out.crossing, MANY,
                                  &total));
        ASK(arcway_path_stored_crossings(path, wrap, 0, length, &out.crossing, MANY, &total));
    }
}

/* Queries a path as it is, as it loads and as it is viewed, and releases it. */
static void use_path(ArcwayPath *path) {
    size_t capacity, size;
    uint8_t *file = file_room(&capacity);
    ArcwayPath *copy;
    ArcwayCurve *curve;
    ask_path(path);
    DO(arcway_path_audit(path, SIZED(ArcwayAudit)));
    DO(arcway_path_save(path, file, capacity, &size));
    MAKE(copy, arcway_path_load(file, size, &copy));
    RELEASE(path, copy);
    MAKE(copy, arcway_path_view(file, size, &copy));
    ask_at(copy, 1, OK);
    ask_in_bulk(copy, MANY);
    RELEASE(path, copy);
    REFUSE(ARCWAY_STATUS_INVALID_DATA, copy, arcway_path_view(file, size - 8, &copy));
    REFUSE(ARCWAY_STATUS_INVALID_DATA, copy, arcway_path_load(file, size - 8, &copy));
    MAKE(curve, arcway_path_curve(path, &curve));
    RELEASE(curve, curve);
    DO((arcway_path_retain(path), OK));
    RELEASE(path, path);
    RELEASE(path, path);
}

static void use_profile(ArcwayProfile *profile) {
    static double at[MANY];
    for (size_t i = 0; i < MANY; i++)
        at[i] = (double)i / 4;
    NUMBER(arcway_profile_duration(profile));
    NUMBER(arcway_profile_length(profile));
    for (size_t i = 0; i < 3; i++) {
        ASK(arcway_profile_state(profile, at[i], &out.state));
        ASK(arcway_profile_time(profile, at[i], &out.number));
        ASK(arcway_profile_states(profile, at, batch_sizes[i], &out.state, sizeof out.state));
        ASK(arcway_profile_distances(profile, at, batch_sizes[i], out.numbers, 8));
        ASK(arcway_profile_times(profile, at, batch_sizes[i], out.numbers, 8));
    }
    ASK_FOR(NOT_FINITE, arcway_profile_state(profile, NAN, &out.state));
    DO((arcway_profile_retain(profile), OK));
    RELEASE(profile, profile);
    RELEASE(profile, profile);
}

static void derive_from(const ArcwayPath *path) {
    static const ArcwayAffine affines[] = {{{0, 2, 0}, {-2, 0, 0}, {0, 0, 2}, {1, 2, 3}},
                                           {{1, 0, 0}, {0.3, 2, 0}, {0, 0, -1}, {0, 0, 0}}};
    double length = arcway_path_length(path);
    ArcwayPath *made, *parts[2];
    ArcwayTrajectory *weave;
    MAKE(weave, arcway_trajectory_sine(2, 1, 1, 0, &weave));
    for (uint32_t i = 0; i < 3; i++) {
        ArcwayOffset offset = {sizeof offset, i == 1, i == 1 ? -1 : 1, 0, i == 2 ? 0.5 : 0, 0};
        MAKE(made, arcway_path_offset(path, &offset, i == 2 ? weave : NULL, &made));
        ASK(arcway_path_to_parent(made, 1, &out.place));
        ASK(arcway_path_from_parent(made, 0, 1, &out.number));
        if (i == 0)
            use_path(made);
        else
            RELEASE(path, made);
    }
    RELEASE(trajectory, weave);
    for (size_t i = 0; i < COUNT(affines); i++) {
        MAKE(made, arcway_path_transformed(path, &affines[i], &made));
        RELEASE(path, made);
    }
    MAKE(made, arcway_path_reversed(path, &made));
    RELEASE(path, made);
    MAKE(parts[0], arcway_path_slice(path, length / 9, length / 3, &parts[0]));
    MAKE(parts[1], arcway_path_slice(path, length / 3, length, &parts[1]));
    MAKE(made, arcway_path_join((const ArcwayPath *const *)parts, 2, 0, &made));
    RELEASE(path, made);
    RELEASE(path, parts[1]);
    MAKE(parts[1], arcway_path_slice(path, length / 3 + 0.01, length, &parts[1]));
    MAKE(made, arcway_path_join_within((const ArcwayPath *const *)parts, 2, 0, 0.1, &made));
    RELEASE(path, made);
    RELEASE(path, parts[0]);
    RELEASE(path, parts[1]);

    ArcwayProfile *profile;
    ArcwaySpeedLimits limits = {sizeof limits, ARCWAY_RUN_ENDS_SPEEDS, 20, 3, 5, 4, 0, 0, 0, 0, 0};
    DO(arcway_profile_highest_start_speed(path, &limits, &out.number));
    MAKE(profile, arcway_profile_fastest(path, &limits, &profile));
    use_profile(profile);
}

/* Queries a curve, bakes it, uses the path, and releases the curve. */
static void use_curve(ArcwayCurve *curve) {
    static const ArcwayAffine twice = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {0, 1, 0}};
    size_t capacity, size;
    uint8_t *file = file_room(&capacity);
    ArcwayCurve *copy;
    ArcwayPath *path;
    ASK(arcway_curve_info(curve, SIZED(ArcwayCurveInfo)));
    uint32_t kind = out.info.kind;
    ASK(arcway_curve_points(curve, &out.vector, MANY, &total));
    ASK(arcway_curve_position(curve, 0.5, &out.vector));
    ASK(arcway_curve_derivative(curve, 0, &out.vector));
    ASK(arcway_curve_second_derivative(curve, 1, &out.vector));
    ASK_FOR(NOT_FINITE, arcway_curve_position(curve, NAN, &out.vector));
    DO(arcway_curve_save(curve, file, capacity, &size));
    MAKE(copy, arcway_curve_load(file, size, &copy));
    RELEASE(curve, copy);
    MAKE(copy, arcway_curve_transformed(curve, &twice, &copy));
    RELEASE(curve, copy);

    ArcwayBakeOptions options = {sizeof options, 8, 0, zero, 0, 0};
    if (kind <= ARCWAY_CURVE_KIND_POLYLINE) {
        MAKE(path, arcway_path_bake(curve, &options, &path));
        use_path(path);
    }
    options = (ArcwayBakeOptions){sizeof options, 0, 1e-3, zero, ARCWAY_FRAME_MODE_TRANSPORTED, 0};
    MAKE(path, arcway_path_bake(curve, &options, &path));
    RELEASE(path, path);
    MAKE(path, arcway_path_bake(curve, NULL, &path));
    if (arcway_path_length(path) > 0)
        derive_from(path);
    use_path(path);
    DO((arcway_curve_retain(curve), OK));
    RELEASE(curve, curve);
    RELEASE(curve, curve);
}

#define USE_CURVE(name, expression)                                                                \
    do {                                                                                           \
        call.subject = name;                                                                       \
        MAKE(curve, expression);                                                                   \
        use_curve(curve);                                                                          \
    } while (0)

static void curves(void) {
    static const ArcwayVec3 stopping[] = {{0, 0, 0}, {0, 0, 0}, {10, 10, 0}, {10, 10, 0}};
    static const ArcwayVec3 hooked[] = {{0, 0, 0}, {-5e-5, -1e-5, 0}, {10, 10, 0}, {10, 10, 0}};
    static const ArcwayVec3 cusp[] = {{0, 0, 0}, {10, 0, 10}, {0, 0, 10}, {10, 0, 0}};
    static const ArcwayVec3 repeats[] = {{0, 0, 0}, {0, 0, 0}, {5, 0, 0}, {5, 0, 0}, {5, 0, 5}};
    static const ArcwayVec3 vertical[] = {{0, 0, 0}, {0, 8, 0}};
    ArcwayCurve *curve;
    USE_CURVE("Bezier", arcway_curve_bezier(hills, 7, 0, &curve));
    USE_CURVE("zero handles", arcway_curve_bezier(stopping, 4, 0, &curve));
    USE_CURVE("a tiny hook", arcway_curve_bezier(hooked, 4, 0, &curve));
    USE_CURVE("a cusp", arcway_curve_bezier(cusp, 4, 0, &curve));
    USE_CURVE("Catmull-Rom", arcway_curve_catmull_rom(hills, 7, 1, 0.5, &curve));
    USE_CURVE("Hermite", arcway_curve_hermite(hills, hills + 1, hills + 1, 3, 0, &curve));
    USE_CURVE("polyline", arcway_curve_polyline(hills, 7, 1, &curve));
    USE_CURVE("repeated points", arcway_curve_polyline(repeats, 5, 0, &curve));
    USE_CURVE("no length", arcway_curve_polyline(repeats, 2, 0, &curve));
    USE_CURVE("vertical", arcway_curve_new(ARCWAY_CURVE_KIND_POLYLINE, vertical, 2, 0, 0, &curve));
    USE_CURVE("spline", arcway_curve_spline(hills, 5, 1, 0.5, &curve));
    USE_CURVE("B-spline", arcway_curve_b_spline(hills, 5, 0, &curve));
    USE_CURVE("rounded", arcway_curve_rounded_polyline(hills, 4, 0, 2, &curve));
    USE_CURVE("arc", arcway_curve_arc(&zero, &hills[1], &up, 2, &curve));
    USE_CURVE("circle", arcway_curve_circle(&zero, &hills[4], &up, &curve));
    USE_CURVE("arc through", arcway_curve_arc_through(&hills[0], &hills[1], &hills[2], &curve));
    REFUSE(INVALID, curve, arcway_curve_bezier(hills, 5, 0, &curve));
}

/* Replaces `curve` with what `expression` makes of it in `next`. */
#define ANNOTATE(expression)                                                                       \
    do {                                                                                           \
        MAKE(next, expression);                                                                    \
        RELEASE(curve, curve);                                                                     \
        curve = next;                                                                              \
    } while (0)

static void annotations_and_edits(void) {
    static const ArcwayVec3 ups[] = {{0, 1, 0}, {0, 1, 0.5}, {0.2, 1, 0}, {0, 1, 0}, {0, 1, -1}};
    static const double rolls[] = {0, 0.3, 1, -0.5, 0}, keys[] = {0.5, 1, 2.5},
                        values[] = {9, 4, 12, 7, 8};
    ArcwayCurve *curve, *next;
    call.subject = "annotated";
    MAKE(curve, arcway_curve_catmull_rom(hills, 5, 0, 0.5, &curve));
    ANNOTATE(arcway_curve_with_ups(curve, ups, 5, &next));
    ANNOTATE(arcway_curve_with_rolls(curve, rolls, 5, &next));
    ANNOTATE(arcway_curve_with_markers(curve, keys, 3, &next));
    for (uint32_t i = 0; i < 3; i++)
        ANNOTATE(arcway_curve_with_channel(curve, i, i, i ? keys : NULL, values, i ? 3 : 5, &next));
    ASK(arcway_curve_ups(curve, &out.vector, MANY, &total));
    ASK(arcway_curve_rolls(curve, out.numbers, MANY, &total));
    ASK(arcway_curve_markers(curve, out.numbers, MANY, &total));
    ASK(arcway_curve_channel_count(curve, &out.index));
    ASK(arcway_curve_channel_info(curve, 1, SIZED(ArcwayChannelInfo)));
    ASK(arcway_curve_channel_keys(curve, 1, out.numbers, MANY, &total));
    ASK(arcway_curve_channel_values(curve, 1, out.numbers, MANY, &total));

    ArcwayVec3 moved[5];
    memcpy(moved, hills, sizeof moved);
    moved[4].y += 2;
    WATCH(EDIT, OK, arcway_curve_with_points(curve, moved, 5, &next), NULL);
    for (uint32_t mode = 0; mode <= ARCWAY_FRAME_MODE_UPRIGHT; mode++) {
        ArcwayBakeOptions options = {sizeof options, 0, 1e-3, zero, mode, mode % 3};
        ArcwayPath *path, *edited, *held;
        MAKE(path, arcway_path_bake(curve, &options, &path));
        WATCH(EDIT, OK, arcway_path_rebake(path, next, &edited), NULL);
        for (uint32_t i = 0; i < 3; i++) {
            ASK(arcway_path_channel(path, i, 7, &out.number));
            ASK_FOR(NOT_FINITE, arcway_path_channel(path, i, NAN, &out.number));
            ASK(arcway_path_channel_values(path, i, values, 1 + 2 * i, out.numbers, 8));
            ASK(arcway_path_map_distance(path, edited, 40, i, &out.number));
            ASK(arcway_path_map_travel(path, edited, ARCWAY_WRAP_LOOP, 90, i, &out.progress));
        }
        ASK_FOR(INVALID, arcway_path_channel(path, 3, 7, &out.number));

        ArcwaySlot *slot;
        MAKE(slot, arcway_slot_new(path, &slot));
        DO(arcway_slot_publish_if(slot, edited, arcway_path_version(path)));
        WATCH(OTHER, ARCWAY_STATUS_CONFLICT,
              arcway_slot_publish_if(slot, edited, arcway_path_version(path)), NULL);
        DO(arcway_slot_publish(slot, path));
        NUMBER(arcway_slot_version(slot) >> 12);
        ASK(arcway_slot_acquire(slot, &held));
        RELEASE(path, held);
        DO((arcway_slot_retain(slot), OK));
        RELEASE(slot, slot);
        RELEASE(slot, slot);

        ArcwayProfile *profile;
        ArcwaySpeedLimits limits = {
            sizeof limits, ARCWAY_RUN_ENDS_FREE_END, 20, 3, 5, 4, 0, 1, 0, 1, mode % 3};
        MAKE(profile, arcway_profile_fastest(path, &limits, &profile));
        use_profile(profile);
        RELEASE(path, path);
        use_path(edited);
    }
    RELEASE(curve, next);
    use_curve(curve);
}

static void use_trajectory(ArcwayTrajectory *trajectory) {
    static const ArcwayLeg still = {{1, 1, 1}, {1, 1, 1}, {0, 0, 0}},
                           lost = {{0, NAN, 0}, {1, 1, 1}, {0, 0, 0}},
                           vast = {{-1e150, 0, 0}, {1e150, 0, 0}, {0, 1e150, 0}};
    static ArcwayLeg legs[MANY];
    static ArcwayHoming homings[MANY];
    static ArcwayVec3 targets[MANY];
    static double times[MANY];
    double ordinary[] = {0, 1e-9, 0.25, 0.5, 1, -1, 2},
           refused[] = {NAN, signalling_nan(), INFINITY};
    for (size_t i = 0; i < COUNT(ordinary); i++) {
        const ArcwayLeg *each[] = {&leg, &still, &vast, &lost};
        for (size_t k = 0; k < COUNT(each); k++) {
            ArcwayStatus status = each[k] == &lost ? NOT_FINITE : OK;
            ASK_FOR(status,
                    arcway_trajectory_position(trajectory, each[k], ordinary[i], &out.vector));
            ASK_FOR(status,
                    arcway_trajectory_velocity(trajectory, each[k], ordinary[i], &out.vector));
            ASK_FOR(status, arcway_trajectory_positions(trajectory, each[k], &ordinary[i], 1, NULL,
                                                        0, &out, 12));
        }
    }
    for (size_t i = 0; i < COUNT(refused); i++) {
        ASK_FOR(NOT_FINITE, arcway_trajectory_position(trajectory, &leg, refused[i], &out.vector));
        ASK_FOR(NOT_FINITE,
                arcway_trajectory_velocities(trajectory, &leg, &refused[i], 1, 0, &out, 12));
    }
    ASK(arcway_trajectory_kind(trajectory, &out.index));
    ASK(arcway_trajectory_parameters(trajectory, out.numbers, MANY, &total));
    ASK(arcway_trajectory_launch_with_up(trajectory, &still, &up, &out.homing));
    ASK(arcway_trajectory_launch(trajectory, &leg, &out.homing));
    ArcwayHoming launched = out.homing;
    ASK((out.homing = launched, arcway_trajectory_home(trajectory, &out.homing, &beside, 1)));
    for (size_t i = 0; i < MANY; i++) {
        legs[i] = i % 5 == 4 ? still : leg;
        homings[i] = launched;
        targets[i] = hills[i % COUNT(hills)];
        times[i] = (double)i / (MANY - 1);
    }
    for (size_t i = 0; i < COUNT(batch_sizes); i++) {
        size_t count = batch_sizes[i];
        ASK(arcway_trajectory_positions(trajectory, legs, times, count, &beside, 2, &out, 24));
        ASK(arcway_trajectory_velocities(trajectory, legs, times, count, 2, &out, 24));
        ASK(arcway_trajectory_home_batch(trajectory, homings, targets, times, count));
        ASK((out.homing = homings[count - 1], OK));
    }

    size_t capacity, size;
    uint8_t *file = file_room(&capacity);
    ArcwayTrajectory *copy;
    ArcwayCurve *curve;
    DO(arcway_trajectory_save(trajectory, file, capacity, &size));
    MAKE(copy, arcway_trajectory_load(file, size, &copy));
    RELEASE(trajectory, copy);
    MAKE(curve, arcway_curve_trajectory(trajectory, &leg, &curve));
    MAKE(copy, arcway_curve_source_trajectory(curve, &copy));
    RELEASE(trajectory, copy);
    use_curve(curve);
    DO((arcway_trajectory_retain(trajectory), OK));
    RELEASE(trajectory, trajectory);
    RELEASE(trajectory, trajectory);
}

#define USE_TRAJECTORY(name, expression)                                                           \
    do {                                                                                           \
        call.subject = name;                                                                       \
        MAKE(made, expression);                                                                    \
        use_trajectory(made);                                                                      \
    } while (0)

static void trajectories(void) {
    static const double numbers[] = {1, -2, 0.5, 0, 0.25, -0.5, 0.1, 0.2, -0.1, 0.3};
    ArcwayTrajectory *made;
    USE_TRAJECTORY("linear", arcway_trajectory_linear(&made));
    USE_TRAJECTORY("sine", arcway_trajectory_sine(1.5, 0.5, 1, 0.2, &made));
    USE_TRAJECTORY("flat sine", arcway_trajectory_sine(0, 0, 0, 0, &made));
    USE_TRAJECTORY("polynomial", arcway_trajectory_polynomial(numbers, 10, &made));
    USE_TRAJECTORY("offsets", arcway_trajectory_spline(numbers, 3, &made));
    USE_TRAJECTORY("random", arcway_trajectory_random_spline(7, 4, 0.5, &made));
    USE_TRAJECTORY("parabola",
                   arcway_trajectory_new(ARCWAY_TRAJECTORY_KIND_POLYNOMIAL, numbers, 1, &made));
}

static void timed_profiles(void) {
    static const double times[] = {0, 2, 3, 7}, distances[] = {0, 10, 10, 25};
    ArcwayProfile *profile;
    call.subject = "timed";
    for (uint32_t easing = 0; easing <= ARCWAY_EASING_SMOOTHSTEP; easing++) {
        MAKE(profile, arcway_profile_eased(20, 4, easing, &profile));
        use_profile(profile);
    }
    MAKE(profile, arcway_profile_timetable(times, distances, 4, 0, 0, &profile));
    use_profile(profile);
}

static void old_files(void) {
    static const char *const names[] = {
        "format_1",      "format_1/authored", "format_1/ignored_ups",
        "format_1/lane", "format_1/rolls",    "format_1/slice"};
    for (size_t i = 0; i < COUNT(names); i++) {
        char name[64];
        size_t capacity, size = 0;
        uint8_t *bytes = file_room(&capacity);
        snprintf(name, sizeof name, "tests/assets/%s.arcway", names[i]);
        FILE *file = fopen(name, "rb");
        if (file) {
            size = fread(bytes, 1, capacity, file);
            fclose(file);
        }
        ArcwayPath *path;
        call.subject = names[i];
        MAKE(path, arcway_path_view(bytes, size, &path));
        RELEASE(path, path);
        MAKE(path, arcway_path_load(bytes, size, &path));
        use_path(path);
    }
}

static void without_handles(void) {
    static const ArcwayFrame frame = {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    call.subject = "no handle";
    ASK(arcway_version_check(ARCWAY_VERSION));
    NUMBER(arcway_version() + strlen(arcway_version_string()));
    ASK(arcway_leg_sideways(&zero, &up, &up, &out.leg));
    ASK(arcway_frame_rotation(&frame, 0, 0, &out.rotation));
    ASK_FOR(ARCWAY_STATUS_NULL_POINTER, arcway_path_position(NULL, 0, &out.vector));
    NUMBER(arcway_path_length(NULL));
}

int make_every_call(Watcher given) {
    watcher = given;
    failures = 0;
    without_handles();
    curves();
    annotations_and_edits();
    trajectories();
    timed_profiles();
    old_files();
    return failures;
}
