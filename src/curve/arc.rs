//! Arcs: the exact form of one, and the curves that are made of them.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;

use super::derivation::{Chain, Piece};
use super::{Curve, CurveKind, Form, MAX_SEGMENTS};
use crate::error::{Result, check_finite, check_point, ensure, error};
use crate::memory::Collect;
use crate::numeric::{cos_pi, gain, norm, sin_pi, unit};

/// Part of a circle or of an ellipse. It names no centre, so a nearly straight one stays precise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    /// The velocity at the start.
    pub leave: DVec3,
    /// The acceleration at the start.
    pub bend: DVec3,
    /// Radians, from [`Self::SLIGHTEST`] to π.
    pub angle: f64,
}

impl Turn {
    /// A smaller angle cannot be told from a straight line.
    pub const SLIGHTEST: f64 = 1e-100;

    /// The way that `arm` goes in a right-handed turn about the unit vector `axis`.
    pub fn about(axis: DVec3, arm: DVec3, angle: f64) -> Self {
        let leave = axis.cross(arm) * angle;
        Self { leave, bend: axis.cross(leave) * angle, angle: angle.abs() }
    }

    /// Position relative to the start, then the first and second derivatives by t.
    #[inline(never)]
    pub fn derivatives(self, t: f64) -> [DVec3; 3] {
        let Self { leave, bend, angle } = self;
        let [aside, along, facing] = self.weights(t);
        [
            leave * along + bend * aside,
            leave * facing + bend * along,
            bend * facing - leave * (angle * angle * along),
        ]
    }

    /// Position is `bend` times the first of these plus `leave` times the second, and velocity is
    /// the same with the second and third.
    #[inline(always)]
    pub fn weights(self, t: f64) -> [f64; 3] {
        let half = self.angle * t / TAU;
        let (sine, cosine) = (sin_pi(half), cos_pi(half));
        let scaled = sine / self.angle;
        [2.0 * scaled * scaled, 2.0 * scaled * cosine, 1.0 - 2.0 * sine * sine]
    }

    pub fn piece(self) -> Piece {
        Piece::from(if self.angle < Self::SLIGHTEST { Form::Line } else { Form::Arc(self) })
    }
}

impl Curve {
    /// The way that `start` goes in a right-handed turn of `angle` radians about the line through
    /// `centre` along `axis`. It has equal segments of at most a quarter turn.
    pub fn arc(centre: DVec3, start: DVec3, axis: DVec3, angle: f64) -> Result<Self> {
        Self::new(CurveKind::Arc, &[centre, start, axis], false, angle)
    }

    /// A closed [`Self::arc`] of one whole turn, in four segments.
    pub fn circle(centre: DVec3, start: DVec3, axis: DVec3) -> Result<Self> {
        Self::new(CurveKind::Arc, &[centre, start, axis], true, TAU)
    }

    /// The [`Self::arc`] from `start` through `via` to `end`, which must not be in line.
    pub fn arc_through(start: DVec3, via: DVec3, end: DVec3) -> Result<Self> {
        for (name, point) in [("start", start), ("via", via), ("end", end)] {
            check_point(name, point)?;
        }
        let gain = gain(norm(via - start) + norm(end - via));
        let (first, second) = ((via - start) * gain, (end - via) * gain);
        let (normal, chord) = (first.cross(second), (end - start) * gain);
        let sine = norm(normal);
        ensure!(
            sine > 1e-12 * norm(first) * norm(second),
            InvalidArgument,
            "start, via and end are in line, so no arc passes through them"
        );
        let (axis, cosine) = (normal / sine, first.dot(second));
        let centre = start + (chord + axis.cross(chord) * (cosine / sine)) * (0.5 / gain);
        Self::arc(centre, start, axis, 2.0 * libm::atan2(sine, cosine))
    }
}

/// The segments of a [`CurveKind::Arc`].
pub(super) fn chain([centre, start, axis]: [DVec3; 3], closed: bool, angle: f64) -> Result<Chain> {
    check_finite("angle", angle)?;
    let axis = unit(axis).ok_or_else(|| error!(InvalidArgument, "axis has no length"))?;
    ensure!(
        !closed || angle.abs() == TAU,
        InvalidArgument,
        "angle is {angle}, but a closed arc needs one whole turn, {TAU}"
    );
    let quarters = libm::ceil(angle.abs() / FRAC_PI_2);
    ensure!(
        quarters <= MAX_SEGMENTS as f64,
        LimitExceeded,
        "angle is {angle:e}, past the limit of {MAX_SEGMENTS} quarter turns"
    );
    let count = (quarters as u32).max(1);
    let (step, arm) = (angle / f64::from(count), start - centre);
    let across = axis.cross(arm);
    let moved = |knot: u32| {
        let turned = angle / PI * (f64::from(knot) / f64::from(count));
        let half = sin_pi(0.5 * turned);
        across * sin_pi(turned) + axis.cross(across) * (2.0 * half * half)
    };
    Ok(Chain {
        knots: (0..count + u32::from(!closed)).map(|knot| start + moved(knot)).collect_list()?,
        pieces: (0..count)
            .map(|knot| Turn::about(axis, arm + moved(knot), step).piece())
            .collect_list()?,
    })
}
