//! Fits a curve's cells, and bounds their error.

mod builder;
pub(crate) mod cells;
mod chords;
mod forecast;
mod job;
mod judge;
mod kernel;
mod refine;
mod sampler;

use crate::runtime::table::{Cell, Fitted, SegmentError, Table};
pub(crate) use builder::{MAX_CELLS, Reuse, bake};
pub use chords::MAX_CHORDS;
pub(crate) use chords::{SHORTEST_CHORD, bake_chords};
