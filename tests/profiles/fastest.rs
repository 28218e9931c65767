//! The fastest run takes the least time, or says why there is none.

use std::f64::consts::{PI, TAU};

use arcway::{Channel, Interpolation};

use super::common::{CIRCUITS, Random, bake, bezier, circuit, points, track, winding};
use super::*;

const AT_REST: RunEnds = RunEnds::Speeds { start: 0.0, end: 0.0 };

#[test]
fn a_straight_is_a_trapezium_at_any_scale() {
    for scale in [1e-100, 1.0, 1e100] {
        let limits =
            SpeedLimits { braking: 4.0 * scale, ..SpeedLimits::new(20.0 * scale, 2.0 * scale) };
        let run = Profile::fastest(&bake(&straight(450.0 * scale)), &limits).unwrap();
        assert_near(run.duration(), 30.0, 1e-14);
        for (time, distance, speed, acceleration) in [
            (5.0, 25.0, 10.0, 2.0),
            (15.0, 200.0, 20.0, 0.0),
            (28.0, 442.0, 8.0, -4.0),
            (99.0, 450.0, 0.0, 0.0),
        ] {
            let state = run.state(time);
            assert_near(state.distance, distance * scale, 1e-13);
            assert_near(state.speed, speed * scale, 1e-13);
            assert_eq!(state.acceleration, acceleration * scale);
            assert_near(run.time(distance * scale), time.min(30.0), 1e-7);
        }
    }
}

#[test]
fn a_short_straight_is_a_triangle_between_its_end_speeds() {
    let path = bake(&straight(100.0));
    let duration = |ends| {
        let limits = SpeedLimits { ends, ..SpeedLimits::new(1e30, 2.0) };
        Profile::fastest(&path, &limits).unwrap().duration()
    };
    assert_near(duration(RunEnds::Speeds { start: 1.0, end: 7.0 }), 11.0, 1e-14);
    assert_near(duration(RunEnds::Speeds { start: 20.0, end: 0.0 }), 10.0, 1e-14);
    assert_near(duration(RunEnds::FreeEnd { start: 15.0 }), 5.0, 1e-14);
}

#[test]
fn a_flying_lap_of_a_circle_is_at_the_grip_limit_and_repeats() {
    for scale in [1e-100, 1.0, 1e100] {
        let limits = SpeedLimits {
            sideways_acceleration: Some(15.0 * scale),
            ends: RunEnds::FlyingLap,
            ..SpeedLimits::new(80.0 * scale, 8.0 * scale)
        };
        let lap = Profile::fastest(&circle(60.0 * scale), &limits).unwrap();
        assert_near(lap.duration(), TAU * 2.0, 2e-4);
        for laps in [-3.0, 1.0, 1000.0] {
            let (time, first) = (laps * lap.duration() + 2.5, lap.state(2.5));
            assert_near(lap.state(time).distance, laps * lap.length() + first.distance, 1e-12);
            assert_near(lap.state(time).speed, 30.0 * scale, 5e-4);
            assert_near(lap.time(lap.state(time).distance), time, 1e-12);
        }
    }
}

#[test]
fn it_stops_at_corners_unless_they_are_allowed() {
    let square = points(&[
        [0.0, 0.0, 0.0],
        [8.0, 0.0, 0.0],
        [8.0, 0.0, 0.0],
        [8.0, 8.0, 0.0],
        [0.0, 8.0, 0.0],
    ]);
    let path = bake(&Curve::polyline(&square, true).unwrap());
    let limits = SpeedLimits { ends: RunEnds::FlyingLap, ..SpeedLimits::new(10.0, 2.0) };
    let lap = Profile::fastest(&path, &limits).unwrap();
    assert_near(lap.duration(), 16.0, 1e-14);
    for corner in [0.0, 8.0, 16.0, 24.0, 32.0] {
        assert_eq!(lap.state(lap.time(corner)).speed, 0.0);
    }
    for corner_angle in [1.6, PI] {
        let lap = Profile::fastest(&path, &SpeedLimits { corner_angle, ..limits }).unwrap();
        assert_near(lap.duration(), 3.2, 1e-14);
    }
}

#[test]
fn it_stops_at_cusps_in_either_kind_of_table() {
    let pointed = bezier(&[[0.0, 0.0, 0.0], [10.0, 10.0, 0.0], [0.0, 10.0, 0.0], [10.0, 0.0, 0.0]]);
    let doubled = bezier(&[[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 0.0, 0.0]]);
    for curve in [pointed, doubled] {
        for chords in [0, 64, 101] {
            let path =
                Path::bake(&curve, &arcway::BakeOptions { chords, ..Default::default() }).unwrap();
            for limits in [car(AT_REST), SpeedLimits::new(80.0, 8.0)] {
                let run = Profile::fastest(&path, &limits).unwrap();
                let speed = run.state(run.time(path.distance(0.5))).speed;
                assert!(
                    speed < 1e-3 && run.duration() < 5.0,
                    "{chords}: {speed} {}",
                    run.duration()
                );
            }
        }
    }
}

#[test]
fn zero_handles_on_a_straight_do_not_slow_it() {
    for origin in [DVec3::ZERO, DVec3::splat(1e7)] {
        let steps = [0.0, 0.0, 7.0, 7.0, 7.0, 100.0, 100.0];
        let points = steps.map(|step| origin + dvec3(2.0, 3.0, 6.0) * step);
        let path = bake(&Curve::bezier(&points, false).unwrap());
        let limits = SpeedLimits { braking: 8.0, ..car(AT_REST) };
        assert_near(Profile::fastest(&path, &limits).unwrap().duration(), 350f64.sqrt(), 1e-9);
    }
}

#[test]
fn limits_far_from_the_scale_of_the_path_give_a_run() {
    let sizes = [1e-100, 1.0, 1e100];
    for path in [1e-200, 1e-100, 1.0, 1e100].map(circle) {
        for choice in 0..81 {
            let [top, acceleration, braking, grip] =
                [1, 3, 9, 27].map(|place| sizes[choice / place % 3]);
            let limits = SpeedLimits {
                braking,
                sideways_acceleration: Some(grip),
                ..SpeedLimits::new(top, acceleration)
            };
            let Ok(run) = Profile::fastest(&path, &limits) else {
                assert!(path.length() * acceleration.min(braking) < 1e-290, "{limits:?}");
                continue;
            };
            let state = run.state(run.duration() / 2.0);
            assert!(
                state.speed <= top * (1.0 + 1e-9) && state.distance <= path.length(),
                "{limits:?} {state:?}"
            );
            assert!(run.time(path.length() / 2.0) <= run.duration());
        }
    }
}

#[test]
fn a_path_of_no_length_takes_no_time() {
    let point = bake(&Curve::polyline(&[DVec3::ONE; 3], true).unwrap());
    for ends in [AT_REST, RunEnds::FlyingLap] {
        let run = Profile::fastest(&point, &car(ends)).unwrap();
        assert_eq!([run.duration(), run.state(3.0).distance, run.time(3.0)], [0.0; 3]);
    }
}

pub fn posted(distances: &[f64], speeds: &[f64], interpolation: Interpolation) -> Path {
    bake(
        &straight(300.0)
            .with_channel(Channel::at_distances(distances, speeds, interpolation))
            .unwrap(),
    )
}

#[test]
fn a_speed_channel_is_met_in_time_and_followed() {
    let ends = RunEnds::FreeEnd { start: 10.0 };
    let limits = SpeedLimits { speed_channel: Some(0), ends, ..SpeedLimits::new(20.0, 5.0) };
    let zone = posted(&[0.0, 100.0, 200.0], &[99.0, 10.0, 99.0], Interpolation::Step);
    // Three changes of speed take 2 s and 30 m each; 110 m are at 20 m/s and 100 m at 10 m/s.
    assert_near(Profile::fastest(&zone, &limits).unwrap().duration(), 21.5, 1e-14);
    let limits = SpeedLimits { ends: RunEnds::FreeEnd { start: 9.99 }, ..limits };
    let rising = posted(&[0.0, 300.0], &[10.0, 20.0], Interpolation::Linear);
    assert_near(Profile::fastest(&rising, &limits).unwrap().duration(), 30.0 * 2f64.ln(), 1e-3);
}

#[test]
fn a_request_that_cannot_be_met_names_the_limit_and_the_place() {
    let zone = posted(&[0.0, 8.0, 292.0], &[99.0, 1.0, 99.0], Interpolation::Step);
    let shut = posted(&[0.0, 40.0, 50.0], &[9.0, 0.0, 9.0], Interpolation::Step);
    let bent = points(&[[0.0, 0.0, 0.0], [7.0, 0.0, 0.0], [7.0, 90.0, 0.0]]);
    let (bent, line) = (bake(&Curve::polyline(&bent, false).unwrap()), bake(&straight(4.0)));
    for (path, start, end, words) in [
        (&line, 81.0, 81.0, "top_speed holds the speed to 80 at distance 4"),
        (
            &line,
            0.0,
            9.0,
            "start_speed holds the speed to 0 at distance 0, so acceleration of 8 allows at most 8",
        ),
        (&line, 20.0, 0.0, "end_speed holds the speed to 0 at distance 4, so braking"),
        (
            &bent,
            15.0,
            0.0,
            "a corner holds the speed to 0 at distance 7, so braking of 14 allows at most 14",
        ),
        (&zone, 0.0, 16.0, "channel holds the speed to 1 at distance 292, so acceleration"),
        (&shut, 0.0, 0.0, "speed channel 0 falls to 0 at distance 40"),
        (
            &circle(60.0),
            0.0,
            31.0,
            "end_speed is 31, but sideways_acceleration holds the speed to 29.9",
        ),
    ] {
        let speed_channel = path.channel(0, 0.0).ok().map(|_| 0);
        let limits = SpeedLimits { speed_channel, ..car(RunEnds::Speeds { start, end }) };
        assert_fails(Profile::fastest(path, &limits), ErrorKind::Infeasible, words);
    }
}

#[test]
fn bad_limits_are_named() {
    let (path, good) = (bake(&straight(4.0)), car(AT_REST));
    for (limits, words) in [
        (SpeedLimits { top_speed: 0.0, ..good }, "top_speed is 0"),
        (SpeedLimits { braking: -3.0, ..good }, "braking is -3"),
        (SpeedLimits { sideways_acceleration: Some(0.0), ..good }, "sideways_acceleration"),
        (SpeedLimits { corner_angle: 45.0, ..good }, "radians"),
        (SpeedLimits { speed_channel: Some(2), ..good }, "channel is 2"),
        (car(RunEnds::FreeEnd { start: -1.0 }), "start_speed"),
        (car(RunEnds::FlyingLap), "closed path"),
    ] {
        assert_fails(Profile::fastest(&path, &limits), ErrorKind::InvalidArgument, words);
    }
    let limits = SpeedLimits { acceleration: f64::NAN, ..good };
    assert_fails(Profile::fastest(&path, &limits), ErrorKind::NotFinite, "acceleration");
}

/// The textbook method on a fine grid of the curve's own t. It uses nothing of the table.
fn dense_time(curve: &Curve, limits: &SpeedLimits, steps_per_segment: usize) -> f64 {
    let count = curve.segment_count() * steps_per_segment;
    let t = |node: usize| node as f64 / steps_per_segment as f64;
    let allowed = |t: f64| {
        let (first, second) = (curve.derivative(t), curve.second_derivative(t));
        let radius = first.length().powi(3) / first.cross(second).length();
        (limits.sideways_acceleration.unwrap() * radius).sqrt().min(limits.top_speed)
    };
    let steps: Vec<_> =
        (0..count).map(|i| curve.position(t(i)).distance(curve.position(t(i + 1)))).collect();
    let mut speeds: Vec<_> = (0..=count).map(|i| allowed(t(i)).min(allowed(t(i) - 1e-9))).collect();
    for _ in 0..2 {
        let seam = if limits.ends == AT_REST { 0.0 } else { speeds[0].min(speeds[count]) };
        (speeds[0], speeds[count]) = (seam, seam);
        for i in 0..count {
            let reached = (speeds[i].powi(2) + 2.0 * limits.acceleration * steps[i]).sqrt();
            speeds[i + 1] = speeds[i + 1].min(reached);
        }
        for i in (0..count).rev() {
            speeds[i] =
                speeds[i].min((speeds[i + 1].powi(2) + 2.0 * limits.braking * steps[i]).sqrt());
        }
    }
    (0..count).map(|i| 2.0 * steps[i] / (speeds[i] + speeds[i + 1])).sum()
}

fn assert_matches_dense(name: &str, curve: &Curve, limits: &SpeedLimits, steps: usize) {
    let time = Profile::fastest(&bake(curve), limits).unwrap().duration();
    let excess = time / dense_time(curve, limits, steps) - 1.0;
    println!("{name}: {time:.3} s, {:+.4}%", 100.0 * excess);
    assert!(excess.abs() < 1e-3, "{name}: {excess}");
}

#[test]
fn the_track_matches_a_dense_solution() {
    assert_matches_dense("track", &track(), &car(AT_REST), 2000);
    let grip_bound = SpeedLimits { acceleration: 1e3, braking: 1e3, ..car(AT_REST) };
    assert_matches_dense("track, bound by grip", &track(), &grip_bound, 2000);
}

#[test]
fn any_limits_give_nearly_the_least_time() {
    for seed in 0..60 {
        let mut random = Random(seed);
        let points: Vec<_> = (0..6).map(|_| random.point(60.0)).collect();
        let curve = match seed % 3 {
            0 => winding(seed, 3, 30.0, 0.0),
            1 => Curve::spline(&points, false, 0.5).unwrap(),
            _ => Curve::catmull_rom(&points, false, 0.5).unwrap(),
        };
        let mut rate = |least, most| 10f64.powf(random.between(least, most));
        let limits = SpeedLimits {
            braking: rate(0.0, 3.0),
            sideways_acceleration: Some(rate(0.0, 1.5)),
            ..SpeedLimits::new(rate(1.0, 2.5), rate(0.0, 3.0))
        };
        assert_matches_dense(&format!("seed {seed}"), &curve, &limits, 3000);
    }
}

#[test]
fn a_speed_channel_that_leaves_its_least_steeply_is_kept_to() {
    // Its load has a peak that is narrower than the first samples are apart.
    let path = posted(&[0.0, 100.0, 150.0, 300.0], &[34.0, 3.0, 34.0, 34.0], Interpolation::Smooth);
    for step in 0..40 {
        let limits = SpeedLimits::new(40.0, 0.1 * 1.2f64.powi(step));
        limits::assert_limits_hold(
            &path,
            &SpeedLimits { speed_channel: Some(0), ..limits },
            20_000,
        );
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn real_circuits_match_a_dense_solution() {
    for name in CIRCUITS {
        let Some(points) = circuit(name) else { return };
        for curve in [Curve::spline(&points, true, 0.5), Curve::catmull_rom(&points, true, 0.5)] {
            let (curve, limits) = (curve.unwrap(), car(RunEnds::FlyingLap));
            assert_matches_dense(name, &curve, &limits, 100);
            limits::assert_limits_hold(&bake(&curve), &limits, 50_000);
        }
    }
}

fn chord_table(curve: &Curve, chords: u32) -> Path {
    Path::bake(curve, &arcway::BakeOptions { chords, ..Default::default() }).unwrap()
}

/// Where this straight starts, its curvature is rounding, which no division can fit.
#[test]
fn rounding_beside_a_stop_is_not_fitted() {
    for seed in 0..40 {
        let way = Random(seed).point(100.0);
        for share in [0.0, 1e-12, 1e-9, 1e-6] {
            let curve = Curve::bezier(&[0.0, 0.0, share, 1.0].map(|share| way * share), false);
            let path = chord_table(&curve.unwrap(), 9);
            for start in [0.0, 5.0] {
                let limits = car(RunEnds::Speeds { start, end: 0.0 });
                let (run, usage) = allocations::measure(|| Profile::fastest(&path, &limits));
                assert!(run.is_ok() && usage.largest < 20_000, "{} for seed {seed}", usage.largest);
            }
        }
    }
}

#[test]
fn grip_holds_in_a_hairpin_between_a_chords_samples() {
    let knots = points(&[[-1., 2., 0.], [-3., 2., 0.], [1., -1., 0.], [-1., -2., 0.]]);
    let path = chord_table(&Curve::catmull_rom(&knots, false, 1.0).unwrap(), 1);
    for top_speed in (1..50).map(|step| 0.1 * f64::from(step)) {
        let run = Profile::fastest(&path, &SpeedLimits { top_speed, ..car(AT_REST) }).unwrap();
        for at in common::along(&path, 3000) {
            let load = run.state(run.time(at)).speed.powi(2) * path.curvature(at).length();
            assert!(load <= 15.0 * (1.0 + 1e-6), "{load} at {at} under {top_speed}");
        }
    }
}
