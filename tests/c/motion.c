/* Followers and markers. */
#include "check.h"

/* With stored markers at the second and third corners. */
static ArcwayPath *square(double side) {
    const ArcwayVec3 corners[] = {{0, 0, 0}, {side, 0, 0}, {side, side, 0}, {0, side, 0}};
    const double markers[] = {1, 2};
    ArcwayCurve *plain, *marked;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_polyline(corners, 4, 1, &plain));
    CHECK_OK(arcway_curve_with_markers(plain, markers, 2, &marked));
    CHECK_OK(arcway_path_bake(marked, NULL, &path));
    arcway_curve_release(marked);
    arcway_curve_release(plain);
    return path;
}

static void wrapping(const ArcwayPath *path) {
    ArcwayProgress at;
    CHECK(sizeof at == 40);
    CHECK_OK(arcway_path_wrap(path, ARCWAY_WRAP_AUTO, 95, &at));
    CHECK(at.distance == 15 && at.travel == 95 && at.overshoot == 0 && at.lap == 2);
    CHECK_OK(arcway_path_wrap(path, ARCWAY_WRAP_LOOP, -5, &at));
    CHECK(at.distance == 35 && at.heading == 1 && at.lap == -1);
    CHECK_OK(arcway_path_wrap(path, ARCWAY_WRAP_PING_PONG, -5, &at));
    CHECK(at.distance == 5 && at.heading == -1 && at.lap == -1);
    CHECK_OK(arcway_path_wrap(path, ARCWAY_WRAP_CLAMP, 95, &at));
    CHECK(at.distance == 40 && at.travel == 40 && at.overshoot == 55 && at.lap == 0);

    CHECK_FAILS(arcway_path_wrap(path, 0, NAN, &at), ARCWAY_STATUS_NOT_FINITE, "travel");
    CHECK(at.distance == 0 && at.travel == 0);
    CHECK_FAILS(arcway_path_wrap(path, 0, 1e30, &at), ARCWAY_STATUS_LIMIT_EXCEEDED, "travel");
    CHECK_FAILS(arcway_path_wrap(path, 4, 0, &at), ARCWAY_STATUS_INVALID_ARGUMENT, "wrap");
    CHECK_FAILS(arcway_path_wrap(NULL, 0, 0, &at), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_path_wrap(path, 0, 0, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
}

static void crossing(const ArcwayPath *path) {
    const double markers[] = {5, 25}, descending[] = {25, 5};
    ArcwayCrossing met[4] = {{0, 0, 0}};
    size_t total;
    CHECK(sizeof met[0] == 16);
    CHECK_OK(arcway_path_crossings(path, 0, 0, 95, markers, 2, met, 3, &total));
    CHECK(total == 5 && met[2].travel == 45 && met[2].marker == 0 && met[2].direction == 1);
    CHECK(met[3].direction == 0);
    CHECK_OK(arcway_path_crossings(path, 0, 4e9, 0, markers, 2, met, 4, &total));
    CHECK(total == 200000000 && met[0].travel == 4e9 - 15 && met[0].direction == -1);
    CHECK_OK(arcway_path_crossings(path, 0, 0, 95, markers, 2, NULL, 0, &total));
    CHECK(total == 5);
    CHECK_OK(arcway_path_crossings(path, 0, 0, 95, NULL, 0, met, 4, &total));
    CHECK(total == 0);
    CHECK_OK(arcway_path_stored_crossings(path, 0, 15, 55, met, 4, &total));
    CHECK(total == 2 && met[0].marker == 1 && met[0].travel == 20 && met[1].travel == 50);

    CHECK_FAILS(arcway_path_crossings(path, 0, 0, 9, descending, 2, met, 4, &total),
                ARCWAY_STATUS_INVALID_ARGUMENT, "markers[1]");
    CHECK(total == 0);
    CHECK_FAILS(arcway_path_crossings(path, 0, 0, 9, NULL, 2, met, 4, &total),
                ARCWAY_STATUS_NULL_POINTER, "markers");
    CHECK_FAILS(arcway_path_crossings(path, 0, 0, 9, markers, 2, NULL, 4, &total),
                ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_path_stored_crossings(path, 0, 0, 9, met, 4, NULL),
                ARCWAY_STATUS_NULL_POINTER, "total");
    CHECK_FAILS(arcway_path_stored_crossings(path, 0, NAN, 9, met, 4, &total),
                ARCWAY_STATUS_NOT_FINITE, "from");
}

static void placing(const ArcwayPath *path) {
    ArcwayClosest near_target;
    CHECK_OK(arcway_path_track(path, 0, 79, &VEC(2, -1, 0), INFINITY, &near_target));
    CHECK_NEAR(near_target.travel, 82, 1e-9);
    CHECK_NEAR(near_target.gap, 1, 1e-9);
    CHECK_FAILS(arcway_path_track(path, 0, 0, NULL, 1, &near_target), ARCWAY_STATUS_NULL_POINTER,
                "target");

    ArcwayPath *larger = square(20);
    ArcwayProgress at;
    CHECK_OK(
        arcway_path_map_travel(path, larger, ARCWAY_WRAP_PING_PONG, 45, ARCWAY_KEEP_FRACTION, &at));
    CHECK(at.lap == 1 && at.heading == -1 && at.distance == 70 && at.travel == 90);
    CHECK_FAILS(arcway_path_map_travel(path, NULL, 0, 0, 0, &at), ARCWAY_STATUS_NULL_POINTER,
                "new_path");
    CHECK_FAILS(arcway_path_map_travel(path, larger, 0, 0, 9, &at), ARCWAY_STATUS_INVALID_ARGUMENT,
                "keep");
    arcway_path_release(larger);
}

int arcway_test_motion(void) {
    ArcwayPath *path = square(10);
    wrapping(path);
    crossing(path);
    placing(path);
    arcway_path_release(path);
    return failures;
}
