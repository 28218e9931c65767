//! Starts above the limits, and the highest start that can stop in time.

use arcway::{Channel, Interpolation};

use super::common::{Random, bake, bezier, line, points, polyline};
use super::fastest::posted;
use super::limits::any_curve;
use super::*;

#[test]
fn a_start_above_the_top_speed_brakes_to_it() {
    for start in [3.000001, 3.1, 8.0] {
        let run = Profile::fastest(&line(20.0), &from(start, &SpeedLimits::new(3.0, 2.0))).unwrap();
        // Braking from the start to rest is split by one cruise.
        assert_near(run.duration(), start / 2.0 + (20.0 - start * start / 4.0) / 3.0, 1e-14);
        assert_eq!([run.state(0.0).speed, run.state(0.0).acceleration], [start, -2.0]);
        assert_eq!([run.state(2.6).speed, run.state(run.duration()).speed], [3.0, 0.0]);
    }
}

#[test]
fn it_speeds_up_again_after_a_limit_that_it_could_not_brake_for() {
    let zone = posted(&[0.0, 4.0, 10.0], &[99.0, 1.0, 99.0], Interpolation::Step);
    let ends = RunEnds::FreeEnd { start: 20.0 };
    let limits = SpeedLimits { speed_channel: Some(0), ends, ..SpeedLimits::new(30.0, 5.0) };
    let run = Profile::fastest(&zone, &limits).unwrap();
    for (distance, square) in [(4.0, 360f64), (10.0, 300.0), (20.0, 400.0), (100.0, 900.0)] {
        assert_near(run.state(run.time(distance)).speed, square.sqrt(), 1e-12);
    }
}

/// The textbook sweeps on a grid, under limits that are raised to the speed of braking from the start.
#[test]
fn any_fast_start_matches_a_dense_solution() {
    for seed in 0..u64::from(crate::common::effort(60)) {
        let mut random = Random(seed);
        let curve = any_curve(&mut random, seed as u32 % 2, false);
        let speeds: Vec<_> = (0..curve.knot_count()).map(|_| random.between(3.0, 40.0)).collect();
        let path =
            bake(&curve.with_channel(Channel::at_knots(&speeds, Interpolation::Linear)).unwrap());
        let mut rate = || 10f64.powf(random.between(0.0, 1.5));
        let (top, grip) = (5.0 + rate(), rate());
        let limits = SpeedLimits {
            braking: rate(),
            sideways_acceleration: Some(grip),
            speed_channel: (seed % 3 == 0).then_some(0),
            ..SpeedLimits::new(top, rate())
        };
        let start =
            Profile::highest_start_speed(&path, &limits).unwrap() * random.between(0.2, 1.0);
        let run = Profile::fastest(&path, &from(start, &limits)).unwrap();
        assert_near(run.state(0.0).speed, start, 1e-12);

        // The table's entries crowd into tight bends, which an even grid would miss.
        let entries: Vec<_> = path.entries().map(|(_, distance)| distance).collect();
        let divided = entries.windows(2).flat_map(|ends| {
            (0..200).map(|part| ends[0] + (ends[1] - ends[0]) * f64::from(part) / 200.0)
        });
        let grid: Vec<_> = divided.chain([path.length()]).collect();
        let (last, step) = (grid.len() - 1, |node: usize| grid[node + 1] - grid[node]);
        let allowed = |distance: f64| {
            let posted = limits.speed_channel.map_or(top, |_| path.channel(0, distance).unwrap());
            let limit = posted.min(top).powi(2).min(grip / path.curvature(distance).length());
            limit.max(start * start - 2.0 * limits.braking * distance)
        };
        let mut squares: Vec<_> = grid.iter().copied().map(allowed).collect();
        (squares[0], squares[last]) = (start * start, 0.0);
        for node in 0..last {
            let reached = squares[node] + 2.0 * limits.acceleration * step(node);
            squares[node + 1] = squares[node + 1].min(reached);
        }
        for node in (0..last).rev() {
            squares[node] =
                squares[node].min(squares[node + 1] + 2.0 * limits.braking * step(node));
        }
        for (&distance, &dense) in grid.iter().zip(&squares) {
            let square = run.state(run.time(distance)).speed.powi(2);
            assert!(square <= dense * (1.0 + 1e-9) + 1e-9, "seed {seed}: {square} over {dense}");
        }
        let time =
            |node: usize| 2.0 * step(node) / (squares[node].sqrt() + squares[node + 1].sqrt());
        assert_near(run.duration(), (0..last).map(time).sum(), 3e-3);
    }
}

#[test]
fn the_highest_start_can_just_brake_for_a_stop_or_the_end_speed() {
    let bent = polyline(&points(&[[0.0, 0.0, 0.0], [7.0, 0.0, 0.0], [7.0, 90.0, 0.0]]), false);
    let ring = circle(10.0);
    for (path, ends, square) in [
        (&bent, RunEnds::Speeds { start: 99.0, end: 5.0 }, 28.0 * 7.0),
        (&bent, RunEnds::FreeEnd { start: 0.0 }, 28.0 * 7.0),
        (&line(1000.0), RunEnds::Speeds { start: 0.0, end: 0.0 }, 28_000.0),
        (&ring, RunEnds::Speeds { start: 0.0, end: 3.0 }, 9.0 + 28.0 * ring.length()),
    ] {
        let highest = Profile::highest_start_speed(path, &car(ends)).unwrap();
        assert_near(highest, square.sqrt(), 1e-15);
        let run = Profile::fastest(path, &from(highest, &car(ends))).unwrap();
        assert_near(run.state(0.25).speed, highest - 0.25 * 14.0, 1e-14);
        let over = from(highest * (1.0 + 1e-8), &car(ends));
        assert_fails(Profile::fastest(path, &over), ErrorKind::Infeasible, "start_speed is");
    }
}

#[test]
fn with_nothing_to_brake_for_any_start_will_do() {
    let (ring, limits) = (circle(10.0), car(RunEnds::FreeEnd { start: 0.0 }));
    let highest = Profile::highest_start_speed(&ring, &limits).unwrap();
    assert_eq!(highest, 1e150);
    let run = Profile::fastest(&ring, &from(highest, &limits)).unwrap();
    assert_near(run.duration(), ring.length() / highest, 1e-14);
}

#[test]
fn there_is_no_highest_start_if_none_would_do() {
    let bent = polyline(&points(&[[0.0, 0.0, 0.0], [90.0, 0.0, 0.0], [90.0, 4.0, 0.0]]), false);
    let beyond =
        Profile::highest_start_speed(&bent, &car(RunEnds::Speeds { start: 0.0, end: 9.0 }));
    assert_fails(beyond, ErrorKind::Infeasible, "a corner holds the speed to 0 at distance 90");
    let flying = Profile::highest_start_speed(&circle(10.0), &car(RunEnds::FlyingLap));
    assert_fails(flying, ErrorKind::InvalidArgument, "flying lap");
}

#[test]
fn a_cusp_whose_points_were_rounded_is_a_stop() {
    let limits = SpeedLimits::new(30.0, 5.0);
    for miss in [0.0, 1e-9, 8e-7, 1e-5] {
        let path =
            bake(&bezier(&[[0., 0., 0.], [10., 0., 10.], [0., 0., 10.], [10. + miss, 0., 0.]]));
        // Each half is a triangle from rest to rest.
        let (half, run) = (path.length() / 2.0, Profile::fastest(&path, &limits).unwrap());
        assert_near(run.duration(), 4.0 * (half / 5.0).sqrt(), 1e-6);
        assert_near(
            Profile::highest_start_speed(&path, &limits).unwrap(),
            (10.0 * half).sqrt(),
            1e-6,
        );
    }
}
