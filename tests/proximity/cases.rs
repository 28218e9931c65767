//! Inputs of the kinds that break other libraries, with answers worked out independently.

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Closest, Curve, Path};

use crate::common::{self, bake, bezier, points};

/// The answers have nine digits.
#[track_caller]
fn assert_found(path: &Path, found: Closest, distance: f64, position: DVec3, gap: f64) {
    let allowed = path.report().max_error + 5e-9 * path.length();
    let errors = [found.distance - distance, found.position.distance(position), found.gap - gap]
        .map(f64::abs);
    assert!(errors.iter().all(|&error| error <= allowed), "{found:?}: {errors:?} > {allowed}");
}

/// With the default tolerance and with several that are set.
fn bakes(curve: &Curve) -> [Path; 4] {
    [None, Some(1e-3), Some(1e-4), Some(1e-6)].map(|tolerance| {
        Path::bake(curve, &BakeOptions { tolerance, ..BakeOptions::default() }).unwrap()
    })
}

#[test]
fn duplicate_points() {
    let (start, end) = (dvec3(100., 100., 0.), dvec3(200., 200., 0.));
    for path in
        bakes(&Curve::bezier(&[start, start, start, start, start, end, end], false).unwrap())
    {
        let found = path.closest(end).unwrap();
        assert_found(&path, found, 141.421356, end, 0.0);
        assert_eq!(found.gap, 0.0);
    }
}

#[test]
fn far_from_the_origin() {
    let origin = DVec3::splat(1e7);
    let near = points(&[[0., 0., 0.], [0., 1., 0.], [2., 2., 1.], [3., 0., 1.]]);
    let far: Vec<_> = near.iter().map(|&point| origin + point).collect();
    for path in bakes(&Curve::bezier(&far, false).unwrap()) {
        let found = path.closest(origin + dvec3(1., 2., 0.)).unwrap();
        let position = origin + dvec3(1.04100718, 1.10577496, 0.466105345);
        assert_found(&path, found, 1.6990566, position, 1.00924437);
    }
}

#[test]
fn a_handle_of_almost_no_length() {
    let handle = [460.99999999999994, 123.00000000000004, 0.];
    let curve = bezier(&[[461., 123., 0.], handle, [111., 319., 0.], [111., 319., 0.]]);
    let point = dvec3(282.0379003395483, 223.21877580985594, 0.);
    for tolerance in [1e-3, 5e-4, 1e-4] {
        let path = Path::bake(&curve, &BakeOptions::with_tolerance(tolerance)).unwrap();
        let found = path.closest(point).unwrap();
        assert_found(&path, found, 205.11274, point, 0.0);
        assert!(found.gap < 1e-9 && (path.parameter(found.distance) - 0.50754743).abs() < 1e-8);
    }
}

#[test]
fn a_window_keeps_its_branch_at_a_crossing() {
    let point = dvec3(5.02, 2.98, 0.);
    for path in bakes(&bezier(&[[0., 0., 0.], [20., 10., 0.], [-10., 10., 0.], [10., 0., 0.]])) {
        let found = path.closest(point).unwrap();
        assert_found(&path, found, 19.5508398, dvec3(5.02219306, 2.98284201, 0.), 0.00358978116);
        let found = path.closest_within(point, 4.5, 6.5).unwrap();
        assert_found(&path, found, 5.84319631, dvec3(5.00281208, 3.00217876, 0.), 0.0280592548);
    }
}

#[test]
fn a_curve_stretched_along_one_axis() {
    for path in bakes(&bezier(&[[0., 0., 0.], [0., 2., 0.], [6., 4., 0.], [12., 4., 0.]])) {
        let found = path.closest(dvec3(4., 0., 0.)).unwrap();
        assert_found(&path, found, 4.11899286, dvec3(3.0366642, 2.49412122, 0.), 2.67369717);
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn a_car_stays_on_its_branch_through_suzukas_crossing() {
    let Some(centre_line) = common::circuit("Suzuka") else { return };
    let path = bake(&Curve::catmull_rom(&centre_line, true, 0.5).unwrap());
    let (mut tracked, mut jumps) = (0.0, 0);
    for travel in (0..2 * path.length() as u32).map(f64::from) {
        let car = path.position(travel) + 3.0 * path.tangent(travel).cross(DVec3::Z);
        tracked = path.closest_within(car, tracked - 10.0, tracked + 10.0).unwrap().travel;
        assert!((tracked - travel).abs() < 1e-3, "{tracked} at {travel}");
        let global = path.closest(car).unwrap();
        jumps += u32::from(global.position.distance(path.position(travel)) > 1.0);
    }
    assert!(jumps >= 4, "the other branch is closer twice a lap");
}
