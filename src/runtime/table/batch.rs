//! Positions and tangents in vector lanes, one at a time and in bulk.

use std::ptr::NonNull;

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec3;

use super::cell::with_encoding;
use super::{Cell, Cells, Encoding, FullCell, Index, Table};
use crate::numeric::simd::dispatch;
use crate::numeric::{all_finite, all_within};
use crate::strided::{Point, Strided};

/// Cells are found this many items before they are evaluated, so that the memory reads of some
/// items overlap the arithmetic of others.
const AHEAD: usize = 16;

impl Table {
    /// Hands `finish` the bits of [`Self::position`], from the widest vectors that the CPU has.
    /// It keeps everything in registers, and can end in a jump.
    #[inline(always)]
    pub fn with_position<R>(&self, distance: f64, finish: impl FnOnce(DVec3) -> R) -> R {
        let Some((index, past)) = self.find(distance) else { return finish(self.end()) };
        with_encoding!(self.encoding(), KNOWN => {
            // SAFETY: there is a cell for each interval.
            let cell = unsafe { self.cells_as(KNOWN).get_unchecked(index) };
            let (address, u) = (cell.address(), past * cell.rate());
            // With no more than three words to carry, it is called with all of them in registers.
            dispatch!(in self.block().level(), simd => move {
                // SAFETY: the address is that of a cell in this encoding.
                finish(point(unsafe { Cell::at(address, KNOWN) }.position_lanes(simd, u)))
            })
        })
    }

    /// The unit tangent at each of `distances`.
    pub fn tangents(&self, distances: &[f64], out: &mut [DVec3]) {
        dispatch!(simd => {
            let mut found = [(self.cells().get(0), 0.0); 4 * AHEAD];
            for (distances, out) in distances.chunks(found.len()).zip(out.chunks_mut(found.len())) {
                for (found, &distance) in found.iter_mut().zip(distances) {
                    let (_, cell, u) = self.locate(distance);
                    *found = (cell, u);
                }
                for (out, &(cell, u)) in out.iter_mut().zip(&found) {
                    *out = cell.tangent_in_lanes(simd, u);
                }
            }
        })
    }

    /// Writes the bits of `position(distance) - origin` for each distance, and returns whether
    /// they were all finite.
    pub fn positions<P: Point>(
        &self,
        distances: &[f64],
        origin: DVec3,
        mut out: Strided<P>,
    ) -> bool {
        if [distances.first(), distances.last()]
            .into_iter()
            .flatten()
            .all(|&end| self.index().covers(end))
        {
            return self.positions_in_lanes(distances, origin, out);
        }
        // The kernel takes any distance, but a batch of travels on later laps is quicker wrapped first.
        let (mut chunk, mut finite) = ([0.0; 16 * AHEAD], true);
        for distances in distances.chunks(chunk.len()) {
            let chunk = &mut chunk[..distances.len()];
            finite &= self.bring_within(distances, chunk);
            self.positions_in_lanes(chunk, origin, out.take_front(chunk.len()));
        }
        finite
    }

    /// [`Self::within`] of each distance. Returns whether they were all finite.
    #[inline(never)]
    pub fn bring_within(&self, distances: &[f64], out: &mut [f64]) -> bool {
        dispatch!(_ => {
            all_within(distances, self.length(), self.curve.is_closed(), out);
            all_finite(distances)
        })
    }

    #[inline(never)]
    fn positions_in_lanes<P: Point>(
        &self,
        distances: &[f64],
        origin: DVec3,
        out: Strided<P>,
    ) -> bool {
        dispatch!(simd => with_encoding!(self.encoding(), KNOWN => {
            self.positions_with(simd, KNOWN, distances, origin, out)
        }))
    }

    #[inline(always)]
    fn positions_with<S: Simd, P: Point>(
        &self,
        simd: S,
        encoding: Encoding,
        distances: &[f64],
        origin: DVec3,
        mut out: Strided<P>,
    ) -> bool {
        let origin = f64x4::simd_from(simd, origin.extend(0.0).to_array());
        let (cells, end) = (self.cells_as(encoding), FullCell::resting_at(self.end()));
        let end = end.read_as(encoding);
        let mut finder = Finder { table: self, index: self.index(), cells, end, all_finite: true };
        let mut found = [(end.address(), 0.0); AHEAD];
        // SAFETY: every address is that of `end` or of one of `cells`.
        let cell_at = |address| unsafe { Cell::at(address, encoding) };
        let (first, later) = distances.split_at(distances.len().min(AHEAD));
        for (found, &distance) in found.iter_mut().zip(first) {
            *found = finder.find(distance);
        }
        for distances in later.chunks(AHEAD) {
            let mut out = out.take_front(distances.len());
            for index in 0..distances.len() {
                let (cell, u) = found[index];
                out.set(index, point(cell_at(cell).position_lanes(simd, u) - origin));
                found[index] = finder.find(distances[index]);
            }
        }
        for index in 0..first.len() {
            let (cell, u) = found[(later.len() + index) % AHEAD];
            out.set(index, point(cell_at(cell).position_lanes(simd, u) - origin));
        }
        finder.all_finite
    }
}

/// What a loop needs to find cells, copied so that writing its output does not force a reload.
struct Finder<'a> {
    table: &'a Table,
    index: Index<'a>,
    cells: Cells<'a>,
    /// Stands for the path's end.
    end: Cell<'a>,
    all_finite: bool,
}

impl Finder<'_> {
    #[inline(always)]
    fn find(&mut self, distance: f64) -> (NonNull<f64>, f64) {
        let (index, past) = match self.index.find_quickly(distance) {
            Some(found) => found,
            None => {
                self.all_finite &= distance.is_finite();
                let Some(found) = self.table.find_slowly(distance) else {
                    return (self.end.address(), 0.0);
                };
                found
            }
        };
        // SAFETY: there is a cell for each interval.
        let cell = unsafe { self.cells.get_unchecked(index) };
        (cell.address(), past * cell.rate())
    }
}

#[inline(always)]
fn point<S: Simd, P: Point>(lanes: f64x4<S>) -> P {
    P::from_lanes(lanes.into(), lanes.narrow(lanes).split().0.into())
}
