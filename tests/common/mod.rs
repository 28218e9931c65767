//! What the tests and the benchmark share: seeded inputs, and the real paths where they are present.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::path::PathBuf;

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, Path};
use proptest::test_runner::{Config, RngSeed};

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// `cases`, or many times as many if `ARCWAY_EFFORT` says so.
pub fn effort(cases: u32) -> u32 {
    cases * std::env::var("ARCWAY_EFFORT").map_or(1, |times| times.parse().unwrap())
}

/// A small seeded generator, for inputs that must not change with a dependency.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let mixed = (self.0 ^ (self.0 >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        low + (high - low) * (mixed >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn point(&mut self, reach: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }
}

pub fn points(coordinates: &[[f64; 3]]) -> Vec<DVec3> {
    coordinates.iter().copied().map(DVec3::from_array).collect()
}

/// An open Bezier chain.
pub fn bezier(coordinates: &[[f64; 3]]) -> Curve {
    Curve::bezier(&points(coordinates), false).unwrap()
}

/// With default options.
pub fn bake(curve: &Curve) -> Path {
    Path::bake(curve, &BakeOptions::default()).unwrap()
}

pub fn polyline(corners: &[DVec3], closed: bool) -> Path {
    bake(&Curve::polyline(corners, closed).unwrap())
}

/// From the origin along +X.
pub fn line(length: f64) -> Path {
    polyline(&[DVec3::ZERO, DVec3::X * length], false)
}

/// Closed, and 40 round.
pub fn square() -> Path {
    polyline(&points(&[[0., 0., 0.], [10., 0., 0.], [10., 10., 0.], [0., 10., 0.]]), true)
}

/// Distances from 0 to the length, both included.
pub fn along(path: &Path, steps: u32) -> impl Iterator<Item = f64> + use<> {
    let length = path.length();
    (0..=steps).map(move |step| length * (f64::from(step) / f64::from(steps)))
}

pub fn test_cubic() -> Curve {
    bezier(&[[0.0, 0.0, 0.0], [2.0, 6.0, 0.0], [8.0, -2.0, 0.0], [10.0, 4.0, 0.0]])
}

/// 64 segments, about 2 km.
pub fn track() -> Curve {
    winding(1, 64, 31.0, 0.1)
}

/// 4,096 segments, about 100 km.
pub fn road() -> Curve {
    winding(2, 4096, 25.0, 0.1)
}

/// A smooth open Bezier chain that wanders over the XZ plane. Each segment draws a step of 0.4 to
/// 1.6 times the mean, a turn within ±0.9 rad, a slope, and handles of 0.2 to 0.45 of the step.
pub fn winding(seed: u64, segments: usize, mean_step: f64, max_slope: f64) -> Curve {
    let mut random = Random(seed);
    let direction =
        |heading: f64, slope: f64| dvec3(heading.cos(), slope, heading.sin()).normalize();
    let (mut points, mut heading, mut tangent) = (vec![DVec3::ZERO], 0.0, DVec3::X);
    for _ in 0..segments {
        let (step, turn) = (mean_step * random.between(0.4, 1.6), random.between(-0.9, 0.9));
        let start = points[points.len() - 1];
        let end =
            start + step * direction(heading + turn / 2.0, max_slope * random.between(-1.0, 1.0));
        points.push(start + tangent * step * random.between(0.2, 0.45));
        heading += turn;
        tangent = direction(heading, max_slope * random.between(-1.0, 1.0));
        points.extend([end - tangent * step * random.between(0.2, 0.45), end]);
    }
    Curve::bezier(&points, false).unwrap()
}

/// The text of a file of third-party data under `$ARCWAY_DATA`. Without that variable there is
/// none, so a test that asks is marked `#[cfg_attr(not(has_data), ignore)]`.
pub fn data(name: &str) -> Option<String> {
    let Some(folder) = std::env::var_os("ARCWAY_DATA") else {
        eprintln!("skipped: ARCWAY_DATA is not set, so there is no {name}");
        return None;
    };
    Some(std::fs::read_to_string(PathBuf::from(folder).join(name)).expect(name))
}

/// The rows of a table of numbers under `$ARCWAY_DATA`, after its one heading line.
pub fn table(name: &str) -> Option<Vec<Vec<f64>>> {
    let row = |line: &str| line.split(',').map(|field| field.trim().parse().unwrap()).collect();
    Some(data(name)?.lines().skip(1).map(row).collect())
}

pub const CIRCUITS: [&str; 6] = ["Monza", "Norisring", "Silverstone", "Spa", "Suzuka", "Zandvoort"];

/// The centre line of one of [`CIRCUITS`], in the XY plane. Its first point is not repeated.
pub fn circuit(name: &str) -> Option<Vec<DVec3>> {
    let rows = table(&format!("tracks/{name}.csv"))?;
    Some(rows.iter().map(|row| dvec3(row[0], row[1], 0.0)).collect())
}

/// The points of each lane of one of the road and rail networks. Z is up.
pub fn network(name: &str) -> Option<Vec<Vec<DVec3>>> {
    let point = |text: &str| {
        DVec3::from_slice(&text.split(',').map(|x| x.parse().unwrap()).collect::<Vec<f64>>())
    };
    let lane = |row: &str| row.rsplit('\t').next().unwrap().split(' ').map(point).collect();
    Some(data(&format!("networks/{name}.tsv"))?.lines().skip(1).map(lane).collect())
}
