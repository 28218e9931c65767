//! Closest points, ranges, bounds and outlines, against known answers and dense sampling.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/mod.rs"]
mod common;

mod cases;
mod closest;
mod outline;
mod reach;

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Closest, Curve, Leg, Path, Stretch, Trajectory};
use common::{Random, bake, bezier, square};

/// Paths that are hard in different ways.
fn awkward_paths() -> Vec<(String, Path)> {
    let mut random = Random(11);
    let mut cloud = |count: usize| (0..count).map(|_| random.point(10.0)).collect::<Vec<_>>();
    let ring = (0..48).map(|step| f64::from(step) * std::f64::consts::TAU / 48.0);
    let ring: Vec<_> = ring.map(|angle| 10.0 * dvec3(angle.cos(), angle.sin(), 0.0)).collect();
    let repeats: Vec<_> = cloud(12).into_iter().flat_map(|point| [point; 5]).collect();
    let uneven: Vec<_> =
        cloud(40).iter().map(|point| *point * 1e-4).chain([DVec3::splat(1e5)]).collect();
    let tangle = cloud(30);
    let moved = |scale: f64, shift: f64| {
        let points: Vec<_> = tangle.iter().map(|point| *point * scale + shift).collect();
        Curve::bezier(&points, true).unwrap()
    };
    let waves = Trajectory::sine(9.0, 2.0, false, 0.0).unwrap();
    let leg = Leg { from: DVec3::ZERO, to: dvec3(20.0, 0.0, 5.0), offset: DVec3::Y };
    let curves = [
        ("track", common::track()),
        ("cusp", bezier(&[[0., 0., 0.], [10., 10., 0.], [0., 10., 0.], [10., 0., 0.]])),
        ("hairpin", bezier(&[[0., 0., 0.], [30., 0., 0.], [30., 0.01, 0.], [0., 0.01, 0.]])),
        ("zero handles", bezier(&[[0., 0., 0.], [0., 0., 0.], [3., 0., 5.], [5., 0., 5.]])),
        ("ring", Curve::catmull_rom(&ring, true, 0.5).unwrap()),
        ("empty cells", Curve::polyline(&repeats, true).unwrap()),
        ("huge beside tiny", Curve::polyline(&uneven, false).unwrap()),
        ("circle", Curve::circle(DVec3::ZERO, DVec3::X * 10.0, DVec3::Z).unwrap()),
        ("waves", Curve::from_trajectory(&waves, &leg).unwrap()),
        ("tangle", moved(1.0, 0.0)),
        ("minute", moved(1e-100, 0.0)),
        ("vast", moved(1e100, 0.0)),
        ("far out", moved(1.0, 1e9)),
    ];
    let mut paths: Vec<_> = curves.map(|(name, curve)| (name.to_owned(), bake(&curve))).into();
    for chords in [1, 3, 40] {
        let options = BakeOptions { chords, ..BakeOptions::default() };
        paths.push((format!("{chords} chords"), Path::bake(&moved(1.0, 0.0), &options).unwrap()));
    }
    paths
}

/// Distances and their positions, at equal steps across every cell.
fn samples(path: &Path) -> Vec<(f64, DVec3)> {
    let starts: Vec<f64> = path.entries().map(|(_, distance)| distance).collect();
    let steps = 12_000 / starts.len() + 1;
    let across = |pair: &[f64]| {
        let (from, width) = (pair[0], pair[1] - pair[0]);
        (0..steps).map(move |step| from + width * step as f64 / steps as f64)
    };
    let distances = starts.windows(2).flat_map(across).chain([path.length()]);
    distances.map(|distance| (distance, path.position(distance))).collect()
}

/// What rounding alone may do to a position on this path, or to a gap from `point`.
fn rounding(path: &Path, point: DVec3) -> f64 {
    1e-14 * (path.length() + path.position(0.0).length() + point.length())
}

/// A point at any range from the path, from almost on it to far away.
fn point_near(path: &Path, samples: &[(f64, DVec3)], random: &mut Random) -> DVec3 {
    let (_, on_path) = samples[random.between(0.0, samples.len() as f64) as usize];
    let range = path.length() * 10f64.powf(3.0 - 12.0 * random.between(0.0, 1.0).powf(1.2));
    on_path + random.point(range)
}

#[test]
fn no_query_allocates() {
    let (path, point) = (bake(&common::track()), dvec3(40.0, 1.0, 9.0));
    let (mut found, mut stretches) = ([Closest::default()], [Stretch::default(); 4]);
    let mut line = [DVec3::ZERO; 16];
    let ((), usage) = allocations::measure(|| {
        path.closest_batch(&[point], &mut found).unwrap();
        path.closest_within_batch(&[point], &[Stretch { from: 5.0, to: 900.0 }], &mut found)
            .unwrap();
        path.ahead(30.0, -12.0).unwrap();
        path.stretches_within(point, 50.0, &mut stretches).unwrap();
        path.polyline(0.01, path.bounds().0, &mut line).unwrap();
    });
    assert_eq!(usage.allocations, 0);
}

#[test]
fn a_path_of_no_length_answers_with_its_point() {
    let (only, point) = (dvec3(0.1, 0.1, 0.0), dvec3(0.1, 0.1, 2.0));
    for closed in [false, true] {
        let path = bake(&Curve::polyline(&[only; 50], closed).unwrap());
        let expected = Closest { position: only, distance: 0.0, travel: 0.0, gap: 2.0 };
        assert_eq!(path.closest(point), Ok(expected));
        assert_eq!(path.closest_within(point, -3.0, 8.0), Ok(expected));
        assert_eq!(path.ahead_of(point, 1.0, 5.0), Ok(expected));
        assert_eq!(path.bounds(), (only, only));
        assert_eq!(path.stretches_within(point, 1.0, &mut []), Ok(0));
        assert_eq!(path.stretches_within(point, 3.0, &mut []), Ok(1));
        let mut line = [DVec3::ZERO; 2];
        assert_eq!((path.polyline(0.1, DVec3::ZERO, &mut line), line), (Ok(2), [only; 2]));
    }
}
