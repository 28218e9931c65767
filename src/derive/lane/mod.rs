//! Lanes: paths that run beside another.
//!
//! The exact lane beside the cleaned parent is laid out in full, its loops are trimmed, what gaps
//! are left are welded, and polynomials are fitted to the result.

mod assemble;
mod crossings;
mod loops;
mod polygon;
mod trim;
mod untrimmed;

use std::borrow::Cow;

use glam::{DVec2, DVec3, dvec2};

use super::draft::Draft;
use crate::curve::{Form, Link, Segment};
use crate::error::{Result, check_number, ensure};
use crate::runtime::{BakeOptions, Path};
use crate::trajectory::Trajectory;
use assemble::Trimmed;
use untrimmed::Untrimmed;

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

    fn check(&self) -> Result<()> {
        check_number("offset.sideways", self.sideways)?;
        check_number("offset.up", self.up)?;
        check_number("offset.weave_sideways", self.weave_sideways)?;
        check_number("offset.weave_up", self.weave_up)?;
        let steepness = self.weave.as_ref().map_or(0.0, Trajectory::steepness);
        let swing = (self.weave_sideways.abs() + self.weave_up.abs()) * steepness;
        check_number("the weave's size times its slope", swing)
    }

    /// The shift sideways and up, without the weave.
    fn steady(&self) -> DVec2 {
        dvec2(self.sideways, self.up)
    }

    /// What the weave adds at a share of the parent's length, and its derivative by that share.
    fn swing(&self, share: f64) -> [DVec2; 2] {
        let Some(weave) = &self.weave else { return [DVec2::ZERO; 2] };
        [weave.offset(share), weave.derivatives(share)[1]]
            .map(|k| dvec2(self.weave_sideways, self.weave_up) * k)
    }
}

impl Path {
    /// The lane at `offset` from this path, with its own true distances. It goes round the outside
    /// of a corner in an arc. Inside a corner, or a bend tighter than the offset, it is trimmed where
    /// it crosses itself. It fails if that leaves nothing.
    pub fn offset(&self, offset: &Offset) -> Result<Self> {
        offset.check()?;
        let parent = &*self.without_chords()?;
        let untrimmed = Untrimmed::new(parent, offset)?;
        if untrimmed.parts.is_empty() {
            return Draft::bake(&[self], self.is_closed(), &|draft| {
                let frame = self.frame(0.0);
                let (side, up) = match offset.planar {
                    true => (self.normal(0.0).extend(0.0), DVec3::Z),
                    false => (frame.right(), frame.up),
                };
                let start = frame.position + side * offset.sideways + up * offset.up;
                draft.push(Segment { start, end: start, form: Form::Line }, Link::default())
            });
        }
        let lane = Trimmed::new(&untrimmed);
        let Offset { sideways, up, .. } = offset;
        ensure!(
            !lane.is_empty(),
            InvalidArgument,
            "nothing is left of the lane: an offset of {sideways} sideways and {up} up is wider than \
             the inside of the path's bends and corners"
        );
        Draft::bake(&[self], self.is_closed(), &|draft| lane.add_to(draft))
    }

    /// This path with true distances. A chord table's have a kink at every chord.
    fn without_chords(&self) -> Result<Cow<'_, Self>> {
        let adaptive = BakeOptions { chords: 0, ..self.options() };
        Ok(match self.options().chords {
            0 => Cow::Borrowed(self),
            _ => Cow::Owned(Self::bake(self.curve(), &adaptive)?),
        })
    }
}
