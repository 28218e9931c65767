//! Fits cells to eight spans at once, one in each vector lane.
//!
//! It never inverts arc length. Speed at the quadrature's nodes gives the distance at chosen values of t,
//! and the (distance, position) pairs there are interpolated or used as checks. Each lane does the
//! same sums in the same order, so neither its neighbours nor the instruction set change its bits.

use fearless_simd::{Simd, prelude::*};

use super::estimate::{Estimates, Measurements, Precision, estimate_errors};
use super::sampler::{FITTED_PLACES, HALF, PLACES, Samples};
use crate::numeric::lanes::{LANES, Numbers, Part, Quad, Vectors, greater, lesser};
use crate::numeric::polynomial::interpolate_hermite;
use crate::numeric::quadrature::{COUNT, LOBATTO, WEIGHTS};
use crate::numeric::simd::dispatch;
use crate::runtime::table::cell::{FullCell, TERMS};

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
        weights[place] = folded(LOBATTO.partial_weights(PLACES[place]));
        place += 1;
    }
    weights
};

#[inline(always)]
fn weighted_sum<S: Simd>(samples: &[Numbers<S>; HALF], weights: &[f64; HALF]) -> Numbers<S> {
    let mut sum = samples[0] * weights[0];
    for node in 1..HALF {
        sum += samples[node] * weights[node];
    }
    sum
}

/// The coefficients of u to u⁷ of the cell that has these end slopes and passes through `through`.
#[inline(always)]
fn interpolate<S: Simd>(
    one: Numbers<S>,
    nodes: [Numbers<S>; 6],
    through: [Vectors<S>; 6],
    slopes: [Vectors<S>; 2],
) -> [Vectors<S>; TERMS - 1] {
    let q = interpolate_hermite(one, nodes, through, slopes);
    [slopes[0], q[1] - q[0], q[2] - q[1], q[3] - q[2], q[4] - q[3], q[5] - q[4], q[5] * -1.0]
}

/// Writes each lane's cell at its place in `cells`.
#[inline(never)]
pub(super) fn fit(
    samples: &Samples,
    precision: Precision,
    estimates: &mut Estimates,
    cells: &mut [FullCell],
    places: &[usize; LANES],
) {
    dispatch!(simd => for part in Part::all(simd, samples.count) {
        fit_in_lanes(part, samples, precision, estimates, cells, places);
    });
}

#[inline(always)]
fn fit_in_lanes<S: Simd>(
    part: Part<S>,
    samples: &Samples,
    precision: Precision,
    estimates: &mut Estimates,
    cells: &mut [FullCell],
    places: &[usize; LANES],
) {
    let (zero, one) = (part.splat(0.0), part.splat(1.0));
    let (mut sums, mut differences) = ([zero; HALF], [zero; HALF]);
    let (mut slowest, mut fastest) = (one * f64::INFINITY, zero);
    for node in 0..HALF {
        let (own, mirrored) =
            (part.load(&samples.speeds[node][0]), part.load(&samples.speeds[node][1]));
        (sums[node], differences[node]) = (own + mirrored, own - mirrored);
        // Speeds are never NaN or -0, so every platform agrees on these.
        (slowest, fastest) = (slowest.min(own.min(mirrored)), fastest.max(own.max(mirrored)));
    }
    let length = weighted_sum::<S>(&sums, const { &folded(WEIGHTS)[0] });
    let tail =
        weighted_sum::<S>(&sums, const { &folded(LOBATTO.coefficient_weights(COUNT - 2))[0] })
            .abs()
            + weighted_sum::<S>(
                &differences,
                const { &folded(LOBATTO.coefficient_weights(COUNT - 1))[1] },
            )
            .abs();

    let chord = part.vectors(&samples.chord);
    let tangents = [part.vectors(&samples.tangents[0]), part.vectors(&samples.tangents[1])];
    // A straight span is as long as its chord, which is free of the quadrature's rounding.
    let direct = chord.length();
    let length =
        (length - direct).abs().simd_le(length * (4.0 * f64::EPSILON)).select(direct, length);

    let per_length = one / length;
    let mut shares = [[zero; 2]; PLACES.len()];
    for (shares, weights) in shares.iter_mut().zip(&PARTIAL_WEIGHTS) {
        let (even, odd) =
            (weighted_sum::<S>(&sums, &weights[0]), weighted_sum::<S>(&differences, &weights[1]));
        *shares = [(even + odd) * per_length, one - (even - odd) * per_length];
    }
    let offset = |place: usize, side: usize| part.vectors(&samples.offsets[place][side]);
    let nodes = [zero, shares[0][0], shares[1][0], shares[1][1], shares[0][1], one];
    let through = [chord, offset(0, 0), offset(1, 0), offset(1, 1), offset(0, 1), chord];
    let terms = interpolate(one, nodes, through, [tangents[0] * length, tangents[1] * length]);

    let (mut residual, mut last) = (zero, zero);
    for (place, shares) in shares.iter().enumerate().skip(FITTED_PLACES) {
        for (side, &u) in shares.iter().enumerate() {
            // Even and odd terms apart make two short dependency chains (Horner's rule in u²).
            let ([a, b, c, d, e, f, g], square) = (terms, u * u);
            let odd = (a + (c + (e + g * square) * square) * square) * u;
            let error = (b + (d + f * square) * square) * square - offset(place, side) + odd;
            (residual, last) = (residual.max(last), error.dot(error));
        }
    }
    // A fit that failed is not finite at any check. The last then decides, on every platform.
    let residual = greater(residual, last);

    let inverse_gain = one / part.load(&samples.gain);
    let advance = lesser(tangents[0].dot(chord), tangents[1].dot(chord));
    let measurements = Measurements {
        length,
        residual: residual.sqrt(),
        tail,
        slowest,
        fastest,
        advance,
        inverse_gain,
    };
    estimate_errors(part, &measurements, &terms, samples, precision, estimates);
    write_cells(part, samples, &terms, inverse_gain, length * inverse_gain, cells, places);
}

/// As [`FullCell::new`] and [`FullCell::placed`] in each lane.
#[inline(always)]
fn write_cells<S: Simd>(
    part: Part<S>,
    samples: &Samples,
    terms: &[Vectors<S>; TERMS - 1],
    loss: Numbers<S>,
    width: Numbers<S>,
    cells: &mut [FullCell],
    places: &[usize; LANES],
) {
    let (zero, one) = (part.splat(0.0), part.splat(1.0));
    let solid = width.simd_ge(f64::MIN_POSITIVE);
    let (from, segment) = (part.load(&samples.from), part.load(&samples.segment));
    let (width, rate) = (solid.select(width, zero), solid.select(one / width, zero));
    let (cells, places): (&mut [[Quad; TERMS]], _) = (bytemuck::cast_slice_mut(cells), *places);
    for (power, beside) in
        [width, rate, from, segment, zero, zero, zero, zero].into_iter().enumerate()
    {
        let term = if power == 0 { part.vectors(&samples.anchor) } else { terms[power - 1] * loss };
        // Unused lanes repeat a place, which the lane in use then writes over.
        part.store_quads((term, beside), |lane, quad| cells[places[lane]][power] = quad);
    }
}
