//! What each frame mode promises.

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, ErrorKind, FrameMode, Path};
use proptest::prelude::*;

use crate::common::{self, bake, seeded};
use crate::{
    BLENDS, MODES, along, assert_continuous, assert_near, bake_as, bake_blended, level, tangle,
    transport,
};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn frames_are_orthonormal_and_continuous(seed: u64, closed: bool, blend in 0..3usize) {
        let curve = tangle(seed, closed);
        MODES.into_iter().for_each(|mode| assert_continuous(&bake_blended(&curve, mode, BLENDS[blend])));
    }

    #[test]
    fn upright_is_level_under_80_degrees(seed: u64, closed: bool, flat: bool, chords in 0..2u32) {
        let mut random = common::Random(seed);
        let squash = dvec3(1.0, 3.0, if flat { 0.0 } else { 0.3 });
        let curve = Curve::catmull_rom(&[(); 9].map(|()| random.point(9.0) * squash), closed, 0.5).unwrap();
        let up = if flat { DVec3::Y } else { dvec3(0.1, 2.0, -0.1) };
        let path = Path::bake(&curve, &BakeOptions { up, chords: 20 * chords, ..BakeOptions::default() }).unwrap();
        assert_continuous(&path);
        for at in along(&path, 5000) {
            let (frame, tangent) = (path.frame(at), curve.derivative(path.parameter(at)).normalize());
            if tangent.dot(up.normalize()).abs() < 80f64.to_radians().sin() {
                // A cell with a steep part follows the exact curve, and any other its own tangent.
                let is_plain = frame.up.distance(level(frame.forward, up)) < 1e-12;
                prop_assert!(is_plain || frame.right().dot(level(tangent, up)).abs() < 2e-5 && frame.up.dot(up) > 0.0);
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
            let frame = path.frame(path.distance(to));
            assert_near(frame.up, level(frame.forward, up), 2e-5);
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
    assert_eq!(bytes(DVec3::Y), bytes(dvec3(0.6, 0.8, 0.0)));
    assert!(bytes(DVec3::Y) < bytes(DVec3::X));
}

#[test]
fn the_default_mode_uses_ups_if_there_are_any() {
    let line = Curve::polyline(&[DVec3::ZERO, 10.0 * DVec3::X], false).unwrap();
    let inverted = line.with_ups(&[DVec3::NEG_Y; 2]).unwrap();
    assert_near(bake(&inverted).frame(4.0).up, DVec3::NEG_Y, 1e-12);
    assert_near(bake_as(&inverted, FrameMode::Upright).frame(4.0).up, DVec3::Y, 0.0);
    assert_near(bake(&line).frame(4.0).up, DVec3::Y, 0.0);
    assert_eq!(BakeOptions::default().frame_mode_for(&inverted), FrameMode::Authored);
    assert_eq!(BakeOptions::default().frame_mode_for(&line), FrameMode::Upright);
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

/// Either way round is as short for a half turn, and rounding must not choose.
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
            assert!(gap < 1e-4 || all_steep, "{gap} at {at} for seed {seed}");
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
