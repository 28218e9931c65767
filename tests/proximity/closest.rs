use arcway::glam::{DVec3, dvec3};
use arcway::{Closest, ErrorKind, Path, Stretch};

use crate::common::{self, Random, bake};
use crate::{awkward_paths, point_near, rounding, samples, square};

/// The answer is a point of the path, and neither a sample nor a place just beside it is closer.
#[track_caller]
fn assert_least(name: &str, path: &Path, point: DVec3, found: Closest, rivals: &[DVec3]) {
    let slack = rounding(path, point);
    assert!((0.0..=path.length()).contains(&found.distance), "{name}: {found:?}");
    assert!((found.gap - found.position.distance(point)).abs() <= slack, "{name}: {found:?}");
    let off = found.position.distance(path.position(found.distance));
    assert!(off <= 50.0 * slack, "{name}: {found:?} is {off} off the path");
    let least = rivals.iter().map(|rival| rival.distance_squared(point)).fold(f64::MAX, f64::min);
    let slack = slack + 0.01 * path.report().max_error.min(1e-6 * path.length());
    assert!(found.gap <= least.sqrt() + slack, "{name}: {point} {found:?} > {}", least.sqrt());
}

fn beside(found: Closest, path: &Path) -> impl Iterator<Item = f64> {
    [-1e-5, -1e-7, 1e-7, 1e-5].map(|share| found.travel + share * path.length()).into_iter()
}

#[test]
fn no_sample_is_closer_than_the_global_answer() {
    let mut random = Random(1);
    for (name, path) in awkward_paths() {
        let samples = samples(&path);
        let mut points: Vec<_> =
            (0..600).map(|_| point_near(&path, &samples, &mut random)).collect();
        // The ring's centre, and the furthest point that is allowed.
        points.extend([DVec3::ZERO, DVec3::splat(1e150)]);
        for point in points {
            let found = path.closest(point).unwrap();
            let mut rivals: Vec<_> = samples.iter().map(|sample| sample.1).collect();
            rivals.extend(beside(found, &path).map(|travel| path.position(travel)));
            assert_least(&name, &path, point, found, &rivals);
            assert_eq!(found.travel, found.distance);
        }
    }
}

#[test]
fn no_sample_in_a_window_is_closer_on_any_lap() {
    let mut random = Random(2);
    for (name, path) in awkward_paths() {
        let (samples, length) = (samples(&path), path.length());
        for _ in 0..400 {
            let point = point_near(&path, &samples, &mut random);
            let laps = if path.is_closed() { 3.0 } else { 0.1 };
            let from = length * random.between(-laps, 1.0 + laps);
            let to = from + length * 1.5 * random.between(0.0, 1.0).powi(4);
            let found = path.closest_within(point, from, to).unwrap();
            let travels = (0..=1000).map(|step| from + (to - from) * f64::from(step) / 1000.0);
            let travels = travels.chain(beside(found, &path).map(|travel| travel.clamp(from, to)));
            let rivals: Vec<_> = travels.map(|travel| path.position(travel)).collect();
            assert_least(&name, &path, point, found, &rivals);
            let kept = |end: f64| if path.is_closed() { end } else { end.clamp(0.0, length) };
            assert!((kept(from)..=kept(to)).contains(&found.travel), "{name}: {found:?}");
            let off = path.position(found.travel).distance(found.position);
            assert!(off <= 50.0 * rounding(&path, point), "{name}: {found:?}");
        }
    }
}

#[test]
fn every_point_of_a_long_road_finds_itself() {
    let (path, mut random) = (bake(&common::road()), Random(3));
    for _ in 0..5000 {
        let distance = random.between(0.0, path.length());
        let found = path.closest(path.position(distance)).unwrap();
        assert!((found.distance - distance).abs() < 1e-8 && found.gap < 1e-8, "{found:?}");
    }
}

#[test]
fn travel_is_on_the_windows_lap() {
    let path = square();
    let place = |point, from, to| {
        let found = path.closest_within(point, from, to).unwrap();
        (found.distance, found.travel)
    };
    let (after_seam, before_seam) = (dvec3(2.5, -1.0, 0.0), dvec3(-1.0, 2.5, 0.0));
    assert_eq!(place(after_seam, 75.0, 85.0), (2.5, 82.5));
    assert_eq!(place(before_seam, 75.0, 85.0), (37.5, 77.5));
    assert_eq!(place(before_seam, -5.0, 5.0), (37.5, -2.5));
    assert_eq!(place(after_seam, 100.0, 300.0), (2.5, 202.5));
    assert_eq!(place(after_seam, -f64::MAX, f64::MAX), (2.5, 2.5));
    assert_eq!(place(after_seam, 55.0, 55.0), (15.0, 55.0));
    assert_eq!(path.closest(dvec3(-1.0, -1.0, 0.0)).unwrap().distance, 0.0);
}

#[test]
fn batches_match_single_calls_and_name_the_first_bad_item() {
    let (path, mut random) = (square(), Random(4));
    let mut points: Vec<_> = (0..9).map(|_| random.point(20.0)).collect();
    let mut windows = [Stretch { from: 30.0, to: 50.0 }; 9];
    let mut out = [Closest::default(); 9];
    (points[5].y, windows[2].to) = (f64::NAN, 0.0);

    let error = path.closest_batch(&points, &mut out).unwrap_err();
    assert!(error.kind() == ErrorKind::NotFinite && error.to_string().contains("points[5]"));
    for (&point, found) in points.iter().zip(out) {
        assert_eq!(found, path.closest(point).unwrap_or_default());
    }
    let error = path.closest_within_batch(&points, &windows, &mut out).unwrap_err();
    assert!(error.to_string().contains("windows[2].from"), "{error}");
    for ((&point, window), found) in points.iter().zip(windows).zip(out) {
        assert_eq!(found, path.closest_within(point, window.from, window.to).unwrap_or_default());
    }
    assert!(path.closest_within_batch(&points, &windows[1..], &mut out).is_err());
}

#[test]
fn batches_give_the_bits_of_single_calls_on_any_path() {
    let mut random = Random(8);
    for (name, path) in awkward_paths() {
        let samples = samples(&path);
        let query = |_| {
            let from = path.length() * random.between(-1.0, 2.0);
            let to = from + path.length() * random.between(0.0, 1.1).powi(3);
            (point_near(&path, &samples, &mut random), Stretch { from, to })
        };
        let (points, windows): (Vec<_>, Vec<_>) = (0..101).map(query).unzip();
        let [mut global, mut windowed] = [[Closest::default(); 101]; 2];
        path.closest_batch(&points, &mut global).unwrap();
        path.closest_within_batch(&points, &windows, &mut windowed).unwrap();
        for (index, (&point, Stretch { from, to })) in points.iter().zip(windows).enumerate() {
            assert_eq!(path.closest(point), Ok(global[index]), "{name}");
            assert_eq!(path.closest_within(point, from, to), Ok(windowed[index]), "{name}");
        }
    }
}
