//! The arc-length table: position as a polynomial in distance, one for each cell.

mod batch;
pub(crate) mod cell;
mod index;
mod parameter;
mod speed;

use glam::DVec3;

use crate::block::{Block, Section};
use crate::curve::Curve;
use crate::numeric::{lesser, within};
pub(crate) use cell::{Cell, Cells, Encoding, FullCell};
pub(crate) use index::Index;

/// What one segment adds to a path's error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SegmentError {
    /// How far its cells may be from it.
    pub fit: f64,
    /// How far its length may be out, which shifts every later position.
    pub drift: f64,
}

/// A [`SegmentError`] as the upper halves of its doubles.
pub(crate) type StoredError = [u32; 2];

impl SegmentError {
    /// Rounded up, by under a millionth.
    #[inline(always)]
    pub fn stored(self) -> StoredError {
        [self.fit, self.drift].map(|error| error.to_bits().div_ceil(1 << 32) as u32)
    }

    #[inline(always)]
    pub fn from_stored(stored: StoredError) -> Self {
        let [fit, drift] = stored.map(|upper| f64::from_bits(u64::from(upper) << 32));
        Self { fit, drift }
    }
}

/// A curve whose block also holds its cells, ready for queries.
#[derive(Clone, Debug)]
#[repr(transparent)]
pub(crate) struct Table {
    curve: Curve,
}

impl Table {
    /// # Safety
    /// The block's encoding must be known, its index must be [sound](Index::is_sound), and it must
    /// have a cell for each of the index's intervals. Look-ups rely on that without checking.
    #[inline]
    pub unsafe fn new(curve: Curve) -> Self {
        Self { curve }
    }

    #[inline(always)]
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    pub fn into_curve(self) -> Curve {
        self.curve
    }

    #[inline(always)]
    pub fn block(&self) -> &Block {
        &self.curve.block
    }

    #[inline(always)]
    pub fn length(&self) -> f64 {
        self.block().header().length
    }

    /// The bound that the path reports.
    #[inline(always)]
    pub fn max_error(&self) -> f64 {
        self.block().header().max_error
    }

    /// Whether t is linear in distance across each cell, as in the classic table.
    #[inline(always)]
    pub fn has_chords(&self) -> bool {
        self.block().header().chords > 0
    }

    #[inline(always)]
    pub fn encoding(&self) -> Encoding {
        // SAFETY: the constructor's promise.
        unsafe { std::mem::transmute::<u8, Encoding>(self.block().header().encoding) }
    }

    /// At least one for each segment, in order; an empty segment has one of no width.
    #[inline(always)]
    pub fn cells(&self) -> Cells<'_> {
        self.cells_as(self.encoding())
    }

    /// The same, for a caller that has the encoding as a constant.
    #[inline(always)]
    fn cells_as(&self, encoding: Encoding) -> Cells<'_> {
        Cells::new(self.block().items(Section::Cells), encoding)
    }

    /// One for each segment. Lines and chord tables have none.
    #[inline(always)]
    pub fn errors(&self) -> &[StoredError] {
        self.block().items(Section::Errors)
    }

    /// How far the length of a fitted table may be out.
    pub fn drift(&self) -> f64 {
        match self.errors() {
            // A line's length is out by a few roundings, and so is a straight cubic's chord.
            [] => 8.0 * f64::EPSILON * self.length(),
            errors => errors.iter().map(|&error| SegmentError::from_stored(error).drift).sum(),
        }
    }

    #[inline(always)]
    fn index(&self) -> Index<'_> {
        let (block, header) = (self.block(), self.block().header());
        let (starts, buckets) = (block.items(Section::Starts), block.items(Section::Buckets));
        // SAFETY: the constructor's promise.
        unsafe { Index::new(starts, buckets, header.buckets_per_unit, header.length) }
    }

    /// Each cell's start, then the length.
    #[inline(always)]
    pub fn starts(&self) -> &[f64] {
        self.index().starts()
    }

    /// A segment's first cell. One past the last segment gives the number of cells.
    #[inline(always)]
    pub fn first_cell(&self, segment: usize) -> usize {
        let firsts: &[u32] = self.block().items(Section::FirstCells);
        firsts.get(segment).map_or(segment, |&first| first as usize)
    }

    /// The segment that a cell belongs to.
    #[inline(always)]
    pub fn segment_of(&self, cell: usize) -> usize {
        let segments: &[u32] = self.block().items(Section::CellSegments);
        segments.get(cell).map_or(cell, |&segment| segment as usize)
    }

    /// Where each cell starts in its segment's own t. Empty if every segment is one cell.
    #[inline(always)]
    pub fn cell_parameters(&self) -> &[f64] {
        self.block().items(Section::CellParameters)
    }

    /// The segment that a cell belongs to, and the stretch of that segment's t that it covers.
    #[inline(always)]
    pub fn stretch(&self, cell: usize) -> (usize, f64, f64) {
        let from = |cell: usize| self.cell_parameters().get(cell).copied().unwrap_or(0.0);
        (self.segment_of(cell), from(cell), if from(cell + 1) > 0.0 { from(cell + 1) } else { 1.0 })
    }

    /// Whether `distance` is in range, and so finite, and its cell is found without a search.
    /// After this test, the compiler drops the slow half of an inlined query.
    #[inline(always)]
    pub fn is_quick(&self, distance: f64) -> bool {
        self.index().find_quickly(distance).is_some()
    }

    /// `distance` clamped or wrapped into 0..=length. NaN gives 0.
    #[inline(always)]
    pub fn within(&self, distance: f64) -> f64 {
        // Adding zero turns -0 into +0.
        if self.index().covers(distance) {
            distance
        } else {
            within(distance, self.length(), self.curve.is_closed()) + 0.0
        }
    }

    /// The place of the cell at any distance, and how far into it that is. There is none at the end.
    #[inline(always)]
    fn find(&self, distance: f64) -> Option<(usize, f64)> {
        self.index().find_quickly(distance).or_else(|| self.find_slowly(distance))
    }

    #[cold]
    #[inline(never)]
    fn find_slowly(&self, distance: f64) -> Option<(usize, f64)> {
        let distance = self.within(distance);
        (distance < self.length()).then(|| self.index().find(distance))
    }

    /// The last cell that covers any distance, which gives the derivatives at the end.
    #[inline(never)]
    fn last_solid(&self) -> usize {
        match self.starts() {
            [earlier @ .., last, length] if last < length => earlier.len(),
            starts => starts.partition_point(|&start| start < self.length()).saturating_sub(1),
        }
    }

    /// The place of the cell at any distance, the cell, and u in 0..=1. Unless the path has no
    /// length, the cell has some, so this is the look-up for derivatives.
    #[inline(always)]
    pub fn locate(&self, distance: f64) -> (usize, Cell<'_>, f64) {
        let found = self.find(distance);
        let index = found.map_or_else(|| self.last_solid(), |(index, _)| index);
        // SAFETY: there is a cell for each interval.
        let cell = unsafe { self.cells().get_unchecked(index) };
        (index, cell, found.map_or(1.0, |(_, past)| lesser(past * cell.rate(), 1.0)))
    }

    /// The segment at any distance, as [`Self::locate`] finds it.
    #[inline]
    pub fn segment_at(&self, distance: f64) -> usize {
        self.segment_of(self.locate(distance).0)
    }

    /// The curve's last point, exactly.
    #[inline(always)]
    fn end(&self) -> DVec3 {
        // Adding zero turns -0 into +0, as evaluating a cell does.
        self.cells().joint(self.cells().len()) + 0.0
    }
}
