//! What the chords of a run of cells tell of their gaps from a point, all at once and in floats.

use fearless_simd::{Simd, f32x8, f64x4, f64x8, prelude::*};

use super::boxes::SLACK;
use super::node::{FAN, Queue, by_axis, dot, lanes};
use super::{Path, Place};

/// Below this, the square of a gap is lost.
const TINY_GAP: f32 = 1e-18;

/// A run of cells. Its gaps are multiplied by the index's gain.
#[derive(Clone, Copy)]
pub(super) struct Chords {
    first: usize,
    /// Ranked by a gap that no point of the cell is closer than.
    pub cells: Queue,
    /// Where each chord is closest.
    u: [f32; FAN],
}

impl Chords {
    pub const NONE: Self = Self { first: 0, cells: Queue::EMPTY, u: [0.0; FAN] };

    /// The cells from `first` to `last`, which are no more than [`FAN`]. With them comes, for
    /// each, a gap that some point of it is closer than.
    #[inline(always)]
    pub fn new<S: Simd>(
        path: &Path,
        point: f64x4<S>,
        first: usize,
        last: usize,
    ) -> (Self, f32x8<S>) {
        let (simd, gain) = (point.simd, path.boxes.gain);
        let (joints, count) = (&path.table.fitted().cells[first..last + 2], last + 1 - first);
        let Some((end, _)) = joints.split_last() else { unreachable!() };
        let joint = |step: usize| step.min(joints.len() - 1);
        let mut pairs = [f64x8::splat(simd, 0.0); FAN / 2];
        for (pair, offsets) in pairs.iter_mut().enumerate() {
            let (a, b) = (&joints[joint(2 * pair)], &joints[joint(2 * pair + 1)]);
            let both = a.term_lanes(simd, 0).combine(b.term_lanes(simd, 0));
            *offsets = (point.combine(point) - both) * gain;
        }
        let (offset, end) = (by_axis(pairs), (point - end.term_lanes(simd, 0)) * gain);
        let (end, mut along) = (end.narrow(end), offset);
        for axis in 0..3 {
            along[axis] -= offset[axis].slide::<1>(end[axis]);
        }
        let squared_length = dot(along, along);
        let u = (dot(offset, along) / (squared_length + f32::MIN_POSITIVE)).max(0.0).min(1.0);
        let across = [offset[0] - along[0] * u, offset[1] - along[1] * u, offset[2] - along[2] * u];
        let (gap, length) = (dot(across, across).sqrt(), squared_length.sqrt());
        let (bend, margin) = (path.boxes.scaled_bends(simd, first), length * SLACK + TINY_GAP);
        // Beyond an end, the chord may lead away faster than the cell can leave it.
        let recession = dot(across, along).abs() - margin * length;
        let recedes = recession.simd_gt(gap * (bend * 0.5 + margin));
        let stray = bend * 0.125 + margin;
        let least = (gap * (1.0 - SLACK) - recedes.select(margin, stray)).max(0.0);
        let cells = Queue::new(least, 0, count as i32 - 1);
        (Self { first, cells, u: u.into() }, gap * (1.0 + SLACK) + stray)
    }

    /// The least of `gaps` among the cells strictly between two others.
    #[inline(always)]
    pub fn least_between<S: Simd>(&self, gaps: f32x8<S>, before: usize, after: usize) -> f32 {
        let cells = lanes(gaps.simd) + self.first as i32;
        let inner = cells.simd_gt(before as i32) & cells.simd_lt(after as i32);
        inner.select(gaps, f32x8::splat(gaps.simd, f32::INFINITY)).reduce_min()
    }

    /// Swaps the two if `other` has the lower rank.
    #[inline(always)]
    pub fn keep_likelier<S: Simd>(&mut self, simd: S, other: &mut Self) {
        if other.cells.keys(simd).reduce_min() < self.cells.keys(simd).reduce_min() {
            std::mem::swap(self, other);
        }
    }

    /// A guess in the likeliest cell that is left, if that may be within `gap`.
    #[inline(always)]
    pub fn take_within<S: Simd>(&mut self, simd: S, gap: f32) -> Option<Place> {
        let lane = self.cells.take_below(simd, gap)?;
        Some(Place { cell: self.first + lane, u: f64::from(self.u[lane]) })
    }
}
