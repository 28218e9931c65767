//! A frame, and how its directions follow from a velocity and a guide.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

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

/// Forward and up, and whether they can be trusted. It has no branches, so a loop over it
/// vectorises, and neither root waits for the other.
#[inline(always)]
pub(super) fn orient(velocity: DVec3, guide: DVec3) -> (DVec3, DVec3, bool) {
    let squared = velocity.length_squared();
    let up = guide * squared - velocity * guide.dot(velocity);
    let up_squared = up.length_squared();
    let sound = (squared > 1e-18) & (up_squared > 1e-4 * squared * squared) & (up_squared < 1e300);
    (velocity * (1.0 / squared.sqrt()), up * (1.0 / up_squared.sqrt()), sound)
}
