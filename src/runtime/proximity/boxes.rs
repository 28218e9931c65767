//! The index: a tree of boxes over runs of cells, and a bound on how much each cell bends.
//!
//! Cells that are near in order are near in space, so the tree needs no sorting and no links.

use std::array::from_fn;

use fearless_simd::{Simd, f32x8, f64x4, f64x8, prelude::*, u32x8};
use glam::{DVec3, DVec4, Vec3};

use super::node::{FAN, Node, by_axis, dot};
use crate::error::Result;
use crate::numeric::simd::dispatch;
use crate::numeric::{gain, held};
use crate::runtime::table::{Cell, Table};

/// So few cells are quicker to try in turn than through a tree.
pub(super) const FEW: usize = 2 * FAN;
/// Covers what floats round away from a gap or its square, as a share of it.
pub(super) const SLACK: f32 = 2e-6;

/// The closest-point index of a path.
#[derive(Clone, Debug)]
pub(crate) struct Boxes {
    /// Level by level, from the leaves' parents to the root. [`FEW`] cells have none.
    pub(super) nodes: Box<[Node]>,
    pub(super) levels: u32,
    /// The square of half a mean cell's width, in the index's coordinates.
    pub(super) near: f32,
    /// The upper half of a float for each cell, then room to read a whole run from the last.
    bends: Box<[u16]>,
    /// The index's coordinates are relative to this point and multiplied by `gain`.
    anchor: DVec4,
    /// Brings the path's length to about 1.
    pub(super) gain: f64,
}

impl Boxes {
    pub fn new(table: &Table) -> Result<Self> {
        let (cells, count) = (&table.fitted().cells, table.cells().len());
        let levels = if count > FEW { top_level(0, count - 1) + 1 } else { 0 };
        let widths = (0..levels).map(|level| width(count - 1, level));
        let gain = gain(table.length());
        let near = (0.5 * table.length() * gain / count as f64) as f32;
        let mut boxes = Self {
            levels: levels as u32,
            near: near * near,
            nodes: filled(Node::EMPTY, widths.clone().sum())?,
            bends: filled(0, count + FAN - 1)?,
            // Floats are finest near zero, and the middle cell is likely to be where cells crowd.
            anchor: cells[count / 2].term(0).extend(0.0),
            gain,
        };
        dispatch!(simd => {
            for leaf in 0..count.div_ceil(FAN) {
                boxes.measure(simd, leaf, &cells[leaf * FAN..]);
            }
            let mut level = &mut *boxes.nodes;
            for width in widths.take_while(|&width| width > 1) {
                let (children, parents) = level.split_at_mut(width);
                for (child, node) in children.iter().enumerate() {
                    parents[child / FAN].set(child % FAN, node.hull(simd));
                }
                level = parents;
            }
        });
        Ok(boxes)
    }

    /// Fills in the box and the bends of the leaf that `cells` begin with, two cells at a time.
    /// They end with the one past the end, which stands in for any that are missing.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, leaf: usize, cells: &[Cell]) {
        let cell = |step: usize| &cells[step.min(cells.len() - 1)];
        let end = cell(FAN).term_lanes(simd, 0);
        let (mut low, mut high) = (end.combine(end), end.combine(end));
        let mut bends = [f64x8::splat(simd, 0.0); FAN / 2];
        for (pair, bend) in bends.iter_mut().enumerate() {
            let (first, second) = (cell(2 * pair), cell(2 * pair + 1));
            let mut terms = [low; 8];
            for (power, term) in terms.iter_mut().enumerate() {
                *term = first.term_lanes(simd, power).combine(second.term_lanes(simd, power));
            }
            (low, high) = (low.min(terms[0]), high.max(terms[0]));
            *bend = half_bend(terms) * (2.0 * self.gain);
        }
        let axes = by_axis(bends);
        let sizes = dot(axes, axes).sqrt().bitcast::<u32x8<S>>().min(1e38f32.to_bits());
        let rounded_up = (sizes + 0xffff) >> 16;
        let stored: [u16; FAN] = from_fn(|lane| rounded_up[lane] as u16);
        self.bends[leaf * FAN..][..FAN].copy_from_slice(&stored);

        let (low, high) = (low.split(), high.split());
        let most = bends[0].max(bends[1]).max(bends[2].max(bends[3])).split();
        let stray = most.0.max(most.1) * 0.125;
        let low = self.local(low.0.min(low.1)) - stray;
        let high = self.local(high.0.max(high.1)) + stray;
        // The margin covers rounding both the box and a query's point to floats.
        let margin = 2.0 * f64::from(f32::EPSILON);
        let sides = (low - low.abs() * margin).narrow(high + high.abs() * margin);
        if let Some(parent) = self.nodes.get_mut(leaf / FAN) {
            parent.set(leaf % FAN, [from_fn(|axis| sides[axis]), from_fn(|axis| sides[4 + axis])]);
        }
    }

    /// A bound on a cell's second derivative by u, times the gain. The cell is within an eighth of
    /// this of its chord, and its first derivative within a half.
    #[inline(always)]
    pub(super) fn scaled_bend(&self, cell: usize) -> f64 {
        f64::from(f32::from_bits(u32::from(self.bends[cell]) << 16))
    }

    /// [`Self::scaled_bend`] for a run of cells.
    #[inline(always)]
    pub(super) fn scaled_bends<S: Simd>(&self, simd: S, first: usize) -> f32x8<S> {
        let halves = &self.bends[first..first + FAN];
        (u32x8::from_fn(simd, |lane| u32::from(halves[lane])) << 16).bitcast()
    }

    /// How far a cell may be from its chord.
    #[inline(always)]
    pub(super) fn stray(&self, cell: usize) -> f64 {
        self.scaled_bend(cell) * (0.125 / self.gain)
    }

    /// A point in the index's coordinates.
    #[inline(always)]
    pub(super) fn local<S: Simd>(&self, point: f64x4<S>) -> f64x4<S> {
        (point - f64x4::simd_from(point.simd, self.anchor.to_array())) * self.gain
    }

    /// [`Self::local`] in floats. A point too far for their squares is brought nearer.
    pub(super) fn local_floats(&self, point: DVec3) -> Vec3 {
        ((point - self.anchor.truncate()) * self.gain).map(|at| held(at, -1e18, 1e18)).as_vec3()
    }

    /// The number of nodes in a level.
    #[inline(always)]
    pub(super) fn width(&self, level: usize) -> usize {
        width(self.bends.len() - FAN, level)
    }

    /// Two squares. A box whose furthest corner ranks below the first is wholly within `gap`, and
    /// no box that reaches within it ranks as high as the second.
    pub(super) fn shell(&self, gap: f64) -> [f32; 2] {
        let within = held(gap * self.gain, 0.0, 1e17) as f32;
        let below = within * within * (1.0 - SLACK) - f32::MIN_POSITIVE;
        [below, square_above((gap * self.gain) as f32)]
    }

    pub(super) fn root(&self) -> &Node {
        self.nodes.last().unwrap_or(&Node::EVERYWHERE)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.bends)
    }
}

/// A square that no box within `gap` of a point ranks as high as, in the index's coordinates.
#[inline(always)]
pub(super) fn square_above(gap: f32) -> f32 {
    gap * gap * (1.0 + SLACK) + f32::MIN_POSITIVE
}

/// A child of a node at `level` holds two to this power of cells.
#[inline(always)]
pub(super) fn shift(level: usize) -> usize {
    (level + 1) * FAN.ilog2() as usize
}

/// The number of nodes in a level.
#[inline(always)]
fn width(last_cell: usize, level: usize) -> usize {
    (last_cell >> shift(level + 1)) + 1
}

/// The lowest level at which one node holds both cells.
#[inline(always)]
pub(super) fn top_level(first: usize, last: usize) -> usize {
    ((first ^ last | FAN).ilog2() / FAN.ilog2()) as usize - 1
}

#[inline(always)]
pub(super) fn in_lanes<S: Simd>(simd: S, point: DVec3) -> f64x4<S> {
    f64x4::simd_from(simd, [point.x, point.y, point.z, 0.0])
}

fn filled<T: Clone>(item: T, count: usize) -> Result<Box<[T]>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    items.resize(count, item);
    Ok(items.into())
}

/// Half the largest Bernstein coefficient of the second derivative, which bounds it.
#[inline(always)]
fn half_bend<S: Simd>([_, _, a, b, c, d, e, f]: [f64x8<S>; 8]) -> f64x8<S> {
    // Half of k (k - 1), over the binomial coefficient (5, k - 2).
    let mut row = [a, b * 0.6, c * 0.6, d, e * 3.0, f * 21.0];
    let mut largest = a.abs();
    for left in (1..6).rev() {
        for place in 0..left {
            row[place] += row[place + 1];
        }
        largest = largest.max(row[0].abs());
    }
    largest
}
