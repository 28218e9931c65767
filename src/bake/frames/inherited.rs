//! The frames that a derived curve has inherited from its parents.

use glam::DVec3;

use super::rules::Rules;
use super::stretch::{FrameStretch, Reference, entering, spread};
use crate::curve::{FramePiece, Span, Twist};
use crate::error::Result;
use crate::memory::List;
use crate::numeric::nodes::places;
use crate::numeric::{greater, lesser, unit};
use crate::runtime::FrameMode;
use crate::runtime::frame::across;
use crate::runtime::frame::attitude::Attitude;

/// Two unit vectors this close are one vertical, even after a transform in floats.
const SAME_VERTICAL: f64 = 1e-6;
/// sin 85°. A parent's level frames end at 80°, but a lane or an image of it may be steeper there.
const STEEPEST_LEVEL: f64 = 0.996_194_698;
/// An inherited up within this many radians needs no twist, so that level frames still store nothing.
const ROUNDING: f64 = 1e-12;

impl<'a> Rules<'a> {
    /// The curve's inherited frames, if they are of the mode that was asked for.
    pub fn inherited_frames(&self) -> &'a [FramePiece] {
        let inherited = self.curve.inherited();
        let apply = match inherited.upright {
            Some(up) => self.mode == FrameMode::Upright && self.is_world_up(up),
            None => self.mode == FrameMode::Authored,
        };
        if apply { inherited.frames } else { &[] }
    }

    fn is_world_up(&self, up: DVec3) -> bool {
        up.distance(self.up) <= SAME_VERTICAL
    }

    /// Fills `stretches`, which starts empty, wherever a span has inherited frames.
    pub fn inherited(
        &mut self,
        mut spans: &[Span<'a>],
        stretches: &mut List<FrameStretch<'a>>,
    ) -> Result<()> {
        for piece in self.inherited_frames() {
            let (index, first) = (piece.segment as usize, stretches.len());
            spans = &spans
                [spans.partition_point(|span| (span.index, span.to) <= (index, piece.from))..];
            for span in spans.iter().take_while(|span| (span.index, span.from) < (index, piece.to))
            {
                stretches.push(self.level(
                    span,
                    greater(span.from, piece.from),
                    lesser(span.to, piece.to),
                ))?;
            }
            let (earlier, run) = stretches.split_at_mut(first);
            if !run.is_empty() {
                self.inherit(run, piece, earlier.last())?;
            }
        }
        Ok(())
    }

    /// Gives a run the reference frame of `piece`, and its twist, corrected to meet its two ups.
    fn inherit(
        &mut self,
        run: &mut [FrameStretch],
        piece: &FramePiece,
        before: Option<&FrameStretch>,
    ) -> Result<()> {
        let vertical =
            unit(piece.vertical).map(|up| if self.is_world_up(up) { self.up } else { up });
        let vertical =
            vertical.filter(|&up| run.iter().all(|stretch| can_be_level(&stretch.span, up)));
        if let Some(up) = vertical {
            run.iter_mut().for_each(|stretch| stretch.reference = Reference::Level(up));
        } else {
            let arriving =
                before.map_or(self.end_attitude(&run[0], 0), |one| self.end_attitude(one, 1));
            self.transport(run, entering(&run[0].span, arriving))?;
        }
        // As at a knot, an up that lies along the tangent is passed over.
        let roll_to_meet = |attitude: Attitude, up: DVec3| {
            let angle = across(up, attitude.tangent).map(|up| attitude.roll_to(up));
            angle.filter(|angle| angle.abs() > ROUNDING).unwrap_or(0.0)
        };
        let start = roll_to_meet(self.end_attitude(&run[0], 0), piece.ups[0]);
        let end = self.end_attitude(&run[run.len() - 1], 1).rolled(start + piece.twist.change);
        let change = piece.twist.change + roll_to_meet(end, piece.ups[1]);
        spread(run, Twist { start, change, ..piece.twist });
        Ok(())
    }
}

fn can_be_level(span: &Span, up: DVec3) -> bool {
    places(span.from, span.to).iter().all(|&t| span.tangent(t).dot(up).abs() < STEEPEST_LEVEL)
}
