use arcway::Stretch;
use arcway::glam::dvec3;

use crate::common::{Random, bake, bezier};
use crate::{awkward_paths, point_near, rounding, samples, square};

#[test]
fn the_point_ahead_cuts_corners_and_crosses_the_seam() {
    let path = square();
    for (travel, reach, distance, reached) in [
        (7.0, 5.0, 14.0, 14.0),
        (77.0, 5.0, 4.0, 84.0),
        (3.0, -5.0, 36.0, -4.0),
        (7.0, 0.0, 7.0, 7.0),
    ] {
        let found = path.ahead(travel, reach).unwrap();
        let errors = [found.distance - distance, found.travel - reached, found.gap - reach.abs()];
        assert!(errors.iter().all(|error| error.abs() < 1e-12), "{found:?}");
    }
    assert_eq!(path.ahead(7.0, 99.0).unwrap().travel, 47.0);
    assert_eq!(path.ahead(7.0, -99.0).unwrap().travel, -33.0);
}

#[test]
fn a_pursuer_steers_to_the_path_and_then_to_its_end() {
    let path = bake(&bezier(&[[0., 0., 0.], [1., 0., 0.], [2., 0., 0.], [20., 0., 0.]]));
    let target = |travel, reach| path.ahead_of(dvec3(10., 3., 0.), travel, reach).unwrap().travel;
    assert!((target(10.0, 5.0) - 14.0).abs() < 1e-9 && (target(10.0, -5.0) - 6.0).abs() < 1e-9);
    assert_eq!(
        [target(10.0, 2.0), target(10.0, 50.0), target(10.0, -50.0)],
        [10.0, path.length(), 0.0]
    );
}

#[test]
fn the_point_ahead_is_the_first_at_its_reach() {
    let mut random = Random(5);
    for (name, path) in awkward_paths() {
        for _ in 0..300 {
            let (length, sign) = (path.length(), random.between(-1.0, 1.0).signum());
            let (travel, reach) =
                (random.between(0.0, length), length * 10f64.powf(random.between(-5.0, 0.0)));
            let (found, start) = (path.ahead(travel, sign * reach).unwrap(), path.position(travel));
            let (slack, gone) = (50.0 * rounding(&path, start), found.travel - travel);
            let ran_out = match path.is_closed() {
                true => (gone.abs() - length).abs() <= slack,
                false => found.distance == 0.0 || found.distance == length,
            };
            assert!(gone * sign >= 0.0, "{name}: {found:?}");
            assert!(ran_out || (found.gap - reach).abs() <= slack, "{name}: {reach} {found:?}");
            for step in 0..=500 {
                let passed = path.position(travel + gone * f64::from(step) / 500.0);
                assert!(passed.distance(start) <= reach + slack, "{name}: {reach} {found:?}");
            }
        }
    }
}

#[test]
fn a_stretch_across_the_seam_is_one() {
    let (path, mut out) = (square(), [Stretch::default(); 4]);
    assert_eq!(path.stretches_within(dvec3(0., 0., 4.), 5.0, &mut out), Ok(1));
    assert!((out[0].from - 37.0).abs() < 1e-12 && (out[0].to - 43.0).abs() < 1e-12, "{out:?}");
    assert_eq!(path.stretches_within(dvec3(5., 5., 0.), 6.0, &mut out[..1]), Ok(4));
    assert_eq!(path.stretches_within(dvec3(5., 5., 0.), 8.0, &mut out), Ok(1));
    assert_eq!(out[0], Stretch { from: 0.0, to: 40.0 });
}

#[test]
fn stretches_hold_just_the_samples_in_range() {
    let mut random = Random(6);
    for (name, path) in awkward_paths() {
        let samples = samples(&path);
        for _ in 0..100 {
            let point = point_near(&path, &samples, &mut random);
            let radius = point_near(&path, &samples, &mut random).distance(point);
            let (mut out, slack) = ([Stretch::default(); 64], 50.0 * rounding(&path, point));
            let count = path.stretches_within(point, radius, &mut out).unwrap();
            let stretches = &out[..count];
            assert!(stretches.iter().flat_map(|stretch| [stretch.from, stretch.to]).is_sorted());
            for &(distance, position) in &samples {
                let next_lap = distance + if path.is_closed() { path.length() } else { 0.0 };
                let listed = stretches.iter().any(|&Stretch { from, to }| {
                    (from..=to).contains(&distance) || (from..=to).contains(&next_lap)
                });
                let beyond = position.distance(point) - radius;
                assert!(listed == (beyond <= 0.0) || beyond.abs() <= slack, "{name}: {distance}");
            }
        }
    }
}
