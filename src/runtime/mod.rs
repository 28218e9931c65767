//! Paths: a curve, its arc-length table and its error report, made together.

pub(crate) mod channels;
mod edit;
pub(crate) mod frame;
mod options;
mod proximity;
mod samples;
mod slot;
pub(crate) mod table;
mod version;

use crate::bake::arc_length::{self, Reuse};
use crate::curve::Curve;
use crate::error::Result;
pub(crate) use channels::{Channels, monotone_slopes, no_such_channel};
pub use edit::*;
pub use frame::*;
pub use options::*;
pub use proximity::*;
pub(crate) use samples::each_distance;
pub use slot::*;
use table::Table;

/// A curve that can be queried by distance. It never changes, any thread may use it, and no query
/// allocates or locks. Put it in an `Arc` to share it.
#[derive(Clone, Debug)]
pub struct Path {
    table: Table,
    curve: Curve,
    options: BakeOptions,
    frames: Frames,
    corner_reach: CornerReach,
    boxes: Boxes,
    channels: Channels,
    knots: edit::Knots,
    version: u64,
}

/// What baking achieved, and what it costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathReport {
    /// The number of intervals in the table.
    pub cells: usize,
    /// No position is further than this from the exact point at that distance.
    pub max_error: f64,
    /// All the memory that the path keeps alive, its curve included.
    pub bytes: usize,
    /// A hash of the curve and the options, which is the same on every platform.
    pub version: u64,
}

impl Path {
    /// Builds the table for `curve`. It fails if a tolerance was set and cannot be met.
    pub fn bake(curve: &Curve, options: &BakeOptions) -> Result<Self> {
        Self::bake_reusing(curve, options, &[])
    }

    fn bake_reusing(curve: &Curve, options: &BakeOptions, reuse: &[Reuse]) -> Result<Self> {
        options.check()?;
        let table = match options.chords {
            0 => arc_length::bake(curve, options.tolerance, reuse)?,
            chords => arc_length::bake_chords(curve, chords, options.tolerance)?,
        };
        Self::assemble(curve.clone(), *options, table)
    }

    /// Adds all that follows from a table, whether it was baked or loaded.
    pub(crate) fn assemble(curve: Curve, options: BakeOptions, table: Table) -> Result<Self> {
        let version = version::content_version(&curve, &options);
        let frames = Frames::new(&curve, &options, &table)?;
        let boxes = Boxes::new(&table)?;
        let channels = Channels::new(&curve, &table)?;
        let knots = edit::Knots::new(&curve);
        let corner_reach = CornerReach::default();
        Ok(Self { table, curve, options, frames, corner_reach, boxes, channels, knots, version })
    }

    /// The distance from start to end, or of one lap.
    #[inline]
    pub fn length(&self) -> f64 {
        self.table.length()
    }

    /// Whether its curve is closed.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.curve.is_closed()
    }

    /// The curve that it was baked from.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    /// The options that it was baked with.
    pub fn options(&self) -> &BakeOptions {
        &self.options
    }

    /// Its error bound, size and content version.
    pub fn report(&self) -> PathReport {
        // The two words are the counts of the `Arc` that a handle keeps it in.
        let bytes = size_of::<(Self, [usize; 2])>()
            + self.table.heap_bytes()
            + self.curve.heap_bytes()
            + self.frames.heap_bytes()
            + self.boxes.heap_bytes()
            + self.channels.heap_bytes()
            + self.knots.heap_bytes();
        PathReport {
            cells: self.table.cells().len(),
            max_error: self.table.max_error(),
            bytes,
            version: self.version,
        }
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }
}
