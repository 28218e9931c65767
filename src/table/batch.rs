//! Positions in bulk: a block's cells are found first and evaluated in a second loop, so that
//! the memory reads of many items overlap.

use fearless_simd::{Level, Simd, dispatch, f64x4, prelude::*};
use glam::DVec3;

use super::Table;
use crate::strided::{Point, Strided};

const BLOCK: usize = 64;

impl Table {
    /// Writes the bits of `position(distance) - origin` for each distance, and returns whether
    /// they were all finite.
    pub fn positions<P: Point>(&self, distances: &[f64], origin: DVec3, out: Strided<P>) -> bool {
        dispatch!(Level::new(), simd => self.positions_with(simd, distances, origin, out))
    }

    #[inline(always)]
    fn positions_with<S: Simd, P: Point>(
        &self,
        simd: S,
        distances: &[f64],
        origin: DVec3,
        mut out: Strided<P>,
    ) -> bool {
        let origin = f64x4::simd_from(simd, origin.extend(0.0).to_array());
        let mut found = [(&self.fitted.cells[0], 0.0); BLOCK];
        let mut finite = true;
        for distances in distances.chunks(BLOCK) {
            for (found, &distance) in found.iter_mut().zip(distances) {
                if !self.covers(distance) {
                    finite &= distance.is_finite();
                }
                let (_, cell, u) = self.find(distance);
                *found = (cell, u);
            }
            let mut out = out.take_front(distances.len());
            for (index, &(cell, u)) in found[..distances.len()].iter().enumerate() {
                let [x, y, z, _] = (cell.position_lanes(simd, u) - origin).into();
                out.set(index, P::from_exact(DVec3::new(x, y, z)));
            }
        }
        finite
    }
}
