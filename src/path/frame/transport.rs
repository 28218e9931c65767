//! Carrying an up vector along a path with no twist.

use std::f64::consts::{PI, TAU};

use bytemuck::cast_ref;
use glam::DVec3;

use super::block::Vectors;
use super::nodes::{directions, integrated, places, polynomial};
use super::square_to;
use crate::math::greater;
use crate::table::Cell;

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
    pub(super) fn at(cell: &Cell, u: f64, guide: DVec3) -> Self {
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
    /// right-handed, as on a 2D path, and not as rounding has it.
    #[inline(never)]
    pub fn roll_to(self, up: DVec3) -> f64 {
        let angle = libm::atan2(self.tangent.cross(self.up).dot(up), self.up.dot(up));
        if angle < 1e-6 - PI { angle + TAU } else { angle }
    }
}

/// How fast an up with no twist rolls away from one that is swung straight from the tangent
/// `first`: the rate at which the tangent sweeps a solid angle about it. The velocity changes by
/// `bends`, and `slowness` is one over its length.
#[inline(never)]
pub(crate) fn twist_rates(
    first: DVec3,
    tangents: &Vectors<8>,
    bends: &Vectors<8>,
    slowness: &[f64; 8],
) -> [f64; 8] {
    let mut rates = [0.0; 8];
    for (node, rate) in rates.iter_mut().enumerate() {
        let (tangent, bend) = (tangents.get(node), bends.get(node));
        *rate = first.dot(tangent.cross(bend)) * slowness[node]
            / greater(1.0 + first.dot(tangent), 1.0);
    }
    rates
}

/// A stretch of a cell, at each of its [`places`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub tangents: Vectors<8>,
    /// The integral of [`twist_rates`] from the first.
    pub twists: [f64; 8],
}

impl Sweep {
    #[inline(never)]
    pub fn new(cell: &Cell, from: f64, to: f64) -> Self {
        let (places, terms) = (places(from, to), &cast_ref::<_, [f64; 32]>(cell)[4..]);
        let [_, velocities, bends] = &polynomial(terms, 4, cell.rate, &places);
        let (mut tangents, mut slowness) = directions(velocities);
        while let Some(stop) = slowness.iter().position(|&one| one >= 1e9) {
            slowness[stop] = 0.0;
            tangents.set(stop, Attitude::at(cell, places[stop], DVec3::Y).tangent);
        }
        let rates = twist_rates(tangents.get(0), &tangents, bends, &slowness);
        Self { tangents, twists: integrated(rates.map(|rate| rate * (to - from))) }
    }

    #[inline(always)]
    pub fn tangent(&self, node: usize) -> DVec3 {
        self.tangents.get(node)
    }

    /// The attitude at its end that starts with `up` and does not twist.
    #[inline(never)]
    pub fn carry(&self, up: DVec3) -> Attitude {
        Attitude { tangent: self.tangent(0), up }.swung(self.tangent(7)).rolled(self.twists[7])
    }

    /// Whether the tangent stays within about 0.6 rad of the first.
    pub fn is_gentle(&self) -> bool {
        (1..8).all(|node| self.tangent(0).dot(self.tangent(node)) > 0.825)
    }
}
