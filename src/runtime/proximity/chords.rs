//! What the chords of a run of cells tell of their gaps from a point, all at once and in floats.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, f64x4, f64x8, i32x8, prelude::*};

use super::boxes::SLACK;
use super::node::{FAN, Queue, by_axis, dot};
use super::{Path, Place};

/// Below this, the square of a gap is lost.
const TINY_GAP: f32 = 1e-18;

/// A run of cells. Its gaps are multiplied by the index's gain.
#[derive(Clone, Copy)]
pub(super) struct Chords {
    first: usize,
    /// The closest chord, as a [`Queue::lowest`]. It is known sooner than the ranks below.
    closest: i32,
    /// Ranked by a gap that no point of the cell is closer than.
    pub cells: Queue,
    /// Where each chord is closest.
    u: [f32; FAN],
}

impl Chords {
    pub const NONE: Self = Self { first: 0, closest: i32::MAX, cells: Queue::EMPTY, u: [0.0; FAN] };

    /// The cells from `first` to `last`, which are no more than [`FAN`]. A run that is `alone` need
    /// not be compared with others.
    #[inline(always)]
    pub fn new<S: Simd>(
        path: &Path,
        point: f64x4<S>,
        first: usize,
        last: usize,
        alone: bool,
    ) -> Self {
        let (simd, gain) = (point.simd, path.table.boxes().gain);
        let count = last + 1 - first;
        let joint = path.table.cells().joints_from(simd, first, count);
        let mut pairs = [f64x8::splat(simd, 0.0); FAN / 2];
        for (pair, offsets) in pairs.iter_mut().enumerate() {
            *offsets = (point.combine(point) - joint(2 * pair).combine(joint(2 * pair + 1))) * gain;
        }
        let (offset, end) = (by_axis(pairs), (point - joint(count)) * gain);
        let (end, mut along) = (end.narrow(end), offset);
        for axis in 0..3 {
            along[axis] -= offset[axis].slide::<1>(end[axis]);
        }
        let squared_length = dot(along, along);
        let advance = dot(offset, along);
        let u = (advance / (squared_length + f32::MIN_POSITIVE)).max(0.0).min(1.0);
        let across = [offset[0] - along[0] * u, offset[1] - along[1] * u, offset[2] - along[2] * u];
        let square = dot(across, across);
        // If the point is past the first few chords and no others, that tells sooner which is closest.
        let passed = advance.simd_gt(squared_length).to_bitmask() as u32;
        let closest = match alone && passed & (passed + 1) == 0 {
            true => passed.trailing_ones().min(count as u32 - 1) as i32,
            false => Queue::new(square, 0, count as i32 - 1).lowest(simd),
        };
        let (gap, length) = (square.sqrt(), squared_length.sqrt());
        let (bend, margin) =
            (path.table.boxes().scaled_bends(simd, first), length * SLACK + TINY_GAP);
        // Beyond an end, the chord may lead away faster than the cell can leave it.
        let recession = dot(across, along).abs() - margin * length;
        let recedes = recession.simd_gt(gap * (bend * 0.5 + margin));
        let stray = bend * 0.125 + margin;
        let least = (gap * (1.0 - SLACK) - recedes.select(margin, stray)).max(0.0);
        let cells = Queue::new(least, 0, count as i32 - 1);
        Self { first, closest, cells, u: u.into() }
    }

    /// Keeps whichever has the closer chord, and returns the other's cells.
    #[inline(always)]
    pub fn keep_likelier<S: Simd>(&mut self, simd: S, other: Self) -> Queue {
        let swap = i32x8::splat(simd, other.closest).simd_lt(self.closest);
        let passed = Queue::select(simd, swap, self.cells, other.cells);
        self.cells = Queue::select(simd, swap, other.cells, self.cells);
        self.u = swap.select(f32x8::simd_from(simd, other.u), self.u.simd_into(simd)).into();
        self.first = select_unpredictable(other.closest < self.closest, other.first, self.first);
        self.closest = self.closest.min(other.closest);
        passed
    }

    /// A guess in the likeliest cell that is left, unless none may be within `gap`.
    #[inline(always)]
    pub fn take_within<S: Simd>(&mut self, simd: S, gap: f32) -> Option<Place> {
        if !self.cells.has_below(simd, gap) {
            return None;
        }
        let lowest = match std::mem::replace(&mut self.closest, i32::MAX) {
            i32::MAX => self.cells.lowest(simd),
            closest => closest,
        };
        let lane = self.cells.take(simd, lowest);
        Some(Place { cell: self.first + lane, u: f64::from(self.u[lane]) })
    }
}
