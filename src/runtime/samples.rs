//! Positions, tangents and parameters by distance.
//!
//! Outside `0..=length` an open path clamps and a closed one wraps. NaN is taken as 0.

use glam::DVec3;

use super::Path;
use crate::error::{Result, check_all_finite, check_count, check_point};
use crate::numeric::simd::dispatch;
use crate::strided::{Point, Strided};

impl Path {
    /// The point at `distance`. Outside `0..=length` an open path clamps and a closed one wraps;
    /// NaN is taken as 0. Every query by distance follows this rule.
    #[inline(always)]
    pub fn position(&self, distance: f64) -> DVec3 {
        self.table.with_position(distance, |position| position)
    }

    /// The unit tangent at `distance`. At a corner it is the one leaving; a path of no length
    /// gives +X.
    #[inline(always)]
    pub fn tangent(&self, distance: f64) -> DVec3 {
        let (_, cell, u) = self.table.locate(distance);
        dispatch!(simd => cell.tangent_in_lanes(simd, u))
    }

    /// The curve's t at `distance`. It never decreases along the path.
    pub fn parameter(&self, distance: f64) -> f64 {
        self.table.parameter(self.curve(), distance)
    }

    /// The distance at the curve's t, which clamps or wraps as a distance does.
    pub fn distance(&self, t: f64) -> f64 {
        self.table.distance(self.curve(), t)
    }

    /// [`Self::position`] at each distance, relative to `origin`.
    ///
    /// Every item is written, even if one distance is not finite; the error then names the first.
    pub fn positions<'a, P: Point>(
        &self,
        distances: &[f64],
        origin: DVec3,
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        let out = out.into();
        check_count("out", out.len(), distances.len())?;
        check_point("origin", origin)?;
        match self.table.positions(distances, origin, out) {
            true => Ok(()),
            false => check_all_finite("distances", distances),
        }
    }

    /// [`Self::tangent`] at each distance. Bad items are as in [`Self::positions`].
    pub fn tangents<'a, P: Point>(
        &self,
        distances: &[f64],
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        let (mut out, mut chunk) = (out.into(), [DVec3::ZERO; 64]);
        check_count("out", out.len(), distances.len())?;
        for distances in distances.chunks(chunk.len()) {
            let (chunk, mut out) = (&mut chunk[..distances.len()], out.take_front(distances.len()));
            self.table.tangents(distances, chunk);
            chunk
                .iter()
                .enumerate()
                .for_each(|(index, &tangent)| out.set(index, P::from_exact(tangent)));
        }
        check_all_finite("distances", distances)
    }

    /// Fills `out` with points at equal distances, relative to `origin`. An open path gives both
    /// its ends; a closed one does not repeat its start.
    pub fn even_points<'a, P: Point>(
        &self,
        origin: DVec3,
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        let mut out = out.into();
        let count = out.len();
        let gaps = count.saturating_sub(usize::from(!self.is_closed())).max(1) as f64;
        let mut distances = [0.0; 256];
        for first in (0..count).step_by(distances.len()) {
            let distances = &mut distances[..(count - first).min(256)];
            for (distance, index) in distances.iter_mut().zip(first..) {
                *distance = index as f64 / gaps * self.length();
            }
            self.positions(distances, origin, out.take_front(distances.len()))?;
        }
        Ok(())
    }

    /// The table's (t, distance) pairs: one where each cell starts, and one at the end.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (f64, f64)> {
        self.table.starts().iter().enumerate().map(|(cell, &distance)| {
            let last = cell.min(self.table.cells().len() - 1);
            let (segment, from, to) = self.table.stretch(last);
            (segment as f64 + if cell == last { from } else { to }, distance)
        })
    }
}

/// Writes `query` of every index and its distance, then names the first that is not finite.
#[inline(always)]
pub(crate) fn each_distance<T: bytemuck::Pod>(
    distances: &[f64],
    mut out: Strided<T>,
    query: impl Fn(usize, f64) -> T,
) -> Result<()> {
    check_count("out", out.len(), distances.len())?;
    let mut finite = true;
    for (index, &distance) in distances.iter().enumerate() {
        finite &= distance.is_finite();
        out.set(index, query(index, distance));
    }
    if finite { Ok(()) } else { check_all_finite("distances", distances) }
}
