/* Three followers on a line of length 8. */
#include "check.h"

int arcway_test_crowds(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {8, 0, 0}};
    ArcwayCurve *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_polyline(points, 2, 0, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &path));

    double travels[] = {1, 7, 3}, speeds[] = {2, 4, -1};
    const double lanes[] = {0, 1, -2}, markers[] = {4};
    ArcwayCrowd crowd = {travels, speeds, lanes, 3, ARCWAY_WRAP_LOOP, 0};
    /* Each instance has a colour after its matrix. */
    float out[3][16] = {{0}};
    out[1][12] = 0.5f;
    CHECK_OK(arcway_path_advance_crowd(path, &crowd, 0.5, NULL, out[0], sizeof out[0]));
    CHECK(travels[0] == 2 && travels[1] == 9 && travels[2] == 2.5);
    CHECK(out[1][3] == 1 && out[1][11] == 1 && out[2][11] == -2 && out[1][12] == 0.5f);
    CHECK(out[0][2] == -1 && out[2][2] == 1);

    ArcwayCrowdCrossing crossings[4];
    size_t total;
    crowd.lanes = NULL;
    crowd.face_tangent = 1;
    CHECK_FAILS(arcway_path_advance_crowd_with_markers(path, &crowd, 3, NULL, out[0], 64, markers,
                                                       1, NULL, 0, &total),
                ARCWAY_STATUS_BUFFER_TOO_SMALL, "3 crossings");
    CHECK(total == 3 && travels[0] == 2 && out[1][3] == 1);
    CHECK_OK(arcway_path_advance_crowd_with_markers(path, &crowd, 3, NULL, out[0], 64, markers, 1,
                                                    crossings, 4, &total));
    CHECK(total == 3 && travels[1] == 21 && out[2][2] == -1 && out[2][11] == 0);
    CHECK(crossings[0].follower == 0 && crossings[2].follower == 1 &&
          crossings[2].crossing.travel == 20);

    CHECK_FAILS(arcway_path_advance_crowd(path, &crowd, NAN, NULL, out[0], 64),
                ARCWAY_STATUS_NOT_FINITE, "dt");
    CHECK_FAILS(arcway_path_advance_crowd(path, NULL, 1, NULL, out[0], 64),
                ARCWAY_STATUS_NULL_POINTER, "crowd");
    CHECK_FAILS(arcway_path_advance_crowd(path, &crowd, 1, NULL, NULL, 64),
                ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_path_advance_crowd(path, &crowd, 1, NULL, out[0], 12),
                ARCWAY_STATUS_INVALID_ARGUMENT, "stride");
    CHECK_FAILS(arcway_path_advance_crowd_with_markers(path, &crowd, 1, NULL, out[0], 64, markers,
                                                       1, crossings, 4, NULL),
                ARCWAY_STATUS_NULL_POINTER, "total");
    CHECK(travels[0] == 8);
    speeds[1] = NAN;
    CHECK_FAILS(arcway_path_advance_crowd(path, &crowd, 1, NULL, out[0], 64),
                ARCWAY_STATUS_NOT_FINITE, "speeds[1]");
    CHECK(travels[0] == 10 && travels[1] == 21);
    crowd.wrap = 4;
    CHECK_FAILS(arcway_path_advance_crowd(path, &crowd, 1, NULL, out[0], 64),
                ARCWAY_STATUS_INVALID_ARGUMENT, "wrap");
    const ArcwayCrowd empty = {0};
    CHECK_OK(arcway_path_advance_crowd(path, &empty, 1, NULL, NULL, 0));

    arcway_path_release(path);
    arcway_curve_release(curve);
    return failures;
}
