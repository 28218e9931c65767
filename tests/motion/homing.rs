use arcway::{ErrorKind, Homing};
use bytemuck::{cast_mut, cast_slice};
use common::Random;

use super::*;

pub fn trajectories() -> impl Strategy<Value = Trajectory> {
    let numbers = |most| prop::collection::vec(-8.0..8.0, 0..most);
    prop_oneof![
        Just(Trajectory::linear()),
        (-9.0..9.0, -4.0..4.0, any::<bool>(), -5.0..5.0).prop_map(
            |(waves, size, enveloped, arch)| Trajectory::sine(waves, size, enveloped, arch)
                .unwrap()
        ),
        numbers(7).prop_map(|coefficients| Trajectory::polynomial(&coefficients).unwrap()),
        numbers(14).prop_map(|offsets| Trajectory::spline(&offsets).unwrap()),
    ]
}

/// The usual legs, and ones that swing along themselves or end where they start.
fn leg(random: &mut Random, scale: f64) -> Leg {
    let [from, to, offset] = [30.0, 30.0, 1.5].map(|reach| random.point(reach * scale));
    match random.between(0.0, 6.0) as u32 {
        0 => Leg { from, to: from, offset },
        1 => Leg { from, to, offset: (to - from) * 0.05 },
        _ => Leg { from, to, offset },
    }
}

/// Any direction, and often the one that makes `leg` vertical.
fn any_up(random: &mut Random, leg: &Leg) -> DVec3 {
    let is_vertical = leg.to != leg.from && random.between(0.0, 4.0) < 1.0;
    if is_vertical { leg.to - leg.from } else { random.point(1.0) }
}

/// Takes a step, and checks all that holds for every step.
pub fn step(trajectory: &Trajectory, homing: &mut Homing, target: DVec3, distance: f64) {
    let before = *homing;
    trajectory.home(homing, target, distance).unwrap();
    let moved = ((homing.position - before.position) / distance).length();
    assert!(moved < 1.001_001, "{moved} from {before:?}");
    match homing.has_arrived() {
        true => assert_eq!(homing.position, target),
        false => assert!(moved > 0.998_999, "{moved} from {before:?}"),
    }
    assert!((homing.direction.length() - 1.0).abs() < 1e-12);
    assert!(before.t <= homing.t && homing.t <= 1.0);
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn with_a_still_target_it_follows_the_trajectory(
        trajectory in trajectories(),
        seed: u64,
        distance in prop_oneof![0.1..1.0, 1.0..30.0],
    ) {
        let leg = leg(&mut Random(seed), 1.0);
        let mut homing = trajectory.launch_with_up(&leg, any_up(&mut Random(!seed), &leg))?;
        for _ in 0..20_000 {
            let before = homing;
            step(&trajectory, &mut homing, leg.to, distance);
            prop_assert!(homing.position.distance(trajectory.position(&leg, homing.t)) < 1e-9);
            let velocity = trajectory.velocity(&leg, homing.t);
            prop_assert!((homing.direction * velocity.length()).distance(velocity) < 1e-5);
            // No part of the trajectory is cut off, beyond a graze of the step's sphere.
            for sample in 1..16 {
                let t = before.t + (homing.t - before.t) * f64::from(sample) / 16.0;
                prop_assert!(trajectory.position(&leg, t).distance(before.position) < 1.25 * distance);
            }
            if homing.has_arrived() {
                break;
            }
        }
        prop_assert!(homing.has_arrived());
    }

    #[test]
    fn steps_keep_their_length_whatever_the_target_does(
        trajectory in trajectories(),
        seed: u64,
        scale in prop::sample::select(vec![1e-100, 1.0, 1e100]),
    ) {
        let mut random = Random(seed);
        let leg = leg(&mut random, scale);
        let up = any_up(&mut random, &leg);
        let (mut homing, mut target) = (trajectory.launch_with_up(&leg, up)?, leg.to);
        for _ in 0..200 {
            let distance = scale * 10f64.powf(random.between(-4.0, 0.7));
            target = match random.between(0.0, 8.0) as u32 {
                0 => random.point(1e3 * scale),
                1 => homing.position,
                2 => homing.position + random.point(distance),
                3 => 2.0 * homing.position - target,
                _ => target + random.point(3.0 * distance),
            };
            step(&trajectory, &mut homing, target, distance);
        }
    }

    #[test]
    fn it_chases_a_faster_target_and_lands_on_a_slower_one(trajectory in trajectories(), seed: u64) {
        let leg = Leg::sideways(DVec3::ZERO, DVec3::X * 5.0 + Random(seed).point(1.0), DVec3::Y)?;
        let (mut homing, mut target) = (trajectory.launch(&leg)?, leg.to);
        // Barely outrun, it uses up the trajectory until t rounds to 1.
        for _ in 0..1000 {
            target += (target - homing.position).normalize() * 1.002;
            step(&trajectory, &mut homing, target, 1.0);
            prop_assert!(!homing.has_arrived());
        }
        let lands = (0..5000).any(|_| {
            target += (target - homing.position).normalize() * 0.9;
            step(&trajectory, &mut homing, target, 1.0);
            homing.has_arrived()
        });
        prop_assert!(lands);
    }

    #[test]
    fn a_batch_gives_the_same_bits(trajectory in trajectories(), seed: u64, count in 0..80usize) {
        let mut random = Random(seed);
        let launch = |_| {
            let leg = leg(&mut random, 1.0);
            (trajectory.launch_with_up(&leg, any_up(&mut random, &leg)).unwrap(), leg.to)
        };
        let (mut singles, mut targets): (Vec<Homing>, Vec<DVec3>) = (0..count).map(launch).unzip();
        let mut batch = singles.clone();
        for _ in 0..10 {
            for target in &mut targets {
                *target = if random.between(0.0, 3.0) < 1.0 { *target } else { random.point(10.0) };
            }
            let distances: Vec<f64> = (0..count).map(|_| random.between(-1.0, 3.0).max(0.0).powi(3)).collect();
            trajectory.home_batch(&mut batch, &targets, &distances)?;
            for (index, single) in singles.iter_mut().enumerate() {
                trajectory.home(single, targets[index], distances[index])?;
            }
            prop_assert_eq!(cast_slice::<_, u64>(&batch), cast_slice::<_, u64>(&singles));
        }
    }
}

const ALONG_X: Leg = Leg { from: DVec3::ZERO, to: dvec3(1.0, 0.0, 0.0), offset: DVec3::Y };

#[test]
fn a_whole_number_of_steps_needs_no_extra_one() {
    let line = Trajectory::linear();
    for steps in 1..200 {
        let mut homing = line.launch(&ALONG_X).unwrap();
        let taken = (1..300).find(|_| {
            step(&line, &mut homing, ALONG_X.to, 1.0 / f64::from(steps));
            homing.has_arrived()
        });
        assert_eq!((taken, homing.direction), (Some(steps), DVec3::X));
    }
}

#[test]
fn steps_of_any_size_hold_on_the_wildest_trajectories() {
    let wild = [
        Trajectory::sine(arcway::MAX_WAVES, 1.0, false, 0.0),
        Trajectory::random_spline(1, 100_000, 1.0),
        Trajectory::polynomial(&[1e6; 64]),
    ];
    for trajectory in wild.map(Result::unwrap) {
        for distance in [1e-100, 1e-20, 1e-3, 0.7, 3.0, 1e100] {
            // From the origin, even the least step can be measured.
            let mut homing = trajectory.launch(&ALONG_X).unwrap();
            homing.t = 0.3;
            (0..20).for_each(|_| step(&trajectory, &mut homing, ALONG_X.to, distance));
        }
    }
}

#[test]
fn a_step_of_nothing_changes_nothing_and_arrival_is_not_sticky() {
    let arch = Trajectory::sine(0.0, 0.0, false, 1.0).unwrap();
    let launched = arch.launch_with_up(&ALONG_X, DVec3::Z).unwrap();
    let mut homing = launched;
    for target in [ALONG_X.to, DVec3::ONE] {
        arch.home(&mut homing, target, 0.0).unwrap();
        assert_eq!(homing, launched);
    }

    step(&arch, &mut homing, ALONG_X.to, 5.0);
    let landed = homing;
    for distance in [0.0, 1.0] {
        arch.home(&mut homing, ALONG_X.to, distance).unwrap();
        assert!(homing.has_arrived() && homing.direction.distance(landed.direction) < 1e-15);
    }
    step(&arch, &mut homing, DVec3::X * 9.0, 1.0);
    assert!(!homing.has_arrived() && homing.position.distance(DVec3::X * 2.0) < 1e-12);
}

#[test]
fn a_bad_item_is_named_and_left_alone_while_the_rest_fly() {
    let line = Trajectory::linear();
    let launched = line.launch(&ALONG_X).unwrap();
    let (mut homings, mut targets, mut distances) = ([launched; 70], [ALONG_X.to; 70], [0.5; 70]);
    (targets[40].y, distances[66]) = (f64::NAN, -1.0);
    fails(line.home_batch(&mut homings, &targets, &distances), ErrorKind::NotFinite, "targets[40]");
    for (index, homing) in homings.iter().enumerate() {
        assert_eq!(*homing == launched, index == 40 || index == 66);
    }
    fails(
        line.home_batch(&mut homings, &targets[1..], &distances),
        ErrorKind::InvalidArgument,
        "targets",
    );
    fails(line.home(&mut homings[0], DVec3::X, -1.0), ErrorKind::InvalidArgument, "distance");
    homings[0].t = 2.0;
    fails(line.home(&mut homings[0], DVec3::X, 1.0), ErrorKind::InvalidArgument, "homing.t");
}

#[test]
fn reserved_room_must_be_zero() {
    let line = Trajectory::linear();
    let launched = line.launch(&ALONG_X).unwrap();
    // The words of `reserved`, `reserved_1` and `reserved_2` in the C struct.
    for word in [21, 40, 41, 42, 43] {
        let mut homings = [launched; 9];
        cast_mut::<_, [u32; 44]>(&mut homings[7])[word] = 1;
        let spoilt = homings[7];
        let outcome = line.home_batch(&mut homings, &[ALONG_X.to; 9], &[0.1; 9]);
        fails(outcome, ErrorKind::InvalidArgument, "homings[7]'s reserved");
        assert!(homings[7] == spoilt && homings[8].t > 0.0);
    }
}

/// Whether `work` did an invalid operation or divided by zero, either of which a host may trap on.
#[cfg(target_arch = "x86_64")]
fn would_trap(work: &mut dyn FnMut()) -> bool {
    use std::arch::asm;
    const INVALID_OR_ZERO_DIVIDE: u32 = 0b101;
    let mut status = 0u32;
    // SAFETY: only the sticky flags of MXCSR change, and not its mode.
    unsafe {
        asm!("stmxcsr [{}]", in(reg) &raw mut status);
        status &= !INVALID_OR_ZERO_DIVIDE;
        asm!("ldmxcsr [{}]", in(reg) &raw const status);
        std::hint::black_box(work)();
        asm!("stmxcsr [{}]", in(reg) &raw mut status);
    }
    status & INVALID_OR_ZERO_DIVIDE != 0
}

#[test]
#[cfg(target_arch = "x86_64")]
fn steps_of_nothing_and_steps_on_the_target_do_not_divide_by_zero() {
    for trajectory in [Trajectory::linear(), Trajectory::sine(2.0, 0.3, true, 1.0).unwrap()] {
        for leg in [ALONG_X, Leg { to: ALONG_X.from, ..ALONG_X }] {
            let mut homings = [trajectory.launch(&leg).unwrap(); 10];
            for (index, distance) in [0.0, 0.01, 0.0, 0.4, 9.0, 0.0, 1.0].into_iter().enumerate() {
                let (single, batch) = homings.split_first_mut().unwrap();
                let mut fly = || {
                    trajectory.home(single, leg.to, distance).unwrap();
                    trajectory.home_batch(batch, &[leg.to; 9], &[distance; 9]).unwrap();
                };
                assert!(!would_trap(&mut fly), "step {index} of {trajectory:?} on {leg:?}");
            }
        }
    }
}
