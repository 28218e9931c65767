//! A stretch of a curve with one reference frame and one twist. Neighbouring stretches make a run.

use std::ops::Range;

use glam::DVec3;

use super::transport::TransportSteps;
use super::twist::Place;
use crate::curve::{Span, Twist};
use crate::runtime::frame::attitude::Attitude;

/// The frame that a twist is measured from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reference {
    /// Its up is as near as can be to this unit vector.
    Level(DVec3),
    /// It is rotation-minimising, and has these [`TransportSteps`].
    Transported(Range<usize>),
}

/// A part of one span, or of a gap between two, over which the up is smooth.
#[derive(Clone, Debug)]
pub(crate) struct FrameStretch<'a> {
    /// Narrowed to this part. In a gap, its segment is as the curve has it.
    pub span: Span<'a>,
    pub ends: [Place; 2],
    pub reference: Reference,
    pub twist: Twist,
}

impl FrameStretch<'_> {
    pub fn length(&self) -> f64 {
        self.ends[1].distance - self.ends[0].distance
    }

    /// The vertical of its reference frame, if that is level.
    pub fn vertical(&self) -> Option<DVec3> {
        match self.reference {
            Reference::Level(up) => Some(up),
            Reference::Transported(_) => None,
        }
    }

    pub(super) fn reference_at(&self, steps: &TransportSteps, t: f64) -> Attitude {
        match &self.reference {
            Reference::Level(up) => Attitude::new(self.span.tangent(t), *up),
            Reference::Transported(own) => steps.attitude(&self.span, own.clone(), t),
        }
    }

    /// The attitude before any roll.
    pub(super) fn attitude(&self, steps: &TransportSteps, place: Place) -> Attitude {
        self.reference_at(steps, place.t).rolled(self.twist.at(place.shares(self.ends)))
    }

    /// The reference frame's own rate of twist, by t.
    pub(super) fn reference_rate(&self, t: f64) -> f64 {
        let Some(world_up) = self.vertical() else { return 0.0 };
        let Attitude { tangent, up } = Attitude::new(self.span.tangent(t), world_up);
        let (yaw_rate, level) = (self.span.turn(t).dot(tangent.cross(up)), world_up.dot(up));
        if level > 1e-100 { -yaw_rate * world_up.dot(tangent) / level } else { 0.0 }
    }
}

/// `attitude` at the start of a span: turned by the least rotation, or with its up kept if the span
/// reverses.
pub(super) fn entering(span: &Span, attitude: Attitude) -> Attitude {
    let tangent = span.tangent(span.from);
    Attitude::new(tangent, if span.reverses { attitude.up } else { attitude.swung(tangent).up })
}

pub(super) fn length(run: &[FrameStretch]) -> f64 {
    run.iter().map(FrameStretch::length).sum()
}

/// Gives each stretch of a run its part of `twist`. That can follow t only within one segment.
pub(super) fn spread(run: &mut [FrameStretch], twist: Twist) {
    let first = Place { t: run[0].span.from, distance: 0.0 };
    let whole = [first, Place { t: run[run.len() - 1].span.to, distance: length(run) }];
    let mut covered = 0.0;
    for stretch in run {
        let from = Place { t: stretch.span.from, distance: covered };
        covered += stretch.length();
        let to = Place { t: stretch.span.to, distance: covered };
        stretch.twist = twist.between([from.shares(whole), to.shares(whole)]);
    }
}
