//! The index: a tree of boxes over runs of cells, and a bound on how much each cell bends.
//!
//! Cells that are near in order are near in space, so the tree needs no sorting and no links.

use std::array::from_fn;
use std::ops::RangeInclusive;

use fearless_simd::{Simd, f32x8, f64x4, prelude::*};
use glam::{DVec3, Vec3};

use super::node::{FAN, Node};
use crate::curve::Curve;
use crate::error::Result;
use crate::math::{gain, held};
use crate::simd::dispatch;
use crate::table::{Cell, Table};

/// The cells in a leaf.
pub(super) const RUN: usize = 4;
/// Enough for 2^32 cells.
const LEVELS: usize = 10;
/// Covers what floats round away from a squared gap, as a share of it.
const SLACK: f64 = 2e-6;

/// The most boxes of one level that [`Boxes::leaves_near`] follows.
pub(super) const CROWD: usize = 32;
/// For each byte, the places of its set bits.
static SET_BITS: [[u8; FAN]; 256] = {
    let (mut table, mut byte) = ([[0; FAN]; 256], 0);
    while byte < table.len() {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros() as u8;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// One walk over the tree.
pub(super) trait Search {
    /// A rank for each child, not below zero. Children are visited from the lowest.
    fn ranks(&self, node: &Node) -> [f32; FAN];
    /// Only children that rank below this are visited.
    fn limit(&self) -> f32;
    /// Looks at no more than [`RUN`] cells.
    fn visit(&mut self, first: usize, last: usize);
}

/// The closest-point index of a path.
#[derive(Clone, Debug)]
pub(crate) struct Boxes {
    /// Level by level, from the leaves' parents to the root.
    nodes: Box<[Node]>,
    level_starts: [u32; LEVELS],
    top: usize,
    /// The upper half of a float for each cell: see [`Self::bend`].
    bends: Box<[u16]>,
    /// The index's coordinates are relative to this point and multiplied by `gain`.
    anchor: DVec3,
    gain: f64,
    loss: f64,
    /// Half the mean width of a cell: how close a point must be to count as near the path.
    pub(super) near: f64,
    /// The path's last point.
    pub(super) end: DVec3,
}

impl Boxes {
    pub fn new(_curve: &Curve, table: &Table) -> Result<Self> {
        let cells = table.cells();
        let (mut level_starts, mut top) = ([0; LEVELS], 0);
        let mut width = cells.len().div_ceil(RUN * FAN);
        while width > 1 {
            level_starts[top + 1] = level_starts[top] + width as u32;
            (top, width) = (top + 1, width.div_ceil(FAN));
        }
        let gain = gain(table.length());
        let mut boxes = Self {
            nodes: filled(Node::EMPTY, level_starts[top] as usize + 1)?,
            level_starts,
            top,
            bends: filled(0, cells.len())?,
            // Floats are finest near zero, and the middle cell is likely to be where cells crowd.
            anchor: cells[cells.len() / 2].term(0),
            gain,
            loss: 1.0 / gain,
            near: 0.5 * table.length() / cells.len() as f64,
            end: table.position(table.length()),
        };
        dispatch!(simd => boxes.measure(simd, cells));
        for level in level_starts[..=top].windows(2) {
            let (children, parents) = (level[0] as usize, level[1] as usize);
            for child in 0..parents - children {
                let hull = boxes.nodes[children + child].hull();
                boxes.nodes[parents + child / FAN].set(child % FAN, hull);
            }
        }
        Ok(boxes)
    }

    /// Fills in the bends and the leaves. Nothing is assumed of the cells, which may be from a file.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, cells: &[Cell]) {
        let lanes = |point: DVec3| f64x4::from_slice(simd, &[point.x, point.y, point.z, 0.0]);
        let (anchor, end, gain) = (lanes(self.anchor), lanes(self.end), self.gain);
        for (leaf, (run, bends)) in cells.chunks(RUN).zip(self.bends.chunks_mut(RUN)).enumerate() {
            let mut low = run[0].term_lanes(simd, 0) - anchor;
            let mut high = low;
            for (offset, (cell, stored)) in run.iter().zip(bends).enumerate() {
                let next = match cells.get(leaf * RUN + offset + 1) {
                    Some(next) => next.term_lanes(simd, 0),
                    None => end,
                };
                let bend = bend_by_axis(simd, cell, next);
                let (from, to, stray) =
                    (cell.term_lanes(simd, 0) - anchor, next - anchor, bend * 0.125);
                low = low.min(from.min(to) - stray);
                high = high.max(from.max(to) + stray);
                let scaled = bend * gain;
                let squares = scaled * scaled;
                let size = ((squares[0] + squares[1] + squares[2]).sqrt() as f32).to_bits();
                *stored = (size.min(f32::MAX.to_bits()).saturating_add(0xffff) >> 16) as u16;
            }
            // The margin covers rounding both the box and a query's point to floats.
            let margin = 2.0 * f64::from(f32::EPSILON);
            let (low, high) =
                ((low - low.abs() * margin) * gain, (high + high.abs() * margin) * gain);
            let corners = [from_fn(|axis| low[axis] as f32), from_fn(|axis| high[axis] as f32)];
            self.nodes[leaf / FAN].set(leaf % FAN, corners);
        }
    }

    /// A bound on a cell's second derivative by u. The cell is within an eighth of this of the
    /// chord to the next cell's start, and its first derivative within a half.
    #[inline(always)]
    pub(super) fn bend(&self, cell: usize) -> f64 {
        f64::from(f32::from_bits(u32::from(self.bends[cell]) << 16)) * self.loss
    }

    /// A point in the index's coordinates. One too far for floats is brought nearer.
    #[inline(always)]
    pub(super) fn local(&self, point: DVec3) -> Vec3 {
        ((point - self.anchor) * self.gain).map(|at| held(at, -1e18, 1e18)).as_vec3()
    }

    /// A square that no box within `gap` of a point ranks as high as.
    #[inline(always)]
    pub(super) fn square_above(&self, gap: f64) -> f32 {
        let gap = gap * self.gain;
        (gap * gap * (1.0 + SLACK)) as f32 + f32::MIN_POSITIVE
    }

    /// A square such that any box whose furthest corner ranks lower is wholly within `gap`.
    pub(super) fn square_below(&self, gap: f64) -> f32 {
        let gap = held(gap * self.gain, 0.0, 1e17);
        (gap * gap * (1.0 - SLACK)) as f32 - f32::MIN_POSITIVE
    }

    pub(super) fn root(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// The leaves within [`Self::near`] of a point, unless they are too many. Going level by
    /// level, with no order to keep, it leaves the processor little to guess.
    #[inline(always)]
    pub(super) fn leaves_near<'a, S: Simd>(
        &self,
        simd: S,
        point: Vec3,
        lists: &'a mut [[u32; CROWD + FAN]; 2],
    ) -> Option<&'a [u32]> {
        let limit = f32x8::splat(simd, self.square_above(self.near));
        let [mut parents, mut children] = lists.each_mut();
        let mut count = 1;
        parents[0] = 0;
        for &start in self.level_starts[..=self.top].iter().rev() {
            let mut found = 0;
            for &parent in &parents[..count] {
                let node = &self.nodes[(start + parent) as usize];
                let mut squares = f32x8::splat(simd, 0.0);
                for axis in 0..3 {
                    let low = f32x8::from_slice(simd, &node.low[axis]);
                    let high = f32x8::from_slice(simd, &node.high[axis]);
                    let gap = (low - point[axis]).max(-high + point[axis]).max(0.0);
                    squares += gap * gap;
                }
                let hits = squares.simd_lt(limit).to_bitmask() as u8;
                let lanes =
                    SET_BITS[usize::from(hits)].map(|lane| parent * FAN as u32 + u32::from(lane));
                children[found..found + FAN].copy_from_slice(&lanes);
                found += hits.count_ones() as usize;
                if found > CROWD {
                    return None;
                }
            }
            (parents, children, count) = (children, parents, found);
        }
        Some(&parents[..count])
    }

    /// Shows `search` the runs among `cells` that it asks for, each at most once.
    #[inline(always)]
    pub(super) fn walk(&self, cells: RangeInclusive<usize>, search: &mut impl Search) {
        let (first, last) = cells.into_inner();
        // The lowest node that holds them all.
        let apart = (first ^ last) / (RUN * FAN);
        let level = apart.checked_ilog2().map_or(0, |bit| bit / FAN.ilog2() + 1);
        self.descend(level, (first / (RUN * FAN)) >> (level * FAN.ilog2()), first, last, search);
    }

    fn descend(&self, level: u32, at: usize, first: usize, last: usize, search: &mut impl Search) {
        let ranks = search.ranks(&self.nodes[self.level_starts[level as usize] as usize + at]);
        let shift = RUN.ilog2() + level * FAN.ilog2();
        let lane_of = |cell: usize| (cell >> shift) as i32 - (at * FAN) as i32;
        let (first_lane, last_lane) = (lane_of(first), lane_of(last));
        // Ranks are ordered as their bits are, and the lowest bits make room for the lane.
        let keys: [i32; FAN] = from_fn(|lane| {
            let (rank, lane) = (ranks[lane].abs().to_bits() as i32, lane as i32);
            let wanted = (lane >= first_lane) & (lane <= last_lane);
            if wanted { rank & -(FAN as i32) | lane } else { i32::MAX }
        });
        let mut floor = 0;
        loop {
            // Keys below the floor have been visited, and wrap round to the top.
            let rise = keys.iter().fold(u32::MAX, |least, key| least.min((key - floor) as u32));
            let key = i64::from(floor) + i64::from(rise);
            if key & -(FAN as i64) >= i64::from(search.limit().abs().to_bits()).min(0x7f80_0001) {
                return;
            }
            let child = at * FAN + key as usize % FAN;
            match level {
                0 => search.visit(first.max(child * RUN), last.min(child * RUN + RUN - 1)),
                _ => self.descend(level - 1, child, first, last, search),
            }
            floor = key as i32 + 1;
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.bends)
    }
}

fn filled<T: Clone>(item: T, count: usize) -> Result<Box<[T]>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    items.resize(count, item);
    Ok(items.into())
}

/// The largest Bernstein coefficient of the second derivative, which bounds it, with room for the
/// cell's end missing `next`.
#[inline(always)]
fn bend_by_axis<S: Simd>(simd: S, cell: &Cell, next: f64x4<S>) -> f64x4<S> {
    // k (k - 1) over the binomial coefficient (5, k - 2).
    const WEIGHTS: [f64; 6] = [2.0, 1.2, 1.2, 2.0, 6.0, 42.0];
    let mut miss = cell.term_lanes(simd, 0) - next + cell.term_lanes(simd, 1);
    let mut control = [miss; 6];
    for power in 0..6 {
        miss += cell.term_lanes(simd, power + 2);
        control[power] = cell.term_lanes(simd, power + 2) * WEIGHTS[power];
    }
    let [a, b, c, d, e, f] = control;
    let mut largest = a.abs();
    let mut row = [a + b, b + c, c + d, d + e, e + f];
    for left in (0..5).rev() {
        largest = largest.max(row[0].abs());
        for place in 0..left {
            row[place] += row[place + 1];
        }
    }
    largest + miss.abs() * 8.0
}
