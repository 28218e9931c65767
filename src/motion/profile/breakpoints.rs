//! From a time or a distance to its phase.

use crate::memory::{List, OutOfMemory};
use crate::runtime::table::Index;

/// The times, or the distances, at which the phases start. It owns the arrays of an [`Index`].
#[derive(Debug)]
pub(super) struct Breakpoints {
    starts: List<f64>,
    buckets: List<u32>,
    buckets_per_unit: f64,
    end: f64,
}

impl Breakpoints {
    /// `starts` begins at +0, never descends, and is finite.
    pub fn new(mut starts: List<f64>) -> Result<Self, OutOfMemory> {
        let intervals = starts.len() - 1;
        let (end, [start_count, bucket_count]) = (starts[intervals], Index::sizes(intervals));
        starts.resize(start_count, 0.0)?;
        let mut buckets = List::filled(0, bucket_count)?;
        let buckets_per_unit = Index::fill(&mut starts, &mut buckets);
        Ok(Self { starts, buckets, buckets_per_unit, end })
    }

    #[inline(always)]
    pub fn index(&self) -> Index<'_> {
        // SAFETY: `Index::fill` wrote these, and they never change.
        unsafe { Index::new(&self.starts, &self.buckets, self.buckets_per_unit, self.end) }
    }

    /// The last start, which is that of the final state.
    #[inline(always)]
    pub fn end(&self) -> f64 {
        self.end
    }
}
