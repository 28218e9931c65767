//! Offsets.

use std::f64::consts::{PI, TAU};

use arcway::glam::{DAffine3, DVec3, dvec3};
use arcway::{Annotations, BakeOptions, Curve, ErrorKind, FrameMode, Offset, Path, Trajectory};
use proptest::prelude::*;

use crate::common::{self, bake, bezier, points, seeded};
use crate::{along, every_kind, ring, tight};

/// Checks the promise against the chords of `exact`, a smooth function on each whole step of t.
/// Richardson's rule on two sizes of chord gives its length.
#[track_caller]
pub fn assert_promise(lane: &Path, segments: usize, exact: impl Fn(f64) -> DVec3) {
    const STEPS: usize = 1000;
    let (mut distance, bound) = (0.0, lane.report().max_error + 2e-9);
    for step in 0..STEPS * segments {
        let [from, middle, to] = [0.0, 0.5, 1.0].map(|at| exact((step as f64 + at) / STEPS as f64));
        distance += (4.0 * (from.distance(middle) + middle.distance(to)) - from.distance(to)) / 3.0;
        let miss = lane.position(distance).distance(to);
        assert!(miss <= bound, "{miss:e} is over {bound:e} at {distance}");
    }
    assert!((distance - lane.length()).abs() <= bound);
}

/// No step along the lane is longer than the distance travelled.
fn assert_unbroken(lane: &Path) {
    let (step, error) = (lane.length() / 2000.0, lane.report().max_error);
    for distance in along(lane, 2000) {
        let moved = lane.position(distance).distance(lane.position(distance + step));
        assert!(moved <= step + 2.0 * error + 1e-13, "{moved} in a step of {step} at {distance}");
    }
}

/// The stretches of the parent that are trimmed, or near enough to that for heights to blend.
pub fn near_trims(lane: &Path, parent: &Path, arm: f64) -> impl Fn(f64) -> bool + use<> {
    let beside = |distance: f64| lane.to_parent(distance).unwrap().distance;
    let sides = |(_, distance): (f64, f64)| [beside(distance.next_down()), beside(distance)];
    let mut trims: Vec<_> =
        lane.entries().map(sides).filter(|[a, b]| (a - b).abs() > 1e-9).collect();
    let (length, closed) = (parent.length(), parent.is_closed());
    trims.extend([[1e-9, beside(0.0)], [beside(lane.length()), length - 1e-9]]);
    let is_near = move |distance: f64, &[from, to]: &[f64; 2]| {
        let reach = 4.0 * (2.0 * arm + (to - from).min(length));
        let laps = if closed { -1..=1 } else { 0..=0 };
        from < to
            && laps.into_iter().any(|lap| {
                (from - reach..to + reach).contains(&(distance + f64::from(lap) * length))
            })
    };
    move |distance| trims.iter().any(|trim| is_near(distance, trim))
}

#[test]
fn lanes_of_a_circle_are_concentric() {
    for tolerance in [1e-2, 1e-5, 1e-9] {
        for sideways in [3.0, -3.0, -9.99] {
            let offset = Offset { up: 1.0, ..Offset::lane(sideways) };
            let lane = tight(&ring(10.0), tolerance).offset(&offset).unwrap();
            let (radius, error) = (10.0 + sideways, lane.report().max_error);
            assert!(lane.is_closed() && error <= tolerance);
            assert!((lane.length() - TAU * radius.abs()).abs() <= error);
            for angle in (0..200).map(|step| TAU * f64::from(step) / 200.0) {
                let exact = dvec3(radius * angle.cos(), 1.0, -radius * angle.sin());
                assert!(lane.position(angle * radius.abs()).distance(exact) <= error);
                let mapped = lane.from_parent(0, 10.0 * angle).unwrap();
                assert!((mapped - angle * radius.abs()).abs() <= tolerance);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_weave_over_hills_keeps_the_promise(
        seed: u64, sideways in -1.0..1.0, up in -2.0..2.0, power in 2..8, set: bool,
    ) {
        let curve = common::winding(seed, 6, 30.0, 0.4);
        let centre = if set { tight(&curve, 0.1f64.powi(power)) } else { bake(&curve) };
        let weave = Trajectory::sine(2.5, 1.0, true, 0.0).unwrap();
        let offset = Offset {
            sideways, up, weave: Some(weave.clone()), weave_sideways: 0.8, weave_up: 0.3, planar: false,
        };
        let lane = centre.offset(&offset).unwrap();
        let exact = |t: f64| {
            let (forward, k) = (curve.derivative(t), weave.offset(centre.distance(t) / centre.length()));
            let right = forward.cross(DVec3::Y).normalize();
            curve.position(t) + right * (sideways + 0.8 * k) + right.cross(forward).normalize() * (up + 0.3 * k)
        };
        assert_promise(&lane, 6, exact);
        for t in (0..=60).map(|step| f64::from(step) / 10.0) {
            let mapped = lane.from_parent(0, centre.distance(t)).unwrap();
            prop_assert!(lane.position(mapped).distance(exact(t)) <= lane.report().max_error + 1e-5);
            prop_assert!((lane.to_parent(mapped).unwrap().distance - centre.distance(t)).abs() < 1e-9);
        }
    }

    #[test]
    fn lanes_follow_any_frame_of_any_curve(seed: u64, closed: bool, mode in 1u32..4, sideways in -1.0..1.0) {
        for curve in every_kind(seed, closed) {
            let knots = 0..curve.knot_count();
            let ups = knots.clone().map(|knot| dvec3(curve.position(knot as f64).x.sin(), 1.0, 0.3)).collect();
            let rolls = knots.map(|knot| f64::from(mode % 3) * curve.position(knot as f64).x.cos()).collect();
            let curve = curve.with_annotations(Annotations { ups, rolls, ..Annotations::default() }).unwrap();
            let options = BakeOptions { frame_mode: mode.try_into().unwrap(), ..BakeOptions::with_tolerance(1e-4) };
            let centre = Path::bake(&curve, &options).unwrap();
            let lane = centre.offset(&Offset { up: 0.5, ..Offset::lane(sideways) }).unwrap_or_else(|e| panic!("{e} {curve:?}"));
            assert_unbroken(&lane);
            let is_near_trim = near_trims(&lane, &centre, f64::hypot(0.5, sideways));
            for distance in along(&centre, 37).skip(1).take(36).filter(|&at| !is_near_trim(at)) {
                let frame = centre.frame(distance);
                let beside = frame.position + frame.right() * sideways + frame.up * 0.5;
                let miss = lane.position(lane.from_parent(0, distance).unwrap()).distance(beside);
                prop_assert!(miss < 0.02, "{miss} on {:?}", curve.kind());
            }
        }
    }
}

#[test]
fn a_long_road_does_not_drift() {
    let curve = common::winding(5, 1000, 25.0, 0.0);
    let heading = |step: u32| curve.derivative(f64::from(step) / 8.0);
    let turn = |step| {
        let (from, to) = (heading(step), heading(step + 1));
        from.cross(to).y.atan2(from.dot(to))
    };
    let turning: f64 = (0..8000).map(turn).sum();
    for centre in [bake(&curve), tight(&curve, 1e-6)] {
        let lane = centre.offset(&Offset::lane(0.25)).unwrap();
        let drift = lane.length() - (centre.length() + 0.25 * turning);
        assert!(drift.abs() <= lane.report().max_error && drift.abs() < 1e-6, "{drift}");
    }
}

#[test]
fn the_outside_of_a_corner_is_an_arc() {
    let square = points(&[[0., 0., 0.], [10., 0., 0.], [10., 10., 0.], [0., 10., 0.]]);
    let zero_handles: Vec<_> = (1..13).map(|index| square[index / 3 % 4]).collect();
    for curve in [Curve::polyline(&square, true), Curve::bezier(&zero_handles, true)] {
        for sideways in [-2.0, -20.0] {
            let lane = bake(curve.as_ref().unwrap()).offset(&Offset::lane_2d(sideways)).unwrap();
            assert!((lane.length() - (40.0 - sideways * TAU)).abs() < 1e-11);
            let middle = 10.0 - sideways * PI / 4.0;
            let exact = square[1] + dvec3(-1.0, 1.0, 0.0).normalize() * sideways;
            assert!(lane.position(middle).distance(exact) <= lane.report().max_error);
            assert!((lane.to_parent(middle).unwrap().distance - 10.0).abs() < 1e-12);
            assert_unbroken(&lane);
        }
    }
}

#[test]
fn a_raised_lane_stays_level_round_a_corner() {
    let corner = points(&[[0., 0., 0.], [10., 0., 0.], [10., 0., -10.]]);
    let centre = bake(&Curve::polyline(&corner, false).unwrap());
    let lane = centre.offset(&Offset { up: 3.0, ..Offset::lane(1.0) }).unwrap();
    assert!((lane.length() - (20.0 + PI / 2.0)).abs() < 1e-12);
    assert!(along(&lane, 99).all(|distance| (lane.position(distance).y - 3.0).abs() < 1e-12));
}

#[test]
fn a_cusp_is_rounded_past_its_tip() {
    let cusp = bezier(&[[0., 0., 0.], [10., 10., 0.], [0., 10., 0.], [10., 0., 0.]]);
    for sideways in [-1.0, 1.0] {
        let lane = tight(&cusp, 1e-6).offset(&Offset::lane_2d(sideways)).unwrap();
        assert!(lane.position(lane.length() / 2.0).distance(dvec3(5.0, 8.5, 0.0)) < 2e-6);
        assert_unbroken(&lane);
    }
}

#[test]
fn near_cusps_and_zero_handles_stay_finite_and_small() {
    let nudges = [1e-2, 1e-4, 1e-6, 1e-7, 1e-8, 1e-9, 1e-11, 1e-14];
    let near = nudges.map(|x| [[0., 0., 0.], [10. + x, 10., 0.], [0., 10., 0.], [10., 0., 0.]]);
    let short = nudges.map(|x| [[0., 0., 0.], [0., x, 0.], [7., 3., 0.], [7. + x, 3., 0.]]);
    let back = nudges.map(|x| [[0., 0., 0.], [-x, 0., 0.], [7., 0., 0.], [7. - x, 0., 0.]]);
    let zero = [[[0., 0., 0.], [0., 0., 0.], [3., 5., 0.], [5., 5., 0.]]];
    for controls in near.iter().chain(&short).chain(&back).chain(&zero) {
        for (offset, frame_mode) in [
            (Offset::lane_2d(-2.0), FrameMode::Upright),
            (Offset::lane(2.0), FrameMode::Transported),
        ] {
            let options = BakeOptions { up: DVec3::Z, frame_mode, ..BakeOptions::default() };
            let lane = Path::bake(&bezier(controls), &options).unwrap().offset(&offset).unwrap();
            let report = lane.report();
            assert!(report.max_error < 1e-3 && report.cells < 5000, "{report:?} for {controls:?}");
            assert_unbroken(&lane);
        }
    }
}

#[test]
fn a_banked_cusp_and_the_cusps_of_a_lane_are_rounded_too() {
    let options =
        BakeOptions { frame_mode: FrameMode::Transported, ..BakeOptions::with_tolerance(1e-3) };
    let cusp = bezier(&[[0., 0., 0.], [10., 0., 10.], [0., 0., 10.], [10., 0., 0.]]);
    let rolls = Annotations { rolls: vec![0.3, -0.9], ..Annotations::default() };
    let banked = Path::bake(&cusp.with_annotations(rolls).unwrap(), &options).unwrap();
    let bend = bezier(&[[0., 0., 0.], [9., 0.4, 1.], [9., -0.3, 2.], [0., 0.2, 3.]]);
    let doubled = Path::bake(&bend, &options).unwrap().offset(&Offset::lane(1.5)).unwrap();
    for parent in [banked, doubled] {
        assert_unbroken(&parent.offset(&Offset::lane(-0.5)).unwrap());
    }
}

#[test]
fn kinks_left_by_floats_are_not_corners() {
    let rounded: Vec<_> =
        common::track().points().iter().map(|at| at.as_vec3().as_dvec3()).collect();
    let centre = bake(&Curve::bezier(&rounded, false).unwrap());
    let lane = centre.offset(&Offset::lane(0.5)).unwrap();
    for (_, distance) in lane.entries() {
        let beside = lane.to_parent(distance).unwrap().distance;
        assert!(lane.tangent(distance).dot(centre.tangent(beside)) > 0.99, "at {distance}");
    }
}

#[test]
fn far_from_the_origin_and_from_chords_a_lane_is_the_same() {
    let (offset, far) = (Offset::lane(2.0), DVec3::splat(1e7));
    let near = bake(&common::track());
    let chords = Path::bake(near.curve(), &BakeOptions { chords: 64, ..BakeOptions::default() });
    let moved = near.transformed(&DAffine3::from_translation(far)).unwrap();
    let [near, moved, chords] =
        [near, moved, chords.unwrap()].map(|path| path.offset(&offset).unwrap());
    assert_eq!(chords.curve().points(), near.curve().points());
    for distance in along(&near, 100) {
        assert!((moved.position(distance) - far).distance(near.position(distance)) < 1e-5);
    }
}

#[test]
fn a_bad_offset_is_named() {
    let error = bake(&ring(1.0)).offset(&Offset::lane(f64::NAN)).unwrap_err();
    assert!(error.kind() == ErrorKind::NotFinite && error.to_string().contains("sideways"));
    assert!(bake(&ring(1.0)).to_parent(0.0).unwrap_err().to_string().contains("no parent"));
}

/// Each circuit's edges, at its narrowest, lie that far from the centre line and on the tarmac.
#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn lanes_keep_within_the_widths_of_real_circuits() {
    for name in common::CIRCUITS {
        let Some(rows) = common::table(&format!("tracks/{name}.csv")) else { return };
        let curve = Curve::spline(&common::circuit(name).unwrap(), true, 0.5).unwrap();
        let centre = tight(&curve, 1e-4);
        let heading = |knot: usize| curve.derivative(knot as f64).truncate();
        let turning: f64 =
            (0..rows.len()).map(|knot| heading(knot).angle_to(heading(knot + 1))).sum();
        // The normal points to the left, whose width is the last column.
        for (column, sign) in [(2, -1.0), (3, 1.0)] {
            let width = rows.iter().map(|row| row[column]).fold(f64::MAX, f64::min);
            let lane = centre.offset(&Offset::lane_2d(sign * width)).unwrap();
            let expected = centre.length() - sign * width * turning;
            assert!(
                (lane.length() - expected).abs() < 1e-6,
                "{name}: {}",
                lane.length() - expected
            );
            for (knot, row) in rows.iter().enumerate() {
                let at = lane.position(lane.from_parent(0, centre.distance(knot as f64)).unwrap());
                let across = heading(knot)
                    .normalize()
                    .perp_dot(at.truncate() - dvec3(row[0], row[1], 0.0).truncate());
                assert!(
                    (sign * across - width).abs() <= 1e-4 && sign * across <= row[column] + 1e-4
                );
            }
            for distance in along(&lane, 500) {
                let beside = centre.position(lane.to_parent(distance).unwrap().distance);
                assert!((lane.position(distance).distance(beside) - width).abs() <= 2e-4, "{name}");
            }
        }
    }
}

/// Hairpins that the parent's table cannot resolve are corners, not errors as large as the offset.
#[test]
fn lanes_of_lanes_of_degenerate_curves_have_small_bounds() {
    for seed in 0..120 {
        let mut random = common::Random(seed);
        let mut controls: Vec<_> = (0..7).map(|_| random.point(10.0)).collect();
        if seed % 2 == 0 {
            controls.iter_mut().for_each(|point| *point = (*point / 7.0).round() * 5.0);
        }
        match seed % 5 {
            0 => controls[1] = controls[0],
            1 => controls[3] = controls[0] + controls[1] - controls[2],
            _ => {}
        }
        let curve = Curve::bezier(&controls, false).unwrap();
        let curve = curve.with_ups(&[(); 3].map(|()| random.point(1.0))).unwrap();
        let curve = curve.with_rolls(&random.point((seed % 4) as f64 / 3.0).to_array()).unwrap();
        let options = BakeOptions {
            frame_mode: (seed as u32 % 3 + 1).try_into().unwrap(),
            tolerance: (seed % 7 == 0).then_some(1e-3),
            ..BakeOptions::default()
        };
        let mut parent = Path::bake(&curve, &options).unwrap();
        for sideways in [(); 2].map(|()| random.between(-2.0, 2.0)) {
            let lane = parent.offset(&Offset::lane(sideways)).unwrap();
            let error = lane.report().max_error;
            assert!(error < 1e-3, "{error} for seed {seed}");
            assert_unbroken(&lane);
            let is_near_trim = near_trims(&lane, &parent, sideways.abs());
            for distance in along(&lane, 200) {
                let there = lane.to_parent(distance).unwrap().distance;
                let miss =
                    lane.position(distance).distance(parent.position(there)) - sideways.abs();
                // The way round a loop that never crosses is only close to an arc.
                let stands_still = lane.to_parent(distance + 1e-9).unwrap().distance == there;
                assert!(
                    miss.abs() < 1e-2 || stands_still || is_near_trim(there),
                    "{miss} for seed {seed}"
                );
            }
            parent = lane;
        }
    }
}
