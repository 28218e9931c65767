//! Functions that are sampled at eight nodes of an interval, and their running integrals.

use super::quadrature::{GAUSS, Rule};
pub(crate) use super::vectors::Vectors;

/// The Gauss-Lobatto nodes, which include both ends and suit interpolation.
pub(crate) const NODES: [f64; 8] = Rule::lobatto(&[1.0, 0.87, 0.59, 0.21]).nodes;

/// The [`NODES`] of an interval.
#[inline(always)]
pub(crate) fn places(from: f64, to: f64) -> [f64; 8] {
    NODES.map(|node| if node < 1.0 { from + node * (to - from) } else { to })
}

/// The nodes of the [`GAUSS`] rule on an interval.
#[inline(always)]
pub(crate) fn gauss_places(from: f64, to: f64) -> [f64; 8] {
    GAUSS.nodes.map(|node| from + node * (to - from))
}

/// The integral from 0 to each of the [`NODES`], given the values at the [`gauss_places`].
pub(crate) fn integrated(values: [f64; 8]) -> [f64; 8] {
    /// For each value, its weight in each integral. The first integral is exactly zero.
    const WEIGHTS: [[f64; 8]; 8] = {
        let (mut weights, mut entry) = ([[0.0; 8]; 8], 8);
        while entry < 64 {
            let (end, node) = (entry / 8, entry % 8);
            weights[node][end] = GAUSS.partial_weights(NODES[end])[node];
            entry += 1;
        }
        weights
    };
    let mut sums = [0.0; 8];
    for (weights, value) in WEIGHTS.iter().zip(values) {
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * value);
    }
    sums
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
