/* Paths: queries, batches in each format, options, and bad input. */
#include "check.h"

static const ArcwayStatus invalid = ARCWAY_STATUS_INVALID_ARGUMENT;

/* Each check runs on a closed square with sides of 4, which starts here. */
static const ArcwayVec3 corner = {1e9, 0, 5};

static void queries(const ArcwayPath *path) {
    ArcwayVec3 vector;
    ArcwayEntry entries[5];
    double number;
    size_t total;
    CHECK(arcway_path_length(path) == 16 && arcway_path_length(NULL) == 0);
    CHECK_OK(arcway_path_position(path, -1, &vector));
    CHECK(gap(vector, VEC(1e9, 1, 5)) == 0);
    CHECK_OK(arcway_path_tangent(path, 4, &vector));
    CHECK(gap(vector, VEC(0, 1, 0)) == 0);
    CHECK_OK(arcway_path_parameter(path, 16 + 6, &number));
    CHECK(number == 1.5);
    CHECK_OK(arcway_path_distance(path, 2.25, &number));
    CHECK(number == 9);
    CHECK_OK(arcway_path_entries(path, entries, 5, &total));
    CHECK(total == 5 && entries[4].t == 4 && entries[3].distance == 12);

    CHECK_FAILS(arcway_path_position(path, NAN, &vector), ARCWAY_STATUS_NOT_FINITE, "distance");
    CHECK(gap(vector, corner) == 0);
    CHECK_FAILS(arcway_path_distance(path, INFINITY, &number), ARCWAY_STATUS_NOT_FINITE, "t is");
    CHECK_FAILS(arcway_path_position(path, 1, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_path_tangent(NULL, 1, &vector), ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK_FAILS(arcway_path_entries(path, NULL, 5, &total), ARCWAY_STATUS_NULL_POINTER, "out");
}

static void batches(const ArcwayPath *path) {
    const double distances[] = {0.5, NAN, 6};
    float floats[3][4] = {{0, 0, 0, 7}}, pairs[4][2];
    double doubles[3][3] = {{0, 0, 7}};
    CHECK_FAILS(arcway_path_positions(path, distances, 3, &corner, floats[0], sizeof floats[0]),
                ARCWAY_STATUS_NOT_FINITE, "distances[1]");
    CHECK(floats[0][0] == 0.5f && floats[0][3] == 7 && floats[1][0] == 0 && floats[2][1] == 2);
    CHECK_OK(
        arcway_path_positions_as(path, distances, 1, NULL, ARCWAY_FORMAT_DOUBLE2, doubles, 24));
    CHECK(doubles[0][0] == 1e9 + 0.5 && doubles[0][2] == 7);
    CHECK_FAILS(arcway_path_tangents(path, distances, 3, ARCWAY_FORMAT_DOUBLE3, doubles, 24),
                ARCWAY_STATUS_NOT_FINITE, "distances[1]");
    CHECK(doubles[1][0] == 1 && doubles[2][1] == 1);
    CHECK_OK(arcway_path_even_points(path, 4, &corner, ARCWAY_FORMAT_FLOAT2, pairs, 8));
    CHECK(pairs[1][0] == 4 && pairs[3][0] == 0 && pairs[3][1] == 4);

    CHECK_OK(arcway_path_positions(path, NULL, 0, NULL, NULL, 0));
    CHECK_FAILS(arcway_path_positions(path, NULL, 1, NULL, floats[0], 16),
                ARCWAY_STATUS_NULL_POINTER, "distances");
    CHECK_FAILS(arcway_path_positions(path, distances, 1, NULL, floats[0], 8), invalid, "stride");
    CHECK_FAILS(arcway_path_positions(path, distances, 3, NULL, floats[0], SIZE_MAX),
                ARCWAY_STATUS_LIMIT_EXCEEDED, "stride");
    CHECK_FAILS(arcway_path_positions(path, distances, 1, &VEC(NAN, 0, 0), floats[0], 16),
                ARCWAY_STATUS_NOT_FINITE, "origin");
    CHECK_FAILS(arcway_path_tangents(path, distances, 1, 99, doubles, 24), invalid, "format");
}

static void refuses(const ArcwayCurve *curve, ArcwayBakeOptions options, ArcwayStatus status,
                    const char *words) {
    ArcwayPath *path = (ArcwayPath *)&options;
    CHECK_FAILS(arcway_path_bake(curve, &options, &path), status, words);
    CHECK(path == NULL);
}

static void bad_options(const ArcwayCurve *curve) {
    typedef ArcwayBakeOptions Options;
    const uint32_t size = sizeof(Options);
    refuses(NULL, (Options){.size = size}, ARCWAY_STATUS_NULL_POINTER, "curve");
    refuses(curve, (Options){.tolerance = 1}, invalid, "options.size");
    refuses(curve, (Options){.size = size, .tolerance = -1}, invalid, "tolerance");
    refuses(curve, (Options){.size = size, .tolerance = NAN}, ARCWAY_STATUS_NOT_FINITE,
            "tolerance");
    refuses(curve, (Options){.size = size, .tolerance = 1e-9}, ARCWAY_STATUS_TOLERANCE_UNMET,
            "tolerance");
    refuses(curve, (Options){.size = size, .chords = UINT32_MAX}, ARCWAY_STATUS_LIMIT_EXCEEDED,
            "chords");
    refuses(curve, (Options){.size = size, .frame_mode = 99}, invalid, "frame_mode");
    refuses(curve, (Options){.size = size, .up = {0, NAN, 0}}, ARCWAY_STATUS_NOT_FINITE, "up");
    refuses(curve, (Options){.size = size, .blend = 3}, invalid, "blend");
}

int arcway_test_paths(void) {
    const ArcwayVec3 square[] = {corner, {1e9 + 4, 0, 5}, {1e9 + 4, 4, 5}, {1e9, 4, 5}};
    ArcwayBakeOptions options = {.size = sizeof options, .tolerance = 1e-4};
    ArcwayPathReport report = {.size = sizeof report};
    ArcwayCurve *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_polyline(square, 4, 1, &curve));
    CHECK_OK(arcway_path_bake(curve, &options, &path));
    arcway_curve_release(curve);

    CHECK_OK(arcway_path_report(path, &report));
    CHECK(report.size == sizeof report && report.cells == 4 && report.max_error <= 1e-4);
    CHECK_OK(arcway_path_options(path, &options));
    CHECK(options.tolerance == 1e-4 && options.up.y == 1);
    queries(path);
    batches(path);

    CHECK_OK(arcway_path_curve(path, &curve));
    arcway_path_release(path);
    bad_options(curve);
    arcway_curve_release(curve);
    return failures;
}
