/* Derivatives, frames and transforms on a path that runs along +X, then bends towards +Y. */
#include <math.h>

#include "check.h"

static void check_queries(const ArcwayPath *path) {
    ArcwayFrame frame;
    CHECK_OK(arcway_path_frame(path, 0, &frame));
    CHECK(gap(frame.forward, VEC(1, 0, 0)) < 1e-12 && gap(frame.up, VEC(0, 1, 0)) < 1e-12);
    ArcwayQuat turn;
    CHECK_OK(arcway_frame_rotation(&frame, ARCWAY_AXIS_Z, ARCWAY_AXIS_DEFAULT, &turn));
    CHECK_NEAR(turn.y * turn.w, 0.5, 1e-12);

    /* The curve is the parabola y = x * x / 6. */
    ArcwayVec3 vector;
    CHECK_OK(arcway_path_curvature(path, 0, &vector));
    CHECK(gap(vector, VEC(0, 1.0 / 3, 0)) < 0.005);
    ArcwayKinematics motion;
    CHECK_OK(arcway_path_kinematics(path, 0, 3, 2, &motion));
    CHECK(gap(motion.velocity, VEC(3, 0, 0)) < 1e-12 &&
          gap(motion.acceleration, VEC(2, 3, 0)) < 0.05);
    double angle;
    CHECK_OK(arcway_path_heading(path, arcway_path_length(path), &angle));
    CHECK_NEAR(angle, atan(1), 1e-12);
    CHECK_OK(arcway_path_normal(path, 0, &vector));
    CHECK(gap(vector, VEC(0, 1, 0)) < 1e-12);
}

static void check_batches(const ArcwayPath *path) {
    const double distances[] = {0, 2}, speeds[] = {3, 1};
    struct {
        ArcwayFrame frame;
        double heading;
        ArcwayVec3 curvature, normal;
    } items[2];
    const size_t stride = sizeof items[0];
    ArcwayKinematics motions[2];
    CHECK_OK(arcway_path_frames(path, distances, 2, &items[0].frame, stride));
    CHECK_OK(arcway_path_headings(path, distances, 2, &items[0].heading, stride));
    CHECK_OK(arcway_path_curvatures(path, distances, 2, ARCWAY_FORMAT_DOUBLE3, &items[0].curvature,
                                    stride));
    CHECK_OK(
        arcway_path_normals(path, distances, 2, ARCWAY_FORMAT_DOUBLE3, &items[0].normal, stride));
    CHECK_OK(arcway_path_kinematics_batch(path, distances, speeds, NULL, 2, motions));
    ArcwayFrame frame;
    CHECK_OK(arcway_path_frame(path, 2, &frame));
    CHECK(memcmp(&frame, &items[1].frame, sizeof frame) == 0);
    CHECK_NEAR(items[1].heading, atan2(frame.forward.y, frame.forward.x), 1e-12);
    CHECK(gap(items[1].normal, frame.up) < 1e-12 &&
          gap(items[1].curvature, motions[1].acceleration) == 0);

    float out[17];
    const float rows[] = {0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0};
    CHECK_OK(arcway_path_transforms(path, distances, 1, NULL, out, sizeof rows));
    for (int index = 0; index < 12; index++) {
        CHECK_NEAR(out[index], rows[index], 1e-7);
    }
    const size_t floats[] = {12, 12, 16, 3, 4, 7, 8, 6, 2, 3};
    for (uint32_t layout = 0; layout <= ARCWAY_LAYOUT_POSE_2D; layout++) {
        const ArcwayPlacement placement = {
            .size = sizeof placement, .layout = layout, .forward_axis = ARCWAY_AXIS_Y};
        const size_t count = floats[layout];
        out[count - 1] = out[count] = 99;
        CHECK_OK(
            arcway_path_transforms(path, distances, 1, &placement, out, count * sizeof(float)));
        CHECK(out[count - 1] != 99 && out[count] == 99);
    }
}

static void check_bad_input(const ArcwayPath *path) {
    ArcwayFrame frame;
    ArcwayKinematics motion;
    ArcwayQuat turn;
    CHECK_FAILS(arcway_path_frame(NULL, 0, &frame), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_path_curvature(path, 0, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_path_frame(path, NAN, &frame), ARCWAY_STATUS_NOT_FINITE, "distance");
    CHECK(gap(frame.up, VEC(0, 1, 0)) < 1e-12);
    CHECK_FAILS(arcway_path_kinematics(path, 0, NAN, 0, &motion), ARCWAY_STATUS_NOT_FINITE,
                "speed");
    CHECK_FAILS(arcway_path_kinematics(path, NAN, 1, 0, &motion), ARCWAY_STATUS_NOT_FINITE,
                "distance");
    CHECK_FAILS(arcway_frame_rotation(&frame, ARCWAY_AXIS_X, ARCWAY_AXIS_NEG_X, &turn),
                ARCWAY_STATUS_INVALID_ARGUMENT, "perpendicular");
    const ArcwayFrame unset = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    CHECK_FAILS(arcway_frame_rotation(&unset, 0, 0, &turn), ARCWAY_STATUS_INVALID_ARGUMENT, "unit");
    CHECK_FAILS(arcway_frame_rotation(&frame, 0, 7, &turn), ARCWAY_STATUS_INVALID_ARGUMENT,
                "up_axis");

    const double distances[] = {0, INFINITY};
    float out[24];
    ArcwayPlacement placement = {.layout = 10};
    CHECK_FAILS(arcway_path_transforms(path, distances, 1, &placement, out, 48),
                ARCWAY_STATUS_INVALID_ARGUMENT, "placement.size");
    placement.size = sizeof placement;
    CHECK_FAILS(arcway_path_transforms(path, distances, 1, &placement, out, 48),
                ARCWAY_STATUS_INVALID_ARGUMENT, "layout");
    CHECK_FAILS(arcway_path_transforms(path, distances, 1, NULL, out, 44),
                ARCWAY_STATUS_INVALID_ARGUMENT, "stride");
    CHECK_FAILS(arcway_path_transforms(path, distances, 2, NULL, out, 48), ARCWAY_STATUS_NOT_FINITE,
                "distances[1]");
    CHECK_OK(arcway_path_transforms(path, NULL, 0, NULL, NULL, 0));
}

/* A quarter of the way from one up to another, a quarter turn away. */
static ArcwayVec3 up_between(uint32_t frame_mode, uint32_t blend) {
    const ArcwayVec3 ends[] = {{0, 0, 0}, {8, 0, 0}}, ups[] = {{0, 1, 0}, {0, 0, 1}};
    ArcwayBakeOptions options = {.size = sizeof options, .frame_mode = frame_mode, .blend = blend};
    ArcwayCurve *line, *banked;
    ArcwayPath *path;
    ArcwayFrame frame;
    CHECK_OK(arcway_curve_polyline(ends, 2, 0, &line));
    CHECK_OK(arcway_curve_with_ups(line, ups, 2, &banked));
    CHECK_OK(arcway_path_bake(banked, &options, &path));
    CHECK_OK(arcway_path_frame(path, 2, &frame));
    CHECK_OK(arcway_path_options(path, &options));
    CHECK(options.frame_mode == frame_mode && options.blend == blend);
    arcway_path_release(path);
    arcway_curve_release(banked);
    arcway_curve_release(line);
    return frame.up;
}

static void check_modes_and_blends(void) {
    const double quarter_turn = acos(0), eased = 3.0 / 16 - 2.0 / 64;
    const uint32_t automatic = ARCWAY_FRAME_MODE_AUTOMATIC;
    CHECK(fabs(up_between(automatic, ARCWAY_BLEND_SMOOTH).z - sin(eased * quarter_turn)) < 2e-5);
    CHECK(fabs(up_between(automatic, ARCWAY_BLEND_EVEN).z - sin(quarter_turn / 4)) < 2e-5);
    CHECK(up_between(ARCWAY_FRAME_MODE_UPRIGHT, ARCWAY_BLEND_PARAMETER).y == 1);
}

int arcway_test_frames(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {1, 0, 0}, {2, 0.5, 0}, {3, 1.5, 0}};
    ArcwayCurve *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_bezier(points, 4, 0, &curve));
    const ArcwayBakeOptions authored = {.size = sizeof authored,
                                        .frame_mode = ARCWAY_FRAME_MODE_AUTHORED};
    CHECK_FAILS(arcway_path_bake(curve, &authored, &path), ARCWAY_STATUS_INVALID_ARGUMENT,
                "no ups");
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    check_queries(path);
    check_batches(path);
    check_bad_input(path);
    check_modes_and_blends();
    arcway_path_release(path);
    arcway_curve_release(curve);
    return failures;
}
