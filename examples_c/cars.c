/* Drives 10,000 cars round a track, with one call a frame. Usage: cars [track.csv] */
#include "track_file.h"

enum { CARS = 10000, FRAMES = 600 };

static double distances[CARS], speeds[CARS];
static float positions[CARS][3];

int main(int argc, char **argv) {
    Track track = track_load(argc > 1 ? argv[1] : NULL);
    const ArcwayBakeOptions options = {.size = sizeof options, .tolerance = 1e-4, .up = {0, 0, 1}};
    ArcwayCurve *curve;
    ArcwayPath *path;
    ArcwayPathReport report = {.size = sizeof report};
    must(arcway_curve_catmull_rom(track.points, track.count, 1, 0.5, &curve));
    must(arcway_path_bake(curve, &options, &path));
    must(arcway_path_report(path, &report));

    const double lap = arcway_path_length(path);
    for (int car = 0; car < CARS; car++) {
        distances[car] = lap * car / CARS;
        speeds[car] = 40 + car % 41;
    }
    const double start = seconds_now();
    for (int frame = 0; frame < FRAMES; frame++) {
        /* A closed path wraps, so a distance may grow for ever. */
        for (int car = 0; car < CARS; car++)
            distances[car] += speeds[car] / 60;
        must(arcway_path_positions(path, distances, CARS, NULL, positions[0], sizeof positions[0]));
    }
    const double each_frame = (seconds_now() - start) / FRAMES;

    printf("track        %zu points, %u cells\n", track.count, (unsigned)report.cells);
    printf("lap length   %.6f m\n", lap);
    printf("error bound  %.3g mm\n", 1e3 * report.max_error);
    printf("first car    (%.2f, %.2f) after %d frames\n", positions[0][0], positions[0][1], FRAMES);
    printf("time         %.1f ns a car, %.3f ms a frame for %d cars\n", 1e9 * each_frame / CARS,
           1e3 * each_frame, CARS);

    arcway_path_release(path);
    arcway_curve_release(curve);
    free(track.points);
    return 0;
}
