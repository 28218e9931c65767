//! The description of a lane.

use glam::{DVec2, dvec2};

use crate::error::{Result, check_number};
use crate::trajectory::Trajectory;

/// Where a lane runs: a constant shift along its parent's frame, plus a weave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offset {
    /// Along the frame's right, or along the 2D normal if `planar`.
    pub sideways: f64,
    /// Along the frame's up, or along +Z on a flat path if `planar`.
    pub up: f64,
    /// Follows the normal in the XY plane, (-tangent.y, tangent.x), in place of the frame.
    pub planar: bool,
    /// A k(t) that is stretched over the path: t is the share of the parent's length.
    pub weave: Option<Trajectory>,
    /// What k = 1 adds to `sideways`.
    pub weave_sideways: f64,
    /// What k = 1 adds to `up`.
    pub weave_up: f64,
}

impl Offset {
    /// A constant shift along the frame's right.
    pub fn lane(sideways: f64) -> Self {
        Self { sideways, ..Self::default() }
    }

    /// A constant shift along the 2D normal.
    pub fn lane_2d(sideways: f64) -> Self {
        Self { sideways, planar: true, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_number("offset.sideways", self.sideways)?;
        check_number("offset.up", self.up)?;
        check_number("offset.weave_sideways", self.weave_sideways)?;
        check_number("offset.weave_up", self.weave_up)?;
        let steepness = self.weave.as_ref().map_or(0.0, Trajectory::steepness);
        let swing = (self.weave_sideways.abs() + self.weave_up.abs()) * steepness;
        check_number("the weave's size times its slope", swing)
    }

    /// The shift sideways and up, without the weave.
    pub(super) fn steady(&self) -> DVec2 {
        dvec2(self.sideways, self.up)
    }

    /// What the weave adds at a share of the parent's length, and its derivative by that share.
    pub(super) fn swing(&self, share: f64) -> [DVec2; 2] {
        let Some(weave) = &self.weave else { return [DVec2::ZERO; 2] };
        [weave.offset(share), weave.derivatives(share)[1]]
            .map(|k| dvec2(self.weave_sideways, self.weave_up) * k)
    }
}
