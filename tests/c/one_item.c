/* A batch of one takes a short cut, which must give what a longer batch does. */
#include "check.h"

enum { COUNT = 9, STRIDE = 72 };
static unsigned char whole[COUNT][STRIDE], single[COUNT][STRIDE];

/* `call` is made for `count` items from `first`, and writes to `out`. */
#define CHECK_SAME(call)                                                                           \
    do {                                                                                           \
        memset(whole, 7, sizeof whole);                                                            \
        memset(single, 7, sizeof single);                                                          \
        for (size_t pass = 0; pass <= COUNT; pass++) {                                             \
            size_t first = pass % COUNT, count = pass < COUNT ? 1 : COUNT;                         \
            void *out = pass < COUNT ? single[first] : whole[0];                                   \
            CHECK_OK(call);                                                                        \
        }                                                                                          \
        CHECK(memcmp(whole, single, sizeof whole) == 0);                                           \
    } while (0)

int arcway_test_one_item(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {1, 2, 0}, {4, 1, 3}, {5, 0, 0}}, origin = {1, -2, 0.3};
    const double at[COUNT] = {0, -0.0, 0.1, 0.37, 0.5, 1, 3, -1, 99};
    ArcwayLeg legs[COUNT];
    for (int i = 0; i < COUNT; i++)
        legs[i] = (ArcwayLeg){points[i % 4], origin, points[1]};
    ArcwayCurve *curve;
    ArcwayPath *path;
    ArcwayTrajectory *sine;
    CHECK_OK(arcway_curve_bezier(points, 4, 0, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    CHECK_OK(arcway_trajectory_sine(1.5, 1, 1, 0.2, &sine));

    for (uint32_t format = 0; format <= ARCWAY_FORMAT_DOUBLE2; format++) {
        CHECK_SAME(arcway_path_positions_as(path, at + first, count, &origin, format, out, STRIDE));
        CHECK_SAME(arcway_path_tangents(path, at + first, count, format, out, STRIDE));
        CHECK_SAME(arcway_trajectory_positions(sine, legs + first, at + first, count, &origin,
                                               format, out, STRIDE));
        CHECK_SAME(arcway_trajectory_velocities(sine, legs + first, at + first, count, format, out,
                                                STRIDE));
    }
    CHECK_SAME(arcway_path_frames(path, at + first, count, out, STRIDE));

    ArcwayFrame out;
    CHECK_FAILS(arcway_path_tangents(path, at, 1, 0, &out, 11), ARCWAY_STATUS_INVALID_ARGUMENT,
                "stride");
    CHECK_FAILS(arcway_path_tangents(path, at, 1, 4, &out, 24), ARCWAY_STATUS_INVALID_ARGUMENT,
                "format");
    CHECK_FAILS(arcway_path_tangents(path, at, 1, 0, NULL, 12), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_path_tangents(path, NULL, 1, 0, &out, 12), ARCWAY_STATUS_NULL_POINTER,
                "distances");
    CHECK_FAILS(arcway_path_frames(path, at, 1, &out, 71), ARCWAY_STATUS_INVALID_ARGUMENT,
                "stride");

    arcway_trajectory_release(sine);
    arcway_path_release(path);
    arcway_curve_release(curve);
    return failures;
}
