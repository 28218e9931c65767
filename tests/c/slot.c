/* Slots, and who owns the paths in them. */
#include "check.h"

static ArcwayPath *line(double length) {
    const ArcwayVec3 ends[] = {{0, 0, 0}, {length, 0, 0}};
    ArcwayCurve *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_polyline(ends, 2, 0, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    arcway_curve_release(curve);
    return path;
}

int arcway_test_slot(void) {
    ArcwayPath *first = line(1), *second = line(2), *third = line(3), *held, *latest;
    ArcwaySlot *slot, *refused;
    CHECK_OK(arcway_slot_new(first, &slot));
    arcway_path_release(first);
    CHECK_OK(arcway_slot_acquire(slot, &held));
    const uint64_t edited = arcway_path_version(held);
    CHECK(arcway_slot_version(slot) == edited);

    CHECK_OK(arcway_slot_publish_if(slot, second, edited));
    CHECK_FAILS(arcway_slot_publish_if(slot, third, edited), ARCWAY_STATUS_CONFLICT, "now holds");
    CHECK_FAILS(arcway_slot_publish(slot, NULL), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK(arcway_slot_version(slot) == arcway_path_version(second));
    CHECK_OK(arcway_slot_publish(slot, third));

    CHECK_FAILS(arcway_slot_new(NULL, &refused), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_slot_publish(NULL, third), ARCWAY_STATUS_NULL_POINTER, "slot");
    CHECK_FAILS(arcway_slot_acquire(NULL, &latest), ARCWAY_STATUS_NULL_POINTER, "slot");
    CHECK_FAILS(arcway_slot_acquire(slot, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK(refused == NULL && latest == NULL && arcway_slot_version(NULL) == 0);
    arcway_path_release(second);
    arcway_path_release(third);

    arcway_slot_retain(slot);
    arcway_slot_release(slot);
    CHECK_OK(arcway_slot_acquire(slot, &latest));
    arcway_slot_release(slot);
    arcway_slot_release(NULL);
    CHECK(arcway_path_length(held) == 1 && arcway_path_length(latest) == 3);
    arcway_path_release(held);
    arcway_path_release(latest);
    return failures;
}
