use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, ErrorKind, Path};

use crate::common::{self, bake, bezier};
use crate::{awkward_paths, rounding, samples, square};

fn polyline(path: &Path, tolerance: f64) -> Vec<DVec3> {
    let count = path.polyline::<DVec3>(tolerance, DVec3::ZERO, &mut []).unwrap();
    let mut line = vec![DVec3::NAN; count];
    assert_eq!(path.polyline(tolerance, DVec3::ZERO, &mut line), Ok(count));
    line
}

#[test]
fn bounds_follow_the_curve_and_not_its_handles() {
    let path = bake(&bezier(&[[0., 0., 2.], [0., 4., 2.], [10., 4., 2.], [10., 0., 2.]]));
    let (low, high) = path.bounds();
    assert!(low.distance(dvec3(0., 0., 2.)) <= path.report().max_error, "{low}");
    assert!(high.distance(dvec3(10., 3., 2.)) <= path.report().max_error, "{high}");
    assert_eq!(square().bounds(), (DVec3::ZERO, dvec3(10., 10., 0.)));
}

#[test]
fn bounds_hold_every_sample_and_little_more() {
    for (name, path) in awkward_paths() {
        let ((low, high), start) = (path.bounds(), path.position(0.0));
        let (least, most) = samples(&path)
            .iter()
            .fold((start, start), |(least, most), &(_, at)| (least.min(at), most.max(at)));
        for room in [least - low, high - most] {
            assert!(room.min_element() >= -rounding(&path, start), "{name}: {room}");
            assert!(room.max_element() <= 1e-5 * low.distance(high), "{name}: {room}");
        }
    }
}

#[test]
fn a_polyline_stays_within_its_tolerance() {
    for (name, path) in awkward_paths() {
        for tolerance in [1e-2, 1e-4, 1e-6].map(|share| share * path.length()) {
            let line = polyline(&path, tolerance);
            assert_eq!(
                [line[0], line[line.len() - 1]],
                [0.0, path.length()].map(|at| path.position(at))
            );
            let drawn = bake(&Curve::polyline(&line, false).unwrap());
            for (distance, position) in samples(&path).into_iter().step_by(3) {
                assert!(drawn.closest(position).unwrap().gap <= tolerance, "{name}: {distance}");
            }
        }
    }
}

#[test]
fn a_polyline_has_few_points_and_a_limit() {
    assert_eq!(polyline(&square(), 1e-3).len(), 5);
    let straight = bezier(&[[0., 0., 0.], [0., 0., 0.], [9., 3., 0.], [9., 3., 0.]]);
    assert_eq!(polyline(&bake(&straight), 1e-3).len(), 2);
    let path = bake(&common::test_cubic());
    assert!(polyline(&path, 0.01).len() < 45);
    let error = path.polyline::<DVec3>(1e-300, DVec3::ZERO, &mut []).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}
