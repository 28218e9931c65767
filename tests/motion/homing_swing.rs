//! How a homing projectile's swing turns with the line to its target.

use std::f64::consts::TAU;

use arcway::Homing;
use common::Random;

use super::homing::{step, trajectories};
use super::*;

fn weave() -> Trajectory {
    Trajectory::sine(3.0, 3.0, true, 0.0).unwrap()
}

fn lob() -> Trajectory {
    Trajectory::sine(0.0, 0.0, false, 5.0).unwrap()
}

fn level(vector: DVec3, up: DVec3) -> DVec3 {
    vector.reject_from_normalized(up)
}

/// From where the projectile would be without its swing, to the target.
fn line_of(trajectory: &Trajectory, homing: &Homing, target: DVec3) -> DVec3 {
    target - homing.position + homing.offset * trajectory.offset(homing.t)
}

/// Flies at a target that moves in every way, with its coordinates multiplied by `mask`. `check`
/// gets the state and target of each step, and the projectile after it.
fn chase(
    trajectory: &Trajectory,
    mut homing: Homing,
    (up, mask): (DVec3, DVec3),
    random: &mut Random,
    check: impl Fn(&Homing, DVec3, &Homing),
) {
    let mut target = random.point(40.0);
    for _ in 0..30 {
        let (way, drift) = (random.between(0.0, 7.0) as u32, random.point(1.0));
        let start = target - homing.position;
        for count in 1..=10 {
            let (position, to_target) = (homing.position, target - homing.position);
            target = mask
                * match way {
                    0 => random.point(60.0),
                    1 => position - to_target,
                    2 => position + up * 30.0 + drift * f64::from(count - 5),
                    3 => position + start * (1.0 - f64::from(count) / 5.0),
                    4 => position + to_target.rotate_axis(up, 0.7) + drift,
                    5 => target + drift * 1e-7,
                    _ => {
                        homing.position += drift * mask;
                        target
                    }
                };
            let before = homing;
            step(trajectory, &mut homing, target, 0.05);
            check(&before, target, &homing);
            if homing.has_arrived() {
                homing.t = 0.0;
            }
        }
    }
}

/// Y up, Z up and any up in 3D, and the XY plane: each an up and a mask of coordinates.
fn worlds(random: &mut Random) -> [(DVec3, DVec3); 4] {
    let [y, z, any] = [DVec3::Y, DVec3::Z, random.point(1.0).normalize()];
    [(y, DVec3::ONE), (z, DVec3::ONE), (any, DVec3::ONE), (z, dvec3(1.0, 1.0, 0.0))]
}

proptest! {
    #![proptest_config(common::seeded(100))]

    #[test]
    fn a_weave_stays_sideways_and_level(trajectory in trajectories(), seed: u64) {
        let mut random = Random(seed);
        for (up, mask) in worlds(&mut random) {
            let is_vertical = mask.z == 1.0 && seed.is_multiple_of(4);
            let to = if is_vertical { up * 40.0 } else { random.point(40.0) * mask };
            let homing = trajectory.launch_with_up(&Leg::sideways(DVec3::ZERO, to, up)?, up)?;
            chase(&trajectory, homing, (up, mask), &mut random, |before, target, after| {
                let offset = after.offset;
                assert!(offset.dot(up).abs() < 1e-12 && (offset.length() - 1.0).abs() < 1e-12);
                assert_eq!(after.position * mask, after.position);
                // No level offset can do better than this, where the target is within the swing.
                let range = level(target - before.position, up).length();
                let least = (trajectory.offset(before.t).abs() - range).max(0.0);
                let mut turned = *before;
                turned.offset = offset;
                let along = line_of(&trajectory, &turned, target).dot(offset).abs();
                assert!((along - least).abs() < 1e-9, "{along} for {least}");
            });
        }
    }

    #[test]
    fn a_lob_stays_up(trajectory in trajectories(), seed: u64) {
        let mut random = Random(seed);
        let mut worlds = worlds(&mut random);
        worlds[3].0 = DVec3::Y;
        for (up, mask) in worlds {
            let leg = Leg { from: DVec3::ZERO, to: random.point(40.0) * mask, offset: up * 2.0 };
            let homing = trajectory.launch_with_up(&leg, up)?;
            chase(&trajectory, homing, (up, mask), &mut random, |_, _, after| {
                assert!(after.offset.distance(leg.offset) < 1e-12);
                assert_eq!(after.position * mask, after.position);
            });
        }
    }

    #[test]
    fn any_offset_turns_as_far_as_the_line_does_over_many_turns(seed: u64) {
        let mut random = Random(seed);
        let (weave, up) = (weave(), random.point(1.0).normalize());
        let ahead = up.any_orthonormal_vector() * 500.0;
        let leg = Leg { from: DVec3::ZERO, to: ahead + up * 200.0, offset: random.point(2.0) };
        let mut homing = weave.launch_with_up(&leg, up)?;
        // The target circles on a cone, where carrying the offset by the least turn would roll it.
        for count in 1..2000 {
            let target = leg.to.rotate_axis(up, f64::from(count) * TAU / 37.0);
            step(&weave, &mut homing, target, 0.1);
            let line = level(line_of(&weave, &homing, target), up);
            let angle = ahead.cross(line).dot(up).atan2(ahead.dot(line));
            prop_assert!(homing.offset.distance(leg.offset.rotate_axis(up, angle)) < 1e-10);
        }
    }

    #[test]
    fn launch_infers_y_or_z_up(seed: u64) {
        let mut random = Random(seed);
        for (up, across) in [(DVec3::Y, DVec3::Z), (DVec3::Z, DVec3::Y)] {
            let climb = up * random.between(-0.9, 0.9);
            let ways = [DVec3::X, -DVec3::X, across, -across, level(random.point(1.0), up)];
            for to in ways.into_iter().flat_map(|way| [way * 40.0, (way + climb) * 40.0]) {
                let sideways = Leg::sideways(DVec3::ZERO, to, up)?;
                let upwards = Leg { offset: up, ..sideways };
                for (trajectory, leg) in [(weave(), sideways), (lob(), upwards)] {
                    let mut shots =
                        [trajectory.launch(&leg)?, trajectory.launch_with_up(&leg, up)?];
                    for _ in 0..5 {
                        trajectory.home_batch(&mut shots, &[random.point(40.0); 2], &[1.0; 2])?;
                    }
                    prop_assert!(shots[0].position.distance(shots[1].position) < 1e-12, "{leg:?}");
                }
            }
        }
    }
}

#[test]
fn a_weave_goes_on_towards_a_target_that_has_moved_abeam() {
    let (weave, target) = (weave(), dvec3(6.0, 0.0, 25.0));
    let leg = Leg::sideways(DVec3::ZERO, DVec3::X * 60.0, DVec3::Y).unwrap();
    let mut homing = weave.launch(&leg).unwrap();
    (0..10).for_each(|_| step(&weave, &mut homing, leg.to, 2.0 / 3.0));
    let (mut widest, mut latest): (f64, Option<DVec3>) = (0.0, None);
    let lands = (0..200).any(|_| {
        let before = homing.position;
        step(&weave, &mut homing, target, 2.0 / 3.0);
        let moved = homing.position - before;
        // The new line is within a few degrees of +Z.
        assert!(moved.z > 0.0 && moved.y == 0.0, "{moved}");
        assert!(latest.replace(moved).is_none_or(|latest| latest.angle_between(moved) < 1.2));
        widest = widest.max((homing.position.x - target.x).abs());
        homing.has_arrived()
    });
    assert!(lands && widest > 2.5, "{widest}");
}

#[test]
fn a_reversal_leaves_the_swing_on_its_side() {
    let weave = weave();
    let leg = Leg::sideways(DVec3::ZERO, DVec3::X * 60.0, DVec3::Y).unwrap();
    let mut homing = weave.launch(&leg).unwrap();
    (0..10).for_each(|_| step(&weave, &mut homing, leg.to, 0.5));
    step(&weave, &mut homing, -leg.to, 0.5);
    assert!(homing.offset.distance(leg.offset) < 1e-12 && homing.direction.x < 0.0);
}
