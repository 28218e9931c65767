//! Lanes: paths that run beside another.
//!
//! The exact lane beside the cleaned parent is laid out in full, its loops are trimmed, what gaps
//! are left are welded, and polynomials are fitted to the result.

mod assemble;
mod crossings;
mod loops;
mod offset;
mod polygon;
mod trim;
mod untrimmed;

use std::borrow::Cow;

use glam::DVec3;

use super::draft::Draft;
use crate::curve::{Form, Link, Segment};
use crate::error::{Result, ensure};
use crate::runtime::{BakeOptions, Path};
use assemble::Trimmed;
pub use offset::Offset;
use untrimmed::Untrimmed;

impl Path {
    /// The lane at `offset` from this path, with its own true distances. It goes round the outside
    /// of a corner in an arc. Inside a corner, or a bend tighter than the offset, it is trimmed where
    /// it crosses itself. It fails if that leaves nothing.
    pub fn offset(&self, offset: &Offset) -> Result<Self> {
        offset.check()?;
        let parent = &*self.without_chords()?;
        let untrimmed = Untrimmed::new(parent, offset)?;
        if untrimmed.sections.is_empty() {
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
        let lane = Trimmed::new(&untrimmed)?;
        let Offset { sideways, up, .. } = offset;
        ensure!(
            !lane.is_empty(),
            InvalidArgument,
            "nothing is left of the lane: an offset of {sideways} sideways and {up} up is wider than \
             the inside of the path's bends and corners"
        );
        Draft::bake(&[self], self.is_closed(), &|draft| {
            lane.add_to(draft)?;
            if self.options().chords > 0 {
                draft.relink(&|distance| match distance < parent.length() {
                    true => self.distance(parent.parameter(distance)),
                    false => self.length(),
                });
            }
            Ok(())
        })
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
