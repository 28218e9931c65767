//! Derivatives and orientation along a path.
//!
//! Every frame is the tangent and a guide vector made perpendicular to it. Where a path is level
//! the guide is the world's up, and nothing is stored. Elsewhere it is a polynomial, fitted to
//! the exact frames.

pub(crate) mod attitude;
mod axes;
mod basis;
pub(crate) mod batch;
mod corners;
mod derivatives;
mod flat;
pub(crate) mod guide;
mod placement;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use glam::DVec3;

use super::{Path, each_distance};
use crate::error::{Result, check_all_finite, check_count};
use crate::numeric::simd::{baseline, dispatch};
use crate::numeric::{perpendicular, unit};
use crate::strided::Strided;
pub(crate) use attitude::Attitude;
pub use axes::{Axes, Axis};
pub use basis::Frame;
use basis::orient;
use batch::Chunk;
pub(crate) use batch::{CHUNK, FEW};
pub use derivatives::Kinematics;
pub use placement::{Layout, Placement};
pub(crate) use placement::{Placer, SinglePlacer};

impl Path {
    /// The frame at `distance`, with the bits of [`Self::position`] and [`Self::tangent`].
    pub fn frame(&self, distance: f64) -> Frame {
        self.with_frame(distance, |frame| frame)
    }

    /// Hands the frame to `finish` inside the vector code, which saves a copy.
    #[inline(always)]
    pub(crate) fn with_frame<R>(&self, distance: f64, finish: impl FnOnce(Frame) -> R) -> R {
        dispatch!(simd => {
            let (index, cell, u) = self.table.locate(distance);
            let velocity = DVec3::from_slice(cell.velocity_lanes(simd, u).as_slice());
            let position = DVec3::from_slice(cell.position_lanes(simd, u).as_slice());
            match orient(velocity, self.stored_frames().guide(simd, index, u)) {
                (forward, up, true) if u < 1.0 => finish(Frame { position, forward, up }),
                _ => finish(self.any_frame(distance)),
            }
        })
    }

    /// [`Self::frame`] with no vector code. It alone is right where the curve stops, and at the
    /// path's end, which only the cell past it holds exactly.
    #[inline(never)]
    pub(crate) fn any_frame(&self, distance: f64) -> Frame {
        let (index, cell, u) = self.table.locate(distance);
        let velocity = cell.velocity(u);
        let guide = baseline!(simd => self.stored_frames().guide(simd, index, u));
        let position = self.any_position(distance);
        let (forward, up, sound) = orient(velocity, guide);
        let Attitude { tangent: forward, up } =
            if sound { Attitude { tangent: forward, up } } else { Attitude::at(cell, u, guide) };
        Frame { position, forward, up }
    }

    #[cold]
    #[inline(never)]
    fn any_position(&self, distance: f64) -> DVec3 {
        self.position(distance)
    }

    /// [`Self::frame`] at each distance. Bad items are as in [`Self::positions`].
    pub fn frames<'a>(&self, distances: &[f64], out: impl Into<Strided<'a, Frame>>) -> Result<()> {
        if distances.len() <= FEW {
            return each_distance(distances, out.into(), |_, distance| self.frame(distance));
        }
        let mut chunk = Chunk::new();
        each_chunk(distances, out.into(), |distances, _, mut out| {
            chunk.fill(self, distances, false);
            (0..distances.len()).for_each(|index| out.set(index, chunk.frame(index)));
        })
    }

    /// The world's up as a unit vector, and whether every frame is level.
    pub(crate) fn world_up(&self) -> (DVec3, bool) {
        (self.stored_frames().up(), self.stored_frames().constant_guide().is_some())
    }
}

/// Has `write` fill each chunk of `out`, given its distances and the index of the first. Then it
/// names the first distance that is not finite.
#[inline(always)]
fn each_chunk<T: Pod>(
    distances: &[f64],
    mut out: Strided<T>,
    mut write: impl FnMut(&[f64], usize, Strided<T>),
) -> Result<()> {
    check_count("out", out.len(), distances.len())?;
    for (number, distances) in distances.chunks(CHUNK).enumerate() {
        write(distances, number * CHUNK, out.take_front(distances.len()));
    }
    check_all_finite("distances", distances)
}

/// The unit vector nearest to `vector` at right angles to the unit `tangent`, unless the two are
/// parallel.
#[inline(never)]
pub(crate) fn across(vector: DVec3, tangent: DVec3) -> Option<DVec3> {
    let rest = unit(vector)?.reject_from_normalized(tangent);
    // A second pass removes the rounding that the first leaves of a nearly parallel vector.
    (rest.length_squared() > 1e-16).then(|| rest.reject_from_normalized(tangent).normalize())
}

/// As [`across`], with a fixed choice where there is no nearest.
#[inline(never)]
pub(crate) fn square_to(vector: DVec3, tangent: DVec3) -> DVec3 {
    across(vector, tangent).unwrap_or_else(|| perpendicular(tangent))
}
