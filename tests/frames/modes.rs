//! What each frame mode and the rolls promise.

use std::f64::consts::{FRAC_PI_2, PI};

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, ErrorKind, FrameMode, Path};
use proptest::prelude::*;

use crate::common::{self, bake, bezier, seeded};
use crate::{MODES, along, assert_continuous, assert_near, bake_as, rolled, tangle, transport};

fn level(tangent: DVec3, up: DVec3) -> DVec3 {
    up.reject_from(tangent).normalize()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn frames_are_orthonormal_and_continuous(seed: u64, closed: bool) {
        let curve = tangle(seed, closed);
        MODES.into_iter().for_each(|mode| assert_continuous(&bake_as(&curve, mode)));
    }

    #[test]
    fn upright_is_level_under_80_degrees(seed: u64, closed: bool, flat: bool, chords in 0..2u32) {
        let mut random = common::Random(seed);
        let squash = dvec3(1.0, 3.0, if flat { 0.0 } else { 0.3 });
        let curve = Curve::catmull_rom(&[(); 9].map(|()| random.point(9.0) * squash), closed, 0.5).unwrap();
        let up = if flat { DVec3::Y } else { dvec3(0.1, 2.0, -0.1) };
        let path = Path::bake(&curve, &BakeOptions { up, chords: 20 * chords, ..BakeOptions::default() }).unwrap();
        assert_continuous(&path);
        for frame in along(&path, 5000).map(|at| path.frame(at)) {
            if frame.forward.dot(up.normalize()).abs() < 80f64.to_radians().sin() {
                assert_near(frame.up, level(frame.forward, up), 1e-12);
            }
        }
    }

    #[test]
    fn transported_has_no_twist(seed: u64) {
        let curve = tangle(seed, false).with_rolls(&[]).unwrap();
        let path = bake_as(&curve, FrameMode::Transported);
        let mut up = level(curve.derivative(0.0), DVec3::Y);
        for step in 0..18 {
            let [from, to] = [step, step + 1].map(|step| f64::from(step) / 3.0);
            up = transport(&curve, up, from, to);
            assert_near(path.frame(path.distance(to)).up, up, 3e-4);
        }
    }

    #[test]
    fn authored_pins_each_knot_and_spreads_the_mismatch_in_t(seed: u64, closed: bool) {
        let curve = tangle(seed, closed).with_rolls(&[]).unwrap();
        let (path, ups) = (bake_as(&curve, FrameMode::Authored), &curve.annotations().ups);
        let pinned = |knot: usize| level(curve.derivative(knot as f64), ups[knot % ups.len()]);
        for knot in 0..curve.segment_count() {
            let t = knot as f64;
            assert_near(path.frame(path.distance(t)).up, pinned(knot), 1e-9);
            let (end, goal) = (transport(&curve, pinned(knot), t, t + 1.0), pinned(knot + 1));
            let mismatch = end.cross(goal).dot(curve.derivative(t + 1.0).normalize()).atan2(end.dot(goal));
            let (carried, frame) = (transport(&curve, pinned(knot), t, t + 0.3), path.frame(path.distance(t + 0.3)));
            assert_near(frame.up, rolled(carried, frame.forward, 0.3 * mismatch), 3e-4);
        }
    }

    #[test]
    fn rolls_are_linear_in_t_on_every_mode(seed: u64, closed: bool) {
        let curve = tangle(seed, closed);
        let rolls = &curve.annotations().rolls;
        for mode in MODES {
            let (path, plain) = (bake_as(&curve, mode), bake_as(&curve.with_rolls(&[]).unwrap(), mode));
            for at in along(&path, 300) {
                let (t, base) = (path.parameter(at), plain.frame(at));
                let [from, to] = [0, 1].map(|next| rolls[(t as usize + next) % rolls.len()]);
                assert_near(path.frame(at).up, rolled(base.up, base.forward, from + t.fract() * (to - from)), 4e-5);
            }
        }
    }
}

#[test]
fn a_roll_follows_t_through_zero_handles_and_many_turns() {
    let curve = bezier(&[[0., 0., 0.], [0., 0., 0.], [0., 0., -10.], [0., 0., -10.]]);
    for turn in [FRAC_PI_2, -40.0 * PI] {
        let path = bake(&curve.with_rolls(&[0.0, turn]).unwrap());
        for t in [0.0, 1e-3, 0.01, 0.2, 0.5, 0.77, 0.999, 1.0] {
            assert_near(
                path.frame(path.distance(t)).up,
                [(turn * t).sin(), (turn * t).cos(), 0.0],
                1e-4,
            );
        }
    }
}

#[test]
fn a_lift_shaft_turns_from_its_entry_to_its_exit() {
    let corners = [DVec3::NEG_X, DVec3::ZERO, dvec3(0., 8., 0.), dvec3(0., 8., 1.)];
    let path = bake(&Curve::polyline(&corners, false).unwrap());
    assert_near(path.frame(1.0).up, DVec3::NEG_X, 1e-9);
    assert_near(path.frame(5.0).up, dvec3(-1., 0., -1.).normalize(), 2e-5);
    assert_near(path.frame(9.0 - 1e-9).up, DVec3::NEG_Z, 2e-5);
    assert_near(path.frame(9.0).up, DVec3::Y, 1e-15);
    // With only an exit, it is already turned for it.
    let path = bake(&Curve::polyline(&corners[1..], false).unwrap());
    along(&path, 9).take(8).for_each(|at| assert_near(path.frame(at).up, DVec3::NEG_Z, 1e-9));
}

#[test]
fn a_steep_stretch_may_cross_the_seam_or_be_the_whole_path() {
    let ring = Curve::circle(DVec3::ZERO, DVec3::X, dvec3(0.0, 0.05, 1.0)).unwrap();
    assert_continuous(&bake(&ring));
    let coil =
        |step: i32| dvec3(f64::from(step).cos(), 5.68 * f64::from(step), f64::from(step).sin());
    assert_continuous(&bake(
        &Curve::spline(&(0..40).map(coil).collect::<Vec<_>>(), false, 0.0).unwrap(),
    ));
}

#[test]
fn level_paths_store_nothing() {
    let flat = common::winding(3, 64, 31.0, 0.0);
    let bytes = |up: DVec3| {
        Path::bake(&flat, &BakeOptions { up, ..BakeOptions::default() }).unwrap().report().bytes
    };
    assert_eq!(bytes(DVec3::Y), bytes(dvec3(0.5, 1.0, 0.0)));
    assert!(bytes(DVec3::Y) < bytes(DVec3::X));
}

#[test]
fn missing_ups_and_endless_rolls_are_refused() {
    let options = BakeOptions { frame_mode: FrameMode::Authored, ..BakeOptions::default() };
    assert!(
        Path::bake(&common::test_cubic(), &options).unwrap_err().to_string().contains("no ups")
    );
    let spun = common::test_cubic().with_rolls(&[0.0, 1e9]).unwrap();
    let error = Path::bake(&spun, &BakeOptions::default()).unwrap_err();
    assert!(error.kind() == ErrorKind::LimitExceeded && error.to_string().contains("rolls[0]"));
}

/// A 2D path's frames have a closed form. The same path turned about the world's up has not, and
/// is fitted. Either way round is as short for a half turn, and both must take the same one.
#[test]
fn a_2d_path_has_the_frames_of_any_upright_plane() {
    let turn = arcway::glam::DAffine3::from_rotation_y(0.7);
    for seed in 0..120 {
        let mut random = common::Random(seed);
        let (closed, count) = (seed % 2 == 0, 3 + seed as usize % 7);
        let mut knots: Vec<_> = (0..count).map(|_| random.point(9.0) * dvec3(1., 3., 0.)).collect();
        if seed % 5 == 0 {
            knots.iter_mut().for_each(|knot| *knot = (*knot / 6.0).round());
        }
        let curve = match seed % 3 == 0 || seed % 5 == 0 {
            true => Curve::polyline(&knots, closed),
            false => Curve::catmull_rom(&knots, closed, 0.5),
        };
        let flat = bake(&curve.unwrap());
        let turned = flat.transformed(&turn).unwrap();
        assert_continuous(&flat);
        let all_steep = along(&flat, 300).all(|at| flat.tangent(at).y.abs() > 0.98);
        let distances: Vec<_> = (0..997).map(|_| random.between(0.0, flat.length())).collect();
        let mut frames = vec![flat.frame(0.0); distances.len()];
        flat.frames(&distances, &mut frames).unwrap();
        for (&at, frame) in distances.iter().zip(frames) {
            assert_eq!(frame, flat.frame(at));
            let other = turn.inverse().transform_vector3(turned.frame(at).up);
            let gap = frame.up.distance(other);
            assert!(gap < 0.02 || all_steep, "{gap} at {at} for seed {seed}");
        }
    }
}

#[test]
fn opposite_ups_are_joined_by_a_right_handed_roll() {
    for seed in 0..40 {
        let mut random = common::Random(seed);
        let (way, chords) = (random.point(1.0), seed as u32 % 2);
        let up = random.point(1.0).reject_from(way).normalize();
        let curve = Curve::polyline(&[DVec3::ZERO, way], false).unwrap().with_ups(&[up, -up]);
        let options = BakeOptions { frame_mode: FrameMode::Authored, chords, ..Default::default() };
        let path = Path::bake(&curve.unwrap(), &options).unwrap();
        assert_near(path.frame(0.5 * path.length()).up, way.normalize().cross(up), 1e-4);
    }
}

/// Over a short enough chord, the square of the velocity by distance would be past all doubles.
#[test]
fn a_loop_in_one_tiny_chord_has_few_and_sound_frames() {
    for frame_mode in [FrameMode::Upright, FrameMode::Transported] {
        for (gap, length) in [(1e-20, 1e-20), (1e-160, 0.0), (1e-280, 0.0)] {
            let ends = [DVec3::ZERO, dvec3(2.0, 6.0, 0.0), dvec3(8.0, -2.0, 0.0), DVec3::Z * gap];
            let options = BakeOptions { chords: 1, frame_mode, ..Default::default() };
            let path = Path::bake(&Curve::bezier(&ends, false).unwrap(), &options).unwrap();
            assert!(path.report().bytes < 100_000, "{gap:e}: {:?}", path.report());
            assert!((path.length() - length).abs() <= 1e-15 * length);
            along(&path, 10).for_each(|at| crate::assert_orthonormal(&path, at));
            assert_eq!(Path::load(&path.save()).unwrap().length(), path.length());
        }
    }
}
