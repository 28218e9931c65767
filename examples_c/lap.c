/* Laps a circuit at the limit of grip, prints sector times and draws the speed in lap.svg.
 * Usage: lap [track.csv] */
#include "svg.h"
#include "track_file.h"

enum { SECTORS = 3, DOTS = 200, WIDTH = 720, MAP_HEIGHT = 360, CHART_HEIGHT = 150, MARGIN = 45 };

static const double KM_PER_HOUR = 3.6;

static double speed_at(const ArcwayProfile *lap, double distance) {
    double time;
    ArcwayProfileState state;
    must(arcway_profile_time(lap, distance, &time));
    must(arcway_profile_state(lap, time, &state));
    return state.speed;
}

/* Runs one lap at 60 frames a second, as a game would. A marker gives the exact travel at which it
 * was crossed and the profile gives the time of that, so the frame rate does not matter. */
static void print_sectors(const ArcwayPath *path, const ArcwayProfile *lap, const double *markers) {
    double travel = 0, sector_start = 0;
    for (long frame = 1; travel < arcway_path_length(path); frame++) {
        ArcwayProfileState state;
        ArcwayCrossing crossed[SECTORS];
        size_t count;
        must(arcway_profile_state(lap, frame / 60.0, &state));
        must(arcway_path_crossings(path, ARCWAY_WRAP_CLAMP, travel, state.distance, markers,
                                   SECTORS, crossed, SECTORS, &count));
        for (size_t i = 0; i < count; i++) {
            double time;
            must(arcway_profile_time(lap, crossed[i].travel, &time));
            printf("sector %u     %7.3f s, ending at %.0f km/h\n", (unsigned)crossed[i].marker + 1,
                   time - sector_start, KM_PER_HOUR * speed_at(lap, crossed[i].travel));
            sector_start = time;
        }
        travel = state.distance;
    }
}

/* The track from above, with a dot at each equal step of time: they crowd where the car is slow. */
static void draw_map(Svg *svg, const ArcwayPath *path, const ArcwayProfile *lap,
                     const double *markers) {
    ArcwayProfileState states[DOTS];
    ArcwayVec3 dots[DOTS], low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    for (int i = 0; i < DOTS; i++) {
        must(arcway_profile_state(lap, arcway_profile_duration(lap) * i / DOTS, &states[i]));
        must(arcway_path_position(path, states[i].distance, &dots[i]));
        low = (ArcwayVec3){fmin(low.x, dots[i].x), fmin(low.y, dots[i].y), 0};
        high = (ArcwayVec3){fmax(high.x, dots[i].x), fmax(high.y, dots[i].y), 0};
    }
    svg->scale = fmin((WIDTH - 2 * MARGIN) / (high.x - low.x), MAP_HEIGHT / (high.y - low.y));
    svg->left = (WIDTH - svg->scale * (low.x + high.x)) / 2;
    svg->base = MARGIN + (MAP_HEIGHT + svg->scale * (low.y + high.y)) / 2;
    for (int i = 0; i < DOTS; i++)
        svg_dots(svg, &dots[i], 1, states[i].acceleration < 0 ? SVG_ORANGE : SVG_BLUE);
    for (int i = 0; i < SECTORS; i++) {
        ArcwayVec3 at, along;
        const char name[] = {(char)('1' + i), 0};
        const double start = i > 0 ? markers[i - 1] : 0, pixel = 1 / svg->scale;
        must(arcway_path_position(path, start, &at));
        must(arcway_path_tangent(path, start, &along));
        svg_label(svg, at.x + 16 * pixel * along.y, at.y - (16 * along.x + 5) * pixel, name);
    }
}

/* Speed against distance, in pixels. */
static void draw_chart(Svg *svg, const ArcwayProfile *lap, const double *markers, double top) {
    enum { SPAN = WIDTH - 3 * MARGIN };
    const double length = arcway_profile_length(lap);
    ArcwayVec3 line[SPAN + 1];
    char text[64];
    *svg = (Svg){svg->file, 2 * MARGIN, 2 * MARGIN + MAP_HEIGHT + CHART_HEIGHT, 1};
    for (int x = 0; x <= SPAN; x++)
        line[x] = (ArcwayVec3){x, CHART_HEIGHT * speed_at(lap, length * x / SPAN) / top, 0};
    svg_line(svg, line, SPAN + 1, SVG_BLUE);
    svg_line(svg, (ArcwayVec3[]){{0, CHART_HEIGHT, 0}, {0, 0, 0}, {SPAN, 0, 0}}, 3, SVG_GREY);
    for (int half = 0; half <= 2; half++) {
        snprintf(text, sizeof text, "%.0f km/h", KM_PER_HOUR * top * half / 2);
        svg_label(svg, -MARGIN, CHART_HEIGHT * half / 2 - 5, text);
    }
    for (int i = 0; i < SECTORS; i++) {
        const double start = i > 0 ? markers[i - 1] : 0, x = SPAN * markers[i] / length;
        svg_line(svg, (ArcwayVec3[]){{x, 0, 0}, {x, CHART_HEIGHT, 0}}, 2, SVG_GREY);
        snprintf(text, sizeof text, "sector %d, to %.0f m", i + 1, markers[i]);
        svg_label(svg, (SPAN * start / length + x) / 2, -22, text);
    }
}

int main(int argc, char **argv) {
    Track track = track_load(argc > 1 ? argv[1] : NULL);
    /* Each sector ends at a marker, which is stored with the curve as a value of t. */
    double markers[SECTORS];
    for (int i = 0; i < SECTORS; i++)
        markers[i] = (double)track.count * (i + 1) / SECTORS;
    const ArcwayBakeOptions options = {.size = sizeof options, .up = {0, 0, 1}};
    ArcwayCurve *spline, *marked;
    ArcwayPath *path;
    size_t count;
    must(arcway_curve_spline(track.points, track.count, 1, 0.5, &spline));
    must(arcway_curve_with_markers(spline, markers, SECTORS, &marked));
    must(arcway_path_bake(marked, &options, &path));
    must(arcway_path_markers(path, markers, SECTORS, &count));

    const ArcwaySpeedLimits car = {.size = sizeof car,
                                   .ends = ARCWAY_RUN_ENDS_FLYING_LAP,
                                   .top_speed = 250 / KM_PER_HOUR,
                                   .acceleration = 6,
                                   .braking = 12,
                                   .sideways_acceleration = 13};
    ArcwayProfile *lap;
    must(arcway_profile_fastest(path, &car, &lap));
    const double time = arcway_profile_duration(lap);
    if (time <= 0 || time > 86400) {
        fprintf(stderr, "a lap would take %g s: x and y must be a circuit, in metres\n", time);
        return EXIT_FAILURE;
    }
    print_sectors(path, lap, markers);
    printf("lap          %7.3f s for %.0f m\n", time, arcway_path_length(path));

    char title[96];
    snprintf(title, sizeof title, "A lap in %.2f s, with a dot every %.2f s: orange under braking",
             time, time / DOTS);
    Svg svg = svg_open("lap.svg", WIDTH, 3 * MARGIN + MAP_HEIGHT + CHART_HEIGHT);
    svg_label(&svg, WIDTH / 2, svg.base - 20, title);
    draw_map(&svg, path, lap, markers);
    draw_chart(&svg, lap, markers, car.top_speed);
    svg_close(&svg);
    puts("wrote lap.svg");

    arcway_profile_release(lap);
    arcway_path_release(path);
    arcway_curve_release(marked);
    arcway_curve_release(spline);
    free(track.points);
    return 0;
}
