//! Carrying an up vector along a path with no twist.

use glam::DVec3;

use super::square_to;
use crate::math::greater;
use crate::table::Cell;

/// A tangent and an up vector, unit and perpendicular.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attitude {
    pub tangent: DVec3,
    pub up: DVec3,
}

impl Attitude {
    /// With its up as near to the unit vector `up` as can be.
    pub fn new(tangent: DVec3, up: DVec3) -> Self {
        // Nearly always `up` is far from the tangent, which needs no special care.
        let rest = up.reject_from_normalized(tangent);
        let squared = rest.length_squared();
        let up =
            if squared > 0.01 { rest * (1.0 / squared.sqrt()) } else { square_to(up, tangent) };
        Self { tangent, up }
    }

    /// Turned to `tangent` by the least rotation. A reversal has none, and keeps its up.
    #[inline(always)]
    pub fn swung(self, tangent: DVec3) -> Self {
        let halfway = self.tangent + tangent;
        let squared = halfway.length_squared();
        let shift = if squared > 1e-10 { 2.0 * self.up.dot(halfway) / squared } else { 0.0 };
        let up = self.up - halfway * shift;
        // Only near a reversal does the reflection lose digits.
        if squared > 1.0 { Self { tangent, up } } else { Self::new(tangent, up) }
    }

    /// Turned about its tangent, right-handed.
    #[inline]
    pub fn rolled(self, angle: f64) -> Self {
        let (sine, cosine) = libm::sincos(angle);
        Self { up: self.up * cosine + self.tangent.cross(self.up) * sine, ..self }
    }

    /// The roll that brings its up nearest to `up`, the short way round.
    pub fn roll_to(self, up: DVec3) -> f64 {
        libm::atan2(self.tangent.cross(self.up).dot(up), self.up.dot(up))
    }

    /// Carried from one u of a cell to another, between which the tangent turns little. That
    /// differs from the least rotation by the solid angle that the tangent sweeps about its start.
    #[inline(always)]
    pub fn carried(self, cell: &Cell, from: f64, to: f64) -> Self {
        let swung = self.swung(cell.tangent(to));
        // A tangent that stays in one plane sweeps none.
        if cell.is_flat() { swung } else { swung.rolled(self.swept(cell, from, to)) }
    }

    #[inline(never)]
    fn swept(&self, cell: &Cell, from: f64, to: f64) -> f64 {
        const GAUSS: [(f64, f64); 4] = [
            (0.069_431_844_202_973_71, 0.173_927_422_568_726_93),
            (0.330_009_478_207_571_87, 0.326_072_577_431_273_07),
            (0.669_990_521_792_428_1, 0.326_072_577_431_273_07),
            (0.930_568_155_797_026_3, 0.173_927_422_568_726_93),
        ];
        let mut swept = 0.0;
        for (node, weight) in GAUSS {
            let u = from + node * (to - from);
            let velocity = cell.velocity(u);
            let speed = velocity.length();
            let spread = speed * greater(speed + self.tangent.dot(velocity), speed);
            swept += weight * self.tangent.dot(velocity.cross(cell.bend(u))) / spread;
        }
        if swept.is_finite() { swept * (to - from) } else { 0.0 }
    }
}

/// Calls `visit` with stretches of u, in order, over each of which the tangent turns little.
pub(super) fn gentle_parts(cell: &Cell, from: f64, to: f64, visit: &mut impl FnMut(f64, f64)) {
    /// The cosine of about 0.3 rad.
    const ALIGNED: f64 = 0.955;
    /// Only at a cusp inside a cell does the tangent still turn in so small a share of it.
    const NARROWEST: f64 = 1.0 / (1 << 20) as f64;
    let (first, middle) = (cell.tangent(from), 0.5 * (from + to));
    let turns = |share: f64| first.dot(cell.tangent(from + share * (to - from))) < ALIGNED;
    if to - from > NARROWEST && [1.0, 0.3, 0.7].into_iter().any(turns) {
        gentle_parts(cell, from, middle, visit);
        gentle_parts(cell, middle, to, visit);
    } else {
        visit(from, to);
    }
}
