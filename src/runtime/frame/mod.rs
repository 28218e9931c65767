//! Derivatives and orientation along a path.
//!
//! Every frame is the tangent and a guide vector made perpendicular to it. Where a path is level
//! the guide is the world's up, and nothing is stored. Elsewhere it is a polynomial, fitted to
//! the exact frames.

pub(crate) mod attitude;
mod axes;
pub(crate) mod batch;
mod corners;
mod derivatives;
mod flat;
pub(crate) mod guide;
mod placement;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::DVec3;

use super::Path;
use crate::error::{Result, check_all_finite, check_count};
use crate::numeric::simd::{baseline, dispatch};
use crate::numeric::{perpendicular, unit};
use crate::strided::Strided;
pub(crate) use attitude::Attitude;
pub use axes::{Axes, Axis};
use batch::Block;
pub(crate) use batch::{BLOCK, FEW};
pub use derivatives::Kinematics;
pub use placement::{Layout, Placement};
pub(crate) use placement::{Placer, SinglePlacer};

/// A place on a path and the way to face there. The two directions are unit and perpendicular.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// The point on the path.
    pub position: DVec3,
    /// The tangent.
    pub forward: DVec3,
    /// As the path's [`FrameMode`](crate::FrameMode) and rolls choose it.
    pub up: DVec3,
}

impl Frame {
    /// `forward` × `up`: to the right in right-handed axes, and to the left in left-handed ones.
    #[inline(always)]
    pub fn right(&self) -> DVec3 {
        self.forward.cross(self.up)
    }
}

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
        let mut block = Block::new();
        each_block(distances, out.into(), |distances, _, mut out| {
            block.fill(self, distances, false);
            (0..distances.len()).for_each(|index| out.set(index, block.frame(index)));
        })
    }

    /// The world's up as a unit vector, and whether every frame is level.
    pub(crate) fn world_up(&self) -> (DVec3, bool) {
        (self.stored_frames().up(), self.stored_frames().constant_guide().is_some())
    }
}

/// Has `write` fill each block of `out`, given its distances and the index of the first. Then it
/// names the first distance that is not finite.
#[inline(always)]
fn each_block<T: Pod>(
    distances: &[f64],
    mut out: Strided<T>,
    mut write: impl FnMut(&[f64], usize, Strided<T>),
) -> Result<()> {
    check_count("out", out.len(), distances.len())?;
    for (number, distances) in distances.chunks(BLOCK).enumerate() {
        write(distances, number * BLOCK, out.take_front(distances.len()));
    }
    check_all_finite("distances", distances)
}

/// Forward and up, and whether they can be trusted. It has no branches, so a loop over it
/// vectorises, and neither root waits for the other.
#[inline(always)]
fn orient(velocity: DVec3, guide: DVec3) -> (DVec3, DVec3, bool) {
    let squared = velocity.length_squared();
    let up = guide * squared - velocity * guide.dot(velocity);
    let up_squared = up.length_squared();
    let sound = (squared > 1e-18) & (up_squared > 1e-4 * squared * squared) & (up_squared < 1e300);
    (velocity * (1.0 / squared.sqrt()), up * (1.0 / up_squared.sqrt()), sound)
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
