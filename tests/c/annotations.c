/* Ups, rolls, channels and markers: attached, read back and read by distance. */
#include "check.h"

static void knot_data(const ArcwayCurve *plain) {
    const ArcwayVec3 ups[] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}, flat[3] = {{0, 1, 0}};
    const double rolls[] = {0, 0.5, -1};
    ArcwayCurve *upped, *rolled, *bare, *bad;
    ArcwayVec3 vectors[3];
    double numbers[3];
    size_t total;
    CHECK_OK(arcway_curve_with_ups(plain, ups, 3, &upped));
    CHECK_OK(arcway_curve_with_rolls(upped, rolls, 3, &rolled));
    CHECK_OK(arcway_curve_ups(rolled, vectors, 3, &total));
    CHECK(total == 3 && memcmp(vectors, ups, sizeof ups) == 0);
    CHECK_OK(arcway_curve_rolls(rolled, numbers, 2, &total));
    CHECK(total == 3 && numbers[1] == 0.5);
    CHECK_OK(arcway_curve_rolls(upped, NULL, 0, &total));
    CHECK(total == 0);
    CHECK_OK(arcway_curve_with_ups(rolled, NULL, 0, &bare));
    CHECK_OK(arcway_curve_ups(bare, NULL, 0, &total));
    CHECK(total == 0);

    CHECK_FAILS(arcway_curve_with_ups(plain, flat, 3, &bad), ARCWAY_STATUS_INVALID_ARGUMENT,
                "ups[1]");
    CHECK(bad == NULL);
    CHECK_FAILS(arcway_curve_with_rolls(plain, rolls, 2, &bad), ARCWAY_STATUS_INVALID_ARGUMENT,
                "needs 3");
    CHECK_FAILS(arcway_curve_with_rolls(plain, NULL, 3, &bad), ARCWAY_STATUS_NULL_POINTER, "rolls");
    CHECK_FAILS(arcway_curve_with_rolls(plain, rolls, (size_t)-1, &bad),
                ARCWAY_STATUS_LIMIT_EXCEEDED, "rolls");
    arcway_curve_release(bare);
    arcway_curve_release(rolled);
    arcway_curve_release(upped);
}

static void markers(const ArcwayCurve *plain) {
    const double places[] = {0.5, 2, 1}, beyond = 2.5;
    ArcwayCurve *curve, *bad;
    ArcwayPath *path;
    double read[2];
    size_t total;
    CHECK_OK(arcway_curve_with_markers(plain, places, 2, &curve));
    CHECK_OK(arcway_curve_markers(curve, read, 2, &total));
    CHECK(total == 2 && read[0] == 0.5 && read[1] == 2);
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    CHECK_OK(arcway_path_markers(path, read, 2, &total));
    CHECK(total == 2 && read[0] == 4 && read[1] == 12);
    CHECK_FAILS(arcway_curve_with_markers(plain, places, 3, &bad), ARCWAY_STATUS_INVALID_ARGUMENT,
                "markers[2]");
    CHECK_FAILS(arcway_curve_with_markers(plain, &beyond, 1, &bad), ARCWAY_STATUS_INVALID_ARGUMENT,
                "from 0 to 2");
    arcway_path_release(path);
    arcway_curve_release(curve);
}

static void channels(const ArcwayCurve *plain) {
    const double widths[] = {2, 6, 4}, keys[] = {0, 5}, limits[] = {30, 50, NAN};
    ArcwayCurve *one, *two, *bad;
    CHECK_OK(arcway_curve_with_channel(plain, ARCWAY_ANCHOR_KNOTS, ARCWAY_INTERPOLATION_LINEAR,
                                       NULL, widths, 3, &one));
    CHECK_OK(arcway_curve_with_channel(one, ARCWAY_ANCHOR_DISTANCES, ARCWAY_INTERPOLATION_STEP,
                                       keys, limits, 2, &two));

    ArcwayChannelInfo info = {.size = sizeof info};
    uint32_t count;
    double read[4] = {0}, value;
    size_t total;
    CHECK_OK(arcway_curve_channel_count(two, &count));
    CHECK_OK(arcway_curve_channel_info(two, 1, &info));
    CHECK(count == 2 && info.count == 2 && info.anchor == ARCWAY_ANCHOR_DISTANCES);
    CHECK(info.interpolation == ARCWAY_INTERPOLATION_STEP);
    CHECK_OK(arcway_curve_channel_keys(two, 1, read, 4, &total));
    CHECK(total == 2 && read[1] == 5);
    CHECK_OK(arcway_curve_channel_values(two, 0, read, 4, &total));
    CHECK(total == 3 && read[2] == 4);

    ArcwayPath *path;
    CHECK_OK(arcway_path_bake(two, NULL, &path));
    CHECK_OK(arcway_path_channel(path, 0, 2, &value));
    CHECK(value == 3);
    CHECK_OK(arcway_path_channel_values(path, 1, keys, 2, read, 2 * sizeof(double)));
    CHECK(read[0] == 30 && read[1] == 6 && read[2] == 50);

    CHECK_FAILS(arcway_path_channel(path, 0, NAN, &value), ARCWAY_STATUS_NOT_FINITE, "distance");
    CHECK(value == 2);
    CHECK_FAILS(arcway_path_channel(path, 2, 1, &value), ARCWAY_STATUS_INVALID_ARGUMENT,
                "channel is 2");
    CHECK_FAILS(arcway_path_channel(NULL, 0, 1, &value), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_path_channel_values(path, 0, keys, 2, read, 4),
                ARCWAY_STATUS_INVALID_ARGUMENT, "stride");
    CHECK_FAILS(arcway_curve_channel_info(one, 1, &info), ARCWAY_STATUS_INVALID_ARGUMENT,
                "channel is 1");
    CHECK_FAILS(arcway_curve_with_channel(plain, 9, 0, NULL, widths, 3, &bad),
                ARCWAY_STATUS_INVALID_ARGUMENT, "anchor");
    CHECK_FAILS(arcway_curve_with_channel(plain, 0, 0, NULL, limits, 3, &bad),
                ARCWAY_STATUS_NOT_FINITE, "values[2]");
    CHECK_FAILS(arcway_curve_with_channel(plain, ARCWAY_ANCHOR_DISTANCES, 0, NULL, limits, 2, &bad),
                ARCWAY_STATUS_NULL_POINTER, "keys");
    arcway_path_release(path);
    arcway_curve_release(two);
    arcway_curve_release(one);
}

int arcway_test_annotations(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {8, 0, 0}, {8, 4, 0}};
    ArcwayCurve *plain;
    CHECK_OK(arcway_curve_polyline(points, 3, 0, &plain));
    knot_data(plain);
    markers(plain);
    channels(plain);
    arcway_curve_release(plain);
    return failures;
}
