//! A batch gives the bits of the single calls.

use arcway::glam::{DVec2, DVec3, Vec3};
use arcway::{ErrorKind, Leg};

use crate::awkward::{self, for_all, pick, probes, require};
use crate::common::{self, Random};

fn bits(vector: DVec3) -> [u64; 3] {
    vector.to_array().map(f64::to_bits)
}

#[test]
fn path_batches_match_single_calls() {
    for_all(150, awkward::any, |curve, random| {
        let (path, origin) = (common::bake(curve), curve.position(0.3));
        let mut distances = probes(&path, 10, random);
        distances.extend((0..pick(random, 90)).map(|_| random.between(-3.0, 3.0) * path.length()));
        distances.extend([-0.0, 1e300, -1e300]);
        // A batch whose ends are in range takes another route.
        distances.extend((0..pick(random, 2)).map(|_| 0.0));
        let count = distances.len();
        let (mut exact, mut tangents) = (vec![DVec3::NAN; count], vec![DVec3::NAN; count]);
        let (mut floats, mut flat) = (vec![Vec3::NAN; count], vec![DVec2::NAN; count]);
        path.positions(&distances, origin, &mut exact).unwrap();
        path.positions(&distances, origin, &mut floats).unwrap();
        path.positions(&distances, origin, &mut flat).unwrap();
        path.tangents(&distances, &mut tangents).unwrap();
        for (index, &distance) in distances.iter().enumerate() {
            let single = path.position(distance) - origin;
            require!(single.is_finite() && bits(exact[index]) == bits(single), "at {distance:e}");
            require!(floats[index] == single.as_vec3(), "floats at {distance:e}");
            require!(flat[index] == single.truncate(), "two components at {distance:e}");
            require!(bits(tangents[index]) == bits(path.tangent(distance)), "at {distance:e}");
        }
        Ok(())
    });
}

#[test]
fn trajectory_batches_match_single_calls() {
    let mut random = Random(1);
    for count in 0..150 {
        let (trajectory, origin) = (awkward::trajectory(&mut random), random.point(9.0));
        let mut leg =
            |_| Leg { from: random.point(99.0), to: random.point(99.0), offset: random.point(2.0) };
        let legs: Vec<Leg> = (0..count).map(&mut leg).collect();
        let times: Vec<_> = (0..count).map(|_| random.between(-0.2, 1.2)).collect();
        let (mut positions, mut velocities) = (vec![DVec3::NAN; count], vec![DVec3::NAN; count]);
        trajectory.positions(&legs, &times, origin, &mut positions).unwrap();
        trajectory.velocities(&legs, &times, &mut velocities).unwrap();
        for (index, (leg, &t)) in legs.iter().zip(&times).enumerate() {
            assert_eq!(bits(positions[index]), bits(trajectory.position(leg, t) - origin));
            assert_eq!(bits(velocities[index]), bits(trajectory.velocity(leg, t)));
        }
    }
}

#[test]
fn one_nan_spoils_no_other_item() {
    let path = common::bake(&common::track());
    for bad in [0, 63, 64, 199] {
        let mut distances: Vec<_> = (0..200).map(|step| 9.0 * f64::from(step)).collect();
        distances[bad] = f64::NAN;
        let mut out = [DVec3::NAN; 200];
        let error = path.positions(&distances, DVec3::ZERO, &mut out).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFinite);
        assert!(error.to_string().contains(&format!("distances[{bad}]")), "{error}");
        assert!(out.iter().zip(&distances).all(|(&out, &at)| out == path.position(at)));
    }
}

#[test]
fn even_points_reach_both_ends_of_an_open_path() {
    let (curve, mut even) = (common::track(), [DVec3::NAN; 1001]);
    let path = common::bake(&curve);
    path.even_points(DVec3::ZERO, &mut even).unwrap();
    assert_eq!([even[0], even[1000]], [curve.position(0.0), curve.position(64.0)]);
    for (point, step) in even.into_iter().zip(0..) {
        assert!(point.distance(path.position(path.length() * f64::from(step) / 1000.0)) < 1e-9);
    }
}
