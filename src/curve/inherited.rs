//! What a curve keeps of its parents' frames, beyond their values at knots.
//!
//! Those values alone cannot say how a blend goes on past a cut, or what each side of a joint holds.

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::DVec3;

use super::Curve;
use crate::block::Section;
use crate::error::{Result, check_count, check_numbers, ensure};

/// The most that the rolls at neighbouring knots may differ, in radians.
pub const MAX_ROLL_STEP: f64 = 1024.0;
/// A twist's slopes are a few times its change, so no sound one has a term as large as this.
const LARGEST_TERM: f64 = 16.0 * MAX_ROLL_STEP;

/// A right-handed angle about the tangent over a stretch, in radians: a cubic in distance, plus a
/// part that is linear in t. Any part of one, in either direction, is another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Twist {
    pub start: f64,
    pub change: f64,
    /// How much of the change is linear in t.
    pub by_parameter: f64,
    /// The cubic's slope at each end less its mean slope, by the share of distance.
    pub excess: [f64; 2],
}

impl Twist {
    /// The same turn, as a mirror or the opposite tangent sees it if `sign` is -1.
    pub fn signed(self, sign: f64) -> Self {
        bytemuck::cast(bytemuck::cast::<_, [f64; 5]>(self).map(|term| sign * term))
    }

    fn is_bounded(&self) -> bool {
        let terms = [self.change, self.by_parameter, self.excess[0], self.excess[1]];
        terms.iter().all(|term| term.abs() <= LARGEST_TERM)
    }
}

/// The frames over a part of one segment, before any roll. Both ends are pinned, so the frames stay
/// continuous on a curve that is only near its parent, or is a stretched image of it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FramePiece {
    pub segment: u64,
    /// The segment's own t at each end.
    pub from: f64,
    pub to: f64,
    /// The up at each end.
    pub ups: [DVec3; 2],
    /// The vertical of a level frame, or zero for a rotation-minimising one.
    pub vertical: DVec3,
    /// How the up turns against that frame. The pinned ends correct its start and its change.
    pub twist: Twist,
}

/// Any part may be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Inherited<'a> {
    /// In order. What they leave out is bridged.
    pub frames: &'a [FramePiece],
    /// The world's up, if `frames` are upright ones. Otherwise they stand for the curve's ups.
    pub upright: Option<DVec3>,
    /// The roll over each segment.
    pub rolls: &'a [Twist],
}

impl Inherited<'_> {
    pub(super) fn check(&self, has_rolls: bool, segments: usize) -> Result<()> {
        let mut reached = (0, 0.0);
        for (index, piece) in self.frames.iter().enumerate() {
            check_numbers("a piece of frames", &cast_slice(std::slice::from_ref(piece))[1..])?;
            let in_order =
                (piece.segment, piece.from) >= reached && piece.segment < segments as u64;
            let in_range = 0.0 <= piece.from && piece.from < piece.to && piece.to <= 1.0;
            let sound = in_order && in_range && piece.twist.is_bounded();
            ensure!(sound, InvalidArgument, "piece {index} of the frames is unsound");
            reached = (piece.segment, piece.to);
        }
        check_numbers("the frames' up", &self.upright.unwrap_or_default().to_array())?;
        if !self.rolls.is_empty() {
            let count = if has_rolls { segments } else { 0 };
            check_count("the segments' rolls", self.rolls.len(), count)?;
            check_numbers("the segments' rolls", cast_slice(self.rolls))?;
            let bounded = self.rolls.iter().all(Twist::is_bounded);
            ensure!(bounded, LimitExceeded, "a segment rolls through too many turns");
        }
        Ok(())
    }
}

impl Curve {
    #[inline]
    pub(crate) fn inherited(&self) -> Inherited<'_> {
        Inherited {
            frames: self.block.items(Section::FramePieces),
            upright: self.block.items(Section::FrameUp).first().copied(),
            rolls: self.block.items(Section::Twists),
        }
    }
}
