//! Slices, reverses and routes.

use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, ErrorKind, ParentPlace, Path};
use proptest::prelude::*;

use crate::common::{self, bake, seeded};
use crate::{along, every_kind, ring, tight};

/// `path` is at the parent's `place` of each distance, and its maps say so.
fn assert_follows(path: &Path, parent: &Path, place: impl Fn(f64) -> f64) {
    let bound = path.report().max_error + parent.report().max_error;
    for distance in along(path, 60) {
        let expected = parent.position(place(distance));
        assert!(path.position(distance).distance(expected) <= bound, "{:?}", parent.curve().kind());
        let mapped = path.to_parent(distance).unwrap().distance;
        assert!(parent.position(mapped).distance(expected) <= bound);
        assert!(
            path.position(path.from_parent(0, mapped).unwrap()).distance(expected) <= 2.0 * bound
        );
    }
}

fn line(from: DVec3, to: DVec3) -> Path {
    bake(&Curve::polyline(&[from, to], false).unwrap())
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn slices_and_reverses_retrace_their_parent(seed: u64, closed: bool, a in 0.0..1.0f64, b in 0.0..1.0f64) {
        for curve in every_kind(seed, closed) {
            let parent = tight(&curve, 1e-6);
            let length = parent.length();
            let [from, to] = if parent.is_closed() { [a, b] } else { [a.min(b), a.max(b)] };
            let slice = parent.slice(from * length, to * length).unwrap();
            prop_assert!((slice.length() - (to - from).rem_euclid(1.0) * length).abs() < 1e-7);
            assert_follows(&slice, &parent, |distance| from * length + distance);

            let reverse = parent.reversed().unwrap();
            prop_assert_eq!(reverse.is_closed(), parent.is_closed());
            assert_follows(&reverse, &parent, |distance| length - distance);
        }
    }

    #[test]
    fn slices_join_up_again_without_a_corner(seed: u64, a in 0.1..0.5f64, b in 0.5..0.9f64) {
        let whole = tight(&common::winding(seed, 8, 30.0, 0.1), 1e-6);
        let cuts = [0.0, a, b, 1.0].map(|share| share * whole.length());
        let parts = [0, 1, 2].map(|part| whole.slice(cuts[part], cuts[part + 1]).unwrap());
        let route = Path::join(&parts.each_ref(), false).unwrap();
        prop_assert_eq!(route.curve().segment_count(), 10);
        for distance in along(&whole, 97) {
            prop_assert!(route.position(distance).distance(whole.position(distance)) <= 2e-6);
            let place = route.to_parent(distance).unwrap();
            prop_assert!((cuts[place.parent] + place.distance - distance).abs() < 1e-9);
            prop_assert!((route.from_parent(place.parent, place.distance).unwrap() - distance).abs() < 1e-9);
        }
    }
}

#[test]
fn a_slice_of_a_loop_may_be_empty_or_one_lap() {
    let ring = bake(&ring(10.0));
    let lap = ring.length();
    for from in [0.0, 0.1, lap / 4.0, lap, -7.0, 5.0 * lap + 1.0] {
        assert!(ring.slice(from, from).unwrap().length() < 1e-12);
        let whole = ring.slice(from, from + lap).unwrap();
        assert!(!whole.is_closed() && (whole.length() - lap).abs() < 1e-11, "{from}");
        assert_follows(&whole, &ring, |distance| from + distance);
    }
    let over_seam = ring.slice(lap - 2.0, 3.0).unwrap();
    for (parent, own) in [(1.0, 3.0), (-1.0, 1.0), (9.0, 5.0), (lap - 9.0, 0.0)] {
        assert!((over_seam.from_parent(0, parent).unwrap() - own).abs() < 1e-10);
    }
    assert!(ring.slice(0.0, 2.0 * lap).unwrap_err().to_string().contains("one lap"));
}

#[test]
fn a_slice_of_an_open_path_clamps() {
    let path = line(DVec3::ZERO, dvec3(10.0, 0.0, 0.0));
    assert_eq!(path.slice(-5.0, 99.0).unwrap().length(), 10.0);
    assert_eq!(path.slice(12.0, 99.0).unwrap().position(0.0), dvec3(10.0, 0.0, 0.0));
    assert_eq!(path.slice(6.0, 5.0).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(path.slice(0.0, f64::NAN).unwrap_err().kind(), ErrorKind::NotFinite);
}

#[test]
fn gaps_are_bridged_and_specks_are_closed_up() {
    let first = line(DVec3::ZERO, dvec3(4.0, 0.0, 0.0));
    let second = line(dvec3(4.0, 3.0, 0.0), dvec3(0.0, 3.0, 0.0));
    let route = Path::join(&[&first, &second], true).unwrap();
    assert!(route.is_closed() && route.length() == 14.0);
    assert_eq!(route.to_parent(5.0).unwrap(), ParentPlace { parent: 0, distance: 4.0 });
    assert_eq!([route.from_parent(0, 4.0), route.from_parent(1, 1.0)], [Ok(4.0), Ok(8.0)]);
    assert!(route.from_parent(2, 0.0).unwrap_err().to_string().contains("parent is 2"));

    let almost = line(dvec3(4.0, 1e-7, 0.0), dvec3(8.0, 0.0, 0.0));
    assert_eq!(Path::join(&[&first, &almost], false).unwrap().curve().segment_count(), 2);
    assert_eq!(Path::join(&[], false).unwrap_err().kind(), ErrorKind::InvalidArgument);
}
