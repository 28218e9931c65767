//! Fits a curve's cells, and bounds their error.

mod builder;
mod chords;
mod estimate;
mod fitted;
mod forecast;
mod input;
mod kernel;
mod refine;
mod sampler;

use crate::runtime::table::SegmentError;
pub(crate) use builder::fit_cells;
pub use chords::MAX_CHORDS;
pub(crate) use chords::{SHORTEST_CHORD, chord_cells, chord_error};
pub(crate) use fitted::{Fitted, MAX_CELLS, Reuse, Run};
