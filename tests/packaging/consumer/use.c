#include <arcway.h>
#include <stdio.h>

int main(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {3, 4, 0}};
    ArcwayCurve *curve = NULL;
    ArcwayPath *path = NULL;
    if (arcway_version_check(ARCWAY_VERSION) || arcway_curve_polyline(points, 2, 0, &curve) ||
        arcway_path_bake(curve, NULL, &path)) {
        fprintf(stderr, "%s\n", arcway_last_error());
        return 1;
    }
    printf("%g\n", arcway_path_length(path));
    arcway_path_release(path);
    arcway_curve_release(curve);
    return 0;
}
