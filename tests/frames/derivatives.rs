//! Tangents, curvature, kinematics and the 2D queries.

use std::f64::consts::PI;

use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, ErrorKind};
use proptest::prelude::*;

use crate::common::{self, bake, seeded};
use crate::{along, assert_near, tangle};

pub fn assert_derivatives(curve: &Curve, samples: u32) {
    let path = bake(curve);
    for segment in (0..curve.segment_count()).map(|segment| segment as f64) {
        let length = path.distance(segment + 1.0) - path.distance(segment);
        for t in (0..samples).map(|step| segment + f64::from(step) / f64::from(samples)) {
            let (velocity, at) = (curve.derivative(t), path.distance(t));
            let exact =
                curve.second_derivative(t).reject_from(velocity) / velocity.length_squared();
            assert_near(path.tangent(at), velocity.normalize(), 3e-4);
            assert_near(path.curvature(at), exact, 0.01 * (exact.length() + 1.0 / length));
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn tangent_and_curvature_keep_their_promise(seed: u64, closed: bool) {
        assert_derivatives(&tangle(seed, closed), 200);
        assert_derivatives(&common::winding(seed, 6, 30.0, 0.5), 200);
    }
}

#[test]
fn motion_on_a_circle_has_its_closed_form() {
    let path = bake(&Curve::circle(DVec3::ZERO, dvec3(5., 0., 0.), DVec3::Z).unwrap());
    for at in along(&path, 97) {
        let outwards = dvec3((at / 5.0).cos(), (at / 5.0).sin(), 0.0);
        let ahead = DVec3::Z.cross(outwards);
        let motion = path.kinematics(at, -10.0, 3.0).unwrap();
        assert_eq!(motion.position, path.position(at));
        assert_near(motion.velocity, -10.0 * ahead, 3e-3);
        assert_near(motion.acceleration, 3.0 * ahead - 20.0 * outwards, 0.2);
        assert_near(path.normal(at).extend(0.0), -outwards, 3e-4);
        assert_near(dvec3(path.heading(at).cos(), path.heading(at).sin(), 0.0), ahead, 3e-4);
    }
    assert_eq!(path.kinematics(0.0, f64::NAN, 0.0).unwrap_err().kind(), ErrorKind::NotFinite);
}

#[test]
fn a_square_has_four_headings_and_no_curvature() {
    let corners = [DVec3::ZERO, DVec3::X, dvec3(1., 1., 0.), DVec3::Y];
    let path = bake(&Curve::polyline(&corners, true).unwrap());
    assert_eq!([0.0, 1.0, 2.0, 3.0].map(|at| path.heading(at)), [0.0, PI / 2.0, PI, -PI / 2.0]);
    assert!(along(&path, 16).all(|at| path.curvature(at) == DVec3::ZERO));
}

#[test]
fn a_heading_is_the_arc_tangent_to_rounding() {
    let ring = common::bake(&Curve::circle(DVec3::ZERO, DVec3::X, DVec3::Z).unwrap());
    for at in common::along(&ring, 9973) {
        let normal = ring.normal(at);
        assert!((ring.heading(at) - (0.0 - normal.x).atan2(normal.y)).abs() < 9e-16, "at {at}");
    }
    let square = common::square();
    assert_eq!(
        [5.0, 15.0, 25.0, 35.0].map(|at| square.heading(at) / std::f64::consts::PI),
        [0.0, 0.5, 1.0, -0.5]
    );
}
