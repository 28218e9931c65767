//! Derivatives, frames and transforms, against closed forms and dense solutions on the exact curve.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/mod.rs"]
mod common;

mod batches;
mod blends;
mod cases;
mod derivatives;
mod modes;
mod real;

use arcway::glam::{DQuat, DVec3};
use arcway::{BakeOptions, Blend, Curve, FrameMode, Path};
use common::along;

const MODES: [FrameMode; 3] = [FrameMode::Upright, FrameMode::Transported, FrameMode::Authored];
const BLENDS: [Blend; 3] = [Blend::Smooth, Blend::Even, Blend::Parameter];

fn bake_as(curve: &Curve, frame_mode: FrameMode) -> Path {
    bake_blended(curve, frame_mode, Blend::default())
}

fn bake_blended(curve: &Curve, frame_mode: FrameMode, blend: Blend) -> Path {
    Path::bake(curve, &BakeOptions { frame_mode, blend, ..BakeOptions::default() }).unwrap()
}

fn level(tangent: DVec3, up: DVec3) -> DVec3 {
    up.reject_from(tangent).normalize()
}

#[track_caller]
fn assert_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

/// A smooth curve that goes every way, with an up vector and a roll at each knot.
fn tangle(seed: u64, closed: bool) -> Curve {
    let mut random = common::Random(seed);
    let mut points = |reach: f64| [(); 7].map(|()| random.point(reach));
    let curve = Curve::catmull_rom(&points(20.0), closed, 0.5).unwrap();
    curve.with_ups(&points(1.0)).unwrap().with_rolls(&points(4.0).map(|point| point.x)).unwrap()
}

/// `up` carried over the exact curve by many least rotations.
fn transport(curve: &Curve, mut up: DVec3, from: f64, to: f64) -> DVec3 {
    let tangent =
        |step: u32| curve.derivative(from + (to - from) * f64::from(step) / 4000.0).normalize();
    for step in 0..4000 {
        let (old, new) = (tangent(step), tangent(step + 1));
        up -= (old + new) * (up.dot(new) / (1.0 + old.dot(new)));
    }
    up
}

fn rolled(up: DVec3, tangent: DVec3, angle: f64) -> DVec3 {
    DQuat::from_axis_angle(tangent, angle) * up
}

#[track_caller]
fn assert_orthonormal(path: &Path, distance: f64) {
    let frame = path.frame(distance);
    let errors =
        [frame.forward.length() - 1.0, frame.up.length() - 1.0, frame.up.dot(frame.forward)];
    assert!(errors.iter().all(|error| error.abs() < 1e-12), "{frame:?} at {distance}");
    assert_eq!((frame.position, frame.forward), (path.position(distance), path.tangent(distance)));
}

/// Follows each large change of up down to a tiny step, where only a jump would still show.
#[track_caller]
fn assert_continuous(path: &Path) {
    let gap = |a: f64, b: f64| path.frame(a).up.distance(path.frame(b).up);
    let places: Vec<f64> = along(path, 3000).collect();
    let mut pairs: Vec<(f64, f64)> = places.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let tiny = 1e-11 * path.length();
    pairs.extend(path.entries().map(|(_, distance)| (distance - tiny, distance + tiny)));
    for (mut low, mut high) in pairs {
        assert_orthonormal(path, low);
        while high - low > 4.0 * tiny && gap(low, high) > 1e-4 {
            let middle = 0.5 * (low + high);
            *(if gap(low, middle) > gap(middle, high) { &mut high } else { &mut low }) = middle;
        }
        let corner = path.tangent(low).distance(path.tangent(high)) > 1e-5;
        assert!(corner || gap(low, high) <= 1e-4, "up jumps by {} at {low}", gap(low, high));
    }
}
