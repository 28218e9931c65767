//! The exact form of an arc.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::numeric::{cos_pi, sin_pi};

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
}
