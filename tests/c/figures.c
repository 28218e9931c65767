/* The published figures of the test cubic. */
#include "check.h"

int arcway_test_figures(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {2, 6, 0}, {8, -2, 0}, {10, 4, 0}};
    ArcwayCurve *curve;
    ArcwayPath *path, *classic;
    CHECK_OK(arcway_curve_bezier(points, 4, 0, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    CHECK_NEAR(arcway_path_length(path), 12.43362835604997, 1e-12);
    double t;
    CHECK_OK(arcway_path_parameter(path, arcway_path_length(path) / 4, &t));
    CHECK_NEAR(t, 0.2321674956, 1e-10);

    const ArcwayBakeOptions options = {.size = sizeof options, .chords = 4000};
    size_t entries;
    CHECK_OK(arcway_path_bake(curve, &options, &classic));
    CHECK_OK(arcway_path_entries(classic, NULL, 0, &entries));
    CHECK(entries == 4001);
    CHECK_NEAR(arcway_path_length(classic), 12.433628, 5e-7);

    arcway_path_release(classic);
    arcway_path_release(path);
    arcway_curve_release(curve);
    return failures;
}
