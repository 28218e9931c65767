/* Trajectories: each kind against its formula, batches, and bad input. */
#include "check.h"

static const double pi = 3.141592653589793;
static const ArcwayLeg leg = {{1, 2, 3}, {11, 2, 3}, {0, 1, 0}};

/* Checks k(t) and the leg's ends, then releases the trajectory. */
static void check_offset(ArcwayTrajectory *trajectory, double t, double k) {
    ArcwayVec3 position, before, after, velocity;
    CHECK_OK(arcway_trajectory_position(trajectory, &leg, t, &position));
    CHECK(gap(position, VEC(1 + 10 * t, 2 + k, 3)) < 1e-13);
    CHECK_OK(arcway_trajectory_position(trajectory, &leg, t - 1e-7, &before));
    CHECK_OK(arcway_trajectory_position(trajectory, &leg, t + 1e-7, &after));
    CHECK_OK(arcway_trajectory_velocity(trajectory, &leg, t, &velocity));
    CHECK(gap(velocity, VEC(10, (after.y - before.y) / 2e-7, 0)) < 1e-4);
    CHECK_OK(arcway_trajectory_position(trajectory, &leg, 0, &before));
    CHECK_OK(arcway_trajectory_position(trajectory, &leg, 1, &after));
    CHECK(gap(before, leg.from) == 0 && gap(after, leg.to) == 0);
    arcway_trajectory_release(trajectory);
}

static void kinds(void) {
    ArcwayTrajectory *trajectory, *copy;
    CHECK_OK(arcway_trajectory_linear(&trajectory));
    check_offset(trajectory, 0.3, 0);
    CHECK_OK(arcway_trajectory_sine(2, 1.5, 1, 4, &trajectory));
    check_offset(trajectory, 0.3, (1.5 * sin(1.2 * pi) + 4) * sin(0.3 * pi));
    CHECK_OK(arcway_trajectory_sine(1.25, 2, 0, 0, &trajectory));
    check_offset(trajectory, 0.3, 2 * (sin(0.75 * pi) - 0.3));
    CHECK_OK(arcway_trajectory_polynomial((const double[]){2, -5}, 2, &trajectory));
    check_offset(trajectory, 0.3, 3 * 0.3 + 2 * 0.09 - 5 * 0.027);
    CHECK_OK(arcway_trajectory_spline((const double[]){1, -2, 5}, 3, &trajectory));
    check_offset(trajectory, 0.5, -2);

    double offsets[4];
    uint32_t kind;
    size_t total;
    CHECK_OK(arcway_trajectory_random_spline(7, 4, 2, &trajectory));
    CHECK_OK(arcway_trajectory_kind(trajectory, &kind));
    CHECK_OK(arcway_trajectory_parameters(trajectory, offsets, 4, &total));
    CHECK_OK(arcway_trajectory_new(kind, offsets, total, &copy));
    check_offset(trajectory, 0.4, offsets[1]);
    check_offset(copy, 0.8, offsets[3]);
}

/* The parabola y = 10 t (1 - t) over 10 units has a length in closed form. */
static void at_constant_speed(void) {
    ArcwayTrajectory *lob;
    ArcwayCurve *curve;
    ArcwayPath *path;
    CHECK_OK(arcway_trajectory_polynomial((const double[]){-10}, 1, &lob));
    CHECK_OK(arcway_curve_trajectory(lob, &leg, &curve));
    arcway_trajectory_release(lob);
    CHECK_OK(arcway_path_bake(curve, NULL, &path));
    CHECK_NEAR(arcway_path_length(path), 5 * (sqrt(2) + asinh(1)), 1e-11);
    arcway_path_release(path);
    arcway_curve_release(curve);
}

static void batches(void) {
    ArcwayTrajectory *lob;
    ArcwayLeg legs[] = {leg, leg, leg};
    double times[] = {0.5, NAN, 1};
    float out[3][4] = {{0, 0, 0, 7}};
    ArcwayVec3 velocities[3];
    CHECK_OK(arcway_trajectory_sine(0, 0, 0, 4, &lob));
    CHECK_FAILS(arcway_trajectory_positions(lob, legs, times, 3, &leg.from, ARCWAY_FORMAT_FLOAT3,
                                            out, sizeof out[0]),
                ARCWAY_STATUS_NOT_FINITE, "times[1]");
    CHECK(out[0][0] == 5 && out[0][1] == 4 && out[0][3] == 7 && out[1][0] == 0 && out[2][0] == 10);
    times[1] = 0, legs[1].to.z = INFINITY;
    CHECK_FAILS(arcway_trajectory_velocities(lob, legs, times, 3, ARCWAY_FORMAT_DOUBLE3, velocities,
                                             sizeof velocities[0]),
                ARCWAY_STATUS_NOT_FINITE, "legs[1].to");
    CHECK(velocities[1].z == 0 && gap(velocities[2], VEC(10, -4 * pi, 0)) < 1e-14);
    CHECK_OK(arcway_trajectory_positions(lob, NULL, NULL, 0, NULL, 0, NULL, 0));
    CHECK_FAILS(arcway_trajectory_positions(lob, legs, NULL, 1, NULL, 0, out, 16),
                ARCWAY_STATUS_NULL_POINTER, "times");
    CHECK_FAILS(arcway_trajectory_positions(lob, legs, times, 1, NULL, 0, out, 8),
                ARCWAY_STATUS_INVALID_ARGUMENT, "stride");
    CHECK_FAILS(arcway_trajectory_position(lob, &legs[1], 0.5, velocities),
                ARCWAY_STATUS_NOT_FINITE, "leg.to");
    CHECK_FAILS(arcway_trajectory_position(lob, NULL, 0.5, velocities), ARCWAY_STATUS_NULL_POINTER,
                "leg");
    arcway_trajectory_release(lob);
}

static void bad_input(void) {
    const ArcwayStatus limit = ARCWAY_STATUS_LIMIT_EXCEEDED, nan = ARCWAY_STATUS_NOT_FINITE;
    ArcwayTrajectory *trajectory;
    ArcwayLeg sideways;
    CHECK_FAILS(arcway_trajectory_sine(NAN, 1, 0, 0, &trajectory), nan, "waves");
    CHECK_FAILS(arcway_trajectory_sine(1e9, 1, 0, 0, &trajectory), limit, "waves");
    CHECK_FAILS(arcway_trajectory_sine(1, 1e308, 0, 0, &trajectory), limit, "amplitude");
    CHECK_FAILS(arcway_trajectory_spline(NULL, 2, &trajectory), ARCWAY_STATUS_NULL_POINTER,
                "offsets");
    CHECK_FAILS(arcway_trajectory_polynomial((const double[]){1, NAN}, 2, &trajectory), nan,
                "coefficients[1]");
    CHECK_FAILS(arcway_trajectory_random_spline(1, SIZE_MAX, 1, &trajectory), limit, "offsets");
    CHECK_FAILS(arcway_trajectory_new(99, NULL, 0, &trajectory), ARCWAY_STATUS_INVALID_ARGUMENT,
                "kind");
    CHECK(trajectory == NULL);
    CHECK_OK(arcway_leg_sideways(&leg.from, &leg.to, &VEC(0, 0, 5), &sideways));
    CHECK(gap(sideways.offset, leg.offset) == 0);
    CHECK_FAILS(arcway_leg_sideways(&leg.from, &leg.to, &VEC(0, 0, 0), &sideways),
                ARCWAY_STATUS_INVALID_ARGUMENT, "up");
}

int arcway_test_trajectories(void) {
    kinds();
    at_constant_speed();
    batches();
    bad_input();
    return failures;
}
