//! Cells that have been fitted or reused, before they are written into a block.

use std::ops::Range;

use crate::memory::List;
use crate::runtime::table::{Encoding, FullCell, SegmentError, StoredError, Table};

/// The most cells of one table, which is about 10 GB of them.
pub(crate) const MAX_CELLS: usize = 1 << 25;

/// All that fitting finds out.
pub(crate) struct Fitted<'a> {
    /// The cells of the segments that are not reused, to be read with [`FullCell::in_order`]. No
    /// shift reaches past a reused run.
    /// The first of each segment has the
    /// segment's error as its notes. Lines have none, as they follow from the knots.
    pub fresh: List<FullCell>,
    pub reuse: &'a [Reuse<'a>],
    pub encoding: Encoding,
    /// The bound that the path reports.
    pub max_error: f64,
    /// Whether the tolerance took a second, stricter pass, whose cells an edit cannot reuse.
    pub strict: bool,
}

/// A run of segments that are equal to a run in a table baked with the same tolerance.
#[derive(Clone, Debug)]
pub(crate) struct Reuse<'a> {
    pub segments: Range<usize>,
    pub table: &'a Table,
    /// Where the run starts in `table`.
    pub first: usize,
}

/// The cells of some whole segments in a row.
#[derive(Clone, Copy)]
pub(crate) enum Run<'a> {
    Fresh(&'a [FullCell]),
    Reused(&'a Reuse<'a>),
}

impl Fitted<'_> {
    pub fn new(fresh: List<FullCell>, max_error: f64) -> Self {
        Self { fresh, reuse: &[], encoding: Encoding::Full, max_error, strict: false }
    }

    /// All its cells, in the order of the curve.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let (mut fresh, mut reuse) = (&self.fresh[..], self.reuse);
        std::iter::from_fn(move || {
            let due = reuse.first().map_or(fresh.len(), |next| {
                fresh.partition_point(|cell| cell.place().0 < next.segments.start)
            });
            match due {
                0 => reuse.split_off_first().map(Run::Reused),
                _ => fresh.split_off(..due).map(Run::Fresh),
            }
        })
    }
}

impl Reuse<'_> {
    /// Its cells' places in its table.
    pub fn cells(&self) -> Range<usize> {
        self.table.first_cell(self.first)..self.table.first_cell(self.first + self.segments.len())
    }
}

impl Run<'_> {
    pub fn cell_count(self) -> usize {
        match self {
            Self::Fresh(cells) => cells.len(),
            Self::Reused(run) => run.cells().len(),
        }
    }

    /// Calls `visit` with each segment's error.
    #[inline(always)]
    pub fn each_error(self, mut visit: impl FnMut(StoredError)) {
        match self {
            Self::Fresh(cells) => {
                for cell in FullCell::in_order(cells).filter(|cell| cell.place().1 == 0.0) {
                    let [fit, drift] = cell.notes();
                    visit(SegmentError { fit, drift }.stored());
                }
            }
            Self::Reused(run) => {
                run.table.errors()[run.first..][..run.segments.len()]
                    .iter()
                    .copied()
                    .for_each(visit);
            }
        }
    }

    /// Calls `visit` with each cell's segment, and the t at which it starts there.
    #[inline(always)]
    pub fn each_place(self, mut visit: impl FnMut((usize, f64))) {
        match self {
            Self::Fresh(cells) => FullCell::in_order(cells).map(FullCell::place).for_each(visit),
            Self::Reused(run) => run.cells().for_each(|cell| {
                let (segment, from, _) = run.table.stretch(cell);
                visit((segment - run.first + run.segments.start, from));
            }),
        }
    }
}
