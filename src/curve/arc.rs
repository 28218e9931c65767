//! Curves that are one arc of a circle.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;

use super::derivation::Chain;
use super::{Curve, CurveKind, MAX_SEGMENTS, Turn};
use crate::error::{Result, check_finite, check_point, ensure, error};
use crate::memory::Collect;
use crate::numeric::{gain, norm, sin_pi, unit};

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
