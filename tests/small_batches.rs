//! A few items skip a batch's blocks, and must still get the bits that a large batch gives them.

mod common;

use arcway::glam::{DVec3, dvec3};
use arcway::{
    Axes, Axis, BakeOptions, Crowd, CrowdOptions, Curve, Kinematics, Layout, Path, Placement, Wrap,
};
use bytemuck::{Pod, cast_slice};
use common::{Random, bake, bezier};

const COUNT: usize = 40;

fn paths() -> [Path; 5] {
    let mut random = Random(3);
    let points = [(); 6].map(|()| random.point(20.0));
    let stalling = bezier(&[[0., 0., 0.], [0., 0., 0.], [3., 1., 5.], [3., 1., 5.]]);
    [
        bake(&Curve::catmull_rom(&points, true, 0.5).unwrap()),
        bake(&Curve::polyline(&points, false).unwrap()),
        bake(&Curve::polyline(&[DVec3::ZERO, DVec3::Z, DVec3::Y + DVec3::Z], false).unwrap()),
        bake(&bezier(&[[1., 2., 3.]; 4])),
        Path::bake(&stalling, &BakeOptions { chords: 4, ..BakeOptions::default() }).unwrap(),
    ]
}

fn numbers(seed: u64, reach: f64) -> Vec<f64> {
    let mut random = Random(seed);
    let mut all: Vec<_> = (0..COUNT).map(|_| random.between(-0.3, 1.2) * reach).collect();
    all[..4].copy_from_slice(&[0.0, reach, -0.0, f64::NAN]);
    all
}

/// `batch` is given the index of its first item, and returns whether it succeeded.
#[track_caller]
fn assert_any_size_agrees<T: Pod>(batch: impl Fn(usize, &mut [T]) -> bool) {
    let in_batches_of = |size: usize| {
        let mut out = [T::zeroed(); COUNT];
        for (number, out) in out.chunks_mut(size).enumerate() {
            let has_the_nan = number == 3 / size;
            assert_eq!(batch(number * size, out), !has_the_nan);
        }
        cast_slice::<T, u32>(&out).to_vec()
    };
    for size in 1..=5 {
        assert_eq!(in_batches_of(size), in_batches_of(COUNT), "batches of {size}");
    }
}

fn check_layout<const N: usize>(path: &Path, layout: Layout) {
    let (distances, speeds, lanes) = (numbers(1, path.length()), numbers(2, -9.0), numbers(3, 2.0));
    for axes in [Axes::GODOT, Axes::UNREAL, Axes::new(Axis::NegY, Axis::NegX).unwrap()] {
        let placement = Placement { layout, axes, origin: dvec3(1.0, 0.0, -2.0) };
        assert_any_size_agrees::<[f32; N]>(|first, out| {
            path.transforms(&distances[first..][..out.len()], &placement, out).is_ok()
        });
        assert_any_size_agrees::<[f32; N]>(|first, out| {
            let items = first..first + out.len();
            let travels = &mut distances[items.clone()].to_vec();
            let crowd = Crowd { travels, speeds: &speeds[items.clone()], lanes: &lanes[items] };
            let options = CrowdOptions { wrap: Wrap::PingPong, face_tangent: false, placement };
            path.advance_crowd(crowd, 0.5, &options, out).is_ok()
        });
    }
}

#[test]
fn transforms_and_crowds_in_every_layout() {
    for path in &paths() {
        check_layout::<12>(path, Layout::Rows3x4);
        check_layout::<12>(path, Layout::Columns3x4);
        check_layout::<16>(path, Layout::Columns4x4);
        check_layout::<3>(path, Layout::Position);
        check_layout::<4>(path, Layout::Rotation);
        check_layout::<7>(path, Layout::Pose);
        check_layout::<8>(path, Layout::Rows2x4);
        check_layout::<6>(path, Layout::Columns2x3);
        check_layout::<2>(path, Layout::Position2d);
        check_layout::<3>(path, Layout::Pose2d);
    }
}

#[test]
fn derivatives_and_headings() {
    for path in &paths() {
        let all = numbers(1, path.length());
        let some = |first: usize, count: usize| &all[first..][..count];
        assert_any_size_agrees::<DVec3>(|first, out| {
            path.curvatures(some(first, out.len()), out).is_ok()
        });
        assert_any_size_agrees::<DVec3>(|first, out| {
            path.normals(some(first, out.len()), out).is_ok()
        });
        assert_any_size_agrees::<f64>(|first, out| {
            path.headings(some(first, out.len()), out).is_ok()
        });
        assert_any_size_agrees::<Kinematics>(|first, out| {
            let speeds = &[3.0; COUNT][..out.len()];
            path.kinematics_batch(some(first, out.len()), speeds, speeds, out).is_ok()
        });
    }
}
