/* Closest points, ranges, bounds and outlines. */
#include "check.h"

static ArcwayPath *baked(const ArcwayVec3 *points, size_t count, uint32_t closed) {
    ArcwayCurve *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_bezier(points, count, closed, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    arcway_curve_release(curve);
    return path;
}

static void closest_points(void) {
    const ArcwayVec3 crossing[] = {{0, 0, 0}, {20, 10, 0}, {-10, 10, 0}, {10, 0, 0}};
    const ArcwayVec3 points[] = {{5.02, 2.98, 0}, {NAN, 0, 0}, {-3, -4, 0}};
    const ArcwayStretch windows[] = {{4.5, 6.5}, {0, 1}, {-5, 99}};
    ArcwayPath *path = baked(crossing, 4, 0);
    ArcwayClosest global, tracked, found;
    CHECK_OK(arcway_path_closest(path, points, &global));
    CHECK_NEAR(global.distance, 19.5508398, 1e-5);
    CHECK(gap(global.position, VEC(5.02219306, 2.98284201, 0)) < 1e-5);
    CHECK_OK(arcway_path_closest_within(path, points, 4.5, 6.5, &tracked));
    CHECK_NEAR(tracked.travel, 5.84319631, 1e-5);
    CHECK_NEAR(tracked.gap, 0.0280592548, 1e-5);

    struct {
        ArcwayClosest closest;
        double own;
    } cars[3] = {{.own = 7}};
    CHECK_FAILS(arcway_path_closest_batch(path, points, 3, &cars[0].closest, sizeof *cars),
                ARCWAY_STATUS_NOT_FINITE, "points[1]");
    CHECK(cars[0].closest.distance == global.distance && cars[0].own == 7);
    CHECK_NEAR(cars[2].closest.gap, 5, 1e-12);
    CHECK_OK(
        arcway_path_closest_within_batch(path, points, windows, 1, &cars[0].closest, sizeof *cars));
    CHECK(cars[0].closest.distance == tracked.distance);
    CHECK_OK(arcway_path_closest_batch(path, NULL, 0, NULL, 0));

    CHECK_FAILS(arcway_path_closest(NULL, points, &found), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_path_closest(path, NULL, &found), ARCWAY_STATUS_NULL_POINTER, "point");
    CHECK_FAILS(arcway_path_closest(path, points, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_path_closest(path, points + 1, &found), ARCWAY_STATUS_NOT_FINITE, "point");
    CHECK_FAILS(arcway_path_closest_within(path, points, 2, 1, &found),
                ARCWAY_STATUS_INVALID_ARGUMENT, "from");
    CHECK_FAILS(arcway_path_closest_within(path, points, 0, NAN, &found), ARCWAY_STATUS_NOT_FINITE,
                "to");
    CHECK_FAILS(arcway_path_closest_batch(path, points, 1, &found, 8),
                ARCWAY_STATUS_INVALID_ARGUMENT, "stride");
    CHECK_FAILS(arcway_path_closest_within_batch(path, points, NULL, 1, &found, sizeof found),
                ARCWAY_STATUS_NULL_POINTER, "windows");
    arcway_path_release(path);
}

static void ranges(void) {
    const ArcwayVec3 line[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {20, 0, 0}}, tower = {10, 3, 0};
    ArcwayPath *path = baked(line, 4, 0);
    ArcwayClosest found;
    CHECK_OK(arcway_path_ahead(path, NULL, 10, -5, &found));
    CHECK_NEAR(found.travel, 5, 1e-9);
    CHECK_OK(arcway_path_ahead(path, &tower, 10, 5, &found));
    CHECK_NEAR(found.travel, 14, 1e-9);
    CHECK_FAILS(arcway_path_ahead(path, NULL, NAN, 5, &found), ARCWAY_STATUS_NOT_FINITE, "travel");
    CHECK_FAILS(arcway_path_ahead(path, NULL, 0, NAN, &found), ARCWAY_STATUS_NOT_FINITE, "reach");

    ArcwayStretch stretch;
    size_t total;
    CHECK_OK(arcway_path_stretches_within(path, &tower, 5, NULL, 0, &total));
    CHECK(total == 1);
    CHECK_OK(arcway_path_stretches_within(path, &tower, 5, &stretch, 1, &total));
    CHECK_NEAR(stretch.from, 6, 1e-9);
    CHECK_NEAR(stretch.to, 14, 1e-9);
    CHECK_FAILS(arcway_path_stretches_within(path, &tower, -1, &stretch, 1, &total),
                ARCWAY_STATUS_INVALID_ARGUMENT, "radius");
    CHECK_FAILS(arcway_path_stretches_within(path, &tower, 5, NULL, 1, &total),
                ARCWAY_STATUS_NULL_POINTER, "out");
    arcway_path_release(path);
}

static void outlines(void) {
    const ArcwayVec3 arch[] = {{0, 0, 0}, {0, 4, 0}, {10, 4, 0}, {10, 0, 0}};
    ArcwayPath *path = baked(arch, 4, 0);
    ArcwayBounds bounds;
    CHECK_OK(arcway_path_bounds(path, &bounds));
    CHECK(gap(bounds.low, VEC(0, 0, 0)) < 1e-5 && gap(bounds.high, VEC(10, 3, 0)) < 1e-5);
    CHECK_FAILS(arcway_path_bounds(NULL, &bounds), ARCWAY_STATUS_NULL_POINTER, "path");

    float line[64][2];
    size_t total;
    CHECK_OK(arcway_path_polyline(path, 0.01, &arch[3], ARCWAY_FORMAT_FLOAT2, line, sizeof *line,
                                  64, &total));
    CHECK(total > 8 && total <= 64 && line[0][0] == -10 && line[total - 1][0] == 0);
    CHECK_FAILS(arcway_path_polyline(path, 0, NULL, 0, NULL, 0, 0, &total),
                ARCWAY_STATUS_INVALID_ARGUMENT, "tolerance");
    CHECK_FAILS(arcway_path_polyline(path, 1e-30, NULL, 0, NULL, 0, 0, &total),
                ARCWAY_STATUS_LIMIT_EXCEEDED, "tolerance");
    CHECK_FAILS(arcway_path_polyline(path, 1, NULL, 9, NULL, 0, 0, &total),
                ARCWAY_STATUS_INVALID_ARGUMENT, "format");
    arcway_path_release(path);
}

int arcway_test_proximity(void) {
    closest_points();
    ranges();
    outlines();
    return failures;
}
