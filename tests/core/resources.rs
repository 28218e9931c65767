//! Memory, and the stated limits.

use std::hint::black_box;

use arcway::glam::{DVec3, Vec3, dvec3};
use arcway::{BakeOptions, Curve, CurveKind, ErrorKind, Leg, Path, Trajectory};

use crate::allocations::measure;
use crate::awkward::{self, for_all, require};
use crate::common::{self, Random};

#[test]
fn queries_do_not_allocate() {
    for_all(40, awkward::any, |curve, random| {
        let (path, trajectory) = (common::bake(curve), awkward::trajectory(random));
        let distances = [-0.5, 0.0, 0.3, 1.0, 7.7].map(|share| share * path.length());
        let (legs, mut out) = ([Leg { to: DVec3::ONE, ..Leg::default() }; 5], [Vec3::ZERO; 5]);
        let ((), usage) = measure(|| {
            for at in distances {
                black_box((path.position(at), path.tangent(at), path.distance(path.parameter(at))));
                black_box((curve.position(at), curve.derivative(at), curve.second_derivative(at)));
                black_box((trajectory.position(&legs[0], at), trajectory.velocity(&legs[0], at)));
            }
            black_box((path.report(), path.entries().last()));
            path.positions(&distances, DVec3::ZERO, &mut out).unwrap();
            path.tangents(&distances, &mut out).unwrap();
            path.even_points(DVec3::ZERO, &mut out).unwrap();
            trajectory.positions(&legs, &distances, DVec3::ZERO, &mut out).unwrap();
            trajectory.velocities(&legs, &distances, &mut out).unwrap();
        });
        require!(usage.allocations == 0, "{usage:?}");
        Ok(())
    });
}

#[test]
fn reported_bytes_are_those_that_the_allocator_keeps() {
    for seed in 0..100 {
        let (path, usage) = measure(|| {
            let curve = awkward::any(&mut Random(seed));
            let chords = if seed % 3 == 0 && curve.kind() == CurveKind::Bezier { 7 } else { 0 };
            Path::bake(&curve, &BakeOptions { chords, ..Default::default() }).unwrap()
        });
        let (kind, unreported) = (path.curve().kind(), usage.kept - path.report().bytes as isize);
        assert_eq!(unreported, 0, "{kind:?} keeps {unreported} more");
    }
}

#[test]
fn a_million_segments_bake_to_ten_digits() {
    let arch =
        |index: u32| dvec3(f64::from(index), f64::from(!index.is_multiple_of(3)) / 64.0, 0.0);
    let points: Vec<_> = (0..=3_000_000).map(arch).collect();
    let one = common::bake(&Curve::bezier(&points[..4], false).unwrap());
    let curve = Curve::bezier(&points, false).unwrap();
    let path = Path::bake(&curve, &BakeOptions::with_tolerance(1e-4)).unwrap();
    assert!((path.length() / one.length() - 1e6).abs() < 1e-6);
    let top = path.position(999_999.5 * one.length());
    assert!(top.distance(dvec3(2_999_998.5, 0.75 / 64.0, 0.0)) <= path.report().max_error);
    assert!((path.parameter(999_999.5 * one.length()) - 999_999.5).abs() < 1e-6);
}

#[test]
fn input_past_a_limit_is_refused_before_any_work() {
    let (points, cubic) = (vec![DVec3::ZERO; arcway::MAX_SEGMENTS + 2], common::test_cubic());
    let chords = BakeOptions { chords: u32::MAX, ..BakeOptions::default() };
    let (errors, usage) = measure(|| {
        [
            Curve::polyline(&points, false).err(),
            Curve::catmull_rom(&points, true, 0.5).err(),
            Curve::hermite(&points, &points, &points, false).err(),
            Curve::polyline(&[DVec3::ZERO, DVec3::X * 1e151], false).err(),
            Path::bake(&cubic, &chords).err(),
            Trajectory::sine(arcway::MAX_WAVES + 1.0, 1.0, false, 0.0).err(),
            Trajectory::polynomial(&[1.0; arcway::MAX_COEFFICIENTS + 1]).err(),
            Trajectory::random_spline(1, usize::MAX, 1.0).err(),
        ]
    });
    assert_eq!(errors.map(|error| error.unwrap().kind()), [ErrorKind::LimitExceeded; 8]);
    assert!(usage.largest < 1000, "{usage:?}");
}

#[test]
fn a_hopeless_tolerance_is_refused_before_any_work() {
    let road = common::road();
    // The first is below the rounding of its coordinates, and the second of its summed lengths.
    for tolerance in [1e-13, 5e-11] {
        let (error, usage) = measure(|| Path::bake(&road, &BakeOptions::with_tolerance(tolerance)));
        assert_eq!(error.unwrap_err().kind(), ErrorKind::ToleranceUnmet);
        assert!(usage.largest < 1000, "{usage:?}");
    }
}

#[test]
fn the_largest_and_smallest_coordinates_bake() {
    for scale in [arcway::MAX_COORDINATE, 1e-200, 1e-285, 1e-300, 1e-320] {
        let corners = [[-1.0, -1.0, 1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, 1.0], [1.0, -1.0, 0.0]];
        let length = common::bake(&common::bezier(&corners)).length();
        let path = common::bake(&common::bezier(&corners.map(|point| point.map(|x| x * scale))));
        assert!((path.length() - length * scale).abs() <= path.report().max_error, "{scale:e}");
        let half = path.length() / 2.0;
        assert!(path.position(half).is_finite() && path.tangent(half).is_normalized(), "{scale:e}");
        assert!((0.0..=1.0).contains(&path.parameter(half)), "{scale:e}");
    }
}
