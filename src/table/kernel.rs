//! Fits cells to eight spans at once, one in each vector lane.
//!
//! It samples forward: speed at the quadrature's nodes gives the distance at chosen values of t,
//! and the (distance, position) pairs there are interpolated or used as checks. Each lane does the
//! same sums in the same order, so neither its neighbours nor the instruction set change its bits.

use fearless_simd::{Simd, f64x8, prelude::*};

use super::cell::TERMS;
use super::lanes::{LANES, Lanes, Vectors, greater, lesser};
use super::quadrature::{COUNT, NODES, WEIGHTS, coefficient_weights, partial_weights};
use super::sampler::{Cubics, Others, Sampler, Span, directions};
use crate::curve::{Form, STILL, Side};
use crate::simd::{baseline, dispatch};

const HALF: usize = COUNT / 2;

/// Where position is sampled in the first half of a span; the second half mirrors it. The first
/// two are interpolated, and nearly level the error's five lobes. The rest check each lobe twice.
const PLACES: [f64; 7] = [0.21, 0.40, 0.085, 0.145, 0.275, 0.335, 0.467];
const FITTED_PLACES: usize = 2;

pub(super) const STOPS_AT_START: f64 = 1.0;
pub(super) const STOPS_AT_END: f64 = 2.0;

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
    /// The sum of [`STOPS_AT_START`] and [`STOPS_AT_END`], where they hold.
    pub stops: Lanes,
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
        q[node] = (through[node] - chord * u) * ((one / u) * (one / (one - u)));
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

/// Fits the first `count` spans, which are all cubics or all not. The rest repeat one of them.
pub(super) fn fit(spans: &[Span; LANES], count: usize, fits: &mut Fits) {
    let used = &spans[..count];
    if matches!(spans[0].segment.form, Form::Cubic(_)) {
        dispatch!(simd => {
            let cubics = Cubics::new(simd, spans);
            #[cfg(target_arch = "x86_64")]
            if let fearless_simd::Level::Sse2(_) = simd.level() {
                return fit_any(simd, &cubics, spans, used, fits);
            }
            fit_sampled(simd, &cubics, spans, used, fits)
        });
    } else {
        // Sampling takes nearly all the time, so wider copies of the kernel would only add size.
        baseline!(simd => fit_any(simd, &Others::new(simd, used), spans, used, fits));
    }
}

/// The kernel is largest in SSE2, so there every sampler shares this one copy.
#[inline(never)]
fn fit_any<S: Simd>(
    simd: S,
    sampler: &dyn Sampler<S>,
    spans: &[Span; LANES],
    used: &[Span],
    fits: &mut Fits,
) {
    simd.vectorize(
        #[inline(always)]
        || fit_sampled(simd, sampler, spans, used, fits),
    );
}

#[inline(always)]
fn fit_sampled<S: Simd>(
    simd: S,
    sampler: &(impl Sampler<S> + ?Sized),
    spans: &[Span; LANES],
    used: &[Span],
    fits: &mut Fits,
) {
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let (mut sums, mut differences) = ([zero; HALF], [zero; HALF]);
    let (mut slowest, mut fastest) = (one * f64::INFINITY, zero);
    for node in 0..HALF {
        let [own, mirrored] = sampler.velocities(NODES[node]);
        let (own, mirrored) = (own.dot(own).sqrt(), mirrored.dot(mirrored).sqrt());
        (sums[node], differences[node]) = (own + mirrored, own - mirrored);
        slowest = lesser(slowest, lesser(own, mirrored));
        fastest = greater(fastest, greater(own, mirrored));
    }
    let length = weigh(&sums, const { &folded(WEIGHTS)[0] });
    let tail = weigh(&sums, const { &folded(coefficient_weights(COUNT - 2))[0] }).abs()
        + weigh(&differences, const { &folded(coefficient_weights(COUNT - 1))[1] }).abs();

    let (chord, mut tangents, mut stops) = (sampler.chord(), sampler.velocities(0.0), zero);
    let still_speed =
        f64x8::from_fn(simd, |lane| spans[lane].to - spans[lane].from) * (4.0 * STILL);
    for (end, side) in [Side::Leaving, Side::Arriving].into_iter().enumerate() {
        let speed = tangents[end].dot(tangents[end]).sqrt();
        tangents[end] = tangents[end] * (one / speed);
        let still = speed.simd_lt(still_speed);
        if still.any_true() {
            let limits =
                Vectors::gather(simd, &directions(used, still.select(one, zero).into(), side));
            for axis in 0..3 {
                tangents[end].0[axis] = still.select(limits.0[axis], tangents[end].0[axis]);
            }
            stops = still.select(stops + [STOPS_AT_START, STOPS_AT_END][end], stops);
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
    let (outer, inner) = (sampler.offsets(PLACES[0]), sampler.offsets(PLACES[1]));
    let through = [chord, outer[0], inner[0], inner[1], outer[1], chord];
    let terms = interpolate(one, nodes, through, [tangents[0] * length, tangents[1] * length]);

    let mut gap = zero;
    for place in FITTED_PLACES..PLACES.len() {
        let exact = sampler.offsets(PLACES[place]);
        for side in 0..2 {
            let u = shares[place][side];
            let mut position = terms[TERMS - 2] * u;
            for &term in terms[..TERMS - 2].iter().rev() {
                position = (position + term) * u;
            }
            let miss = position - exact[side];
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
    let loss = one / f64x8::from_fn(simd, |lane| spans[lane].gain);
    for (out, term) in fits.terms.iter_mut().zip(terms) {
        let [x, y, z] = (term * loss).0;
        *out = [x.into(), y.into(), z.into()];
    }
}
