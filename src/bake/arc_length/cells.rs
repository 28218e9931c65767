//! A growing array of cells, each on whole cache lines.
//!
//! The allocator resizes an over-aligned array by copying it, but can resize plain doubles in
//! place. So the cells start a few doubles into an array of those. Only speed depends on that.

use std::ops::{Deref, Range};

use bytemuck::{cast_slice, cast_slice_mut};

use super::Cell;
use crate::error::Result;

const WORDS: usize = size_of::<Cell>() / size_of::<f64>();
const LINE: usize = 64;
const MOST_SKIPPED: usize = LINE / size_of::<f64>() - 1;

#[derive(Debug, Default)]
pub(crate) struct Cells {
    words: Vec<f64>,
    /// The words before the first cell.
    skipped: usize,
}

impl Cells {
    /// How many cells there is room for.
    pub fn capacity(&self) -> usize {
        self.words.capacity().saturating_sub(MOST_SKIPPED) / WORDS
    }

    /// Makes room for exactly `more`.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        self.words.try_reserve_exact(
            more.saturating_mul(WORDS).saturating_add(MOST_SKIPPED - self.skipped),
        )?;
        self.align();
        Ok(())
    }

    pub fn shrink_to_fit(&mut self) {
        self.words.reserve_exact(MOST_SKIPPED - self.skipped);
        self.words.shrink_to(self.len() * WORDS + MOST_SKIPPED);
        self.align();
    }

    /// Adds a cell that starts at `from` in that segment.
    #[inline(always)]
    pub fn push(&mut self, cell: Cell, segment: usize, from: f64) {
        let last = &mut self.overwrite(self.len()..self.len() + 1)[0];
        *last = cell;
        last.place(segment, from);
    }

    /// The cells at `places`, adding empty ones as far as that needs.
    #[inline(always)]
    pub fn overwrite(&mut self, places: Range<usize>) -> &mut [Cell] {
        let words = self.skipped + places.start * WORDS..self.skipped + places.end * WORDS;
        self.words.resize(self.words.len().max(words.end), 0.0);
        cast_slice_mut(&mut self.words[words])
    }

    pub fn extend(&mut self, cells: &[Cell]) {
        self.words.extend_from_slice(cast_slice(cells));
    }

    /// # Safety
    /// `index` must be below the length.
    #[inline(always)]
    pub unsafe fn at(&self, index: usize) -> &Cell {
        // SAFETY: the caller's promise. Any doubles make a cell.
        unsafe { &*self.words.as_ptr().add(self.skipped).cast::<Cell>().add(index) }
    }

    pub fn heap_bytes(&self) -> usize {
        self.words.capacity() * size_of::<f64>()
    }

    /// Moves the cells if the array's address has changed within a line.
    fn align(&mut self) {
        let skipped = self.words.as_ptr().addr().wrapping_neg() % LINE / size_of::<f64>();
        if skipped != self.skipped {
            let used = self.skipped..self.words.len();
            self.words.resize(skipped.max(self.skipped) + used.len(), 0.0);
            self.words.copy_within(used.clone(), skipped);
            self.words.truncate(skipped + used.len());
            self.skipped = skipped;
        }
    }
}

impl Deref for Cells {
    type Target = [Cell];

    #[inline(always)]
    fn deref(&self) -> &[Cell] {
        cast_slice(self.words[self.skipped..].as_chunks::<WORDS>().0)
    }
}

impl Clone for Cells {
    fn clone(&self) -> Self {
        let words = Vec::with_capacity(self.len() * WORDS + MOST_SKIPPED);
        let mut copy = Self { words, skipped: 0 };
        copy.align();
        copy.extend(self);
        copy
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn cells_keep_their_values_and_their_lines_as_the_array_moves() {
        let cell = |index: usize| Cell::new([DVec3::splat(index as f64); 8], 1.0);
        let (mut cells, mut copies) = (Cells::default(), Vec::new());
        for index in 0..200 {
            cells.reserve(1 + index % 5).unwrap();
            cells.push(cell(index), 0, 0.0);
            cells.shrink_to_fit();
            copies.push(cells.clone());
        }
        for (count, cells) in (1..).zip(&copies).chain([(200, &cells)]) {
            assert!(cells.iter().copied().eq((0..count).map(cell)));
            assert_eq!((cells.as_ptr().addr() % LINE, cells.capacity()), (0, count));
        }
    }
}
