/* Speed profiles: closed forms, batches and bad input. */
#include "check.h"

static void fastest_run(const ArcwayPath *path) {
    ArcwaySpeedLimits limits = {.size = sizeof limits, .top_speed = 20, .acceleration = 2};
    ArcwayProfile *run;
    CHECK_OK(arcway_profile_fastest(path, &limits, &run));
    CHECK_NEAR(arcway_profile_duration(run), 30, 1e-12);
    CHECK(arcway_profile_length(run) == 400);

    const double times[] = {5, 25};
    ArcwayProfileState state, states[2];
    double distances[2], back[2], time;
    CHECK_OK(arcway_profile_state(run, 5, &state));
    CHECK(state.distance == 25 && state.speed == 10 && state.acceleration == 2);
    CHECK_OK(arcway_profile_time(run, 200, &time));
    CHECK_NEAR(time, 15, 1e-12);
    CHECK_OK(arcway_profile_states(run, times, 2, states, sizeof states[0]));
    CHECK_OK(arcway_profile_distances(run, times, 2, distances, sizeof(double)));
    CHECK_OK(arcway_profile_times(run, distances, 2, back, sizeof(double)));
    CHECK(states[1].acceleration == -2 && states[1].distance == distances[1]);
    CHECK_NEAR(back[1], 25, 1e-12);

    CHECK_FAILS(arcway_profile_state(run, NAN, &state), ARCWAY_STATUS_NOT_FINITE, "time");
    CHECK(state.distance == 0);
    CHECK_FAILS(arcway_profile_state(run, 1, NULL), ARCWAY_STATUS_NULL_POINTER, "out");
    CHECK_FAILS(arcway_profile_time(NULL, 1, &time), ARCWAY_STATUS_NULL_POINTER, "profile");
    CHECK_FAILS(arcway_profile_states(run, times, 2, states, 8), ARCWAY_STATUS_INVALID_ARGUMENT,
                "stride");
    arcway_profile_retain(run);
    arcway_profile_release(run);
    arcway_profile_release(run);

    limits.use_speed_channel = 1;
    limits.ends = ARCWAY_RUN_ENDS_FREE_END;
    CHECK_OK(arcway_profile_fastest(path, &limits, &run));
    CHECK_NEAR(arcway_profile_duration(run), 42.5, 1e-12);
    arcway_profile_release(run);
}

static void fast_start(const ArcwayPath *path) {
    ArcwaySpeedLimits limits = {.size = sizeof limits, .top_speed = 20, .acceleration = 2};
    ArcwayProfile *run;
    double highest;
    CHECK_OK(arcway_profile_highest_start_speed(path, &limits, &highest));
    CHECK(highest == 40);
    limits.start_speed = highest;
    CHECK_OK(arcway_profile_fastest(path, &limits, &run));
    CHECK_NEAR(arcway_profile_duration(run), 20, 1e-12);
    arcway_profile_release(run);

    limits.ends = ARCWAY_RUN_ENDS_FREE_END;
    CHECK_OK(arcway_profile_highest_start_speed(path, &limits, &highest));
    CHECK(highest == 1e150);
    CHECK_FAILS(arcway_profile_highest_start_speed(path, &limits, NULL), ARCWAY_STATUS_NULL_POINTER,
                "out");
    CHECK_FAILS(arcway_profile_highest_start_speed(NULL, &limits, &highest),
                ARCWAY_STATUS_NULL_POINTER, "path");
    CHECK(highest == 0);
}

static void bad_limits(const ArcwayPath *path) {
    const ArcwaySpeedLimits good = {.size = sizeof good, .top_speed = 20, .acceleration = 2};
    ArcwaySpeedLimits limits;
    ArcwayProfile *run;
#define REFUSES(field, value, status)                                                              \
    limits = good, limits.field = (value);                                                         \
    CHECK_FAILS(arcway_profile_fastest(path, &limits, &run), ARCWAY_STATUS_##status, #field);      \
    CHECK(run == NULL)
    REFUSES(size, 0, INVALID_ARGUMENT);
    REFUSES(ends, 7, INVALID_ARGUMENT);
    REFUSES(top_speed, 0, INVALID_ARGUMENT);
    REFUSES(braking, -1, INVALID_ARGUMENT);
    REFUSES(sideways_acceleration, INFINITY, NOT_FINITE);
    REFUSES(speed_channel, 1, INVALID_ARGUMENT);
    REFUSES(start_speed, 41, INFEASIBLE);
    REFUSES(end_speed, 21, INFEASIBLE);
    CHECK_FAILS(arcway_profile_fastest(path, NULL, &run), ARCWAY_STATUS_NULL_POINTER, "limits");
    limits = good, limits.ends = ARCWAY_RUN_ENDS_FLYING_LAP;
    CHECK_FAILS(arcway_profile_fastest(path, &limits, &run), ARCWAY_STATUS_INVALID_ARGUMENT,
                "closed");
}

static void timed(void) {
    const struct {
        uint32_t easing;
        double at_a_quarter;
    } cases[] = {{ARCWAY_EASING_LINEAR, 16},         {ARCWAY_EASING_QUADRATIC_IN, 4},
                 {ARCWAY_EASING_QUADRATIC_OUT, 28},  {ARCWAY_EASING_QUADRATIC_IN_OUT, 8},
                 {ARCWAY_EASING_CUBIC_IN, 1},        {ARCWAY_EASING_CUBIC_OUT, 37},
                 {ARCWAY_EASING_CUBIC_IN_OUT, 4},    {ARCWAY_EASING_SINE_IN, 4.87171},
                 {ARCWAY_EASING_SINE_OUT, 24.49174}, {ARCWAY_EASING_SINE_IN_OUT, 9.37258},
                 {ARCWAY_EASING_SMOOTHSTEP, 10}};
    ArcwayProfile *profile;
    ArcwayProfileState state;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        CHECK_OK(arcway_profile_eased(64, 4, cases[i].easing, &profile));
        CHECK_OK(arcway_profile_state(profile, 1, &state));
        CHECK_NEAR(state.distance, cases[i].at_a_quarter, 1e-5);
        arcway_profile_release(profile);
    }
    CHECK_FAILS(arcway_profile_eased(64, 4, 99, &profile), ARCWAY_STATUS_INVALID_ARGUMENT,
                "easing");

    const double times[] = {0, 2, 5}, distances[] = {0, 30, 40};
    CHECK_OK(arcway_profile_timetable(times, distances, 3, 0, 0, &profile));
    CHECK_OK(arcway_profile_state(profile, 2, &state));
    CHECK(state.distance == 30 && state.speed > 0);
    arcway_profile_release(profile);
    CHECK_FAILS(arcway_profile_timetable(times, NULL, 3, 0, 0, &profile),
                ARCWAY_STATUS_NULL_POINTER, "distances");
    CHECK_FAILS(arcway_profile_timetable(times, distances, 3, 0, 11, &profile),
                ARCWAY_STATUS_INFEASIBLE, "end_speed");
}

int arcway_test_profiles(void) {
    const ArcwayVec3 points[] = {{0, 0, 0}, {400, 0, 0}};
    const double posted[] = {10, 10};
    ArcwayCurve *line, *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_curve_polyline(points, 2, 0, &line));
    CHECK_OK(arcway_curve_with_channel(line, ARCWAY_ANCHOR_KNOTS, ARCWAY_INTERPOLATION_STEP, NULL,
                                       posted, 2, &curve));
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    fastest_run(path);
    fast_start(path);
    bad_limits(path);
    timed();
    CHECK(arcway_profile_duration(NULL) == 0);
    arcway_path_release(path);
    arcway_curve_release(curve);
    arcway_curve_release(line);
    return failures;
}
