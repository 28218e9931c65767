//! The arc-length table: position as a polynomial in distance, one for each cell.

mod batch;
pub(crate) mod cell;
mod index;
mod pace;
mod parameter;

use glam::DVec3;

use crate::bake::arc_length::cells::Cells;
use crate::curve::Curve;
use crate::numeric::{Sum, greater, lesser, within};
pub(crate) use cell::Cell;
pub(crate) use index::Index;

/// What one segment adds to a path's error.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct SegmentError {
    /// How far its cells may be from it.
    pub fit: f64,
    /// How far its length may be out, which shifts every later position.
    pub drift: f64,
}

/// All that baking finds out. The rest of a [`Table`] follows from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fitted {
    /// At least one for each segment, in order; an empty segment has one of no width.
    pub cells: Cells,
    /// One for each segment; empty in a chord table.
    pub errors: Vec<SegmentError>,
    /// The bound that the path reports.
    pub max_error: f64,
    /// Whether t is linear in distance across each cell, as in the classic table.
    pub chords: bool,
    /// Whether the tolerance took a second, stricter pass, whose cells an edit cannot reuse.
    pub strict: bool,
}

/// Cells, ready for queries.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// Its cells end with one more, of no width, that holds the curve's last point exactly.
    pub fitted: Fitted,
    index: Index,
    /// Each segment's first cell, then the number of cells.
    pub first_cells: Box<[u32]>,
    /// The last cell that covers any distance, which gives the derivatives at the end.
    last_solid: usize,
    closed: bool,
    #[cfg(target_arch = "x86_64")]
    level: fearless_simd::Level,
}

impl Table {
    /// Widths must be finite and not negative, with a finite sum, and the arrays as [`Fitted`]
    /// describes them. Leave room for one more cell to save a copy.
    pub fn new(curve: &Curve, mut fitted: Fitted) -> Self {
        let (count, segments) = (fitted.cells.len(), curve.segment_count());
        let (mut sum, mut start) = (Sum::default(), 0.0);
        let mut starts = Vec::with_capacity(count + 3);
        starts.push(start);
        starts.extend(fitted.cells.iter().map(|cell| {
            sum.add(cell.width);
            start = greater(sum.value(), start);
            start
        }));
        let mut first_cells = vec![count as u32; segments + 1].into_boxed_slice();
        for (index, cell) in fitted.cells.iter().enumerate().rev() {
            first_cells[cell.segment()] = index as u32;
        }
        let last_solid = starts.partition_point(|&other| other < start).saturating_sub(1);

        fitted.cells.push(Cell::new([curve.knot(segments)], 0.0), 0, 0.0);
        fitted.cells.shrink_to_fit();
        Self {
            fitted,
            index: Index::new(starts),
            first_cells,
            last_solid,
            closed: curve.is_closed(),
            #[cfg(target_arch = "x86_64")]
            level: fearless_simd::Level::new(),
        }
    }

    #[inline(always)]
    pub fn length(&self) -> f64 {
        self.index.length()
    }

    /// Its cells end with the one past the end.
    pub fn fitted(&self) -> &Fitted {
        &self.fitted
    }

    pub fn max_error(&self) -> f64 {
        self.fitted.max_error
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell] {
        &self.fitted.cells[..self.fitted.cells.len() - 1]
    }

    /// Each cell's start, then the length.
    #[inline(always)]
    pub fn starts(&self) -> &[f64] {
        self.index.starts()
    }

    /// Each segment's first cell, then the number of cells.
    #[inline(always)]
    pub fn first_cells(&self) -> &[u32] {
        &self.first_cells
    }

    /// The segment that a cell belongs to, and the stretch of that segment's t that it covers.
    #[inline(always)]
    pub fn stretch(&self, cell: usize) -> (usize, f64, f64) {
        // The cell past the end starts at 0, as the first of a segment does.
        let (next, cell) = (self.fitted.cells[cell + 1].from, &self.fitted.cells[cell]);
        (cell.segment(), cell.from, if next > 0.0 { next } else { 1.0 })
    }

    /// Whether `distance` is in range, and so finite, and its cell is found without a search.
    /// After this test, the compiler drops the slow half of an inlined query.
    #[inline(always)]
    pub fn is_quick(&self, distance: f64) -> bool {
        self.index.quick().find(distance).is_some()
    }

    /// `distance` clamped or wrapped into 0..=length. NaN gives 0.
    #[inline(always)]
    pub fn within(&self, distance: f64) -> f64 {
        // Adding zero turns -0 into +0.
        if self.index.covers(distance) {
            distance
        } else {
            within(distance, self.length(), self.closed) + 0.0
        }
    }

    /// The cell at any distance, which at the length is the one past the end, and u in it.
    #[inline(always)]
    fn find(&self, distance: f64) -> (usize, &Cell, f64) {
        let (index, past) =
            self.index.quick().find(distance).unwrap_or_else(|| self.find_slowly(distance));
        // SAFETY: there is a cell for each start.
        let cell = unsafe { self.fitted.cells.at(index) };
        (index, cell, past * cell.rate)
    }

    #[cold]
    #[inline(never)]
    fn find_slowly(&self, distance: f64) -> (usize, f64) {
        self.index.find(self.within(distance))
    }

    /// The cell at any distance, its place in [`Self::cells`], and u in 0..=1. Unless the path has
    /// no length, the cell has some, so this is the look-up for derivatives.
    #[inline(always)]
    pub fn locate(&self, distance: f64) -> (usize, &Cell, f64) {
        let (index, cell, u) = self.find(distance);
        if index <= self.last_solid {
            (index, cell, lesser(u, 1.0))
        } else {
            (self.last_solid, &self.fitted.cells[self.last_solid], 1.0)
        }
    }

    #[inline(always)]
    pub fn position(&self, distance: f64) -> DVec3 {
        let (_, cell, u) = self.find(distance);
        cell.position(u)
    }

    pub fn heap_bytes(&self) -> usize {
        self.fitted.cells.heap_bytes()
            + self.fitted.errors.capacity() * size_of::<SegmentError>()
            + size_of_val(&*self.first_cells)
            + self.index.heap_bytes()
    }
}
