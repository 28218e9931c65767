//! The peer to beat: the classic chord table, given every advantage.
//!
//! It has the fewest equal-t chords a segment that reach the error, `f32` distances rescaled to
//! each segment's true length, `f64` segment starts and two branch-free binary searches. Its
//! queries are inlined into the caller, and its build uses the widest vectors that the CPU has.

use std::hint::select_unpredictable;

use arcway::glam::DVec3;
use arcway::{BakeOptions, Curve, CurveKind, Path};
use fearless_simd::{Level, dispatch};

/// 0.1 mm, where a unit is a metre.
pub const TOLERANCE: f64 = 1e-4;

pub fn bake_to_tolerance(curve: &Curve) -> Path {
    Path::bake(curve, &BakeOptions::with_tolerance(TOLERANCE)).unwrap()
}

/// The coefficients of 1, t, t² and t³.
pub type Cubic = [DVec3; 4];

pub struct ChordTable {
    pub cubics: Vec<Cubic>,
    pub chords: usize,
    starts: Vec<f64>,
    /// `chords + 1` for each segment, from its start.
    distances: Vec<f32>,
    step: f64,
}

/// The segments of a curve of cubics or lines.
pub fn cubics(curve: &Curve) -> Vec<Cubic> {
    if curve.kind() == CurveKind::Bezier && !curve.is_closed() {
        let cubic = |p: &[DVec3]| {
            [
                p[0],
                3.0 * (p[1] - p[0]),
                3.0 * (p[2] - 2.0 * p[1] + p[0]),
                p[3] - p[0] + 3.0 * (p[1] - p[2]),
            ]
        };
        return curve.points().windows(4).step_by(3).map(cubic).collect();
    }
    let points = curve.points();
    if curve.kind() == CurveKind::Polyline && !curve.is_closed() {
        return points.windows(2).map(|p| [p[0], p[1] - p[0], DVec3::ZERO, DVec3::ZERO]).collect();
    }
    if curve.kind() == CurveKind::CatmullRom && curve.is_closed() && curve.parameter() == 0.5 {
        return centripetal_cubics(points);
    }
    let cubic = |t: f64| {
        let (start, a, b) =
            (curve.position(t), curve.derivative(t), curve.second_derivative(t) / 2.0);
        [start, a, b, curve.position(t + 1.0) - start - a - b]
    };
    (0..curve.segment_count()).map(|segment| cubic(segment as f64)).collect()
}

/// The segments of a closed centripetal Catmull-Rom curve with no repeated points.
fn centripetal_cubics(points: &[DVec3]) -> Vec<Cubic> {
    let step = |from: DVec3, to: DVec3| (to - from, from.distance(to).sqrt());
    let velocity = |(a, first): (DVec3, f64), (b, second): (DVec3, f64)| {
        (a * (second / first) + b * (first / second)) / (first + second)
    };
    let at = |index: usize| points[if index < points.len() { index } else { index - points.len() }];
    let mut own = step(at(0), at(1));
    let mut leaving = velocity(step(at(points.len() - 1), at(0)), own);
    let cubic = |index: usize| {
        let next = step(at(index + 1), at(index + 2));
        let arriving = velocity(own, next);
        let (chord, a, b) = (own.0, leaving * own.1, arriving * own.1);
        (own, leaving) = (next, arriving);
        [at(index), a, 3.0 * chord - 2.0 * a - b, a + b - 2.0 * chord]
    };
    (0..points.len()).map(cubic).collect()
}

/// The last of `sorted` that is not past `value`, or the first.
#[inline(always)]
fn search<T: PartialOrd + Copy>(sorted: &[T], value: T) -> usize {
    let (mut base, mut size) = (0, sorted.len());
    while size > 1 {
        let half = size / 2;
        // SAFETY: `base + size` never passes the end.
        let passed = unsafe { *sorted.get_unchecked(base + half) } <= value;
        base = select_unpredictable(passed, base + half, base);
        size -= half;
    }
    base
}

/// Two panels of 8-point Gauss-Legendre, as (t, weight).
const RULE: [[f64; 16]; 2] = {
    let half = [
        (0.183_434_642_495_649_8, 0.362_683_783_378_362),
        (0.525_532_409_916_329, 0.313_706_645_877_887_3),
        (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
        (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
    ];
    let (mut rule, mut index) = ([[0.0; 16]; 2], 0);
    while index < 16 {
        let (x, weight) = half[index % 4];
        rule[0][index] =
            (1 + index / 8 * 2) as f64 / 4.0 + if index % 8 < 4 { x } else { -x } / 4.0;
        rule[1][index] = weight / 4.0;
        index += 1;
    }
    rule
};

impl ChordTable {
    /// The table with the fewest chords that stays within [`TOLERANCE`] of the exact curve.
    pub fn fewest(curve: &Curve) -> Self {
        let exact = Path::bake(curve, &BakeOptions::with_tolerance(TOLERANCE / 100.0)).unwrap();
        let reaches = |chords: usize| {
            let table = Self::new(curve, chords);
            let close = |distance: f64| {
                table.position(distance).distance(exact.position(distance)) <= TOLERANCE
            };
            table.distances.chunks(chords + 1).zip(&table.starts).all(|(distances, start)| {
                let at = |pair: &[f32], share: f32| {
                    start + f64::from(pair[0] + share * (pair[1] - pair[0]))
                };
                distances
                    .windows(2)
                    .all(|pair| [0.25, 0.5, 0.75].iter().all(|&share| close(at(pair, share))))
            })
        };
        let mut high = (0..16)
            .map(|power| 1 << power)
            .find(|&chords| reaches(chords))
            .expect("a chord count that reaches the tolerance");
        let mut low = high / 2;
        while high - low > 1 {
            let middle = (low + high) / 2;
            *(if reaches(middle) { &mut high } else { &mut low }) = middle;
        }
        Self::new(curve, high)
    }

    pub fn new(curve: &Curve, chords: usize) -> Self {
        let (cubics, step) = (cubics(curve), 1.0 / chords as f64);
        let mut starts = Vec::with_capacity(cubics.len());
        let mut distances = Vec::with_capacity(cubics.len() * (chords + 1));
        let middles: Vec<f32> = (0..chords.next_multiple_of(16))
            .map(|chord| ((chord as f64 + 0.5) * step) as f32)
            .collect();
        let (mut lengths, mut sums, mut start) = (middles.clone(), vec![0.0; chords + 1], 0.0);
        dispatch!(Level::new(), _ => for &[_, a, b, c] in &cubics {
            // A cubic's chord is a quadratic in the t of its middle.
            let terms = [a + c * (step * step / 4.0), 2.0 * b, 3.0 * c].map(|term| term.as_vec3());
            for (length, &t) in lengths.iter_mut().zip(&middles) {
                *length = (terms[0] + t * (terms[1] + t * terms[2])).length();
            }
            let mut sum = 0.0;
            for (total, &length) in sums[1..].iter_mut().zip(&lengths) {
                sum += f64::from(length);
                *total = sum;
            }
            let mut speeds = RULE[1];
            for (speed, t) in speeds.iter_mut().zip(RULE[0]) {
                *speed *= (a + t * (2.0 * b + t * 3.0 * c)).length();
            }
            let length: f64 = speeds.iter().sum();
            let scale = length / sum;
            distances.extend(sums.iter().map(|sum| (sum * scale) as f32));
            starts.push(start);
            start += length;
        });
        Self { cubics, chords, starts, distances, step }
    }

    /// The segment, the chord within it, and the share of that chord.
    #[inline(always)]
    pub fn locate(&self, distance: f64) -> (usize, usize, f32) {
        let segment = search(&self.starts, distance);
        // SAFETY: each segment has `chords + 1` distances, and the search leaves out the last.
        unsafe {
            let local = (distance - self.starts.get_unchecked(segment)) as f32;
            let row = self.distances.get_unchecked(segment * (self.chords + 1)..);
            let chord = search(row.get_unchecked(..self.chords), local);
            let (from, to) = (row.get_unchecked(chord), row.get_unchecked(chord + 1));
            (segment, chord, (local - from) / (to - from))
        }
    }

    /// The segment's cubic, and t within it.
    #[inline(always)]
    pub fn cubic_at(&self, (segment, chord, share): (usize, usize, f32)) -> (&Cubic, f64) {
        // SAFETY: `locate` gives a segment of this table.
        let cubic = unsafe { self.cubics.get_unchecked(segment) };
        (cubic, (f64::from(chord as u32) + f64::from(share)) * self.step)
    }

    #[inline(always)]
    pub fn position(&self, distance: f64) -> DVec3 {
        let (&[start, a, b, c], t) = self.cubic_at(self.locate(distance));
        start + t * (a + t * (b + t * c))
    }

    #[inline(always)]
    pub fn tangent(&self, distance: f64) -> DVec3 {
        let (&[_, a, b, c], t) = self.cubic_at(self.locate(distance));
        (a + t * (2.0 * b + t * 3.0 * c)).normalize()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cubics[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.distances[..])
    }
}
