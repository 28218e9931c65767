//! Derivatives and orientation along a path.
//!
//! Every frame is the tangent and a guide vector made perpendicular to it. Where a path is level
//! the guide is the world's up, and nothing is stored. Elsewhere it is a fitted polynomial, or on
//! a 2D path a closed form.

mod axes;
mod block;
mod derivatives;
mod guide;
mod placement;
mod plan;
mod planar;
mod slope;
mod transport;
mod upright;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3};

use super::Path;
use crate::error::{Result, check_all_finite, check_count};
use crate::math::{perpendicular, unit};
use crate::path::each_distance;
use crate::simd::{baseline, dispatch};
use crate::strided::{Point, Strided};
pub use axes::{Axes, Axis};
pub(crate) use block::BLOCK;
use block::Block;
pub use derivatives::Kinematics;
pub(crate) use guide::Frames;
pub(crate) use placement::Placer;
pub use placement::{Layout, Placement};
pub use plan::MAX_ROLL_STEP;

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
            match orient(velocity, self.guide(simd, distance, (index, u), velocity)) {
                (forward, up, true) if u < 1.0 => finish(Frame { position, forward, up }),
                _ => finish(self.awkward_frame(distance)),
            }
        })
    }

    #[inline(always)]
    fn guide<S: Simd>(&self, simd: S, distance: f64, at: (usize, f64), velocity: DVec3) -> DVec3 {
        match self.frames.bridges.is_empty() {
            true => self.frames.guide(simd, at.0, at.1),
            false => self.bridged_guide(at.0, distance, velocity.x, velocity.y, velocity.z),
        }
    }

    /// The velocity comes in parts, so that no caller has to keep it in memory.
    #[inline(never)]
    fn bridged_guide(&self, cell: usize, distance: f64, x: f64, y: f64, z: f64) -> DVec3 {
        let Frames { bridges, up, .. } = &self.frames;
        bridges.guide(bridges.find(cell, self.table.within(distance)), DVec3::new(x, y, z), *up)
    }

    /// At the path's end, which only the cell past it holds exactly, or where the curve stops.
    #[cold]
    fn awkward_frame(&self, distance: f64) -> Frame {
        let (index, cell, u) = self.table.locate(distance);
        let (velocity, forward) = (cell.velocity(u), cell.tangent(u));
        let guide = baseline!(simd => self.guide(simd, distance, (index, u), velocity));
        let up = match orient(velocity, guide) {
            (_, up, true) => up,
            _ => square_to(guide, forward),
        };
        Frame { position: self.position(distance), forward, up }
    }

    #[cold]
    fn end_of_cell(&self, distance: f64) -> DVec3 {
        self.position(distance)
    }

    /// [`Self::frame`] at each distance. Bad items are as in [`Self::positions`].
    pub fn frames<'a>(&self, distances: &[f64], out: impl Into<Strided<'a, Frame>>) -> Result<()> {
        let mut out = out.into();
        check_count("out", out.len(), distances.len())?;
        let (mut block, mut finite) = (Block::new(), true);
        for distances in distances.chunks(BLOCK) {
            finite &= block.fill(self, distances, false);
            let mut out = out.take_front(distances.len());
            (0..distances.len()).for_each(|index| out.set(index, block.frame(index)));
        }
        if finite { Ok(()) } else { check_all_finite("distances", distances) }
    }

    /// The angle of the tangent in the XY plane, from +X towards +Y, in -π..=π.
    #[inline]
    pub fn heading(&self, distance: f64) -> f64 {
        heading(self.flat_tangent(distance))
    }

    /// The unit normal in the XY plane: the tangent turned a quarter from +X towards +Y.
    #[inline]
    pub fn normal(&self, distance: f64) -> DVec2 {
        self.flat_tangent(distance).truncate().perp()
    }

    /// [`Self::heading`] at each distance. Bad items are as in [`Self::positions`].
    pub fn headings<'a>(&self, distances: &[f64], out: impl Into<Strided<'a, f64>>) -> Result<()> {
        each_distance(distances, out.into(), |distance| self.heading(distance))
    }

    /// [`Self::normal`] at each distance. Bad items are as in [`Self::positions`].
    pub fn normals<'a, P: Point>(
        &self,
        distances: &[f64],
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        each_distance(distances, out.into(), |at| P::from_exact(self.normal(at).extend(0.0)))
    }

    /// The unit tangent of the path's shadow on the XY plane, or +X where it has none.
    fn flat_tangent(&self, distance: f64) -> DVec3 {
        let (_, cell, u) = self.table.locate(distance);
        match orient(cell.velocity(u).with_z(0.0), DVec3::Z) {
            (forward, _, true) => forward,
            _ => unit(cell.tangent(u).with_z(0.0)).unwrap_or(DVec3::X),
        }
    }

    /// The distances inside cells at which the up vector is continuous but not smooth.
    pub(crate) fn frame_breaks(&self) -> impl Iterator<Item = f64> {
        let (cells, starts) = (self.table.cells(), self.table.starts());
        let pieces = self.frames.breaks().map(|(cell, u)| starts[cell] + u * cells[cell].width);
        pieces.chain(self.frames.bridges.ends())
    }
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
fn across(vector: DVec3, tangent: DVec3) -> Option<DVec3> {
    let rest = unit(vector)?.reject_from_normalized(tangent);
    // A second pass removes the rounding that the first leaves of a nearly parallel vector.
    (rest.length_squared() > 1e-16).then(|| rest.reject_from_normalized(tangent).normalize())
}

/// As [`across`], with a fixed choice where there is no nearest.
fn square_to(vector: DVec3, tangent: DVec3) -> DVec3 {
    across(vector, tangent).unwrap_or_else(|| perpendicular(tangent))
}

fn heading(forward: DVec3) -> f64 {
    // Adding zero turns -0 into +0, so that -X is always +π.
    libm::atan2(forward.y + 0.0, forward.x)
}
