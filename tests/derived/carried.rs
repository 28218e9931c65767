//! What a derived path keeps of its parent's frames, channels and markers.

use arcway::glam::{DAffine3, dvec3};
use arcway::{
    Anchor, Annotations, BakeOptions, Channel, Curve, FrameMode, Interpolation, Offset, Path,
};

use crate::along;
use crate::common::points;

fn dressed(closed: bool, frame_mode: FrameMode) -> Path {
    let knots =
        points(&[[0., 0., 0.], [20., 3., 0.], [25., 6., 18.], [5., 2., 24.], [-9., 0., 12.]]);
    let channel = |anchor, interpolation, keys: &[f64], values: &[f64]| Channel {
        anchor,
        interpolation,
        keys: keys.to_vec(),
        values: values.to_vec(),
    };
    let annotations = Annotations {
        ups: knots.iter().map(|knot| dvec3(0.02 * knot.x, 1.0, 0.0)).collect(),
        rolls: vec![0.0, 0.4, 4.5, -0.3, 0.2],
        channels: vec![
            channel(Anchor::Knots, Interpolation::Linear, &[], &[1., 5., 2., 8., 3.]),
            channel(
                Anchor::Distances,
                Interpolation::Step,
                &[-3., 11., 40., 55.],
                &[1., 2., 3., 4.],
            ),
            channel(Anchor::Parameters, Interpolation::Linear, &[0.5, 2.5, 2.5], &[0., 9., 4.]),
        ],
        markers: vec![0.0, 0.5, 2.0, 3.75],
    };
    let curve = Curve::spline(&knots, closed, 0.5).unwrap().with_annotations(annotations).unwrap();
    Path::bake(&curve, &BakeOptions { frame_mode, ..BakeOptions::default() }).unwrap()
}

#[test]
fn slices_reverses_and_lanes_carry_everything() {
    for closed in [false, true] {
        for mode in [FrameMode::Upright, FrameMode::Transported, FrameMode::Authored] {
            let parent = dressed(closed, mode);
            let slice = if closed { parent.slice(50.0, 30.0) } else { parent.slice(5.0, 60.0) };
            let lane = parent.offset(&Offset::lane(0.01));
            let alone = Path::join(&[&parent], closed);
            for (path, markers) in
                [(slice, 3 - usize::from(!closed)), (parent.reversed(), 4), (lane, 4), (alone, 4)]
            {
                let path = path.unwrap();
                for distance in along(&path, 101).skip(1).take(100) {
                    let there = path.to_parent(distance).unwrap().distance;
                    let tilt = path.frame(distance).up.distance(parent.frame(there).up);
                    assert!(tilt < 0.01, "{tilt} in {mode:?} at {distance}");
                    for channel in 0..3 {
                        let own = path.channel(channel, distance).unwrap();
                        assert!((own - parent.channel(channel, there).unwrap()).abs() < 0.01);
                    }
                }
                assert_eq!(path.markers().len(), markers);
                for &marker in path.markers() {
                    let gap = |&at: &f64| parent.position(at).distance(path.position(marker));
                    assert!(parent.markers().iter().any(|at| gap(at) < 0.0101));
                }
            }
        }
    }
}

#[test]
fn a_route_has_the_markers_of_all_its_parts_and_the_channels_that_they_share() {
    let part = dressed(false, FrameMode::Upright);
    let route = Path::join(&[&part, &part], false).unwrap();
    assert_eq!(route.markers().len(), 8);
    let second = route.from_parent(1, 30.0).unwrap();
    assert!((route.channel(0, second).unwrap() - part.channel(0, 30.0).unwrap()).abs() < 1e-9);
    let plain = crate::common::bake(&crate::ring(1.0));
    assert!(Path::join(&[&part, &plain], false).unwrap().channel(0, 0.0).is_err());
}

#[test]
fn a_mirror_image_banks_the_other_way_and_keeps_its_data_in_place() {
    let (path, scale) = (dressed(true, FrameMode::Authored), dvec3(-2.0, 2.0, 2.0));
    let image = path.transformed(&DAffine3::from_scale(scale)).unwrap();
    for distance in along(&path, 53).skip(1).take(52) {
        assert!(
            image.frame(2.0 * distance).up.distance(path.frame(distance).up * scale / 2.0) < 1e-4
        );
        for channel in 0..3 {
            let own = image.channel(channel, 2.0 * distance).unwrap();
            assert!((own - path.channel(channel, distance).unwrap()).abs() < 1e-8);
        }
    }
}

#[test]
fn a_slice_to_the_seam_ends_on_the_step_that_held_there() {
    let corners = points(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 0.]]);
    let steps = Channel::at_knots(&[1.0, 2.0, 3.0, 4.0], Interpolation::Step);
    let curve = Curve::polyline(&corners, true).unwrap().with_channel(steps).unwrap();
    let path = crate::common::bake(&curve);
    let tail = path.slice(0.5, path.length()).unwrap();
    assert_eq!(tail.channel(0, tail.length()).unwrap(), 3.0);
}
