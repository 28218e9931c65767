//! One step of a homing flight.
//!
//! Take the swing away from a projectile's position, and a point on a straight line is left. What
//! remains of the flight carries that point straight to the target, with the rest of the swing
//! added back. So it starts at the projectile wherever the target has gone, and it is the original
//! leg if the target has stayed. A step ends where that curve first leaves the sphere whose radius
//! is the step's distance. Places on it are shares of what remains, which stay precise as t nears 1.

use glam::DVec3;

use super::state::Homing;
use crate::motion::divisor::nonzero;
use crate::numeric::{MAX_COORDINATE, held, lesser};

/// How many shares the usual step tries.
pub(super) const TRIES: usize = 2;
/// How far a step's length may be from its distance, as a fraction of it.
pub(super) const TOLERANCE: f64 = 1e-3;
/// This much of one of the trajectory's stretches is too short to pass over an oscillation.
pub(super) const STRIDE: f64 = 0.25;
/// A share past this is the end, so that rounding leaves nothing for one more step.
pub(super) const LAST_SHARE: f64 = 1.0 - 1e-9;
/// A smaller square is too near to underflow to divide by.
pub(super) const LEAST_SQUARE: f64 = 1e-280;

/// A projectile, and where and how far it is to go.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub homing: Homing,
    pub target: DVec3,
    pub distance: f64,
    /// The trajectory's k at the projectile's t.
    pub k: f64,
}

/// The usual step. It has no branches, so that a batch vectorises, and is harmless on bad input.
impl Step {
    #[inline(always)]
    pub fn t_at(&self, share: f64) -> f64 {
        self.homing.t + self.t_left() * share
    }

    /// The share at which the step ends, by reversion of the Taylor series of its length to third
    /// order. It is 0 where the flight stands still.
    #[inline(always)]
    pub fn guess(&self, [_, slope, second, third]: [f64; 4]) -> f64 {
        let velocity = self.velocity(slope);
        let (squared, offset, left) =
            (velocity.length_squared(), self.homing.offset, self.t_left());
        let per_square = f64::from(squared > LEAST_SQUARE) / nonzero(squared);
        let linear = lesser(self.distance * per_square * squared.sqrt(), 1.0);
        // The share s has s |velocity + (quadratic + cubic s) s offset| = distance.
        let (quadratic, cubic) =
            (0.5 * second * left * left, (1.0 / 6.0) * third * left * left * left);
        let projection = velocity.dot(offset) * per_square;
        let along = projection * quadratic;
        let across =
            0.5 * quadratic * quadratic * offset.length_squared() * per_square + projection * cubic;
        held(linear + linear * linear * (linear * (2.5 * along * along - across) - along), 0.0, 1.0)
    }

    /// The projectile at `share`, where the trajectory has this `k` and `slope`, and whether that
    /// is the step's end. If not, try again at [`Self::corrected`], and then [`Self::finish_by_search`].
    #[inline(always)]
    pub fn try_share(&self, share: f64, k: f64, slope: f64, stretches: usize) -> (Homing, bool) {
        let Self {
            homing: Homing { position, offset, t, up, heading, .. }, target, distance, ..
        } = *self;
        let (shift, velocity) = (self.shift(share, k), self.velocity(slope));
        let (wanted, squared_speed) = (distance * distance, velocity.length_squared());
        let size = (position.abs() + offset.abs() + target.abs() + up.abs() + heading.abs())
            .element_sum()
            + distance;
        let is_end = (size <= MAX_COORDINATE)
            & (0.0..=1.0).contains(&t)
            & (share > 0.0)
            & (share < LAST_SHARE)
            & (share * self.t_left() * f64::from(stretches as u32) <= STRIDE)
            & (distance > 1e-140)
            & (squared_speed > LEAST_SQUARE)
            & (squared_speed < 1e300)
            & ((shift.length_squared() - wanted).abs() <= 1.999 * TOLERANCE * wanted);
        let direction = velocity * (squared_speed.sqrt() * (1.0 / nonzero(squared_speed)));
        let (position, t) = (position + shift, self.t_at(share));
        let to_target = target - position;
        (Homing { position, direction, t, arrived: 0, to_target, ..self.homing }, is_end)
    }

    /// A step of Newton's method from `share`, on the squared length of the step.
    #[inline(always)]
    pub fn corrected(&self, share: f64, k: f64, slope: f64) -> f64 {
        let shift = self.shift(share, k);
        let shortfall = self.distance * self.distance - shift.length_squared();
        held(share + 0.5 * shortfall / nonzero(shift.dot(self.velocity(slope))), 0.0, 1.0)
    }

    #[inline(always)]
    pub fn t_left(&self) -> f64 {
        1.0 - self.homing.t
    }

    /// From the projectile, less its swing, to the target.
    #[inline(always)]
    pub fn line(&self) -> DVec3 {
        (self.target - self.homing.position) + self.homing.offset * self.k
    }

    #[inline(always)]
    pub fn shift(&self, share: f64, k: f64) -> DVec3 {
        self.line() * share + self.homing.offset * (k - self.k)
    }

    #[inline(always)]
    pub fn velocity(&self, slope: f64) -> DVec3 {
        self.line() + self.homing.offset * (slope * self.t_left())
    }
}
