//! Small inputs of the kinds that break other libraries' frames.

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, FrameMode, Path};

use crate::common::{bezier, points};
use crate::{MODES, along, assert_continuous, assert_near, assert_orthonormal, bake_as, tangle};

#[test]
fn zero_handles_have_their_limiting_frames() {
    #[rustfmt::skip]
    let curve = bezier(&[
        [0., 0., 0.], [0., 0., 0.], [3., 0., 5.], [5., 0., 5.],
        [7., 0., 5.], [10., 0., 0.], [10., 0., 0.],
    ]);
    for mode in MODES {
        let path = bake_as(&curve.with_ups(&[DVec3::Y; 3]).unwrap(), mode);
        assert!((path.length() - 14.5193294).abs() < 1e-7);
        assert_near(path.frame(0.0).forward, [0.514495755, 0.0, 0.857492926], 3e-4);
        assert_near(path.frame(0.01).forward, [0.517597901, 0.0, 0.85562399], 3e-4);
        assert_near(path.frame(path.length()).forward, [0.514495755, 0.0, -0.857492926], 3e-4);
        along(&path, 500).for_each(|at| assert_near(path.frame(at).up, DVec3::Y, 1e-9));
    }
}

#[test]
fn a_stop_or_a_level_reversal_keeps_the_up() {
    let stop = bezier(&[[0., 0., 0.], [4., 0., 3.], [0., 0., 0.], [4., 0., 3.]]);
    let cusp = bezier(&[[0., 0., 0.], [10., 0., 10.], [0., 0., 10.], [10., 0., 0.]]);
    for mode in [FrameMode::Upright, FrameMode::Transported] {
        let frame = bake_as(&stop, mode).frame(2.5);
        assert_near(frame.position, [2.0, 0.0, 1.5], 1e-5);
        assert_near(frame.forward, [0.8, 0.0, 0.6], 3e-4);
        assert_near(frame.up, DVec3::Y, 1e-9);
        let path = bake_as(&cusp, mode);
        along(&path, 500).for_each(|at| assert_near(path.frame(at).up, DVec3::Y, 1e-9));
    }
}

#[test]
fn a_hairpin_inside_one_chord_has_a_continuous_up() {
    let points = points(&[
        [-21.8497009, -3.37478566, -21.2184505],
        [-9.60691643, -3.37626672, -28.2973251],
        [-12.1876488, -3.37647581, -18.6363258],
        [-19.2671032, -3.37577939, -30.8791962],
    ]);
    let floats: Vec<_> = points.iter().map(|point| point.map(|x| f64::from(x as f32))).collect();
    let options =
        BakeOptions { chords: 16, frame_mode: FrameMode::Transported, ..Default::default() };
    let path = Path::bake(&Curve::bezier(&floats, false).unwrap(), &options).unwrap();
    assert_continuous(&path);
    // Across the hairpin, the up turns no faster than the tangent.
    let frame = |step: i32| path.frame(9.139_749_904_573_67 + 1e-8 * f64::from(step));
    for (before, after) in (-20_000..20_000).map(|step| (frame(step), frame(step + 1))) {
        assert!(before.up.distance(after.up) <= before.forward.distance(after.forward) + 1e-4);
    }
}

/// A near-zero handle that points anywhere, and a point that is almost repeated.
#[test]
fn a_wiggle_does_not_turn_the_frames_beyond_it() {
    for seed in 0..20 {
        let mut random = crate::common::Random(seed);
        let [a, b, knot, c, d, end] = [(); 6].map(|()| random.point(20.0));
        let chain = |[x, y, z, w]: [DVec3; 4]| {
            let points = [a, a + x, b, knot, knot + y, knot + z, knot + w, c, d, end];
            let curve = Curve::bezier(&points, false).unwrap();
            curve.with_ups(&[DVec3::X, DVec3::Y, DVec3::Y, DVec3::Z]).unwrap()
        };
        let (clean, dirty) = (chain([DVec3::ZERO; 4]), chain([(); 4].map(|()| random.point(1e-6))));
        for mode in MODES {
            let (clean, dirty) = (bake_as(&clean, mode), bake_as(&dirty, mode));
            for at in along(&clean, 50).skip(1) {
                assert_near(dirty.frame(at).up, clean.frame(at).up, 2e-3);
            }
        }
    }
}

#[test]
fn a_vertical_loop_does_not_flip() {
    #[rustfmt::skip]
    let curve = bezier(&[
        [0., 0., 0.], [5.5, 0., 0.], [10., 4.5, 0.], [10., 10., 0.], [10., 15.5, 0.], [5.5, 20., 0.],
        [0., 20., 0.], [-5.5, 20., 0.], [-10., 15.5, 0.], [-10., 10., 0.], [-10., 4.5, 0.],
        [-5.5, 0., 0.], [0., 0., 0.],
    ]);
    let path = bake_as(&curve, FrameMode::Transported);
    for (share, up) in [(0.25, DVec3::NEG_X), (0.5, DVec3::NEG_Y), (0.75, DVec3::X)] {
        assert_near(path.frame(share * path.length()).up, up, 3e-4);
    }
    assert_near(path.frame(16.0).up, [-0.999555808, -0.0298024539, 0.0], 3e-4);
    along(&path, 500).for_each(|at| assert_near(path.frame(at).right(), DVec3::Z, 1e-9));
    assert_continuous(&bake_as(&curve, FrameMode::Upright));
}

#[test]
fn a_closed_path_spreads_its_leftover_twist_by_distance() {
    let knots =
        points(&[[0., 0., 0.], [10., 0., 0.], [10., 6., 8.], [0., 8., 10.], [-4., -3., 5.]]);
    let closed = Curve::catmull_rom(&knots, true, 0.0).unwrap();
    // The same shape with its first knot repeated, as Godot would have it.
    let places = [0.0, 1.0, 2.0, 3.0, 4.0, 0.0];
    let slopes = places.map(|t| closed.derivative(t));
    let open =
        Curve::hermite(&places.map(|t| closed.position(t)), &slopes, &slopes, false).unwrap();
    for curve in [closed, open] {
        let path = bake_as(&curve, FrameMode::Transported);
        for end in [0.0, path.length()] {
            assert_near(path.frame(end).up, [-0.186289868, 0.980239545, 0.0665320958], 1e-7);
        }
        assert_near(
            path.frame(path.length() / 2.0).up,
            [-0.0288172225, 0.486905595, -0.8729791],
            3e-4,
        );
    }
}

#[test]
fn frames_do_not_depend_on_scale_or_place() {
    let curve = tangle(5, true);
    for (scale, shift) in [(1e-100, 0.0), (1e100, 0.0), (1.0, 1e7)] {
        let moved: Vec<_> = curve.points().iter().map(|&point| point * scale + shift).collect();
        let moved = Curve::catmull_rom(&moved, true, 0.5).unwrap();
        let moved = moved.with_annotations(curve.annotations().clone()).unwrap();
        for mode in MODES {
            let (path, moved) = (bake_as(&curve, mode), bake_as(&moved, mode));
            for at in along(&path, 200) {
                assert_near(moved.frame(at * scale).up, path.frame(at).up, 5e-3);
                assert!(moved.curvature(at * scale).is_finite());
            }
        }
    }
}

#[test]
fn degenerate_paths_have_sound_frames() {
    let shapes = [
        bezier(&[[0.1, 0.1, 0.]; 4]),
        bezier(&[[0., 0., 0.], [0., 0., 0.], [0., 5., 0.], [0., 5., 0.]]),
        bezier(&[[0., 0., 0.], [10., 10., 0.], [0., 10., 0.], [10., 0., 0.]]),
        bezier(&[[0., 0., 0.], [0., 9., 0.], [0., -4., 0.], [0., 2., 0.]]),
        Curve::polyline(&[DVec3::ZERO, DVec3::Y, DVec3::Y, dvec3(1e12, 1., 0.), DVec3::Z], true)
            .unwrap(),
    ];
    for curve in shapes {
        let knots = curve.knot_count();
        let rolls: Vec<f64> = (0..knots).map(|knot| knot as f64).collect();
        let plain = curve.with_ups(&vec![DVec3::Y; knots]).unwrap();
        for curve in [plain.with_rolls(&rolls).unwrap(), plain] {
            for (frame_mode, chords) in
                MODES.into_iter().flat_map(|mode| [(mode, 0), (mode, 3), (mode, 8)])
            {
                let options = BakeOptions { frame_mode, chords, ..BakeOptions::default() };
                let path = Path::bake(&curve, &options).unwrap();
                assert!(path.report().bytes < 200_000);
                for at in
                    along(&path, 96).chain(path.entries().map(|entry| entry.1)).chain([f64::NAN])
                {
                    assert_orthonormal(&path, at);
                    assert!(path.curvature(at).is_finite() && path.normal(at).is_normalized());
                }
            }
        }
    }
}
