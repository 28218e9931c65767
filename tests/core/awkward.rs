//! Seeded curves of the kinds that break arc-length tables, and places to probe them.

use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, CurveKind, Leg, Path, Trajectory};

use crate::common::Random;
use crate::oracle::norm;

/// The outcome of one check: why it failed, if it did.
pub type Checked = Result<(), String>;

/// Fails the check, with a message, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($message)+)),
        }
    };
}
pub(crate) use require;

/// Runs `check` on `count` seeded curves, or `$ARCWAY_EFFORT` times as many, and lists the failures.
pub fn for_all(
    count: u64,
    draw: fn(&mut Random) -> Curve,
    check: impl Fn(&Curve, &mut Random) -> Checked,
) {
    let effort = u64::from(crate::common::effort(1));
    let failure = |seed| {
        let mut random = Random(seed);
        let curve = draw(&mut random);
        let cause = check(&curve, &mut random).err()?;
        let (kind, points) = (curve.kind(), curve.points());
        Some(format!("seed {seed}: {cause} | {kind:?} {points:?} {:?}", curve.trajectory()))
    };
    let only = std::env::var("ARCWAY_SEED").map(|seed| seed.parse().unwrap());
    let seeds = only.map_or(0..count * effort, |seed: u64| seed..seed + 1);
    let failures = seeds.filter_map(failure).inspect(|failure| eprintln!("{failure}")).count();
    assert_eq!(failures, 0, "set ARCWAY_SEED to repeat one of the failures above");
}

pub fn pick(random: &mut Random, count: usize) -> usize {
    random.between(0.0, count as f64) as usize
}

/// Ten to a power drawn from the range.
pub fn magnitude(random: &mut Random, low: f64, high: f64) -> f64 {
    10f64.powf(random.between(low, high))
}

/// Zero, or a vector of any smallness.
fn speck(random: &mut Random) -> DVec3 {
    random.point(1.0) * magnitude(random, -17.0, 0.0) * f64::from(pick(random, 5) > 0)
}

/// A value of t, often very close to an end or to where a span would be split.
fn place(random: &mut Random) -> f64 {
    match pick(random, 2) {
        0 => random.between(0.0, 1.0),
        _ => [0.0, 0.5, 1.0][pick(random, 3)] + speck(random).x,
    }
}

/// The three sides of a cubic's control polygon.
fn sides(random: &mut Random) -> [DVec3; 3] {
    let [a, b, c] = [(); 3].map(|()| random.point(1.0));
    // The cubic whose velocity is v0 + v1 (t - at) + v2 (t - at)².
    let about = |at: f64, [v0, v1, v2]: [DVec3; 3]| {
        let blossom = |p: f64, q: f64| v0 + v1 * (0.5 * (p + q) - at) + v2 * ((p - at) * (q - at));
        [blossom(0.0, 0.0), blossom(0.0, 1.0), blossom(1.0, 1.0)]
    };
    let along = if pick(random, 2) == 0 { a } else { DVec3::X };
    match pick(random, 10) {
        0 => [a, b, c],
        1 | 2 => about(place(random), [speck(random), b, c]),
        3 => about(place(random), [along * speck(random).x, DVec3::ZERO, along]),
        4 => about(place(random), [speck(random), speck(random), c]),
        5 => [speck(random), b, c],
        6 => [speck(random), b, speck(random)],
        7 => [along * b.x, along * b.y, along * b.z + speck(random)],
        8 => [along + speck(random), along + speck(random), along],
        _ => [(); 3].map(|()| (random.point(2.0).round()).with_z(0.0)),
    }
}

/// Moves points to any scale, and often far from the origin. Also gives the scale.
fn scatter(random: &mut Random, points: &mut [DVec3]) -> f64 {
    let scale = if pick(random, 3) == 0 { magnitude(random, -140.0, 130.0) } else { 1.0 };
    let shift = random.point(1.0) * magnitude(random, 0.0, 15.0) * f64::from(pick(random, 4) == 0);
    points.iter_mut().for_each(|point| *point = (*point + shift) * scale);
    scale
}

/// A curve of cubics or lines.
pub fn chain(random: &mut Random) -> Curve {
    let (closed, segments) = (pick(random, 4) == 0, [1, 1, 2, 4][pick(random, 4)]);
    let mut points = vec![DVec3::ZERO];
    for _ in 0..segments {
        let size = if pick(random, 6) == 0 { magnitude(random, -9.0, 3.0) } else { 1.0 };
        for side in sides(random) {
            points.push(points[points.len() - 1] + side * size);
        }
    }
    scatter(random, &mut points);
    match pick(random, 10) {
        0 => Curve::polyline(&points, closed),
        1 | 2 => Curve::catmull_rom(&points, closed, [0.0, 0.5, 1.0, 0.3][pick(random, 4)]),
        3 => {
            let steps: Vec<_> = points.windows(2).map(|pair| pair[1] - pair[0]).collect();
            let reversed: Vec<_> = steps.iter().rev().copied().collect();
            Curve::hermite(&points[1..], &steps, &reversed, closed)
        }
        _ => Curve::new(CurveKind::Bezier, &points[usize::from(closed)..], closed, 0.0),
    }
    .unwrap()
}

pub fn trajectory(random: &mut Random) -> Trajectory {
    let (size, most) = (magnitude(random, -3.0, 1.0), if pick(random, 12) == 0 { 60 } else { 6 });
    let numbers: Vec<_> = (0..pick(random, most))
        .map(|_| size * random.between(-1.0, 1.0) * f64::from(pick(random, 4) > 0))
        .collect();
    match pick(random, 10) {
        0 => Ok(Trajectory::linear()),
        1..=4 => {
            let waves = random.between(-0.5, 0.5) * most as f64;
            let waves = if pick(random, 2) == 0 { waves.round() } else { waves };
            Trajectory::sine(waves, size, pick(random, 2) == 0, speck(random).x)
        }
        5 | 6 => Trajectory::polynomial(&numbers),
        _ => Trajectory::spline(&numbers),
    }
    .unwrap()
}

/// A trajectory on a leg.
pub fn flight(random: &mut Random) -> Curve {
    let trajectory = trajectory(random);
    let (mut chord, mut offset) = (random.point(1.0), random.point(1.0));
    match pick(random, 6) {
        0 => chord = speck(random),
        1 => offset = chord * random.between(-3.0, 3.0) + speck(random),
        // The swing all but cancels the leg somewhere.
        2 => {
            let leg = Leg { offset, ..Leg::default() };
            chord = speck(random) - trajectory.velocity(&leg, place(random));
        }
        3 => offset = speck(random),
        _ => {}
    }
    let mut ends = [DVec3::ZERO, chord];
    let offset = offset * scatter(random, &mut ends);
    Curve::from_trajectory(&trajectory, &Leg { from: ends[0], to: ends[1], offset }).unwrap()
}

/// A kind whose segments the library works out.
fn worked_out(random: &mut Random) -> Curve {
    let chain = chain(random);
    let (points, closed) = (chain.points(), chain.is_closed());
    let reach = norm(points[1] - points[0]) * magnitude(random, -3.0, 1.0);
    match pick(random, 4) {
        0 => Curve::spline(points, closed, [0.0, 0.5, 1.0][pick(random, 3)]),
        1 => Curve::b_spline(points, closed),
        2 => Curve::rounded_polyline(points, closed, reach),
        _ => Curve::arc(points[0], points[2], random.point(1.0), 20.0 * speck(random).x.cbrt()),
    }
    .unwrap_or(chain)
}

pub fn any(random: &mut Random) -> Curve {
    match pick(random, 6) {
        0 => flight(random),
        1 => worked_out(random),
        _ => chain(random),
    }
}

/// A curve that never comes near to stopping.
pub fn smooth(random: &mut Random) -> Curve {
    let [a, b, c] = [(); 3].map(|()| random.point(1.0));
    let flat = f64::from(pick(random, 2) == 0);
    let step = |side: DVec3| dvec3(0.1 + side.x.abs(), 2.0 * side.y, 2.0 * side.z * flat);
    let mut points = [DVec3::ZERO, step(a), step(a) + step(b), step(a) + step(b) + step(c)];
    let scale = magnitude(random, -100.0, 100.0);
    points = points.map(|point| point * scale);
    match pick(random, 4) {
        0 => {
            let leg = Leg::sideways(points[0], points[3], DVec3::Z).unwrap();
            Curve::from_trajectory(&trajectory(random), &Leg { offset: leg.offset * scale, ..leg })
        }
        _ => Curve::bezier(&points, false),
    }
    .unwrap()
}

/// Ascending distances across up to about `cells` of the table's cells, closest near their ends.
pub fn probes(path: &Path, cells: usize, random: &mut Random) -> Vec<f64> {
    let starts: Vec<_> = path.entries().map(|(_, distance)| distance).collect();
    let mut distances = vec![0.0, path.length()];
    for cell in starts.windows(2) {
        if pick(random, starts.len()) < cells {
            let near = magnitude(random, -3.0, -1.0);
            let evenly = (0..9).map(|step| (f64::from(step) + random.between(0.0, 1.0)) / 9.0);
            let shares = evenly.chain([0.0, near, 1.0 - near]);
            distances.extend(shares.map(|u| (cell[0] + u * (cell[1] - cell[0])).min(cell[1])));
        }
    }
    distances.sort_by(f64::total_cmp);
    distances
}
