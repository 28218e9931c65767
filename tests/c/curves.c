/* Curves: each kind, reading one back, and bad input. */
#include "check.h"

static const ArcwayVec3 square[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}};

static void check_position(ArcwayCurve *curve, double t, ArcwayVec3 expected) {
    ArcwayVec3 position;
    CHECK_OK(arcway_curve_position(curve, t, &position));
    CHECK(gap(position, expected) < 1e-14);
}

static void kinds(void) {
    ArcwayCurve *curve;
    ArcwayVec3 vector;
    CHECK_OK(arcway_curve_bezier(square, 4, 0, &curve));
    check_position(curve, 0.5, VEC(3, 2, 0));
    check_position(curve, 7, square[3]);
    CHECK_OK(arcway_curve_derivative(curve, 0, &vector));
    CHECK(gap(vector, VEC(12, 0, 0)) == 0);
    CHECK_OK(arcway_curve_second_derivative(curve, 0, &vector));
    CHECK(gap(vector, VEC(-24, 24, 0)) == 0);
    arcway_curve_release(curve);

    CHECK_OK(arcway_curve_polyline(square, 4, 1, &curve));
    check_position(curve, -0.25, VEC(0, 1, 0));
    arcway_curve_release(curve);

    const ArcwayVec3 arrive[] = {{9, 9, 9}, {0, -8, 0}}, leave[] = {{0, 8, 0}, {9, 9, 9}};
    CHECK_OK(arcway_curve_hermite(square, arrive, leave, 2, 0, &curve));
    check_position(curve, 0.5, VEC(2, 2, 0));
    arcway_curve_release(curve);
}

static void reading_back(void) {
    ArcwayCurve *curve, *copy;
    ArcwayCurveInfo info = {.size = sizeof info};
    ArcwayVec3 points[4] = {{0}};
    size_t total;
    CHECK_OK(arcway_curve_catmull_rom(square, 4, 1, 0.5, &curve));
    CHECK_OK(arcway_curve_info(curve, &info));
    CHECK(info.kind == ARCWAY_CURVE_KIND_CATMULL_ROM && info.closed == 1 && info.segments == 4);
    CHECK_OK(arcway_curve_points(curve, points, 2, &total));
    CHECK(total == 4 && points[1].x == 4 && points[2].x == 0);
    CHECK_OK(arcway_curve_points(curve, points, 4, &total));
    CHECK_OK(arcway_curve_new(info.kind, points, total, info.closed, info.parameter, &copy));
    arcway_curve_retain(copy);
    arcway_curve_release(copy);
    check_position(copy, 0.5, VEC(2, -0.5, 0));

    ArcwayTrajectory *none;
    CHECK_FAILS(arcway_curve_source_trajectory(curve, &none), ARCWAY_STATUS_INVALID_ARGUMENT,
                "trajectory");
    info.size = 0;
    CHECK_FAILS(arcway_curve_info(curve, &info), ARCWAY_STATUS_INVALID_ARGUMENT, "size");
    CHECK_FAILS(arcway_curve_position(curve, NAN, points), ARCWAY_STATUS_NOT_FINITE, "t is");
    CHECK(isfinite(points[0].x));
    arcway_curve_release(copy);
    arcway_curve_release(curve);
}

static void bad_input(void) {
    const ArcwayStatus invalid = ARCWAY_STATUS_INVALID_ARGUMENT, null = ARCWAY_STATUS_NULL_POINTER;
    const ArcwayVec3 broken[] = {{0, 0, 0}, {0, NAN, 0}}, huge[] = {{0, 0, 0}, {1e308, 0, 0}};
    ArcwayVec3 position = {NAN, NAN, NAN};
    ArcwayCurve *curve = (ArcwayCurve *)&position;
    CHECK_FAILS(arcway_curve_bezier(NULL, 4, 0, &curve), null, "points");
    CHECK(curve == NULL);
    CHECK_FAILS(arcway_curve_bezier(square, 4, 0, NULL), null, "out");
    CHECK_FAILS(arcway_curve_bezier(square, 3, 0, &curve), invalid, "3n + 1");
    CHECK_FAILS(arcway_curve_bezier(square, 4, 1, &curve), invalid, "count is 4");
    CHECK_FAILS(arcway_curve_bezier(NULL, 0, 1, &curve), invalid, "count is 0");
    CHECK_FAILS(arcway_curve_polyline(square, 1, 0, &curve), invalid, "at least 2");
    CHECK_FAILS(arcway_curve_polyline(square, SIZE_MAX, 0, &curve), ARCWAY_STATUS_LIMIT_EXCEEDED,
                "count");
    CHECK_FAILS(arcway_curve_polyline(broken, 2, 0, &curve), ARCWAY_STATUS_NOT_FINITE, "points[1]");
    CHECK_FAILS(arcway_curve_polyline(huge, 2, 0, &curve), ARCWAY_STATUS_LIMIT_EXCEEDED,
                "points[1]");
    CHECK_FAILS(arcway_curve_catmull_rom(square, 4, 0, 2, &curve), invalid, "alpha");
    CHECK_FAILS(arcway_curve_hermite(square, NULL, square, 2, 0, &curve), null, "arrive");
    CHECK_FAILS(arcway_curve_hermite(square, square, broken, 2, 0, &curve),
                ARCWAY_STATUS_NOT_FINITE, "leave[1]");
    CHECK_FAILS(arcway_curve_new(99, square, 4, 0, 0, &curve), invalid, "kind");
    CHECK_FAILS(arcway_curve_position(NULL, 0, &position), null, "curve");
    CHECK(gap(position, square[0]) == 0);
    arcway_curve_release(NULL);
}

int arcway_test_curves(void) {
    kinds();
    reading_back();
    bad_input();
    return failures;
}
