//! Where followers go when their path is replaced.

use arcway::glam::{DVec3, dvec3};
use arcway::*;
use proptest::prelude::*;

use crate::allocations::measure;
use crate::common::{self, Random, bake, polyline};
use crate::samples;

fn along_x(xs: &[f64]) -> Path {
    polyline(&xs.iter().map(|&x| DVec3::X * x).collect::<Vec<_>>(), false)
}

/// How far an edit moves the follower at `distance`.
fn jump(old: &Path, new: &Path, distance: f64) -> f64 {
    let (mapped, usage) = measure(|| old.map_distance(new, distance, Keep::Place));
    assert_eq!(usage.allocations, 0);
    new.position(mapped).distance(old.position(distance))
}

fn largest_jump(old: &Path, new: &Path) -> f64 {
    (0..=500).map(|step| jump(old, new, f64::from(step) / 500.0 * old.length())).fold(0.0, f64::max)
}

#[test]
fn a_follower_stays_put_when_a_point_is_appended() {
    let old = along_x(&[0.0, 100.0]);
    let points = [old.curve().points(), &[dvec3(100.0, 75.0, 0.0)]].concat();
    let new = old.rebake(&old.curve().with_points(&points).unwrap()).unwrap();
    assert_eq!([old.length(), new.length()], [100.0, 175.0]);
    let distance = old.map_distance(&new, 5.0 * 5.0, Keep::default());
    assert_eq!(new.position(distance), dvec3(25.0, 0.0, 0.0));
    assert_eq!(new.position(distance + 5.0), dvec3(30.0, 0.0, 0.0));
    assert_eq!(old.map_distance(&new, 100.0, Keep::Place), 100.0);
    assert_eq!(old.map_distance(&new, 25.0, Keep::Fraction), 43.75);
    assert_eq!(new.map_distance(&old, 25.0, Keep::Distance), 25.0);
    assert_eq!(new.map_distance(&old, 150.0, Keep::Distance), 100.0);
}

#[test]
fn each_kind_of_edit_on_a_line() {
    let old = along_x(&[0.0, 8.0, 16.0, 24.0, 32.0]);
    let cases: [(&[f64], f64, f64); 10] = [
        (&[0.0, 12.0, 16.0, 24.0, 32.0], 4.0, 6.0),
        (&[0.0, 12.0, 16.0, 24.0, 32.0], 12.0, 14.0),
        (&[0.0, 8.0, 9.0, 16.0, 24.0, 32.0], 12.0, 12.0),
        (&[0.0, 8.0, 32.0], 20.0, 20.0),
        (&[-5.0, 0.0, 8.0, 16.0, 24.0, 32.0], 0.0, 5.0),
        (&[16.0, 24.0, 32.0, 40.0, 48.0], 20.0, 4.0),
        (&[16.0, 24.0, 32.0, 40.0, 48.0], 4.0, 0.0),
        (&[0.0, 8.0, 16.0], 28.0, 16.0),
        (&[32.0, 24.0, 16.0, 8.0, 0.0], 10.0, 22.0),
        (&[1.0, 3.0, 5.0, 7.0, 41.0], 12.0, 3.0),
    ];
    for (xs, distance, expected) in cases {
        assert_eq!(old.map_distance(&along_x(xs), distance, Keep::Place), expected, "{xs:?}");
    }
}

#[test]
fn an_edit_ahead_changes_no_bit_of_a_distance() {
    let old = bake(&common::track());
    let mut points = old.curve().points().to_vec();
    points[3 * 60].y += 5.0;
    let new = old.rebake(&old.curve().with_points(&points).unwrap()).unwrap();
    for distance in (0..1000).map(|step| f64::from(step) / 1000.0 * old.distance(59.0)) {
        assert_eq!(old.map_distance(&new, distance, Keep::Place), distance);
    }
}

#[test]
fn splitting_a_segment_moves_nobody() {
    let old = bake(&common::track());
    let mut points = old.curve().points().to_vec();
    for first in [3 * 63, 3 * 30, 0] {
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| points[first + index]);
        let [ab, bc, cd] = [a.lerp(b, 0.3), b.lerp(c, 0.3), c.lerp(d, 0.3)];
        let (left, right) = (ab.lerp(bc, 0.3), bc.lerp(cd, 0.3));
        points.splice(first + 1..first + 3, [ab, left, left.lerp(right, 0.3), right, cd]);
    }
    let new = old.rebake(&old.curve().with_points(&points).unwrap()).unwrap();
    assert!(largest_jump(&old, &new) < 1e-4 && largest_jump(&new, &old) < 1e-4);
}

#[test]
fn edits_at_the_seam_of_a_loop_move_nobody() {
    let mut corners = samples::knots();
    let old = polyline(&corners, true);
    corners.insert(0, corners[0].lerp(corners[5], 0.25));
    for _ in 0..corners.len() {
        let new = polyline(&corners, true);
        assert!(largest_jump(&old, &new) < 1e-12 && largest_jump(&new, &old) < 1e-12);
        corners.rotate_left(1);
    }
}

#[test]
fn a_route_that_retraces_itself_keeps_each_follower_on_its_own_pass() {
    let (old, new) = (along_x(&[0., 8., 0., 8., 0.]), along_x(&[-1., 0., 8., 0., 8., 0.]));
    for distance in [2.0, 10.0, 18.0, 26.0] {
        assert_eq!(old.map_distance(&new, distance, Keep::Place), distance + 1.0);
    }
}

#[test]
fn any_two_paths_map_into_range() {
    let paths = samples::paths();
    for (old, new) in paths.iter().flat_map(|old| paths.iter().map(move |new| (old, new))) {
        for keep in [Keep::Place, Keep::Distance, Keep::Fraction] {
            for distance in [f64::NAN, -1.0, 0.0, 3.3, 9.0, old.length(), f64::INFINITY] {
                assert!((0.0..=new.length()).contains(&old.map_distance(new, distance, keep)));
            }
        }
    }
}

proptest! {
    #![proptest_config(common::seeded(100))]

    #[test]
    fn followers_on_untouched_segments_stay_put_and_keep_their_order(
        seed: u64,
        count in 20..300usize,
        trimmed in 0..10usize,
    ) {
        let mut random = Random(seed);
        let points: Vec<_> = (0..count).map(|_| random.point(50.0)).collect();
        let mut edited = Vec::new();
        for &point in &points[trimmed..] {
            match random.between(0.0, 12.0) as u32 {
                0 => {}
                1 => edited.push(point + 1.0),
                2 => edited.extend([point, random.point(50.0)]),
                _ => edited.push(point),
            }
        }
        let (old, new) = (polyline(&points, false), polyline(&edited, false));
        let mut last = 0.0;
        for (index, pair) in points.windows(2).enumerate() {
            let distance = old.distance(index as f64 + 0.4);
            if edited.windows(2).any(|other| other == pair) {
                prop_assert!(jump(&old, &new, distance) < 1e-10);
            }
            let mapped = old.map_distance(&new, distance, Keep::Place);
            prop_assert!(mapped >= last);
            last = mapped;
        }
    }
}
