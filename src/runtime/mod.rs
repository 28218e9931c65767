//! Paths, and every query of one. Nothing here allocates.

pub(crate) mod channels;
pub(crate) mod frame;
pub(crate) mod knots;
mod mapping;
mod options;
pub(crate) mod proximity;
mod samples;
mod slot;
pub(crate) mod table;
mod version;

use std::ptr::NonNull;

use crate::block::Block;
use crate::curve::Curve;
pub(crate) use channels::monotone_slopes;
pub use frame::*;
pub use mapping::Keep;
pub use options::*;
pub use proximity::*;
pub(crate) use samples::each_distance;
pub use slot::*;
use table::Table;
pub(crate) use version::{CurveRecord, content_version, hash_sections};

/// A curve that can be queried by distance. It never changes, any thread may use it, and no query
/// allocates or locks. Cloning shares it.
#[derive(Clone, Debug)]
#[repr(transparent)]
pub struct Path {
    table: Table,
}

/// What baking achieved, and what it costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathReport {
    /// The number of intervals in the table.
    pub cells: usize,
    /// No position is further than this from the exact point at that distance.
    pub max_error: f64,
    /// All the memory that the path keeps alive, its curve included. The bytes of a view are not.
    pub bytes: usize,
    /// A hash of the curve and the options, which is the same on every platform.
    pub version: u64,
}

impl Path {
    /// The table's block must hold the path's other sections too.
    pub(crate) fn new(table: Table) -> Self {
        Self { table }
    }

    /// As [`Block::into_handle`].
    pub(crate) fn into_handle(self) -> NonNull<Self> {
        self.table.into_curve().block.into_handle().cast()
    }

    /// # Safety
    /// As [`Block::from_handle`], for a handle that came from a path.
    pub(crate) unsafe fn from_handle(handle: NonNull<Self>) -> Self {
        // SAFETY: the caller's promise.
        Self::new(unsafe { Table::new(Curve { block: Block::from_handle(handle.cast()) }) })
    }

    /// The distance from start to end, or of one lap.
    #[inline]
    pub fn length(&self) -> f64 {
        self.table.length()
    }

    /// Whether its curve is closed.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.curve().is_closed()
    }

    /// The curve that it was baked from. A clone of that keeps the whole path alive.
    #[inline(always)]
    pub fn curve(&self) -> &Curve {
        self.table.curve()
    }

    /// The options that it was baked with.
    pub fn options(&self) -> BakeOptions {
        BakeOptions::stored_in(self.table.block())
    }

    /// Its error bound, size and content version.
    pub fn report(&self) -> PathReport {
        PathReport {
            cells: self.table.cells().len(),
            max_error: self.table.max_error(),
            bytes: self.table.block().heap_bytes(),
            version: self.version(),
        }
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }
}
