/* Splines, B-splines, arcs and rounded polylines. */
#include "check.h"

static const double PI = 3.14159265358979323846;
static const ArcwayVec3 SQUARE[] = {{0, 0, 0}, {6, 0, 0}, {6, 6, 0}, {0, 6, 0}};

/* Checks the curve's kind and one point, releases it, and returns its length. */
static double measure(ArcwayCurve *curve, uint32_t kind, double t, ArcwayVec3 expected) {
    ArcwayCurveInfo info = {.size = sizeof info};
    ArcwayPath *path;
    ArcwayVec3 position;
    CHECK_OK(arcway_curve_info(curve, &info));
    CHECK(info.kind == kind);
    CHECK_OK(arcway_curve_position(curve, t, &position));
    CHECK(gap(position, expected) < 1e-13);
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    const double length = arcway_path_length(path);
    arcway_path_release(path);
    arcway_curve_release(curve);
    return length;
}

static void shapes(void) {
    ArcwayCurve *curve;
    CHECK_OK(arcway_curve_spline(SQUARE, 4, 1, 0.5, &curve));
    CHECK(measure(curve, ARCWAY_CURVE_KIND_SPLINE, 0.5, VEC(3, -1.125, 0)) > 24);
    CHECK_OK(arcway_curve_b_spline(SQUARE, 4, 1, &curve));
    CHECK(measure(curve, ARCWAY_CURVE_KIND_B_SPLINE, 0, VEC(1, 1, 0)) < 24);
    CHECK_OK(arcway_curve_rounded_polyline(SQUARE, 4, 1, 1, &curve));
    CHECK_NEAR(measure(curve, ARCWAY_CURVE_KIND_ROUNDED_POLYLINE, 2, VEC(6, 1, 0)), 16 + 2 * PI,
               1e-12);
    CHECK_OK(arcway_curve_circle(&SQUARE[0], &SQUARE[1], &VEC(0, 0, 1), &curve));
    CHECK_NEAR(measure(curve, ARCWAY_CURVE_KIND_ARC, 1, SQUARE[3]), 12 * PI, 1e-12);
    CHECK_OK(arcway_curve_arc(&SQUARE[0], &SQUARE[1], &VEC(0, 0, 1), -PI, &curve));
    CHECK_NEAR(measure(curve, ARCWAY_CURVE_KIND_ARC, 1, VEC(0, -6, 0)), 6 * PI, 1e-12);
    CHECK_OK(arcway_curve_arc_through(&SQUARE[0], &SQUARE[1], &SQUARE[2], &curve));
    CHECK_NEAR(measure(curve, ARCWAY_CURVE_KIND_ARC, 9, SQUARE[2]), sqrt(18) * PI, 1e-12);
}

static void bad_input(void) {
    const ArcwayVec3 *zero = &SQUARE[0], *x = &SQUARE[1];
    ArcwayCurve *curve;
    CHECK_FAILS(arcway_curve_spline(NULL, 4, 0, 0.5, &curve), ARCWAY_STATUS_NULL_POINTER, "points");
    CHECK_FAILS(arcway_curve_b_spline(SQUARE, 3, 0, &curve), ARCWAY_STATUS_INVALID_ARGUMENT,
                "at least 4");
    CHECK_FAILS(arcway_curve_rounded_polyline(SQUARE, 4, 0, NAN, &curve), ARCWAY_STATUS_NOT_FINITE,
                "radius");
    CHECK_FAILS(arcway_curve_circle(zero, x, NULL, &curve), ARCWAY_STATUS_NULL_POINTER, "axis");
    CHECK_FAILS(arcway_curve_arc(zero, x, zero, 1, &curve), ARCWAY_STATUS_INVALID_ARGUMENT, "axis");
    CHECK_FAILS(arcway_curve_arc_through(zero, x, x, &curve), ARCWAY_STATUS_INVALID_ARGUMENT,
                "in line");
    CHECK(curve == NULL);
}

int arcway_test_more_curves(void) {
    shapes();
    bad_input();
    return failures;
}
