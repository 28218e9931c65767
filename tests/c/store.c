/* Saving, loading and auditing. */
#include <stdlib.h>

#include "check.h"

static void save_a_path(const ArcwayPath *path) {
    size_t size = 0, again = 0;
    CHECK_OK(arcway_path_save(path, NULL, 0, &size));
    uint8_t *block = calloc(size + 2, 1), *bytes = block + 1;
    CHECK_FAILS(arcway_path_save(path, bytes, size - 1, &again), ARCWAY_STATUS_BUFFER_TOO_SMALL,
                "capacity");
    CHECK(again == size && bytes[0] == 0);
    CHECK_OK(arcway_path_save(path, bytes, SIZE_MAX, &again));
    CHECK_FAILS(arcway_path_save(path, bytes, size, NULL), ARCWAY_STATUS_NULL_POINTER, "size");
    CHECK_FAILS(arcway_path_save(NULL, bytes, size, &again), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK(again == 0);

    ArcwayPath *loaded, *refused;
    ArcwayCurve *curve;
    CHECK_OK(arcway_path_load(bytes, size, &loaded));
    CHECK_FAILS(arcway_path_load(bytes, size - 1, &refused), ARCWAY_STATUS_INVALID_DATA,
                "cut short");
    CHECK_FAILS(arcway_path_load(bytes, size + 1, &refused), ARCWAY_STATUS_INVALID_DATA,
                "trailing");
    CHECK_FAILS(arcway_path_load(NULL, 0, &refused), ARCWAY_STATUS_INVALID_DATA, "cut short");
    CHECK_FAILS(arcway_path_load(NULL, size, &refused), ARCWAY_STATUS_NULL_POINTER, "bytes");
    CHECK_FAILS(arcway_curve_load(bytes, size, &curve), ARCWAY_STATUS_INVALID_DATA, "holds a path");
    bytes[size / 2] ^= 1;
    CHECK_FAILS(arcway_path_load(bytes, size, &refused), ARCWAY_STATUS_INVALID_DATA, "checksum");
    bytes[8]++;
    CHECK_FAILS(arcway_path_load(bytes, size, &refused), ARCWAY_STATUS_NEWER_VERSION, "newer");
    CHECK(refused == NULL);
    free(block);

    ArcwayVec3 before, after;
    CHECK_OK(arcway_path_position(path, 3.3, &before));
    CHECK_OK(arcway_path_position(loaded, 3.3, &after));
    CHECK(memcmp(&before, &after, sizeof after) == 0);

    ArcwayAudit audit = {.size = sizeof audit};
    ArcwayPathReport report = {.size = sizeof report};
    CHECK_OK(arcway_path_audit(loaded, &audit));
    CHECK_OK(arcway_path_report(loaded, &report));
    CHECK(audit.passed == 1 && audit.error > 0 && audit.error <= report.max_error);
    CHECK(report.version == arcway_path_version(path));
    CHECK_FAILS(arcway_path_audit(NULL, &audit), ARCWAY_STATUS_NULL_POINTER, "path");
    arcway_path_release(loaded);
}

int arcway_test_store(void) {
    const double offsets[] = {1, -2, 0.5};
    const ArcwayLeg leg = {{0, 0, 0}, {10, 0, 0}, {0, 1, 0}};
    uint8_t bytes[512];
    size_t size;
    ArcwayTrajectory *trajectory, *loaded_trajectory;
    CHECK_OK(arcway_trajectory_spline(offsets, 3, &trajectory));
    CHECK_OK(arcway_trajectory_save(trajectory, bytes, sizeof bytes, &size));
    CHECK_OK(arcway_trajectory_load(bytes, size, &loaded_trajectory));

    ArcwayCurve *curve, *loaded_curve;
    ArcwayVec3 middle;
    CHECK_OK(arcway_curve_trajectory(loaded_trajectory, &leg, &curve));
    CHECK_OK(arcway_curve_save(curve, bytes, sizeof bytes, &size));
    CHECK_OK(arcway_curve_load(bytes, size, &loaded_curve));
    CHECK_OK(arcway_curve_position(loaded_curve, 0.5, &middle));
    CHECK(gap(middle, VEC(5, -2, 0)) == 0);

    ArcwayPath *path;
    CHECK_OK(arcway_path_bake(loaded_curve, NULL, &path));
    save_a_path(path);

    arcway_path_release(path);
    arcway_curve_release(loaded_curve);
    arcway_curve_release(curve);
    arcway_trajectory_release(loaded_trajectory);
    arcway_trajectory_release(trajectory);
    return failures;
}
