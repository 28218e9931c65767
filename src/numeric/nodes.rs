//! Functions that are known at a few fixed places, one in each vector lane: their values
//! and integrals.

use bytemuck::cast_slice;
use fearless_simd::{f64x8, prelude::*};
use glam::DVec3;

pub(crate) use super::vectors::Vectors;
use crate::curve::{Form, Segment};
use crate::numeric::simd::dispatch;

/// The Gauss-Lobatto points.
pub(crate) const NODES: [f64; 8] = [
    0.0,
    0.064_129_925_745_196_69,
    0.204_149_909_283_428_85,
    0.395_350_391_048_760_6,
    0.604_649_608_951_239_4,
    0.795_850_090_716_571_2,
    0.935_870_074_254_803_3,
    1.0,
];

/// The [`NODES`] of a stretch.
#[inline(always)]
pub(crate) fn places(from: f64, to: f64) -> [f64; 8] {
    NODES.map(|node| if node < 1.0 { from + node * (to - from) } else { to })
}

/// A polynomial and its first two derivatives, all times `gain`. `terms` holds a vector every
/// `stride` numbers: the coefficient of the first power, and then of each higher one.
#[inline(never)]
fn polynomial(terms: &[f64], stride: usize, gain: f64, places: &[f64; 8]) -> [Vectors<8>; 3] {
    let mut all = [Vectors::ZERO; 3];
    dispatch!(simd => {
        let t = f64x8::simd_from(simd, *places);
        // A count that is not known until now keeps this loop from being unrolled.
        for axis in 0..stride.min(3) {
            let [mut value, mut slope, mut bend] = [f64x8::splat(simd, 0.0); 3];
            let mut end = terms.len();
            while end >= stride {
                end -= stride;
                value += terms[end + axis] * gain;
                (value, slope, bend) = (value * t, slope * t + value, bend * t + slope);
            }
            all[0].0[axis] = value.into();
            all[1].0[axis] = slope.into();
            all[2].0[axis] = (bend + bend).into();
        }
    });
    all
}

/// [`Segment::derivatives`] at each place, times `gain`.
#[inline(never)]
pub(crate) fn derivatives(segment: &Segment, gain: f64, places: &[f64; 8]) -> [Vectors<8>; 3] {
    let terms: &[DVec3] = match &segment.form {
        Form::Line => &[segment.end - segment.start],
        Form::Cubic(terms) => terms,
        Form::Polynomial(terms) => *terms,
        _ => {
            let mut all = [Vectors::ZERO; 3];
            for (node, &t) in places.iter().enumerate() {
                let exact = segment.derivatives(t);
                all.iter_mut().zip(exact).for_each(|(all, one)| all.set(node, one * gain));
            }
            return all;
        }
    };
    polynomial(cast_slice(terms), 3, gain, places)
}

/// The direction of each vector, and one over its length.
#[inline(never)]
pub(crate) fn directions(vectors: &Vectors<8>) -> (Vectors<8>, [f64; 8]) {
    let (mut directions, mut scales) = (Vectors::ZERO, [0.0; 8]);
    for (node, scale) in scales.iter_mut().enumerate() {
        *scale = 1.0 / vectors.get(node).length();
        directions.set(node, vectors.get(node) * *scale);
    }
    (directions, scales)
}

/// The places of the [`GAUSS`] rule on a stretch. None is at an end, where a curve may stop.
#[inline(always)]
pub(crate) fn gauss_places(from: f64, to: f64) -> [f64; 8] {
    GAUSS.map(|(node, _)| from + node * (to - from))
}

/// The integral from 0 to each of the [`NODES`], given the values at the [`gauss_places`].
#[inline(always)]
pub(crate) fn integrated(values: [f64; 8]) -> [f64; 8] {
    const WEIGHTS: [[f64; 8]; 8] = {
        let (mut places, mut node) = ([0.0; 8], 0);
        while node < 8 {
            places[node] = GAUSS[node].0;
            node += 1;
        }
        integrals(places, NODES)
    };
    weighted(&WEIGHTS, &values)
}

/// The sum of `rows`, each times its weight.
#[inline(never)]
pub(crate) fn weighted<const N: usize>(rows: &[[f64; N]], weights: &[f64]) -> [f64; N] {
    let mut sums = [0.0; N];
    for (row, weight) in rows.iter().zip(weights) {
        sums.iter_mut().zip(row).for_each(|(sum, share)| *sum += share * weight);
    }
    sums
}

/// For each of up to 16 `nodes`, what a value of 1 there adds to the integral, from 0 to each of
/// `ends`, of the polynomial through all the values.
pub(crate) const fn integrals<const N: usize, const M: usize>(
    nodes: [f64; N],
    ends: [f64; M],
) -> [[f64; M]; N] {
    let (mut table, mut index) = ([[0.0; M]; N], 0);
    while index < 8 * N * M {
        let (from, to, (place, weight)) = (index / 8 / M, index / 8 % M, GAUSS[index % 8]);
        let (mut basis, mut other) = (weight * ends[to], 0);
        while other < N {
            if other != from {
                basis *= (place * ends[to] - nodes[other]) / (nodes[from] - nodes[other]);
            }
            other += 1;
        }
        table[from][to] += basis;
        index += 1;
    }
    table
}

/// The 8-point Gauss-Legendre rule on 0..=1, as places and weights.
pub(crate) const GAUSS: [(f64, f64); 8] = [
    (0.019_855_071_751_231_884, 0.050_614_268_145_188_13),
    (0.101_666_761_293_186_63, 0.111_190_517_226_687_24),
    (0.237_233_795_041_835_5, 0.156_853_322_938_943_64),
    (0.408_282_678_752_175_1, 0.181_341_891_689_181),
    (0.591_717_321_247_825, 0.181_341_891_689_181),
    (0.762_766_204_958_164_5, 0.156_853_322_938_943_64),
    (0.898_333_238_706_813_4, 0.111_190_517_226_687_24),
    (0.980_144_928_248_768_1, 0.050_614_268_145_188_13),
];
