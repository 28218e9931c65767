//! New paths from old, against closed forms and dense sampling.

#[path = "../common/allocations.rs"]
mod allocations;
mod banked;
mod carried;
mod cases;
#[path = "../common/mod.rs"]
mod common;
mod flat_lane;
mod inherited;
mod lanes;
#[path = "../common/oracle.rs"]
mod oracle;
mod roads;
mod routes;
mod transforms;

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, Leg, Offset, Path, Trajectory};
use common::{Random, along, bake};

fn tight(curve: &Curve, tolerance: f64) -> Path {
    Path::bake(curve, &BakeOptions::with_tolerance(tolerance)).unwrap()
}

/// One curve of each kind.
fn every_kind(seed: u64, closed: bool) -> Vec<Curve> {
    let mut random = Random(seed);
    let points: Vec<_> = (0..7).map(|_| random.point(10.0)).collect();
    let leg = Leg { from: points[0], to: points[1], offset: points[2] };
    let curves = [
        Curve::bezier(&points[usize::from(closed)..], closed),
        Curve::catmull_rom(&points, closed, 0.5),
        Curve::catmull_rom(&points, closed, 0.0),
        Curve::hermite(&points[..3], &points[2..5], &points[4..], closed),
        Curve::polyline(&points, closed),
        Curve::from_trajectory(&Trajectory::random_spline(seed, 4, 0.5).unwrap(), &leg),
        Curve::spline(&points, closed, 1.0),
        Curve::b_spline(&points, closed),
        Curve::arc(points[0], points[1], points[2], -4.0),
        Curve::circle(points[0], points[1], points[2]),
        Curve::rounded_polyline(&points, closed, 1.5),
    ];
    let mut curves: Vec<_> = curves.into_iter().map(Result::unwrap).collect();
    curves.push(tight(&curves[6], 1e-6).offset(&Offset::lane(0.3)).unwrap().curve().clone());
    curves
}

/// A level circle about the origin, which turns left.
fn ring(radius: f64) -> Curve {
    Curve::circle(DVec3::ZERO, dvec3(radius, 0.0, 0.0), DVec3::Y).unwrap()
}

#[test]
fn distance_maps_do_not_allocate() {
    let lane = bake(&common::track()).offset(&Offset::lane(2.0)).unwrap();
    let work = || lane.from_parent(0, lane.to_parent(700.0).unwrap().distance).unwrap();
    assert_eq!(allocations::measure(work).1.allocations, 0);
}

#[test]
fn saving_keeps_the_shape_the_error_and_the_map() {
    let centre = tight(&common::track(), 1e-4);
    let lane = centre.offset(&Offset::lane(2.0)).unwrap();
    let route = Path::join(&[&centre.slice(5.0, 90.0).unwrap(), &lane], true).unwrap();
    for path in [lane, route] {
        let loaded = Path::load(&path.save()).unwrap();
        assert_eq!(
            (loaded.curve(), loaded.report().max_error),
            (path.curve(), path.report().max_error)
        );
        for distance in along(&path, 50) {
            assert_eq!(loaded.to_parent(distance), path.to_parent(distance));
            assert_eq!(loaded.from_parent(0, distance), path.from_parent(0, distance));
        }
    }
}

#[test]
fn every_derivation_holds_at_any_scale_and_on_no_length() {
    let lengths = |scale: f64| {
        let corners = [dvec3(0., 0., 0.), dvec3(4., 1., 0.), dvec3(4., 0., 5.), dvec3(0., 0., 9.)];
        let corners = corners.map(|corner| corner * scale);
        [Curve::polyline(&corners, true), Curve::spline(&corners, false, 0.5)].map(|curve| {
            let path = bake(&curve.unwrap());
            let slice = path.slice(scale, 7.0 * scale).unwrap();
            let route = Path::join(&[&slice, &path.reversed().unwrap()], true).unwrap();
            let lane = route.offset(&Offset::lane(0.5 * scale)).unwrap();
            assert!(
                lane.to_parent(0.0).unwrap().distance <= scale && lane.frame(0.0).up.is_finite()
            );
            lane.length()
        })
    };
    for scale in [1e-100, 1e100, 0.0] {
        for (length, expected) in lengths(scale).into_iter().zip(lengths(1.0)) {
            assert!((length - expected * scale).abs() <= 1e-6 * scale, "{length} at {scale}");
        }
    }
}
