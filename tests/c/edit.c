/* Editing a path under a follower. */
#include "check.h"

int arcway_test_edit(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {100, 0, 0}, {100, 75, 0}, {1e17, 0, 0}, {NAN, 0, 0}};
    const ArcwayBakeOptions options = {.size = sizeof options, .tolerance = 1e-6};
    ArcwayCurve *curve, *longer, *remote;
    ArcwayPath *path, *edited;
    CHECK_OK(arcway_curve_polyline(points, 2, 0, &curve));
    CHECK_OK(arcway_path_bake(curve, &options, &path));
    CHECK_OK(arcway_curve_with_points(curve, points, 3, &longer));
    CHECK_OK(arcway_path_rebake(path, longer, &edited));
    CHECK(arcway_path_length(path) == 100 && arcway_path_length(edited) == 175);

    double distance;
    CHECK_OK(arcway_path_map_distance(path, edited, 25, ARCWAY_KEEP_PLACE, &distance));
    CHECK(distance == 25);
    CHECK_OK(arcway_path_map_distance(path, edited, 25, ARCWAY_KEEP_FRACTION, &distance));
    CHECK(distance == 43.75);
    CHECK_OK(arcway_path_map_distance(edited, path, 150, ARCWAY_KEEP_DISTANCE, &distance));
    CHECK(distance == 100);
    CHECK_FAILS(arcway_path_map_distance(path, edited, 25, 3, &distance),
                ARCWAY_STATUS_INVALID_ARGUMENT, "keep");
    CHECK_FAILS(arcway_path_map_distance(path, edited, NAN, 0, &distance), ARCWAY_STATUS_NOT_FINITE,
                "distance");
    CHECK_FAILS(arcway_path_map_distance(path, NULL, 25, 0, &distance), ARCWAY_STATUS_NULL_POINTER,
                "edited");

    /* A failure leaves the handle in place, even when it is also the output. */
    CHECK_FAILS(arcway_curve_with_points(curve, points, 5, &curve), ARCWAY_STATUS_NOT_FINITE,
                "points[4]");
    CHECK_OK(arcway_curve_with_points(curve, points, 4, &remote));
    CHECK_FAILS(arcway_path_rebake(path, remote, &path), ARCWAY_STATUS_TOLERANCE_UNMET,
                "tolerance");
    CHECK_FAILS(arcway_path_rebake(path, NULL, &path), ARCWAY_STATUS_NULL_POINTER, "curve");
    CHECK_FAILS(arcway_path_rebake(path, curve, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK(arcway_path_length(path) == 100);

    arcway_path_release(edited);
    arcway_path_release(path);
    arcway_curve_release(remote);
    arcway_curve_release(longer);
    arcway_curve_release(curve);
    return failures;
}
