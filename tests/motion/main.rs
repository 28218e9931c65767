//! Followers, markers and homing.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/mod.rs"]
mod common;

mod followers;
mod homing;
mod homing_swing;
mod markers;
mod placing;

use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, Keep, Leg, Path, Trajectory, Wrap};
use common::{line, square};
use proptest::prelude::*;

/// Lengths whose multiples are exact, and many whose multiples round.
fn lengths() -> impl Strategy<Value = f64> {
    let chosen = vec![0.1, 1.0 / 3.0, 0.7, 10.0, 1.0, 2f64.next_down(), 1e-100, 1e100];
    prop_oneof![prop::sample::select(chosen), 0.01..1e4]
}

/// Laps near zero, and of every size up to the limit.
fn laps() -> impl Strategy<Value = i64> {
    let limit = (1i64 << 52) - 16;
    prop_oneof![
        -4..4i64,
        (-limit..limit, 0..50).prop_map(|(lap, shift)| lap >> shift),
        -limit..limit
    ]
}

/// The double `steps` places above `value`.
fn nudged(value: f64, steps: i32) -> f64 {
    (0..steps.abs())
        .fold(value, |value, _| if steps > 0 { value.next_up() } else { value.next_down() })
}

fn fails<T: std::fmt::Debug>(result: arcway::Result<T>, kind: arcway::ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn no_motion_allocates() {
    let (path, other) = (square(), line(7.0));
    let trajectory = Trajectory::sine(3.0, 1.0, true, 0.5).unwrap();
    let leg = Leg { from: DVec3::ZERO, to: dvec3(9.0, 0.0, 0.0), offset: DVec3::Y };
    let ((), usage) = allocations::measure(|| {
        path.wrap(Wrap::Auto, 95.0).unwrap();
        path.track(Wrap::Auto, 39.0, DVec3::X, 5.0).unwrap();
        path.map_travel(&other, Wrap::PingPong, 95.0, Keep::Place).unwrap();
        assert_eq!(path.crossings(Wrap::Auto, 0.0, 95.0, &[5.0, 25.0]).unwrap().count(), 5);
        let mut homings = [trajectory.launch(&leg).unwrap(); 2];
        trajectory.home(&mut homings[0], leg.to, 2.0).unwrap();
        trajectory.home_batch(&mut homings, &[leg.to; 2], &[0.1; 2]).unwrap();
    });
    assert_eq!(usage.allocations, 0);
}
