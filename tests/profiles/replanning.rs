//! Planning again on the rest of a path, from a run's own state, is never refused.

use arcway::{BakeOptions, Channel, Interpolation};

use super::common::{Random, bake, points};
use super::limits::any_curve;
use super::*;

/// The rest of `path` after `state`, and a run along it that carries on from that speed.
fn replan(path: &Path, limits: &SpeedLimits, state: ProfileState) -> Result<(Path, Profile)> {
    let rest = path.slice(state.distance, path.length()).unwrap();
    let run = Profile::fastest(&rest, &from(state.speed, limits))?;
    let (first, last) = (run.state(0.0), run.state(run.duration()));
    // The start may move by what the rates do over the error of the distances.
    let error = 1e-9 * path.length() + rest.report().max_error;
    let moved = 2.0 * limits.braking.max(limits.acceleration) * error + 1e-9 * state.speed.powi(2);
    assert!((first.speed.powi(2) - state.speed.powi(2)).abs() <= moved, "{state:?} {first:?}");
    assert_eq!(last.distance, rest.length());
    if let RunEnds::Speeds { end, .. } = limits.ends {
        assert_near(last.speed, end, 1e-9);
    }
    Ok((rest, run))
}

/// Plans again after every `step` of time, each time from the last plan. Gives the time taken.
fn drive(path: &Path, limits: &SpeedLimits, step: f64) -> Result<f64> {
    let (mut path, mut run) = (path.clone(), Profile::fastest(path, limits).unwrap());
    let mut time = 0.0;
    while run.duration() > 0.0 {
        time += step.min(run.duration());
        (path, run) = replan(&path, limits, run.state(step))?;
    }
    Ok(time)
}

#[test]
fn a_run_planned_again_every_frame_arrives_on_time() {
    let knots = points(&[[0., 0., 0.], [10., 0., 0.], [10., 0., 10.], [20., 0., 10.]]);
    let limits = SpeedLimits {
        braking: 6.0,
        sideways_acceleration: Some(5.0),
        ..SpeedLimits::new(8.0, 4.0)
    };
    for curve in [
        Curve::spline(&knots, false, 0.5),
        Curve::rounded_polyline(&knots, false, 2.0),
        Curve::polyline(&knots, false),
    ] {
        let path = bake(&curve.unwrap());
        let run = Profile::fastest(&path, &limits).unwrap();
        for frame in 0..=(run.duration() * 60.0).ceil() as u32 {
            let time = (f64::from(frame) / 60.0).min(run.duration());
            let (_, rest) = replan(&path, &limits, run.state(time)).unwrap();
            assert!((time + rest.duration() - run.duration()).abs() < 1e-3 * run.duration());
        }
        assert_near(drive(&path, &limits, 1.0 / 60.0).unwrap(), run.duration(), 1e-3);
    }
}

fn any_path(random: &mut Random) -> Path {
    let mut choice = |count: u32| random.between(0.0, f64::from(count)) as u32;
    let [kind, closed, far, tolerance, interpolation] = [10, 4, 3, 3, 3].map(&mut choice);
    let shape = any_curve(random, kind.min(5), closed == 0);
    let origin = if far == 0 { random.point(1e7) } else { DVec3::ZERO };
    let mut knots: Vec<_> = shape.points().iter().map(|point| *point + origin).collect();
    let closed = shape.is_closed();
    let curve = match kind {
        1 => Curve::spline(&knots, closed, 0.5),
        2 => Curve::catmull_rom(&knots, closed, 0.0),
        6 => Curve::polyline(&knots, closed),
        7 => Curve::rounded_polyline(&knots, closed, 3.0),
        8 => {
            // Zero handles at a knot where the tangent does not jump.
            let (knot, way) = (knots[3], random.point(10.0).round());
            knots[1..6].copy_from_slice(&[knot - way, knot, knot, knot, knot + way]);
            Curve::bezier(&knots, closed)
        }
        9 => {
            // A cusp, missed by as much as rounding to floats might.
            let (across, along) = (knots[3] - knots[0], random.point(30.0));
            let miss = random.point(1.0) * 10f64.powf(random.between(-8.0, -2.0));
            (knots[1], knots[2]) = (knots[0] + across + along, knots[0] + along + miss);
            Curve::bezier(&knots[..4], false)
        }
        _ => Curve::bezier(&knots, closed),
    };
    let curve = curve.unwrap();
    let speeds: Vec<_> = (0..curve.knot_count()).map(|_| random.between(0.5, 40.0)).collect();
    let channel = Channel::at_knots(&speeds, Interpolation::try_from(interpolation).unwrap());
    let tolerance = (tolerance == 0).then(|| 10f64.powf(random.between(-5.0, -1.0)));
    let options = BakeOptions { tolerance, ..Default::default() };
    Path::bake(&curve.with_channel(channel).unwrap(), &options).unwrap()
}

/// Any limits, with a start and an end speed that may be the highest that can be met.
fn any_limits(random: &mut Random, path: &Path) -> SpeedLimits {
    let mut choice = |count: u32| random.between(0.0, f64::from(count)) as u32;
    let [grip, posted, start, end] = [3, 3, 3, 4].map(&mut choice);
    let mut rate = || 10f64.powf(random.between(-0.5, 2.0));
    let mut limits = SpeedLimits {
        braking: rate(),
        sideways_acceleration: (grip > 0).then(&mut rate),
        speed_channel: (posted == 0).then_some(0),
        ends: RunEnds::FreeEnd { start: 0.0 },
        ..SpeedLimits::new(rate(), rate())
    };
    // Nor need a set tolerance keep the curvature, so an end speed stays clear of that limit.
    let end = if path.options().tolerance.is_some() && grip > 0 && end == 2 { 1 } else { end };
    let free = Profile::fastest(path, &limits).unwrap();
    if let Some(share) = [0.0, random.between(0.0, 0.9), 1.0].get(end as usize) {
        limits.ends =
            RunEnds::Speeds { start: 0.0, end: share * free.state(free.duration()).speed };
    }
    let highest = Profile::highest_start_speed(path, &limits).unwrap().min(1e3);
    from(highest * [0.0, random.between(0.0, 1.0), 1.0][start as usize], &limits)
}

#[test]
fn no_state_of_any_run_is_refused() {
    for seed in 0..u64::from(crate::common::effort(300)) {
        let mut random = Random(seed);
        let path = any_path(&mut random);
        let limits = any_limits(&mut random, &path);
        let run = Profile::fastest(&path, &limits).unwrap();
        let mut times: Vec<_> = (0..8).map(|_| random.between(0.0, run.duration())).collect();
        let knots =
            (0..path.curve().segment_count()).map(|knot| run.time(path.distance(knot as f64)));
        for time in knots.chain([run.duration()]) {
            let mut near = || 10f64.powf(random.between(-15.0, 0.0));
            times.extend([time - near(), time - near(), time, time + near()]);
        }
        for time in times {
            let refusal = replan(&path, &limits, run.state(time)).err();
            assert_eq!(refusal, None, "seed {seed} at time {time}");
        }
        assert_eq!(drive(&path, &limits, run.duration() / 23.5).err(), None, "seed {seed}");
    }
}

#[test]
fn a_slice_still_refuses_a_start_that_cannot_stop() {
    let corner = points(&[[0., 0., 0.], [100., 0., 0.], [100., 0., 100.]]);
    let cusp = points(&[[0., 0., 0.], [100., 0., 100.], [0., 0., 100.], [100., 0., 0.]]);
    let limits = car(RunEnds::FreeEnd { start: 0.0 });
    for curve in [Curve::polyline(&corner, false), Curve::bezier(&cusp, false)] {
        let path = Path::bake(&curve.unwrap(), &BakeOptions::with_tolerance(0.1)).unwrap();
        let rest = path.slice(path.length() / 2.0 - 7.0, path.length()).unwrap();
        assert_near(Profile::highest_start_speed(&rest, &limits).unwrap(), 14.0, 1e-9);
        let refused = Profile::fastest(&rest, &from(14.00001, &limits));
        assert_fails(refused, ErrorKind::Infeasible, "a corner holds the speed to 0");
    }
}
