//! The index: a tree of boxes over runs of cells, and a bound on how much each cell bends.
//!
//! Cells that are near in order are near in space, so the tree needs no sorting and no links.

use fearless_simd::{Simd, f32x8, f64x4, prelude::*, u32x8};
use glam::{DVec3, Vec3};

use super::node::{FAN, Node};
use crate::block::Section;
use crate::numeric::{gain, held};
use crate::runtime::table::{Cells, Table};

/// So few cells are quicker to try in turn than through a tree.
pub(super) const FEW: usize = 2 * FAN;
/// Covers what floats round away from a gap or its square, as a share of it.
pub(super) const SLACK: f32 = 2e-6;

/// The closest-point index of a path.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<'a> {
    table: &'a Table,
    /// Brings the path's length to about 1.
    pub(super) gain: f64,
}

impl Table {
    #[inline(always)]
    pub(crate) fn boxes(&self) -> Boxes<'_> {
        Boxes { table: self, gain: gain(self.length()) }
    }
}

/// The number of levels in the tree over so many cells.
#[inline(always)]
pub(crate) fn levels(cells: usize) -> usize {
    if cells > FEW { top_level(0, cells - 1) + 1 } else { 0 }
}

/// The point that the index's coordinates are relative to. Floats are finest near zero, and the
/// middle cell is likely to be where cells crowd.
#[inline(always)]
pub(crate) fn origin(cells: Cells) -> DVec3 {
    cells.joint(cells.len() / 2)
}

impl<'a> Boxes<'a> {
    /// Level by level, from the leaves' parents to the root. [`FEW`] cells have none.
    #[inline(always)]
    pub(super) fn nodes(self) -> &'a [Node] {
        self.table.block().items(Section::Nodes)
    }

    #[inline(always)]
    pub(super) fn levels(self) -> usize {
        levels(self.table.cells().len())
    }

    /// The square of half a mean cell's width, in the index's coordinates.
    #[inline(always)]
    pub(super) fn near(self) -> f32 {
        let near =
            (0.5 * self.table.length() * self.gain) as f32 / self.table.cells().len() as i32 as f32;
        near * near
    }

    /// The upper half of a float for each cell, then room to read a whole run from the last. Lines
    /// have none.
    #[inline(always)]
    fn bends(self) -> &'a [u16] {
        self.table.block().items(Section::Bends)
    }

    /// A bound on a cell's second derivative by u, times the gain. The cell is within an eighth of
    /// this of its chord, and its first derivative within a half.
    #[inline(always)]
    pub(super) fn scaled_bend(&self, cell: usize) -> f64 {
        f64::from(f32::from_bits(u32::from(self.bends().get(cell).copied().unwrap_or(0)) << 16))
    }

    /// [`Self::scaled_bend`] for a run of cells.
    #[inline(always)]
    pub(super) fn scaled_bends<S: Simd>(&self, simd: S, first: usize) -> f32x8<S> {
        let halves = self.bends().get(first..first + FAN).unwrap_or(&[0; FAN]);
        (u32x8::from_fn(simd, |lane| u32::from(halves[lane])) << 16).bitcast()
    }

    /// How far a cell may be from its chord.
    #[inline(always)]
    pub(crate) fn stray(&self, cell: usize) -> f64 {
        self.scaled_bend(cell) * (0.125 / self.gain)
    }

    /// A point in the index's coordinates.
    #[inline(always)]
    pub(super) fn local<S: Simd>(&self, point: f64x4<S>) -> f64x4<S> {
        (point - in_lanes(point.simd, origin(self.table.cells()))) * self.gain
    }

    /// [`Self::local`] in floats. A point too far for their squares is brought nearer.
    pub(super) fn local_floats(&self, point: DVec3) -> Vec3 {
        ((point - origin(self.table.cells())) * self.gain).map(|at| held(at, -1e18, 1e18)).as_vec3()
    }

    /// The number of nodes in a level.
    #[inline(always)]
    pub(super) fn width(&self, level: usize) -> usize {
        width(self.table.cells().len() - 1, level)
    }

    /// Two squares. A box whose furthest corner ranks below the first is wholly within `gap`, and
    /// no box that reaches within it ranks as high as the second.
    pub(super) fn shell(&self, gap: f64) -> [f32; 2] {
        let within = held(gap * self.gain, 0.0, 1e17) as f32;
        let below = within * within * (1.0 - SLACK) - f32::MIN_POSITIVE;
        [below, square_above((gap * self.gain) as f32)]
    }

    pub(super) fn root(self) -> &'a Node {
        self.nodes().last().unwrap_or(&Node::EVERYWHERE)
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
pub(crate) fn width(last_cell: usize, level: usize) -> usize {
    (last_cell >> shift(level + 1)) + 1
}

/// The lowest level at which one node holds both cells.
#[inline(always)]
pub(super) fn top_level(first: usize, last: usize) -> usize {
    ((first ^ last | FAN).ilog2() / FAN.ilog2()) as usize - 1
}

#[inline(always)]
pub(crate) fn in_lanes<S: Simd>(simd: S, point: DVec3) -> f64x4<S> {
    f64x4::simd_from(simd, [point.x, point.y, point.z, 0.0])
}
