//! One small asset of every kind.

use arcway::glam::{DVec3, dvec3};
use arcway::*;

use crate::common::{bake, bezier, points, test_cubic};

pub fn knots() -> Vec<DVec3> {
    points(&[
        [0., 0., 0.],
        [4., 1., 3.],
        [9., -2., 4.],
        [11., 3., -2.],
        [5., 6., -5.],
        [-2., 2., -4.],
    ])
}

pub fn trajectories() -> [Trajectory; 4] {
    [
        Trajectory::linear(),
        Trajectory::sine(1.3, 0.5, true, 2.0).unwrap(),
        Trajectory::polynomial(&[1.0, -3.0, 0.5]).unwrap(),
        Trajectory::random_spline(7, 3, 1.5).unwrap(),
    ]
}

/// A closed curve with every kind of annotation.
pub fn annotated() -> Curve {
    let annotations = Annotations {
        ups: vec![dvec3(0.1, 1.0, 0.0); 6],
        rolls: vec![0.0, 0.1, 0.2, 0.3, 0.2, 0.1],
        channels: vec![
            Channel::at_knots(&[1.0, 2.0, 3.0, 2.0, 5.0, 1.0], Interpolation::Smooth),
            Channel::at_distances(&[1.0, 20.0], &[7.0, 9.0], Interpolation::Linear),
            Channel::at_parameters(&[0.5, 4.0], &[1.0, 0.0], Interpolation::Step),
        ],
        markers: vec![0.25, 3.0],
    };
    Curve::catmull_rom(&knots(), true, 0.5).unwrap().with_annotations(annotations).unwrap()
}

/// Enough knots for a tree of boxes and an index of knots.
pub fn zigzag() -> Vec<DVec3> {
    (0..34).map(|step| dvec3(step.into(), 0.0, (step * step % 7).into())).collect()
}

pub fn curves() -> Vec<Curve> {
    let (knots, leg) =
        (knots(), Leg { from: DVec3::ZERO, to: dvec3(9., 0., 1.), offset: DVec3::Y });
    let mut curves = vec![
        test_cubic(),
        annotated(),
        bezier(&[[0., 0., 0.], [4., 4., 0.], [0., 4., 0.], [4., 0., 0.]]),
        bezier(&[[1., 2., 3.]; 4]),
        Curve::new(CurveKind::Hermite, &knots, false, 0.0).unwrap(),
        Curve::polyline(&[knots[0], knots[1], knots[1], knots[2]], true).unwrap(),
        Curve::spline(&knots, false, 0.5).unwrap(),
        Curve::b_spline(&knots, true).unwrap(),
        Curve::arc(knots[0], knots[1], DVec3::Y, 20.0).unwrap(),
        Curve::rounded_polyline(&knots, false, 1.0).unwrap(),
        Curve::polyline(&zigzag(), false).unwrap(),
    ];
    let (ring, arc) = (bake(&curves[7]), bake(&curves[8]));
    let derived = [
        bake(&test_cubic()).offset(&Offset::lane_2d(0.2)),
        ring.slice(0.8 * ring.length(), 1.1 * ring.length()),
        arc.slice(1.0, 9.0),
        bake(&annotated()).slice(3.0, 15.0),
        bake(&curves[5]).offset(&Offset::lane(0.3)),
    ];
    curves.extend(derived.map(|path| path.unwrap().curve().clone()));
    curves.extend(trajectories().map(|swing| Curve::from_trajectory(&swing, &leg).unwrap()));
    curves
}

/// Every curve in full cells and in compact ones, unless it is made of lines.
pub fn paths() -> Vec<Path> {
    let plain = BakeOptions::default();
    let special = [
        (test_cubic(), BakeOptions { chords: 5, ..plain }),
        (test_cubic(), BakeOptions::with_tolerance(1e-11)),
        (annotated(), BakeOptions { frame_mode: FrameMode::Authored, ..plain }),
        (
            annotated(),
            BakeOptions { frame_mode: FrameMode::Transported, up: 3.0 * DVec3::Z, ..plain },
        ),
    ];
    let loose = BakeOptions::with_tolerance(1e-3);
    let both = |curve: Curve| [(curve.clone(), plain), (curve, loose)];
    let all = curves().into_iter().flat_map(both).chain(special);
    all.map(|(curve, options)| Path::bake(&curve, &options).unwrap()).collect()
}

/// The file of every sample.
pub fn files() -> Vec<Vec<u8>> {
    let (paths, curves) = (paths(), curves());
    let others = curves.iter().map(Curve::save).chain(trajectories().map(|swing| swing.save()));
    paths.iter().map(Path::save).chain(others).collect()
}
