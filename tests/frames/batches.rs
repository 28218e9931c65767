//! Batches give the bits of single calls, in every layout and for every choice of axes.

use arcway::glam::{DMat3, DVec3, Mat4, Vec2, Vec3, dvec3};
use arcway::{Axes, Axis, BakeOptions, Frame, Kinematics, Layout, Path, Placement};
use bytemuck::Zeroable;

use crate::common::{self, Random, bake, bezier};
use crate::{MODES, allocations, assert_near, bake_as, tangle};

const AXES: [(Axis, DVec3); 6] = [
    (Axis::X, DVec3::X),
    (Axis::Y, DVec3::Y),
    (Axis::Z, DVec3::Z),
    (Axis::NegX, DVec3::NEG_X),
    (Axis::NegY, DVec3::NEG_Y),
    (Axis::NegZ, DVec3::NEG_Z),
];

fn paths() -> Vec<Path> {
    let stalling = bezier(&[[0., 0., 0.], [0., 0., 0.], [3., 1., 5.], [3., 1., 5.]]);
    let chords =
        Path::bake(&stalling, &BakeOptions { chords: 4, ..BakeOptions::default() }).unwrap();
    let mut paths = vec![bake(&common::track()), bake(&bezier(&[[1., 2., 3.]; 4])), chords];
    paths.extend(MODES.map(|mode| bake_as(&tangle(9, true), mode)));
    paths
}

fn distances(path: &Path) -> Vec<f64> {
    let mut random = Random(4);
    let mut all: Vec<_> = (0..201).map(|_| random.between(-0.2, 1.2) * path.length()).collect();
    all.extend([0.0, path.length()]);
    all
}

fn floats<const N: usize>(path: &Path, layout: Layout, axes: Axes, origin: DVec3) -> Vec<[f32; N]> {
    let distances = distances(path);
    let mut out = vec![[f32::NAN; N]; distances.len()];
    path.transforms(&distances, &Placement { layout, axes, origin }, &mut out).unwrap();
    out
}

#[test]
fn batches_match_single_calls_and_allocate_nothing() {
    for path in paths() {
        let (all, count) = (distances(&path), 203);
        let (mut frames, mut motions) =
            (vec![Frame::zeroed(); count], vec![Kinematics::default(); count]);
        let (mut bends, mut normals, mut headings) =
            (vec![DVec3::ZERO; count], vec![Vec2::ZERO; count], vec![0.0; count]);
        let mut matrices = vec![Mat4::ZERO; count];
        let ((), usage) = allocations::measure(|| {
            path.frames(&all, &mut frames).unwrap();
            path.kinematics_batch(&all, &all, &[], &mut motions).unwrap();
            path.curvatures(&all, &mut bends).unwrap();
            path.normals(&all, &mut normals).unwrap();
            path.headings(&all, &mut headings).unwrap();
            path.transforms(&all, &Layout::Columns4x4.into(), &mut matrices).unwrap();
            for (index, &at) in all.iter().enumerate() {
                assert_eq!(bytemuck::bytes_of(&frames[index]), bytemuck::bytes_of(&path.frame(at)));
                assert_eq!(motions[index], path.kinematics(at, at, 0.0).unwrap());
                assert_eq!((bends[index], headings[index]), (path.curvature(at), path.heading(at)));
                assert_eq!(normals[index], path.normal(at).as_vec2());
            }
        });
        assert_eq!(usage.allocations, 0);
    }
}

#[test]
fn every_pair_of_axes_gives_the_rotation_that_aims_them() {
    let path = bake_as(&tangle(2, false), MODES[1]);
    for ((forward, ahead), (up, above)) in AXES.into_iter().flat_map(|a| AXES.map(|b| (a, b))) {
        assert_eq!(Axes::new(forward, up).is_ok(), ahead.dot(above) == 0.0);
        let Ok(axes) = Axes::new(forward, up) else { continue };
        let rotations = floats::<4>(&path, Layout::Rotation, axes, DVec3::ZERO);
        for (at, written) in distances(&path).into_iter().zip(rotations) {
            let frame = path.frame(at);
            let rotation = frame.rotation(axes);
            assert_near(rotation * ahead, frame.forward, 1e-12);
            assert_near(rotation * above, frame.up, 1e-12);
            assert!(frame.transform(axes).matrix3.abs_diff_eq(DMat3::from_quat(rotation), 1e-12));
            assert_eq!(written, rotation.as_quat().to_array());
        }
    }
}

#[test]
fn layouts_in_3d_hold_the_transform() {
    let (axes, origin) = (Axes::UNITY, dvec3(3.0, -2.0, 1.0));
    for path in paths() {
        let rows = floats::<12>(&path, Layout::Rows3x4, axes, origin);
        let columns = floats::<12>(&path, Layout::Columns3x4, axes, origin);
        let squares = floats::<16>(&path, Layout::Columns4x4, axes, origin);
        let poses = floats::<7>(&path, Layout::Pose, axes, origin);
        let positions = floats::<3>(&path, Layout::Position, axes, origin);
        for (index, at) in distances(&path).into_iter().enumerate() {
            let frame = Frame { position: path.position(at) - origin, ..path.frame(at) };
            let numbers = frame.transform(axes).to_cols_array().map(|number| number as f32);
            let matrix = Mat4::from(arcway::glam::Affine3A::from_cols_array(&numbers));
            assert_eq!((columns[index], squares[index]), (numbers, matrix.to_cols_array()));
            assert_eq!(rows[index], matrix.transpose().to_cols_array()[..12]);
            assert_eq!([&poses[index][..3], &positions[index]], [&numbers[9..]; 2]);
            assert_eq!(poses[index][3..], frame.rotation(axes).as_quat().to_array());
        }
    }
}

#[test]
fn layouts_in_2d_hold_the_heading_and_normal() {
    let (axes, origin) = (Axes::default(), DVec3::ZERO);
    for path in paths().into_iter().chain([bake(&common::test_cubic())]) {
        let rows = floats::<8>(&path, Layout::Rows2x4, axes, origin);
        let columns = floats::<6>(&path, Layout::Columns2x3, axes, origin);
        let upwards =
            floats::<6>(&path, Layout::Columns2x3, Axes::new(Axis::NegY, Axis::Z).unwrap(), origin);
        let poses = floats::<3>(&path, Layout::Pose2d, axes, origin);
        let positions = floats::<2>(&path, Layout::Position2d, axes, origin);
        for (index, at) in distances(&path).into_iter().enumerate() {
            let (Vec3 { x, y, .. }, normal) =
                (path.position(at).as_vec3(), path.normal(at).as_vec2());
            let ahead = -normal.perp();
            assert_eq!(rows[index], [ahead.x, normal.x, 0.0, x, ahead.y, normal.y, 0.0, y]);
            assert_eq!(columns[index], [ahead.x, ahead.y, normal.x, normal.y, x, y]);
            assert_eq!(upwards[index], [normal.x, normal.y, -ahead.x, -ahead.y, x, y]);
            assert_eq!((poses[index], positions[index]), ([x, y, path.heading(at) as f32], [x, y]));
        }
    }
}

#[test]
fn bad_input_is_named_and_spoils_no_other_item() {
    let (path, mut out) = (bake(&common::test_cubic()), [Vec3::NAN; 3]);
    let error =
        path.transforms(&[1.0, f64::NAN, 2.0], &Layout::Position.into(), &mut out).unwrap_err();
    assert!(error.to_string().contains("distances[1]"));
    assert_eq!(out, [1.0, 0.0, 2.0].map(|at| path.position(at).as_vec3()));
    let error = path.transforms(&[0.0; 3], &Layout::Pose.into(), &mut out).unwrap_err();
    assert!(error.to_string().contains("7 floats"));
}
