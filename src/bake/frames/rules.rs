//! The steps that the frame modes share: level frames, parallel transport, and closing a loop.

use glam::DVec3;

use super::stretch::{FrameStretch, Reference, entering, spread};
use super::transport::TransportSteps;
use super::twist::Place;
use crate::curve::{Curve, Span, Twist};
use crate::error::Result;
use crate::numeric::{norm, unit};
use crate::runtime::frame::attitude::Attitude;
use crate::runtime::table::Table;
use crate::runtime::{BakeOptions, Blend, FrameMode};

/// A curve and its frame options, and the transported frames that have been found so far.
pub(super) struct Rules<'a> {
    pub curve: &'a Curve,
    pub table: &'a Table,
    pub mode: FrameMode,
    pub blend: Blend,
    /// The world's up, as a unit vector.
    pub up: DVec3,
    pub steps: TransportSteps,
}

impl<'a> Rules<'a> {
    pub fn new(curve: &'a Curve, options: &BakeOptions, table: &'a Table) -> Self {
        let (mode, up) = (options.frame_mode_for(curve), unit(options.up).unwrap_or(DVec3::Y));
        Self { curve, table, mode, blend: options.blend, up, steps: TransportSteps::default() }
    }

    /// A part of a span, with level frames.
    pub fn level(&self, span: &Span<'a>, from: f64, to: f64) -> FrameStretch<'a> {
        let place =
            |t: f64| Place { t, distance: self.table.distance_in(self.curve, span.index, t) };
        FrameStretch {
            span: Span { from, to, reverses: span.reverses && from == span.from, ..*span },
            ends: [place(from), place(to)],
            reference: Reference::Level(self.up),
            twist: Twist::default(),
        }
    }

    /// The attitude before any roll, at the start (0) or the end (1) of a stretch.
    pub fn end_attitude(&self, stretch: &FrameStretch, end: usize) -> Attitude {
        stretch.attitude(&self.steps, stretch.ends[end])
    }

    /// Whether the last frame must lead into the first: the curve is closed, or its ends meet
    /// and point the same way.
    pub fn loops(&self, stretches: &[FrameStretch]) -> bool {
        let (first, last) = (&stretches[0].span, &stretches[stretches.len() - 1].span);
        let gap = self.curve.knot(0) - self.curve.knot(self.curve.segment_count());
        self.curve.is_closed()
            || norm(gap) <= 1e-6 * self.table.length()
                && first.tangent(first.from).dot(last.tangent(last.to)) >= 0.999
    }

    /// Gives a run of stretches the rotation-minimising frame that arrives at it as `attitude`, and
    /// returns that frame at its end.
    pub fn transport(
        &mut self,
        run: &mut [FrameStretch],
        mut attitude: Attitude,
    ) -> Result<Attitude> {
        for stretch in run {
            let (steps, end) = self.steps.add(&stretch.span, entering(&stretch.span, attitude))?;
            (stretch.reference, attitude) = (Reference::Transported(steps), end);
        }
        Ok(attitude)
    }

    /// Transports a frame along a run from the stretch before it, and returns the twist that makes
    /// it meet the stretch after. With only one neighbour, it follows that one with no twist.
    pub fn bridge(
        &mut self,
        run: &mut [FrameStretch],
        [before, after]: [Option<&FrameStretch>; 2],
    ) -> Result<Twist> {
        let start = before.map_or(self.end_attitude(&run[0], 0), |one| self.end_attitude(one, 1));
        let end = self.transport(run, start)?;
        let Some(after) = after else { return Ok(Twist::default()) };
        let angle = entering(&after.span, end).roll_to(self.end_attitude(after, 0).up);
        Ok(if before.is_some() {
            Twist::even(angle)
        } else {
            Twist { start: angle, ..Twist::default() }
        })
    }

    /// The frame starts level. On a loop, what it fails to close by is spread evenly by distance.
    pub fn transported(&mut self, stretches: &mut [FrameStretch]) -> Result<()> {
        let start = self.end_attitude(&stretches[0], 0);
        let end = self.transport(stretches, start)?;
        if self.loops(stretches) {
            let leftover = entering(&stretches[0].span, end).roll_to(start.up);
            spread(stretches, Twist::even(leftover));
        }
        Ok(())
    }
}
