/* Compares equal steps of t with equal steps of distance, and draws overview.svg. */
#include "svg.h"

enum { STEPS = 100 };

static void at_equal_t(const ArcwayCurve *curve, int steps, ArcwayVec3 *points) {
    for (int i = 0; i <= steps; i++)
        must(arcway_curve_position(curve, (double)i / steps, &points[i]));
}

static void at_equal_distance(const ArcwayPath *path, int steps, ArcwayVec3 *points) {
    must(arcway_path_even_points(path, steps + 1, NULL, ARCWAY_FORMAT_DOUBLE3, points,
                                 sizeof *points));
}

static double step_length(const ArcwayVec3 *points, int i) {
    return hypot(points[i + 1].x - points[i].x, points[i + 1].y - points[i].y);
}

/* The standard deviation of the steps' lengths. */
static double unevenness(const ArcwayVec3 *points) {
    double steps[STEPS], mean = 0, variance = 0;
    for (int i = 0; i < STEPS; i++) {
        steps[i] = step_length(points, i);
        mean += steps[i] / STEPS;
    }
    for (int i = 0; i < STEPS; i++)
        variance += (steps[i] - mean) * (steps[i] - mean) / STEPS;
    return sqrt(variance);
}

static void print_figures(const ArcwayCurve *curve, const char *title, uint32_t chords) {
    const ArcwayBakeOptions options = {.size = sizeof options, .chords = chords};
    ArcwayPath *path;
    ArcwayPathReport report = {.size = sizeof report};
    ArcwayVec3 by_t[STEPS + 1], by_distance[STEPS + 1];
    size_t entries;
    double t;
    must(arcway_path_bake(curve, &options, &path));
    must(arcway_path_report(path, &report));
    must(arcway_path_entries(path, NULL, 0, &entries));
    must(arcway_path_parameter(path, arcway_path_length(path) / 4, &t));
    at_equal_t(curve, STEPS, by_t);
    at_equal_distance(path, STEPS, by_distance);

    printf("%s: %zu entries, error at most %.2g\n", title, entries, report.max_error);
    printf("  length                        %.*f\n", chords ? 6 : 12, arcway_path_length(path));
    printf("  t at a quarter of it          %.*f\n", chords ? 6 : 10, t);
    printf("  deviation at equal t          %.6f\n", unevenness(by_t));
    printf("  deviation at equal distance   %.2e\n", unevenness(by_distance));
    arcway_path_release(path);
}

/* Draws a curve with dots at equal distances, or else at equal t, and leaves them in `points`. */
static void draw(const Svg *svg, const ArcwayCurve *curve, int evenly, int steps,
                 ArcwayVec3 *points) {
    ArcwayPath *path;
    must(arcway_path_bake(curve, NULL, &path));
    at_equal_t(curve, STEPS, points);
    svg_line(svg, points, STEPS + 1, SVG_GREY);
    if (evenly)
        at_equal_distance(path, steps, points);
    else
        at_equal_t(curve, steps, points);
    svg_dots(svg, points, steps + 1, evenly ? SVG_BLUE : SVG_ORANGE);
    arcway_path_release(path);
}

/* Under the curve, a bar shows the length of each step. */
static void draw_steps(Svg *svg, const ArcwayCurve *curve, int evenly) {
    ArcwayVec3 points[STEPS + 1];
    *svg = (Svg){svg->file, 20 + 420 * evenly, 165, 38};
    draw(svg, curve, evenly, 30, points);
    for (int i = 0; i < 30; i++) {
        const double x = 2 + i / 5.0, top = 2.8 * step_length(points, i) - 0.7;
        svg_line(svg, (const ArcwayVec3[]){{x, -0.7, 0}, {x, top, 0}}, 2,
                 evenly ? SVG_BLUE : SVG_ORANGE);
    }
    svg_label(svg, 5, -1.3,
              evenly ? "equal steps of distance: constant speed"
                     : "equal steps of t: the speed varies");
}

static void draw_trajectories(Svg *svg) {
    const char *names[] = {"linear",     "sine",   "sine with envelope and arch",
                           "polynomial", "spline", "spline from a seed"};
    ArcwayTrajectory *trajectories[6];
    must(arcway_trajectory_linear(&trajectories[0]));
    must(arcway_trajectory_sine(2, 1.3, 0, 0, &trajectories[1]));
    must(arcway_trajectory_sine(3, 0.9, 1, 1.2, &trajectories[2]));
    must(arcway_trajectory_polynomial((const double[]){-42, 28}, 2, &trajectories[3]));
    must(arcway_trajectory_spline((const double[]){1.8, 0.4, 1, -1.2}, 4, &trajectories[4]));
    must(arcway_trajectory_random_spline(7, 6, 1.6, &trajectories[5]));

    const ArcwayLeg leg = {.from = {0, 0, 0}, .to = {10, 0, 0}, .offset = {0, 1, 0}};
    for (int i = 0; i < 6; i++) {
        ArcwayCurve *curve;
        ArcwayVec3 points[STEPS + 1];
        must(arcway_curve_trajectory(trajectories[i], &leg, &curve));
        *svg = (Svg){svg->file, 20 + 280 * (i % 3), 310 + 135 * (i / 3), 24};
        draw(svg, curve, 1, 24, points);
        svg_label(svg, 5, -2.4, names[i]);
        arcway_curve_release(curve);
        arcway_trajectory_release(trajectories[i]);
    }
}

int main(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {2, 6, 0}, {8, -2, 0}, {10, 4, 0}};
    ArcwayCurve *curve;
    must(arcway_curve_bezier(points, 4, 0, &curve));
    print_figures(curve, "Classic table of 4,000 chords", 4000);
    print_figures(curve, "Default table", 0);

    Svg svg = svg_open("overview.svg", 840, 520);
    draw_steps(&svg, curve, 0);
    draw_steps(&svg, curve, 1);
    draw_trajectories(&svg);
    svg_close(&svg);
    puts("Wrote overview.svg");

    arcway_curve_release(curve);
    return 0;
}
