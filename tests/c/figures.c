/* The published figures of the test cubic. */
#include "check.h"

/* The standard deviation of the chords' lengths over 100 steps: of distance, or with no path, of t.
 */
static double unevenness(const ArcwayCurve *curve, const ArcwayPath *path) {
    ArcwayVec3 points[101];
    double mean = 0, variance = 0;
    for (int i = 0; i <= 100; i++)
        CHECK_OK(path ? arcway_path_position(path, arcway_path_length(path) * i / 100, &points[i])
                      : arcway_curve_position(curve, i / 100.0, &points[i]));
    for (int i = 0; i < 100; i++)
        mean += gap(points[i], points[i + 1]) / 100;
    for (int i = 0; i < 100; i++)
        variance += pow(gap(points[i], points[i + 1]) - mean, 2) / 100;
    return sqrt(variance);
}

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

    CHECK_NEAR(unevenness(curve, NULL), 0.019488, 5e-7);
    CHECK_NEAR(unevenness(curve, classic), 5.2426e-6, 1e-10);
    CHECK_NEAR(unevenness(curve, path), 5.23e-6, 1e-7);

    arcway_path_release(classic);
    arcway_path_release(path);
    arcway_curve_release(curve);
    return failures;
}
