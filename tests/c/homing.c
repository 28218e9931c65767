/* Projectiles that chase a moving target. */
#include "check.h"

static void chase(const ArcwayTrajectory *wave, ArcwayHoming shot) {
    ArcwayVec3 target = {20, 0, 0};
    for (int frame = 0; frame < 1000 && !shot.arrived; frame++) {
        const double distance = 0.25;
        ArcwayHoming copy = shot;
        target.z += frame == 30 ? -15 : 0.1;
        CHECK_OK(arcway_trajectory_home(wave, &shot, &target, distance));
        CHECK(shot.arrived || fabs(gap(shot.position, copy.position) / distance - 1) < 0.0011);
        CHECK_NEAR(gap(shot.direction, VEC(0, 0, 0)), 1, 1e-12);
        CHECK_OK(arcway_trajectory_home_batch(wave, &copy, &target, &distance, 1));
        CHECK(memcmp(&copy, &shot, sizeof shot) == 0);
    }
    CHECK(shot.arrived == 1 && shot.t == 1 && gap(shot.position, target) == 0);
}

static void refusals(const ArcwayTrajectory *wave, ArcwayHoming launched) {
    ArcwayHoming shots[] = {launched, launched};
    const ArcwayVec3 targets[] = {{NAN, 0, 0}, {20, 0, 0}};
    const double distances[] = {1, 1};
    CHECK_FAILS(arcway_trajectory_home(wave, shots, targets, 1), ARCWAY_STATUS_NOT_FINITE,
                "target");
    CHECK_FAILS(arcway_trajectory_home(wave, shots, targets + 1, -1),
                ARCWAY_STATUS_INVALID_ARGUMENT, "distance");
    CHECK_FAILS(arcway_trajectory_home(wave, NULL, targets, 1), ARCWAY_STATUS_NULL_POINTER,
                "homing");
    CHECK_FAILS(arcway_trajectory_home(NULL, shots, targets, 1), ARCWAY_STATUS_NULL_POINTER,
                "trajectory");
    CHECK_FAILS(arcway_trajectory_home_batch(wave, shots, targets, distances, 2),
                ARCWAY_STATUS_NOT_FINITE, "targets[0]");
    CHECK(memcmp(shots, &launched, sizeof launched) == 0 && shots[1].t > 0);
    CHECK_FAILS(arcway_trajectory_home_batch(wave, NULL, targets, distances, 2),
                ARCWAY_STATUS_NULL_POINTER, "homings");
    CHECK_OK(arcway_trajectory_home_batch(wave, NULL, NULL, NULL, 0));
    CHECK_FAILS(arcway_trajectory_launch(wave, NULL, shots), ARCWAY_STATUS_NULL_POINTER, "leg");
}

static void swing_turns_about_up(const ArcwayTrajectory *wave, ArcwayLeg leg) {
    const ArcwayVec3 up = {0, 0, 2}, none = {0, 0, 0}, target = {0, 20, 5};
    ArcwayHoming shot;
    CHECK_OK(arcway_trajectory_launch_with_up(wave, &leg, &up, &shot));
    CHECK_OK(arcway_trajectory_home(wave, &shot, &target, 0.25));
    CHECK_NEAR(gap(shot.offset, VEC(-1, 0, 0)), 0, 1e-12);
    CHECK_NEAR(gap(shot.heading, VEC(0, 1, 0)), 0, 1e-12);
    CHECK(shot.up.z == 1 && shot.to_target.y == target.y - shot.position.y);
    shot.reserved_2 = 1;
    CHECK_FAILS(arcway_trajectory_home(wave, &shot, &target, 0.25), ARCWAY_STATUS_INVALID_ARGUMENT,
                "reserved");
    CHECK_FAILS(arcway_trajectory_launch_with_up(wave, &leg, &none, &shot),
                ARCWAY_STATUS_INVALID_ARGUMENT, "up");
    CHECK_FAILS(arcway_trajectory_launch_with_up(wave, &leg, NULL, &shot),
                ARCWAY_STATUS_NULL_POINTER, "up");
}

int arcway_test_homing(void) {
    const ArcwayLeg leg = {{0, 0, 0}, {20, 0, 0}, {0, 1, 0}};
    ArcwayTrajectory *wave;
    ArcwayHoming shot;
    CHECK(sizeof shot == 176);
    CHECK_OK(arcway_trajectory_sine(3, 1, 1, 2, &wave));
    CHECK_OK(arcway_trajectory_launch(wave, &leg, &shot));
    CHECK(!shot.arrived && shot.t == 0 && shot.offset.y == 1 && shot.direction.x > 0);
    chase(wave, shot);
    refusals(wave, shot);
    swing_turns_about_up(wave, leg);
    arcway_trajectory_release(wave);
    return failures;
}
