//! One step of a homing flight.
//!
//! Take the swing away from a projectile's position, and a point on a straight line is left. What
//! remains of the flight carries that point straight to the target, with the rest of the swing
//! added back. So it starts at the projectile wherever the target has gone, and it is the original
//! leg if the target has stayed. A step ends where that curve first leaves the sphere whose radius
//! is the step's distance. Places on it are shares of what remains, which stay precise as t nears 1.

use std::fmt::Display;

use glam::DVec3;

use super::{Homing, LEAST_SQUARE};
use crate::error::Result;
use crate::numeric::{MAX_COORDINATE, greater, held, lesser, norm, unit};
use crate::trajectory::Trajectory;

/// How far a step's length may be from its distance, as a fraction of it.
const TOLERANCE: f64 = 1e-3;
/// This much of one of the trajectory's stretches is too short to pass over a wiggle.
const STRIDE: f64 = 0.25;
/// A share past this is the end: rounding must not leave a sliver for one more step.
const LAST_SHARE: f64 = 1.0 - 1e-9;
/// Newton's method is given this many tries before a slower, sure method takes over.
const NEWTON_TRIES: usize = 8;
/// Enough to narrow a bracket to the precision of a double.
const HALVINGS: usize = 60;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub homing: Homing,
    pub target: DVec3,
    pub distance: f64,
    /// The trajectory's k at the projectile's t.
    pub k: f64,
}

/// A place on what remains of the flight.
#[derive(Clone, Copy)]
struct Probe {
    share: f64,
    /// From the projectile to here, and the length of that.
    shift: DVec3,
    reach: f64,
    /// The derivative of `shift` by share.
    velocity: DVec3,
}

/// The usual step. It has no branches, so that a batch vectorises, and is harmless on bad input.
impl Step {
    #[inline(always)]
    pub fn t_at(&self, share: f64) -> f64 {
        self.homing.t + self.t_left() * share
    }

    /// The share at which the step ends, to third order in its length.
    #[inline(always)]
    pub fn guess(&self, [_, slope, bend, jerk]: [f64; 4]) -> f64 {
        let velocity = self.velocity(slope);
        let (squared, offset, left) =
            (velocity.length_squared(), self.homing.offset, self.t_left());
        let per_square = 1.0 / squared;
        let rough = self.distance * per_square * squared.sqrt();
        // The share s has s |velocity + (turn + twist s) s offset| = distance.
        let (turn, twist) = (0.5 * bend * left * left, (1.0 / 6.0) * jerk * left * left * left);
        let lean = velocity.dot(offset) * per_square;
        let along = lean * turn;
        let across = 0.5 * turn * turn * offset.length_squared() * per_square + lean * twist;
        rough + rough * rough * (rough * (2.5 * along * along - across) - along)
    }

    /// The projectile at `share`, where the trajectory has this `k` and `slope`, and whether that
    /// is the step's end. If not, try again at [`Self::corrected`], and then [`Self::manoeuvre`].
    #[inline(always)]
    pub fn cruise(&self, share: f64, k: f64, slope: f64, stretches: usize) -> (Homing, bool) {
        let Self {
            homing: Homing { position, offset, t, up, heading, .. }, target, distance, ..
        } = *self;
        let (shift, velocity) = (self.shift(share, k), self.velocity(slope));
        let (wanted, squared_speed) = (distance * distance, velocity.length_squared());
        let size = (position.abs() + offset.abs() + target.abs() + up.abs() + heading.abs())
            .element_sum()
            + distance;
        let is_right = (size <= MAX_COORDINATE)
            & (0.0..=1.0).contains(&t)
            & (share > 0.0)
            & (share < LAST_SHARE)
            & (share * self.t_left() * f64::from(stretches as u32) <= STRIDE)
            & (distance > 1e-140)
            & (squared_speed > LEAST_SQUARE)
            & (squared_speed < 1e300)
            & ((shift.length_squared() - wanted).abs() <= 1.999 * TOLERANCE * wanted);
        let direction = velocity * (squared_speed.sqrt() * (1.0 / squared_speed));
        let (position, t) = (position + shift, self.t_at(share));
        let to_target = target - position;
        (Homing { position, direction, t, arrived: 0, to_target, ..self.homing }, is_right)
    }

    /// A step of Newton's method from `share`.
    #[inline(always)]
    pub fn corrected(&self, share: f64, k: f64, slope: f64) -> f64 {
        let shift = self.shift(share, k);
        let short = self.distance * self.distance - shift.length_squared();
        share + 0.5 * short / shift.dot(self.velocity(slope))
    }

    #[inline(always)]
    fn t_left(&self) -> f64 {
        1.0 - self.homing.t
    }

    /// From the projectile, less its swing, to the target.
    #[inline(always)]
    fn line(&self) -> DVec3 {
        (self.target - self.homing.position) + self.homing.offset * self.k
    }

    #[inline(always)]
    fn shift(&self, share: f64, k: f64) -> DVec3 {
        self.line() * share + self.homing.offset * (k - self.k)
    }

    #[inline(always)]
    fn velocity(&self, slope: f64) -> DVec3 {
        self.line() + self.homing.offset * (slope * self.t_left())
    }
}

/// Every other step: a landing, a tight turn, an extreme scale or bad input.
impl Step {
    /// The projectile at the step's end, for which `guess` is a first try. `names` are for errors.
    #[inline(never)]
    pub fn manoeuvre(
        &self,
        trajectory: &Trajectory,
        guess: f64,
        names: [&dyn Display; 3],
    ) -> Result<Homing> {
        let Self { homing, target, distance, .. } = *self;
        homing.check(target, distance, names)?;
        if distance == 0.0 {
            let arrived = u32::from(homing.has_arrived() && homing.position == target);
            return Ok(Homing { arrived, ..homing });
        }
        let end = self.search(trajectory, guess);
        // Where the flight stands still, it faces the way that it came.
        let ways = [end.velocity, end.shift, homing.direction].into_iter();
        let direction = ways.filter(|way| way.is_finite()).find_map(unit).unwrap_or(DVec3::X);
        let (position, t, arrived) = match end.share < 1.0 {
            true => (homing.position + end.shift, self.t_at(end.share), 0),
            false => (target, 1.0, 1),
        };
        Ok(Homing { position, direction, t, arrived, to_target: target - position, ..homing })
    }

    fn probe(&self, trajectory: &Trajectory, share: f64) -> Probe {
        let [k, slope, _] = trajectory.derivatives(self.t_at(share));
        let shift = self.shift(share, if share < 1.0 { k } else { 0.0 });
        Probe { share, shift, reach: norm(shift), velocity: self.velocity(slope) }
    }

    fn ends_at(&self, probe: &Probe) -> bool {
        let (excess, slack) = (probe.reach - self.distance, TOLERANCE * self.distance);
        excess <= slack && (excess >= -slack || probe.share == 1.0)
    }

    /// Walks on until it is outside the sphere or at the target, and then closes in.
    fn search(&self, trajectory: &Trajectory, guess: f64) -> Probe {
        let look = |share| self.probe(trajectory, share);
        let newton = |probe: &Probe| {
            let growth = (probe.shift / probe.reach).dot(probe.velocity);
            (self.distance - probe.reach) / growth
        };
        let stride = STRIDE / (trajectory.stretches() as f64 * self.t_left());
        let top_speed =
            norm(self.line()) + norm(self.homing.offset) * trajectory.steepness() * self.t_left();

        let (mut probe, mut inside, mut tries) = (look(snapped(held(guess, 0.0, stride))), 0.0, 0);
        while probe.reach < self.distance && !self.ends_at(&probe) {
            let advance = newton(&probe);
            let advance = if tries < NEWTON_TRIES && advance > 0.0 { advance } else { stride };
            // Wiggles too small to reach the sphere need not be visited.
            let clear = (self.distance - probe.reach) / top_speed;
            (inside, tries) = (probe.share, tries + 1);
            probe = look(snapped(inside + greater(clear, lesser(advance, stride))));
        }

        let mut outside = probe;
        for tries in 0..NEWTON_TRIES + HALVINGS {
            if self.ends_at(&probe) {
                return probe;
            }
            match probe.reach < self.distance {
                true => inside = probe.share,
                false => outside = probe,
            }
            let share = probe.share + newton(&probe);
            let trusted = tries < NEWTON_TRIES && share > inside && share < outside.share;
            probe = look(if trusted { share } else { 0.5 * (inside + outside.share) });
        }
        // The step is finer than t can resolve, so it is cut from the nearest chord.
        let shift = outside.shift / outside.reach * self.distance;
        Probe { share: inside, shift, ..outside }
    }
}

#[inline(always)]
fn snapped(share: f64) -> f64 {
    if share < LAST_SHARE { share } else { 1.0 }
}
