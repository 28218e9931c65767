//! Builds the closest-point index: a bound on each cell's bend, and a tree of boxes over the cells.

use std::array::from_fn;

use fearless_simd::{Simd, f64x4, f64x8, prelude::*, u32x8};

use crate::numeric::simd::dispatch;
use crate::numeric::{bernstein, gain};
use crate::runtime::proximity::boxes::{in_lanes, levels, origin, width};
use crate::runtime::proximity::node::{FAN, Node, by_axis, dot};
use crate::runtime::table::{Cells, Encoding, cell::with_encoding};

/// The bytes of the bends and of the nodes of so many cells.
pub(crate) fn sizes(cells: usize, encoding: Encoding) -> [usize; 2] {
    let bends = if encoding == Encoding::Line { 0 } else { (cells + FAN - 1).next_multiple_of(2) };
    [2 * bends, size_of::<Node>() * widths(cells).sum::<usize>()]
}

/// The number of nodes in each level.
fn widths(cells: usize) -> impl Iterator<Item = usize> {
    (0..levels(cells)).map(move |level| width(cells - 1, level))
}

/// Writes over `bends` of zeros, and over `nodes`.
pub(crate) fn fill(cells: Cells, length: f64, bends: &mut [u16], nodes: &mut [Node]) {
    if bends.is_empty() && nodes.is_empty() {
        return;
    }
    nodes.fill(Node::EMPTY);
    dispatch!(simd => {
        let (gain, origin) = (gain(length), in_lanes(simd, origin(cells)));
        with_encoding!(cells.encoding(), KNOWN => for leaf in 0..cells.len().div_ceil(FAN) {
            let (own_bends, sides) = measure(cells.known_as(KNOWN), leaf * FAN, origin, gain);
            if let Some(stored) = bends.get_mut(leaf * FAN..(leaf + 1) * FAN) {
                stored.copy_from_slice(&own_bends);
            }
            if let Some(parent) = nodes.get_mut(leaf / FAN) {
                parent.set(leaf % FAN, sides);
            }
        });
        let mut level = nodes;
        for width in widths(cells.len()).take_while(|&width| width > 1) {
            let (children, parents) = level.split_at_mut(width);
            for (child, node) in children.iter().enumerate() {
                parents[child / FAN].set(child % FAN, node.hull(simd));
            }
            level = parents;
        }
    });
}

/// The bends and the box of the leaf that starts at cell `first`, found two cells at a time.
#[inline(always)]
fn measure<S: Simd>(
    cells: Cells,
    first: usize,
    origin: f64x4<S>,
    gain: f64,
) -> ([u16; FAN], [[f32; 3]; 2]) {
    let (simd, count) = (origin.simd, FAN.min(cells.len() - first));
    let (end, zero) = (cells.joint_lanes(simd, first + count), f64x8::splat(simd, 0.0));
    let (mut low, mut high) = (end.combine(end), end.combine(end));
    let mut bends = [zero; FAN / 2];
    for (pair, bend) in bends.iter_mut().enumerate().take(count.div_ceil(2)) {
        // The last cell stands in for one that is missing.
        let own = cells.get(first + 2 * pair).rows(simd);
        let next = cells.get(first + (2 * pair + 1).min(count - 1)).rows(simd);
        let mut terms = [zero; 8];
        for row in 0..4 {
            let (own, next) = (own[row].split(), next[row].split());
            (terms[2 * row], terms[2 * row + 1]) = (own.0.combine(next.0), own.1.combine(next.1));
        }
        (low, high) = (low.min(terms[0]), high.max(terms[0]));
        *bend = half_bend(terms) * (2.0 * gain);
    }
    let axes = by_axis(bends);
    let sizes = dot(axes, axes).sqrt().bitcast::<u32x8<S>>().min(1e38f32.to_bits());
    let rounded_up = (sizes + 0xffff) >> 16;
    let stored: [u16; FAN] = from_fn(|lane| rounded_up[lane] as u16);

    let (low, high) = (low.split(), high.split());
    let most = bends[0].max(bends[1]).max(bends[2].max(bends[3])).split();
    let stray = most.0.max(most.1) * 0.125;
    let low = (low.0.min(low.1) - origin) * gain - stray;
    let high = (high.0.max(high.1) - origin) * gain + stray;
    // The margin covers rounding both the box and a query's point to floats.
    let margin = 2.0 * f64::from(f32::EPSILON);
    let sides = (low - low.abs() * margin).narrow(high + high.abs() * margin);
    (stored, [from_fn(|axis| sides[axis]), from_fn(|axis| sides[4 + axis])])
}

/// Half the largest Bernstein coefficient of the second derivative, which bounds it.
#[inline(always)]
fn half_bend<S: Simd>([_, _, a, b, c, d, e, f]: [f64x8<S>; 8]) -> f64x8<S> {
    // Each factor is half of k (k - 1).
    let [a, b, c, d, e, f] =
        bernstein::from_powers([a, b * 3.0, c * 6.0, d * 10.0, e * 15.0, f * 21.0]);
    a.abs().max(b.abs()).max(c.abs().max(d.abs())).max(e.abs().max(f.abs()))
}
