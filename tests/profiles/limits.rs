//! Limits hold at every time, on any path.

use arcway::{BakeOptions, Channel, Interpolation};
use proptest::prelude::*;

use super::common::{Random, bake, bezier, seeded, winding};
use super::*;

/// Checks `steps` even times, and times on both sides of every cell's start.
pub fn assert_limits_hold(path: &Path, limits: &SpeedLimits, steps: u32) {
    let run = Profile::fastest(path, limits).unwrap();
    let mut times: Vec<_> =
        (0..=steps).map(|i| run.duration() * (f64::from(i) / f64::from(steps))).collect();
    for (_, distance) in path.entries() {
        let near =
            [-0.03, -1e-3, -1e-6, 0.0, 1e-6, 1e-3, 0.03].map(|shift| run.time(distance) + shift);
        times.extend(near.map(|time| time.clamp(0.0, run.duration())));
    }
    times.sort_by(f64::total_cmp);
    let (slack, rounding) = (1.0 + 1e-9, 1e-11 * run.duration());
    let mut last = (0.0, run.state(0.0));
    for time in times {
        let state @ ProfileState { distance, speed, acceleration } = run.state(time);
        assert!((0.0..=limits.top_speed * slack).contains(&speed), "{state:?}");
        assert!((-limits.braking..=limits.acceleration).contains(&acceleration), "{state:?}");
        if let Some(grip) = limits.sideways_acceleration {
            let sideways = speed * speed * path.curvature(distance).length();
            assert!(sideways <= grip * slack, "{sideways} over {grip}: {state:?}");
        }
        if let Some(channel) = limits.speed_channel {
            let posted = path.channel(channel, distance).unwrap();
            assert!(speed <= posted * slack, "over {posted}: {state:?}");
        }
        // What it does agrees with what it reports.
        let (step, gained) = (time - last.0 + rounding, speed - last.1.speed);
        assert!(
            gained <= limits.acceleration * step && -gained <= limits.braking * step,
            "{last:?} {state:?}"
        );
        let missed = distance - last.1.distance - 0.5 * (speed + last.1.speed) * (time - last.0);
        let most =
            (limits.acceleration + limits.braking) * step * step + limits.top_speed * rounding;
        assert!(missed.abs() <= most && distance >= last.1.distance, "{last:?} {state:?}");
        assert!((run.time(distance) - time).abs() < 1e-6 * run.duration(), "{time} {state:?}");
        last = (time, state);
    }
    assert_eq!(last.1.distance, path.length());
    assert_near(last.1.speed, run.state(0.0).speed, 1e-12);
}

pub fn any_curve(random: &mut Random, kind: u32, closed: bool) -> Curve {
    let mut points: Vec<_> = (0..10 - usize::from(closed)).map(|_| random.point(60.0)).collect();
    match kind {
        0 => return winding(random.0, 6, 30.0, 0.3),
        1 => return Curve::spline(&points, closed, 0.5).unwrap(),
        2 => return Curve::catmull_rom(&points, closed, 0.0).unwrap(),
        3 => (points[1], points[2], points[4]) = (points[0], points[3], points[3]),
        4 => points.iter_mut().for_each(|point| point.z = 0.0),
        _ => {
            points.iter_mut().for_each(|point| *point = (*point / 40.0).round().with_z(0.0) * 10.0)
        }
    }
    Curve::bezier(&points, closed).unwrap()
}

proptest! {
    #![proptest_config(seeded(crate::common::effort(300)))]

    #[test]
    fn limits_hold_everywhere(seed: u64, kind in 0..6u32, closed: bool, chords in 0..4u32, posted in 0..6u32) {
        let mut random = Random(seed);
        let curve = any_curve(&mut random, kind, closed);
        let speeds: Vec<_> = (0..curve.knot_count()).map(|_| random.between(0.5, 40.0)).collect();
        let interpolation = Interpolation::try_from(posted % 3).unwrap();
        let curve = curve.with_channel(Channel::at_knots(&speeds, interpolation)).unwrap();
        let options = BakeOptions { chords: if chords == 0 { 15 } else { 0 }, ..Default::default() };
        let mut rate = || 10f64.powf(random.between(-0.5, 2.5));
        let mut limits = SpeedLimits {
            braking: rate(),
            sideways_acceleration: Some(rate()),
            speed_channel: (posted < 3).then_some(0),
            ..SpeedLimits::new(rate(), rate())
        };
        if curve.is_closed() {
            limits.ends = RunEnds::FlyingLap;
        }
        assert_limits_hold(&Path::bake(&curve, &options).unwrap(), &limits, 5000);
    }
}

#[test]
fn a_run_may_end_on_a_limit_but_not_over_it() {
    let ring = Curve::circle(DVec3::ZERO, 50.0 * DVec3::X, DVec3::Y).unwrap();
    let line = Curve::polyline(&[DVec3::ZERO, 100.0 * DVec3::X, 200.0 * DVec3::X], false).unwrap();
    let posted = Channel::at_knots(&[20.0, 30.0, 20.0], Interpolation::Linear);
    let open = SpeedLimits::new(50.0, 10.0);
    for (curve, limits) in [
        (ring, SpeedLimits { sideways_acceleration: Some(8.0), ..open }),
        (line.with_channel(posted).unwrap(), SpeedLimits { speed_channel: Some(0), ..open }),
    ] {
        let path = Path::bake(&curve, &BakeOptions::default()).unwrap();
        let at =
            |speed| SpeedLimits { ends: RunEnds::Speeds { start: speed, end: speed }, ..limits };
        let run = Profile::fastest(&path, &at(20.0)).unwrap();
        for time in [0.0, run.duration()] {
            assert_near(run.state(time).speed, 20.0, 1e-12);
        }
        assert_fails(Profile::fastest(&path, &at(20.001)), ErrorKind::Infeasible, "end_speed is");
    }
}

/// The largest share of the sideways limit that is used near the slowest place of a cubic, at
/// times and distances from the next double outwards.
fn most_grip_used(path: &Path, limits: &SpeedLimits) -> f64 {
    let run = Profile::fastest(path, limits).unwrap();
    let pace = |&(t, _): &(f64, f64)| path.curve().derivative(t).length();
    let (_, cusp) = path.entries().min_by(|a, b| pace(a).total_cmp(&pace(b))).unwrap();
    let shifts = (0..400).flat_map(|step| [-1e-16, 1e-16].map(|least| least * 1.1f64.powi(step)));
    let times = shifts.flat_map(|shift| [run.time(cusp) + shift, run.time(cusp * (1.0 + shift))]);
    let used = times
        .map(|time| run.state(time))
        .map(|state| state.speed.powi(2) * path.curvature(state.distance).length());
    used.fold(0.0, f64::max) / limits.sideways_acceleration.unwrap()
}

#[test]
fn grip_holds_beside_a_near_cusp() {
    let limits = SpeedLimits {
        braking: 8.0,
        sideways_acceleration: Some(9.0),
        ..SpeedLimits::new(30.0, 5.0)
    };
    let curve = bezier(&[[0., 0., 0.], [10., 0., 10.], [0., 0., 10.], [10.0000008, 0., 0.]]);
    let used = most_grip_used(&bake(&curve), &limits);
    assert!((0.5..=1.0).contains(&used), "{used}");

    for seed in 0..u64::from(crate::common::effort(600)) {
        let mut random = Random(seed);
        let (across, along) = (random.point(30.0), random.point(30.0));
        let miss = random.point(1.0) * 10f64.powf(random.between(-10.0, -1.0));
        let curve = Curve::bezier(&[DVec3::ZERO, across + along, along, across + miss], false);
        let options = match seed % 4 {
            0 => BakeOptions::with_tolerance(10f64.powf(random.between(-8.0, -1.0))),
            1 => BakeOptions { chords: 15 + seed as u32 % 3, ..Default::default() },
            _ => BakeOptions::default(),
        };
        let mut rate = || 10f64.powf(random.between(-0.5, 2.5));
        let limits = SpeedLimits {
            braking: rate(),
            sideways_acceleration: Some(rate()),
            ..SpeedLimits::new(30.0, rate())
        };
        let used = most_grip_used(&Path::bake(&curve.unwrap(), &options).unwrap(), &limits);
        // At a chord table's cusp the curvature itself is partly rounding.
        assert!(
            used <= if options.chords > 0 { 1.0001 } else { 1.0 + 1e-9 },
            "{used} for seed {seed}"
        );
    }
}
