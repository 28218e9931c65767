//! Splines, B-splines, arcs and rounded polylines, against their mathematics.

mod common;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use arcway::glam::{DQuat, DVec3, dvec3};
use arcway::{BakeOptions, Curve, CurveKind, ErrorKind, Path};
use common::{Random, bake, points, seeded};
use proptest::prelude::*;

const SQUARE: [[f64; 3]; 4] = [[0., 0., 0.], [10., 0., 0.], [10., 10., 0.], [0., 10., 0.]];

fn curvature(curve: &Curve, t: f64) -> DVec3 {
    let velocity = curve.derivative(t);
    curve.second_derivative(t).reject_from(velocity) / velocity.length_squared()
}

/// Steps that differ by up to a hundred times.
fn uneven(seed: u64, count: usize) -> Vec<DVec3> {
    let (mut random, mut at) = (Random(seed), DVec3::ZERO);
    let step = |_| {
        at += random.point(1.0).normalize() * 10f64.powf(random.between(-1.0, 1.0));
        at
    };
    (0..count).map(step).collect()
}

fn assert_smooth(path: &Path) {
    for knot in 1..path.curve().knot_count() - 1 {
        let at = path.distance(knot as f64);
        let turn = path.tangent(at - 1e-9).distance(path.tangent(at));
        assert!(turn < 1e-5, "knot {knot} turns by {turn}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn spline_meets_its_points_with_continuous_curvature(
        seed: u64, count in 3usize..200, closed: bool, alpha in 0.0..=1.0,
    ) {
        let knots = uneven(seed, count);
        let curve = Curve::spline(&knots, closed, alpha).unwrap();
        for (index, &knot) in knots.iter().enumerate() {
            let t = index as f64;
            prop_assert_eq!(curve.position(t), knot);
            let (before, after) = (curvature(&curve, t - 1e-12), curvature(&curve, t));
            prop_assert!(before.distance(after) < 1e-6 * (1.0 + after.length()), "{before} {after}");
        }
        if !closed {
            prop_assert!(curve.second_derivative(0.0).length() < 1e-11);
            prop_assert!(curve.second_derivative(count as f64).length() < 1e-11);
        }
    }

    #[test]
    fn b_spline_is_the_sum_of_its_basis(seed: u64, count in 4usize..12, closed: bool) {
        let guides = uneven(seed, count);
        let curve = Curve::b_spline(&guides, closed).unwrap();
        prop_assert_eq!(curve.segment_count(), if closed { count } else { count - 3 });
        let basis = |x: f64| ((2.0 - x).max(0.0).powi(3) - 4.0 * (1.0 - x).max(0.0).powi(3)) / 6.0;
        for step in 0..=10 * curve.segment_count() {
            let t = step as f64 / 10.0;
            let centre = if closed { t } else { t + 1.0 };
            let term = |i: i32| {
                guides[i.rem_euclid(count as i32) as usize] * basis((f64::from(i) - centre).abs())
            };
            prop_assert!(curve.position(t).distance((-2..16).map(term).sum()) < 1e-13);
        }
    }

    #[test]
    fn arc_keeps_the_error_promise(seed: u64, angle in -15.0..15.0f64) {
        let mut random = Random(seed);
        let [centre, start, axis] = [(); 3].map(|()| random.point(50.0));
        let curve = Curve::arc(centre, start, axis, angle).unwrap();
        let path = Path::bake(&curve, &BakeOptions::with_tolerance(1e-8)).unwrap();
        let length = (start - centre).reject_from(axis).length() * angle.abs();
        prop_assert!((path.length() - length).abs() < 1e-11);
        for step in 0..=100 {
            let share = f64::from(step) / 100.0;
            let turn = DQuat::from_axis_angle(axis.normalize(), angle * share);
            let miss = path.position(length * share).distance(centre + turn * (start - centre));
            prop_assert!(miss <= path.report().max_error + 1e-13);
        }
    }

    #[test]
    fn arc_through_three_points_meets_them(seed: u64) {
        let mut random = Random(seed);
        let [start, via, end] = [(); 3].map(|()| random.point(5.0));
        let path = bake(&Curve::arc_through(start, via, end).unwrap());
        prop_assert_eq!(path.position(0.0), start);
        prop_assert!(path.position(path.length()).distance(end) < 1e-11);
        let gaps = (0..1000).map(|i| path.position(path.length() * f64::from(i) / 1e3).distance(via));
        prop_assert!(gaps.fold(f64::MAX, f64::min) < path.length() / 1e3);
    }

    #[test]
    fn rounded_polyline_has_no_corner(seed: u64, count in 3usize..20, closed: bool, radius in 0.01..20.0) {
        let curve = Curve::rounded_polyline(&uneven(seed, count), closed, radius).unwrap();
        assert_smooth(&bake(&curve));
        for segment in 0..curve.segment_count() {
            let end = (segment + 1) as f64;
            prop_assert!(curve.position(end - 1e-13).distance(curve.position(end)) < 1e-10);
            if segment % 2 == 1 {
                prop_assert!(1.0 / curvature(&curve, end - 0.5).length() <= radius * (1.0 + 1e-12));
            }
        }
    }
}

#[test]
fn repeated_points_do_not_change_the_shape() {
    let plain = uneven(3, 5);
    let repeated = [0, 0, 1, 2, 2, 2, 3, 4, 4].map(|index| plain[index]);
    for (kind, parameter) in [(CurveKind::Spline, 0.5), (CurveKind::RoundedPolyline, 0.3)] {
        for closed in [false, true] {
            let path =
                |points: &[DVec3]| bake(&Curve::new(kind, points, closed, parameter).unwrap());
            let (plain, repeated) = (path(&plain), path(&repeated));
            assert!((plain.length() - repeated.length()).abs() < 1e-12);
            for distance in (0..100).map(|step| plain.length() * f64::from(step) / 100.0) {
                assert!(plain.position(distance).distance(repeated.position(distance)) < 1e-12);
            }
            assert_eq!(path(&[DVec3::ONE; 3]).length(), 0.0);
        }
    }
}

#[test]
fn rounded_square_has_the_length_of_its_lines_and_arcs() {
    let length = |closed, radius| {
        let path = bake(&Curve::rounded_polyline(&points(&SQUARE), closed, radius).unwrap());
        if radius > 0.0 {
            assert_smooth(&path);
        }
        path.length()
    };
    assert!((length(true, 2.0) - (24.0 + 2.0 * TAU)).abs() < 1e-13);
    assert!((length(false, 2.0) - (22.0 + 2.0 * PI)).abs() < 1e-13);
    assert!((length(true, 99.0) - 5.0 * TAU).abs() < 1e-13);
    assert_eq!(length(true, 0.0), 40.0);
}

#[test]
fn rounding_leaves_straight_and_doubled_lines_alone() {
    let line = points(&[[0., 0., 0.], [3., 4., 0.], [6., 8., 0.], [3., 4., 0.]]);
    assert_eq!(bake(&Curve::rounded_polyline(&line, false, 1.0).unwrap()).length(), 15.0);
}

#[test]
fn new_kinds_hold_at_any_scale() {
    let lengths = |scale: f64| {
        let corners: Vec<_> = points(&SQUARE).iter().map(|&point| point * scale).collect();
        [
            Curve::spline(&corners, true, 0.5),
            Curve::b_spline(&corners, true),
            Curve::rounded_polyline(&corners, true, scale),
            Curve::circle(corners[0], corners[1], DVec3::Z * scale),
            Curve::arc_through(corners[0], corners[1], corners[2]),
        ]
        .map(|curve| bake(&curve.unwrap()).length() / scale)
    };
    for scale in [1e-100, 1e100] {
        for (length, expected) in lengths(scale).into_iter().zip(lengths(1.0)) {
            assert!((length - expected).abs() < 1e-10, "{length} at {scale}");
        }
    }
}

#[test]
fn a_nearly_straight_arc_stays_precise() {
    let arc = Curve::arc(dvec3(0.0, 1e9, 0.0), DVec3::ZERO, DVec3::Z, 1e-9).unwrap();
    assert!(arc.position(1.0).distance(dvec3(1.0, 0.5e-9, 0.0)) < 1e-15);
    assert_eq!(bake(&Curve::arc(DVec3::Y, DVec3::ZERO, DVec3::Z, 0.0).unwrap()).length(), 0.0);
}

#[test]
fn bad_input_is_named() {
    let (square, [zero, x, z]) = (points(&SQUARE), [DVec3::ZERO, DVec3::X, DVec3::Z]);
    for (result, kind, words) in [
        (Curve::spline(&square, false, 2.0), ErrorKind::InvalidArgument, "alpha"),
        (Curve::b_spline(&square[..3], false), ErrorKind::InvalidArgument, "at least 4"),
        (Curve::rounded_polyline(&square, false, -1.0), ErrorKind::InvalidArgument, "radius"),
        (Curve::rounded_polyline(&square, false, f64::NAN), ErrorKind::NotFinite, "radius"),
        (Curve::arc(zero, x, zero, 1.0), ErrorKind::InvalidArgument, "axis"),
        (Curve::arc(zero, x, z, 1e30), ErrorKind::LimitExceeded, "angle"),
        (Curve::arc_through(zero, x, 3.0 * x), ErrorKind::InvalidArgument, "in line"),
        (
            Curve::new(CurveKind::Arc, &[zero, x, z], true, FRAC_PI_2),
            ErrorKind::InvalidArgument,
            "whole turn",
        ),
        (Curve::new(CurveKind::Derived, &square, true, 0.0), ErrorKind::InvalidArgument, "path"),
    ] {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
}
