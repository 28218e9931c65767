//! Fits cells to eight spans at once, one in each vector lane.
//!
//! It samples forward: speed at the quadrature's nodes gives the distance at chosen values of t,
//! and the (distance, position) pairs there are interpolated or used as checks. Each lane does the
//! same sums in the same order, so neither its neighbours nor the instruction set change its bits.

use std::array::from_fn;

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use super::cell::TERMS;
use super::quadrature::{COUNT, NODES, WEIGHTS, coefficient_weights, partial_weights};
use crate::curve::{Form, STILL, Segment, Side};

pub(super) const LANES: usize = 8;
const HALF: usize = COUNT / 2;

/// Where position is sampled in the first half of a span; the second half mirrors it. The first
/// two are interpolated, and nearly level the error's five lobes. The rest check each lobe twice.
const PLACES: [f64; 7] = [0.21, 0.40, 0.085, 0.145, 0.275, 0.335, 0.467];
const FITTED_PLACES: usize = 2;

/// A stretch of one segment's t.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub segment: &'a Segment<'a>,
    /// A power of two that brings the segment's size to about 1.
    pub gain: f64,
    pub from: f64,
    pub to: f64,
}

type Lanes = [f64; LANES];

/// What was found for each span. Lengths are multiplied by the span's gain, and speeds are by
/// the span's own parameter, which runs from 0 to 1.
#[derive(Default)]
pub(super) struct Fits {
    /// The cell's coefficients of u to u⁷, by axis, without the gain.
    pub terms: [[Lanes; 3]; TERMS - 1],
    pub length: Lanes,
    /// The largest gap at a check.
    pub gap: Lanes,
    /// The size of the speed's last two Legendre coefficients.
    pub tail: Lanes,
    pub slowest: Lanes,
    pub fastest: Lanes,
    /// The smaller of the two end tangents' dot products with the chord.
    pub advance: Lanes,
    /// The least second derivative by u, judged from the two ends.
    pub bend: Lanes,
    /// 1 where the curve stops at either end.
    pub stops: Lanes,
}

/// One 3D vector in each lane.
#[derive(Clone, Copy)]
struct Vectors<S: Simd>([f64x8<S>; 3]);

macro_rules! operator {
    ($trait:ident, $method:ident, $other:ident: $type:ty, |$axis:ident| $operand:expr) => {
        impl<S: Simd> std::ops::$trait<$type> for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                let mut result = self;
                for $axis in 0..3 {
                    result.0[$axis] = self.0[$axis].$method($operand);
                }
                result
            }
        }
    };
}
operator!(Add, add, other: Self, |axis| other.0[axis]);
operator!(Sub, sub, other: Self, |axis| other.0[axis]);
operator!(Mul, mul, factor: f64x8<S>, |axis| factor);
operator!(Mul, mul, factor: f64, |axis| factor);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn gather(simd: S, vectors: &[DVec3; LANES]) -> Self {
        let [x, y, z]: [Lanes; 3] = from_fn(|axis| from_fn(|lane| vectors[lane][axis]));
        Self([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f64x8<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }
}

/// As `math::lesser`: the vector instruction treats NaN differently on each platform.
#[inline(always)]
fn lesser<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
fn greater<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}

/// Evaluates eight spans by their own parameter, relative to their starts and with their gains.
enum Sampler<'a, S: Simd> {
    /// The coefficients of x, x² and x³.
    Cubics([Vectors<S>; 3]),
    /// Any other form, one lane at a time, with each span's offset at its start.
    Others(&'a [Span<'a>], [DVec3; LANES]),
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    fn new(simd: S, spans: &'a [Span], from: f64x8<S>, width: f64x8<S>, gain: f64x8<S>) -> Self {
        let mut terms = [[DVec3::ZERO; LANES]; 3];
        for (lane, span) in spans.iter().enumerate() {
            let Form::Cubic(cubic) = &span.segment.form else {
                return Self::Others(
                    spans,
                    sample_each(spans, |span, _| span.segment.offset(span.from)),
                );
            };
            (terms[0][lane], terms[1][lane], terms[2][lane]) = (cubic[0], cubic[1], cubic[2]);
        }
        let a = Vectors::gather(simd, &terms[0]) * gain;
        let b = Vectors::gather(simd, &terms[1]) * gain;
        let c = Vectors::gather(simd, &terms[2]) * gain;
        let shifted = b + c * (from * 3.0);
        Self::Cubics([
            (a + (b + shifted) * from) * width,
            shifted * (width * width),
            c * (width * width * width),
        ])
    }

    #[inline(always)]
    fn velocity(&self, simd: S, x: f64) -> Vectors<S> {
        match self {
            &Self::Cubics([a, b, c]) => a + b * (2.0 * x) + c * (3.0 * x * x),
            Self::Others(spans, _) => Vectors::gather(simd, &velocities(spans, x)),
        }
    }

    #[inline(always)]
    fn offset(&self, simd: S, x: f64) -> Vectors<S> {
        match self {
            &Self::Cubics([a, b, c]) => (a + (b + c * x) * x) * x,
            Self::Others(spans, starts) => Vectors::gather(simd, &offsets(spans, starts, x)),
        }
    }
}

#[inline(never)]
fn sample_each(spans: &[Span], sample: impl Fn(&Span, usize) -> DVec3) -> [DVec3; LANES] {
    from_fn(|lane| spans.get(lane).map_or(DVec3::ZERO, |span| sample(span, lane)))
}

fn velocities(spans: &[Span], x: f64) -> [DVec3; LANES] {
    sample_each(spans, |&Span { segment, gain, from, to }, _| {
        segment.velocity(from + x * (to - from)) * gain * (to - from)
    })
}

fn offsets(spans: &[Span], starts: &[DVec3; LANES], x: f64) -> [DVec3; LANES] {
    sample_each(spans, |&Span { segment, gain, from, to }, lane| {
        (segment.offset(from + x * (to - from)) - starts[lane]) * gain
    })
}

#[cold]
fn directions(spans: &[Span], side: Side) -> [DVec3; LANES] {
    sample_each(spans, |span, _| {
        let t = if side == Side::Leaving { span.from } else { span.to };
        span.segment.direction(t, side).unwrap_or(DVec3::ZERO)
    })
}

/// Weights for the sums and the differences of mirrored samples, which halve the work.
const fn folded(weights: [f64; COUNT]) -> [[f64; HALF]; 2] {
    let (mut folded, mut node) = ([[0.0; HALF]; 2], 0);
    while node < HALF {
        let (own, mirrored) = (weights[node], weights[COUNT - 1 - node]);
        (folded[0][node], folded[1][node]) = (0.5 * (own + mirrored), 0.5 * (own - mirrored));
        node += 1;
    }
    folded
}

const PARTIAL_WEIGHTS: [[[f64; HALF]; 2]; PLACES.len()] = {
    let (mut weights, mut place) = ([[[0.0; HALF]; 2]; PLACES.len()], 0);
    while place < PLACES.len() {
        weights[place] = folded(partial_weights(PLACES[place]));
        place += 1;
    }
    weights
};

#[inline(always)]
fn weigh<S: Simd>(samples: &[f64x8<S>; HALF], weights: &[f64; HALF]) -> f64x8<S> {
    let mut sum = samples[0] * weights[0];
    for node in 1..HALF {
        sum += samples[node] * weights[node];
    }
    sum
}

/// The cell with the given end slopes that passes through `through`, whose first and last are at
/// u = 0 and 1. It is u chord + u (1 - u) q(u), with q in Newton's form.
#[inline(always)]
fn interpolate<S: Simd>(
    one: f64x8<S>,
    nodes: [f64x8<S>; 6],
    through: [Vectors<S>; 6],
    slopes: [Vectors<S>; 2],
) -> [Vectors<S>; TERMS - 1] {
    let chord = through[5];
    let mut q = through;
    (q[0], q[5]) = (slopes[0] - chord, chord - slopes[1]);
    for node in 1..5 {
        let u = nodes[node];
        q[node] = (through[node] - chord * u) * (one / (u * (one - u)));
    }
    for order in 1..6 {
        for node in (order..6).rev() {
            q[node] = (q[node] - q[node - 1]) * (one / (nodes[node] - nodes[node - order]));
        }
    }
    for node in (1..5).rev() {
        for power in node..5 {
            q[power] = q[power] - q[power + 1] * nodes[node];
        }
    }
    [slopes[0], q[1] - q[0], q[2] - q[1], q[3] - q[2], q[4] - q[3], q[5] - q[4], q[5] * -1.0]
}

/// Fits up to [`LANES`] spans, which are all cubics or all not.
#[inline(always)]
pub(super) fn fit<S: Simd>(simd: S, spans: &[Span], fits: &mut Fits) {
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let (mut from, mut width, mut gain) = ([0.0; LANES], [1.0; LANES], [1.0; LANES]);
    for (lane, span) in spans.iter().enumerate() {
        (from[lane], width[lane], gain[lane]) = (span.from, span.to - span.from, span.gain);
    }
    let (width, gain): (f64x8<S>, f64x8<S>) = (width.simd_into(simd), gain.simd_into(simd));
    let sampler = Sampler::new(simd, spans, from.simd_into(simd), width, gain);

    let (mut sums, mut differences) = ([zero; HALF], [zero; HALF]);
    let (mut slowest, mut fastest) = (one * f64::INFINITY, zero);
    for node in 0..HALF {
        let (own, mirrored) =
            (sampler.velocity(simd, NODES[node]), sampler.velocity(simd, NODES[COUNT - 1 - node]));
        let (own, mirrored) = (own.dot(own).sqrt(), mirrored.dot(mirrored).sqrt());
        (sums[node], differences[node]) = (own + mirrored, own - mirrored);
        slowest = lesser(slowest, lesser(own, mirrored));
        fastest = greater(fastest, greater(own, mirrored));
    }
    let length = weigh(&sums, const { &folded(WEIGHTS)[0] });
    let tail = weigh(&sums, const { &folded(coefficient_weights(COUNT - 2))[0] }).abs()
        + weigh(&differences, const { &folded(coefficient_weights(COUNT - 1))[1] }).abs();

    let chord = sampler.offset(simd, 1.0);
    let (mut tangents, mut stops) = ([chord; 2], zero);
    for (end, side) in [Side::Leaving, Side::Arriving].into_iter().enumerate() {
        let velocity = sampler.velocity(simd, end as f64);
        let speed = velocity.dot(velocity).sqrt();
        tangents[end] = velocity * (one / speed);
        let still = speed.simd_lt(width * (4.0 * STILL)).select(one, zero);
        if still.as_slice()[..spans.len()].contains(&1.0) {
            let (limits, still) =
                (Vectors::gather(simd, &directions(spans, side)), still.simd_eq(one));
            for axis in 0..3 {
                tangents[end].0[axis] = still.select(limits.0[axis], tangents[end].0[axis]);
            }
            stops = still.select(one, stops);
        }
    }
    // A straight span is as long as its chord, which is free of the quadrature's rounding.
    let direct = chord.dot(chord).sqrt();
    let length =
        (length - direct).abs().simd_le(length * (4.0 * f64::EPSILON)).select(direct, length);

    let per_length = one / length;
    let mut shares = [[zero; 2]; PLACES.len()];
    for (shares, weights) in shares.iter_mut().zip(&PARTIAL_WEIGHTS) {
        let (even, odd) = (weigh(&sums, &weights[0]), weigh(&differences, &weights[1]));
        *shares = [(even + odd) * per_length, one - (even - odd) * per_length];
    }
    let nodes = [zero, shares[0][0], shares[1][0], shares[1][1], shares[0][1], one];
    let mut through = [chord; 6];
    for (node, x) in (1..).zip([PLACES[0], PLACES[1], 1.0 - PLACES[1], 1.0 - PLACES[0]]) {
        through[node] = sampler.offset(simd, x);
    }
    let terms = interpolate(one, nodes, through, [tangents[0] * length, tangents[1] * length]);

    let mut gap = zero;
    for place in FITTED_PLACES..PLACES.len() {
        for (x, u) in [PLACES[place], 1.0 - PLACES[place]].into_iter().zip(shares[place]) {
            let mut position = terms[TERMS - 2] * u;
            for &term in terms[..TERMS - 2].iter().rev() {
                position = (position + term) * u;
            }
            let miss = position - sampler.offset(simd, x);
            // A fit that failed is NaN at every check, so the last one keeps it.
            gap = greater(gap, miss.dot(miss));
        }
    }

    let (first_bend, mut last_bend) = (terms[1] * 2.0, terms[1] * 2.0);
    for power in 3..TERMS {
        last_bend = last_bend + terms[power - 1] * (power * (power - 1)) as f64;
    }
    let bend = lesser(first_bend.dot(first_bend), last_bend.dot(last_bend));
    fits.bend = greater(lesser(bend, first_bend.dot(last_bend)), zero).sqrt().into();
    fits.advance = lesser(tangents[0].dot(chord), tangents[1].dot(chord)).into();
    (fits.length, fits.gap, fits.tail) = (length.into(), gap.sqrt().into(), tail.into());
    (fits.slowest, fits.fastest, fits.stops) = (slowest.into(), fastest.into(), stops.into());
    let loss = one / gain;
    for (out, term) in fits.terms.iter_mut().zip(terms) {
        let [x, y, z] = (term * loss).0;
        *out = [x.into(), y.into(), z.into()];
    }
}
