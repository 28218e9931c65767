/* Transforms, slices, reverses, routes and lanes. */
#include "check.h"

static const double PI = 3.14159265358979323846;
static const ArcwayAffine WIDE = {{3, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 7}};

/* Checks the path's length and one point, and releases it. */
static void expect(ArcwayPath *path, double length, double distance, ArcwayVec3 expected) {
    ArcwayVec3 position;
    CHECK_NEAR(arcway_path_length(path), length, 1e-6);
    CHECK_OK(arcway_path_position(path, distance, &position));
    CHECK(gap(position, expected) < 1e-5);
    arcway_path_release(path);
}

static void exact_paths(const ArcwayCurve *curve, const ArcwayPath *corner) {
    const ArcwayPath *parts[] = {corner, corner};
    ArcwayParentPlace place;
    ArcwayCurve *image;
    ArcwayPath *path;
    CHECK_OK(arcway_path_transformed(corner, &WIDE, &path));
    expect(path, 13, 10, VEC(9, 1, 7));
    CHECK_OK(arcway_curve_transformed(curve, &WIDE, &image));
    CHECK_OK(arcway_path_bake(image, NULL, &path));
    arcway_curve_release(image);
    expect(path, 13, 10, VEC(9, 1, 7));
    CHECK_OK(arcway_path_slice(corner, 1, 5, &path));
    expect(path, 4, 3, VEC(3, 1, 0));
    CHECK_OK(arcway_path_reversed(corner, &path));
    expect(path, 7, 1, VEC(3, 3, 0));
    CHECK_OK(arcway_path_join(parts, 2, 0, &path));
    CHECK_OK(arcway_path_to_parent(path, 14, &place));
    CHECK(place.parent == 1 && place.distance == 2);
    expect(path, 19, 14, VEC(2, 0, 0));
    CHECK_OK(arcway_path_join_within(parts, 2, 0, 4.9, &path));
    expect(path, 19, 14, VEC(2, 0, 0));
    CHECK_FAILS(arcway_path_join_within(parts, 2, 0, -1, &path), ARCWAY_STATUS_INVALID_ARGUMENT,
                "distance");
}

static void lanes(const ArcwayPath *corner) {
    ArcwayOffset offset = {.size = sizeof offset, .planar = 1, .sideways = -1};
    ArcwayTrajectory *weave;
    ArcwayPath *lane;
    ArcwayVec3 position;
    double distance;
    CHECK_OK(arcway_path_offset(corner, &offset, NULL, &lane));
    CHECK_OK(arcway_path_from_parent(lane, 0, 5, &distance));
    CHECK_NEAR(distance, 5 + PI / 2, 1e-12);
    CHECK_FAILS(arcway_path_from_parent(lane, 1, 5, &distance), ARCWAY_STATUS_INVALID_ARGUMENT,
                "parent");
    CHECK_FAILS(arcway_path_from_parent(lane, 0, NAN, &distance), ARCWAY_STATUS_NOT_FINITE,
                "distance");
    expect(lane, 7 + PI / 2, 5 + PI / 2, VEC(4, 2, 0));

    /* k = t (t - 1), which is -1/4 halfway. */
    CHECK_OK(arcway_trajectory_polynomial((double[]){1}, 1, &weave));
    offset.weave_sideways = 2;
    CHECK_OK(arcway_path_offset(corner, &offset, weave, &lane));
    arcway_trajectory_release(weave);
    CHECK_OK(arcway_path_from_parent(lane, 0, 3.5, &distance));
    CHECK_OK(arcway_path_position(lane, distance, &position));
    CHECK(gap(position, VEC(4.5, 0.5, 0)) < 1e-5);
    arcway_path_release(lane);
}

static void bad_input(const ArcwayPath *corner) {
    const ArcwayPath *parts[] = {corner, NULL};
    const ArcwayOffset unsized = {0};
    ArcwayParentPlace place;
    ArcwayPath *path;
    CHECK_FAILS(arcway_path_transformed(corner, NULL, &path), ARCWAY_STATUS_NULL_POINTER,
                "transform");
    CHECK_FAILS(arcway_path_slice(corner, 5, 1, &path), ARCWAY_STATUS_INVALID_ARGUMENT, "before");
    CHECK_FAILS(arcway_path_reversed(NULL, &path), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_path_join(parts, 2, 0, &path), ARCWAY_STATUS_NULL_POINTER, "parts[1]");
    CHECK_FAILS(arcway_path_join(parts, SIZE_MAX, 0, &path), ARCWAY_STATUS_LIMIT_EXCEEDED, "parts");
    CHECK_FAILS(arcway_path_offset(corner, NULL, NULL, &path), ARCWAY_STATUS_NULL_POINTER,
                "offset");
    CHECK_FAILS(arcway_path_offset(corner, &unsized, NULL, &path), ARCWAY_STATUS_INVALID_ARGUMENT,
                "size");
    CHECK(path == NULL);
    CHECK_FAILS(arcway_path_to_parent(corner, 0, &place), ARCWAY_STATUS_INVALID_ARGUMENT,
                "no parent");
}

int arcway_test_derived(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {3, 0, 0}, {3, 4, 0}};
    ArcwayCurve *curve;
    ArcwayPath *corner;
    CHECK_OK(arcway_curve_polyline(points, 3, 0, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &corner));
    exact_paths(curve, corner);
    lanes(corner);
    bad_input(corner);
    arcway_path_release(corner);
    arcway_curve_release(curve);
    return failures;
}
