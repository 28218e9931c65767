//! A tangent with an up vector, and the two ways to turn one: with the tangent, and about it.

use std::f64::consts::{FRAC_1_PI, PI, TAU};

use glam::DVec3;

use super::batch::Vectors;
use super::square_to;
use crate::numeric::simd::dispatch;
use crate::numeric::{cos_pi, greater, sin_pi};
use crate::runtime::table::Cell;

/// A tangent and an up vector, unit and perpendicular.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attitude {
    pub tangent: DVec3,
    pub up: DVec3,
}

impl Attitude {
    /// With its up as near to the unit vector `up` as can be.
    #[inline(never)]
    pub fn new(tangent: DVec3, up: DVec3) -> Self {
        // Nearly always `up` is far from the tangent, which needs no special care.
        let rest = up.reject_from_normalized(tangent);
        let squared = rest.length_squared();
        let up =
            if squared > 0.01 { rest * (1.0 / squared.sqrt()) } else { square_to(up, tangent) };
        Self { tangent, up }
    }

    /// At u in a cell, with its up as near to `guide` as can be.
    #[inline(never)]
    pub(crate) fn at(cell: Cell, u: f64, guide: DVec3) -> Self {
        let tangent = cell.tangent(u);
        Self { tangent, up: square_to(guide, tangent) }
    }

    /// Turned to `tangent` by the least rotation. A reversal has none, and keeps its up.
    #[inline(never)]
    pub fn swung(self, tangent: DVec3) -> Self {
        let halfway = self.tangent + tangent;
        let squared = halfway.length_squared();
        let shift = if squared > 1e-10 { 2.0 * self.up.dot(halfway) / squared } else { 0.0 };
        let up = self.up - halfway * shift;
        // Only near a reversal does the reflection lose digits.
        if squared > 1.0 { Self { tangent, up } } else { Self::new(tangent, up) }
    }

    /// Turned about its tangent, right-handed.
    #[inline(never)]
    pub fn rolled(self, angle: f64) -> Self {
        let (sine, cosine) = libm::sincos(angle);
        Self { up: self.rolled_up(sine, cosine), ..self }
    }

    #[inline(always)]
    pub fn rolled_up(self, sine: f64, cosine: f64) -> DVec3 {
        self.up * cosine + self.tangent.cross(self.up) * sine
    }

    /// The roll that brings its up nearest to `up`, the short way round. Half a turn is
    /// right-handed, and not as rounding has it.
    #[inline(never)]
    pub fn roll_to(self, up: DVec3) -> f64 {
        let angle = libm::atan2(self.tangent.cross(self.up).dot(up), self.up.dot(up));
        if angle < 1e-6 - PI { angle + TAU } else { angle }
    }
}

/// `up` made perpendicular to each tangent, and then rolled. If it is carried from a `start`
/// tangent, it is reflected along the sum of the two; if not, it loses its part along the tangent.
#[inline(never)]
pub(crate) fn rolled_ups(
    tangents: &Vectors<8>,
    start: Option<DVec3>,
    up: DVec3,
    angles: &[f64; 8],
) -> Vectors<8> {
    let (start, times) = start.map_or((DVec3::ZERO, 1.0), |start| (start, 2.0));
    dispatch!(_ => {
        let mut ups = Vectors::ZERO;
        for (node, angle) in angles.iter().enumerate() {
            let (tangent, turns) = (tangents.get(node), angle * FRAC_1_PI);
            let normal = tangent + start;
            let up = up * greater(normal.length_squared(), 1e-10) - normal * (times * up.dot(normal));
            let up = up * (1.0 / greater(up.length(), 1e-100));
            ups.set(node, Attitude { tangent, up }.rolled_up(sin_pi(turns), cos_pi(turns)));
        }
        ups
    })
}
