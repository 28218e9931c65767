//! Exact points by arc length, sharing no code with the library. A test includes it with `#[path]`.
//!
//! Beziers, Hermites, Catmull-Roms, polylines and trajectories are evaluated here from their
//! control points. Any other kind is read through the curve's own derivatives by t.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::f64::consts::PI;
use std::sync::LazyLock;

use arcway::glam::DVec3;
use arcway::{Curve, CurveKind, Trajectory, TrajectoryKind};
use kurbo::common::GAUSS_LEGENDRE_COEFFS_8;

/// The length of a vector of any scale.
pub fn norm(vector: DVec3) -> f64 {
    vector.x.hypot(vector.y).hypot(vector.z)
}

/// The 8-point Gauss rule on -1..1, as (weight, node), polished to full precision.
static GAUSS: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    let polish = |&(_, mut x): &(f64, f64)| {
        let mut slope = 0.0;
        for _ in 0..3 {
            let step =
                |(p, q): (f64, f64), k: f64| (((2.0 * k + 1.0) * x * p - k * q) / (k + 1.0), p);
            let (p, q) = (1..8).map(f64::from).fold((x, 1.0), step);
            slope = 8.0 * (x * p - q) / (x * x - 1.0);
            x -= p / slope;
        }
        (2.0 / ((1.0 - x * x) * slope * slope), x)
    };
    let rule: Vec<_> = GAUSS_LEGENDRE_COEFFS_8.iter().map(polish).collect();
    let total: f64 = rule.iter().map(|(weight, _)| weight).sum();
    rule.iter().map(|(weight, x)| (weight * 2.0 / total, *x)).collect()
});

/// De Casteljau's position and two derivatives, from the control polygon's three sides.
fn casteljau([a, b, c]: [DVec3; 3], t: f64) -> [DVec3; 3] {
    let mix = |p: DVec3, q: DVec3| p * (1.0 - t) + q * t;
    let (first, middle, last) = (a * t, a + b * t, a + b + c * t);
    let (early, late) = (mix(a, b), mix(b, c));
    [mix(mix(first, middle), mix(middle, last)), 3.0 * mix(early, late), 6.0 * (late - early)]
}

fn sides(chord: DVec3, leave: DVec3, arrive: DVec3) -> [DVec3; 3] {
    [leave / 3.0, chord - (leave + arrive) / 3.0, arrive / 3.0]
}

/// A trajectory's k and its two derivatives, from the formulas in the manual.
pub fn swing(trajectory: &Trajectory, t: f64) -> DVec3 {
    let numbers = trajectory.parameters();
    let ramp = DVec3::new(t, 1.0, 0.0);
    match trajectory.kind() {
        TrajectoryKind::Sine => {
            let sine = |waves: f64, t: f64| {
                let (turns, rate) = (waves.mul_add(t, -(waves * t).round()), 2.0 * PI * waves);
                let (sin, cos) = (2.0 * PI * turns).sin_cos();
                DVec3::new(sin, rate * cos, -rate * rate * sin)
            };
            let (w, h) = (sine(numbers[0], t), sine(0.5, t));
            let wave = match numbers[2] {
                0.0 => w - ramp * sine(numbers[0], 1.0).x,
                _ => w * h.x + DVec3::new(0.0, w.x * h.y, 2.0 * w.y * h.y + w.x * h.z),
            };
            numbers[1] * wave + numbers[3] * h
        }
        TrajectoryKind::Spline => {
            let rate = (numbers.len() + 1) as f64;
            let knot = |index: isize| match index {
                -1 => -numbers.first().unwrap_or(&0.0),
                _ if index > rate as isize => -numbers.last().unwrap_or(&0.0),
                _ => *numbers.get((index - 1) as usize).unwrap_or(&0.0),
            };
            let index = ((t * rate) as isize).min(numbers.len() as isize);
            let [a, b, c, d] = [-1, 0, 1, 2].map(|step| DVec3::X * knot(index + step));
            let x = t.mul_add(rate, -(index as f64));
            let k = casteljau(sides(c - b, (c - a) / 2.0, (d - b) / 2.0), x);
            DVec3::new(b.x + k[0].x, k[1].x * rate, k[2].x * rate * rate)
        }
        _ => (numbers.iter().zip(2..))
            .map(|(a, n)| {
                let (low, n) = (t.powi(n - 2), f64::from(n));
                a * (DVec3::new(low * t * t, n * low * t, n * (n - 1.0) * low) - ramp)
            })
            .sum(),
    }
}

/// Position relative to a segment's start and two derivatives, by the segment's own t. A position
/// of NaN is left to be found by integrating.
type Shape = Box<dyn Fn(f64) -> [DVec3; 3]>;

fn catmull_rom_sides(curve: &Curve, index: usize) -> [DVec3; 3] {
    let (points, count) = (curve.points(), curve.segment_count());
    let chord = |index: usize| points[(index + 1) % points.len()] - points[index];
    let own = chord(index);
    if own == DVec3::ZERO {
        return [own; 3];
    }
    let tangent = |direction: isize| {
        let other = (1..count as isize)
            .map(|step| index as isize + direction * step)
            .take_while(|other| curve.is_closed() || (0..count as isize).contains(other))
            .map(|other| chord(other.rem_euclid(count as isize) as usize))
            .find(|&other| other != DVec3::ZERO)
            .unwrap_or(own);
        let ratio = (norm(other) / norm(own)).powf(curve.parameter());
        (other / ratio + own * ratio) / (1.0 + ratio)
    };
    sides(own, tangent(-1), tangent(1))
}

/// A segment's start, its shape, and a number of equal stretches that are each smooth.
fn segment(curve: &Curve, index: usize) -> (DVec3, Shape, usize) {
    let point = |index: usize| curve.points()[index % curve.points().len()];
    let cubic = |start, sides| (start, Box::new(move |t| casteljau(sides, t)) as Shape, 1);
    let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|step| point(3 * index + step));
    match (curve.kind(), curve.trajectory().cloned()) {
        (CurveKind::Bezier, _) => cubic(a, [b - a, c - b, d - c]),
        (CurveKind::Hermite, _) => cubic(b, sides(e - b, c, d)),
        (CurveKind::CatmullRom, _) => cubic(point(index), catmull_rom_sides(curve, index)),
        (CurveKind::Polyline, _) => {
            let chord = point(index + 1) - point(index);
            (point(index), Box::new(move |t| [chord * t, chord, DVec3::ZERO]), 1)
        }
        (_, Some(trajectory)) => {
            let stretches = match (trajectory.kind(), trajectory.parameters()) {
                (TrajectoryKind::Sine, numbers) => 3 * numbers[0].abs() as usize + 8,
                (TrajectoryKind::Spline, numbers) => numbers.len() + 1,
                (_, numbers) => 4 * numbers.len() + 1,
            };
            let shape = move |t| {
                let k = swing(&trajectory, t);
                [(b - a) * t + c * k.x, b - a + c * k.y, c * k.z]
            };
            (a, Box::new(shape), stretches)
        }
        _ => {
            let (curve, first) = (curve.clone(), index as f64);
            let start = curve.position(first);
            let shape = move |t: f64| {
                let t = (first + t).min((first + 1.0).next_down());
                [DVec3::NAN, curve.derivative(t), curve.second_derivative(t)]
            };
            (start, Box::new(shape), 4)
        }
    }
}

/// Adds a cut wherever `value` changes sign between two neighbours.
fn cut_at_roots(cuts: &mut Vec<f64>, value: impl Fn(f64) -> f64) {
    for place in 1..cuts.len() {
        let (mut low, mut high) = (cuts[place - 1], cuts[place].next_down());
        let (first, last) = (value(low), value(high));
        if first.min(last) < 0.0 && first.max(last) > 0.0 {
            for _ in 0..54 {
                let middle = 0.5 * (low + high);
                *(if (value(middle) < 0.0) == (first < 0.0) { &mut low } else { &mut high }) =
                    middle;
            }
            cuts.push(high);
        }
    }
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
}

fn gauss(shape: &Shape, from: f64, to: f64) -> f64 {
    let half = 0.5 * (to - from);
    let term = |&(weight, x): &(f64, f64)| weight * norm(shape(from + half * (1.0 + x))[1]);
    half * GAUSS.iter().map(term).sum::<f64>()
}

/// A stretch of one segment over which the Gauss rule is exact.
struct Panel {
    segment: usize,
    from: f64,
    to: f64,
    /// The distance to its start, and what rounding took from that.
    start: (f64, f64),
    length: f64,
}

/// The exact curve at one distance.
#[derive(Clone, Copy, Debug)]
pub struct Exact {
    pub segment: usize,
    /// The curve's t.
    pub t: f64,
    pub position: DVec3,
    /// The first and second derivatives by t.
    pub velocity: DVec3,
    pub acceleration: DVec3,
    start: DVec3,
    offset: DVec3,
}

impl Exact {
    /// The distance to `point`, which keeps its precision far from the origin.
    pub fn gap(&self, point: DVec3) -> f64 {
        norm((point - self.start) - self.offset)
    }

    pub fn tangent(&self) -> DVec3 {
        self.velocity / norm(self.velocity)
    }

    /// The second derivative by distance, whose length is the curvature.
    pub fn curvature(&self) -> DVec3 {
        let speed = norm(self.velocity);
        (self.acceleration / speed).reject_from_normalized(self.tangent()) / speed
    }
}

pub struct Oracle {
    segments: Vec<(DVec3, Shape)>,
    panels: Vec<Panel>,
    pub segment_lengths: Vec<f64>,
    pub length: f64,
}

impl Oracle {
    pub fn new(curve: &Curve) -> Self {
        let (mut segments, mut panels, mut segment_lengths) = (vec![], vec![], vec![]);
        let mut sum = (0.0, 0.0);
        for index in 0..curve.segment_count() {
            let (start, shape, stretches) = segment(curve, index);
            let mut cuts: Vec<_> =
                (0..=stretches).map(|cut| cut as f64 / stretches as f64).collect();
            // Each coordinate of velocity is monotone between the roots of its derivative, so no
            // reversal is missed, however short. Speed can only vanish at such a root.
            for (order, axis) in
                [2, 1].into_iter().flat_map(|order| [0, 1, 2].map(|axis| (order, axis)))
            {
                cut_at_roots(&mut cuts, |t| shape(t)[order][axis]);
            }
            let fastest = cuts.iter().map(|&t| norm(shape(t)[1])).fold(0.0, f64::max);
            let mut pending: Vec<_> =
                cuts.windows(2).rev().map(|pair| (pair[0], pair[1])).collect();
            let mut own = 0.0;
            while let Some((from, to)) = pending.pop() {
                let middle = 0.5 * (from + to);
                let halves =
                    [(from, middle), (middle, to)].map(|(a, b)| (a, b, gauss(&shape, a, b)));
                let change = (halves[0].2 + halves[1].2 - gauss(&shape, from, to)).abs();
                // A near cusp at an end hides from the rule, so panels are graded towards it.
                let [first, last] = [from, to].map(|t| norm(shape(t)[1]));
                let stalls =
                    first.min(last) < 0.25 * first.max(last) && halves[0].2 > 1e-18 * fastest;
                if stalls || change > fastest * (2e-15 * (to - from) * stretches as f64 + 1e-18) {
                    pending.extend([(middle, to), (from, middle)]);
                    continue;
                }
                for (from, to, length) in halves {
                    panels.push(Panel { segment: index, from, to, start: sum, length });
                    let (large, small) = (length.max(sum.0), length.min(sum.0));
                    sum = (large + small, sum.1 + (small - ((large + small) - large)));
                    own += length;
                }
            }
            segments.push((start, shape));
            segment_lengths.push(own);
        }
        Self { segments, panels, segment_lengths, length: sum.0 + sum.1 }
    }

    /// The curve at `distance`, which is held to 0..=length.
    pub fn at(&self, distance: f64) -> Exact {
        let past = |panel: &Panel| (distance - panel.start.0) - panel.start.1;
        let panel =
            &self.panels[self.panels.partition_point(|panel| past(panel) >= 0.0).max(1) - 1];
        let ((start, shape), goal) = (&self.segments[panel.segment], past(panel));
        let (mut low, mut high) = (panel.from, panel.to);
        let mut t = low + (high - low) * (goal / panel.length.max(1e-320)).clamp(0.0, 1.0);
        for _ in 0..100 {
            let miss = gauss(shape, panel.from, t) - goal;
            *(if miss < 0.0 { &mut low } else { &mut high }) = t;
            let newton = t - miss / norm(shape(t)[1]);
            if newton == t || high - low <= f64::EPSILON * high {
                break;
            }
            t = if newton > low && newton < high { newton } else { 0.5 * (low + high) };
        }
        let [mut offset, velocity, acceleration] = shape(t);
        if offset.is_nan() {
            // A difference of the curve's own positions would lose its digits far from the origin.
            let term = |&(weight, x): &(f64, f64)| shape(0.5 * t * (1.0 + x))[1] * weight;
            offset = 0.5 * t * GAUSS.iter().map(term).sum::<DVec3>();
        }
        let (segment, start) = (panel.segment, *start);
        let (t, position) = (segment as f64 + t, start + offset);
        Exact { segment, t, position, velocity, acceleration, start, offset }
    }

    /// The distance at the curve's t, from 0 to its number of segments.
    pub fn distance(&self, t: f64) -> f64 {
        let own = |panel: &Panel| t - panel.segment as f64;
        let later = self.panels.partition_point(|panel| panel.from <= own(panel));
        let panel = &self.panels[later.max(1) - 1];
        let covered = gauss(&self.segments[panel.segment].1, panel.from, own(panel));
        panel.start.0 + (panel.start.1 + covered)
    }
}
