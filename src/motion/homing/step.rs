//! One step of a homing flight.
//!
//! Take the swing away from a projectile's position, and a point on a straight line is left. What
//! remains of the flight carries that point straight to the target, with the rest of the swing
//! added back. So it starts at the projectile wherever the target has gone, and it is the original
//! leg if the target has stayed. A step ends where that curve first leaves the sphere whose radius
//! is the step's distance. Places on it are shares of what remains, which stay precise as t nears 1.

use glam::DVec3;

use super::Homing;
use crate::math::{greater, held, lesser, norm, unit};
use crate::trajectory::Trajectory;

/// How far a step's length may be from its distance, as a fraction of it.
const TOLERANCE: f64 = 1e-3;
/// Newton's method is given this many tries before a slower, sure method takes over.
const NEWTON_TRIES: usize = 8;
/// Enough to narrow a bracket to the precision of a double.
const HALVINGS: usize = 60;

#[derive(Clone, Copy)]
pub(super) struct Step {
    target: DVec3,
    distance: f64,
    /// From the projectile, less its swing, to the target.
    line: DVec3,
    offset: DVec3,
    t: f64,
    k: f64,
}

/// A place on what remains of the flight.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    share: f64,
    /// From the projectile to here, and the length of that.
    shift: DVec3,
    reach: f64,
    /// The derivative of `shift` by share.
    velocity: DVec3,
}

impl Step {
    /// `k` is the trajectory's at the projectile's t.
    #[inline(always)]
    pub fn new(homing: &Homing, target: DVec3, distance: f64, k: f64) -> Self {
        let Homing { position, offset, t, .. } = *homing;
        Self { target, distance, line: (target - position) + offset * k, offset, t, k }
    }

    #[inline(always)]
    pub fn t_at(&self, share: f64) -> f64 {
        lesser(self.t + (1.0 - self.t) * share, 1.0)
    }

    #[inline(always)]
    fn velocity(&self, slope: f64) -> DVec3 {
        self.line + self.offset * (slope * (1.0 - self.t))
    }

    /// A share too short to pass over a wiggle.
    #[inline(always)]
    fn stride(&self, stretches: usize) -> f64 {
        0.25 / (stretches as f64 * (1.0 - self.t))
    }

    /// The share at which the step ends, from the speed halfway along it. Usually it is right.
    #[inline(always)]
    pub fn guess(&self, [_, slope, bend]: [f64; 3], stretches: usize) -> f64 {
        let rough = self.distance / norm(self.velocity(slope));
        let halfway = slope + 0.5 * bend * (1.0 - self.t) * rough;
        let stride = self.stride(stretches);
        let share =
            if rough < stride { self.distance / norm(self.velocity(halfway)) } else { stride };
        snapped(held(share, 0.0, stride))
    }

    /// `k` and `slope` are the trajectory's at this share.
    #[inline(always)]
    pub fn probe(&self, share: f64, k: f64, slope: f64) -> Probe {
        let k = if share < 1.0 { k } else { 0.0 };
        let shift = self.line * share + self.offset * (k - self.k);
        Probe { share, shift, reach: norm(shift), velocity: self.velocity(slope) }
    }

    /// Moves the projectile to the step's end, for which `guess` is a first try.
    #[inline(always)]
    pub fn finish(&self, trajectory: &Trajectory, guess: Probe, homing: &mut Homing) {
        if self.distance == 0.0 {
            homing.arrived &= u32::from(homing.position == self.target);
            return;
        }
        let end = if self.ends_at(&guess) { guess } else { self.search(trajectory, guess) };
        let arrived = end.share == 1.0;
        homing.position = if arrived { self.target } else { homing.position + end.shift };
        homing.t = if arrived { 1.0 } else { self.t_at(end.share) };
        homing.arrived = u32::from(arrived);
        homing.direction = direction(end.velocity, end.shift, homing.direction);
    }

    #[inline(always)]
    fn ends_at(&self, probe: &Probe) -> bool {
        let (excess, slack) = (probe.reach - self.distance, TOLERANCE * self.distance);
        excess <= slack && (excess >= -slack || probe.share == 1.0)
    }

    /// Walks on until it is outside the sphere or at the target, and then closes in.
    #[inline(never)]
    fn search(&self, trajectory: &Trajectory, mut probe: Probe) -> Probe {
        let look = |share| {
            let [k, slope, _] = trajectory.derivatives(self.t_at(share));
            self.probe(share, k, slope)
        };
        let newton = |probe: &Probe| {
            let growth = (probe.shift / probe.reach).dot(probe.velocity);
            (self.distance - probe.reach) / growth
        };
        let stride = self.stride(trajectory.stretches());
        let top_speed =
            norm(self.line) + norm(self.offset) * trajectory.steepness() * (1.0 - self.t);

        let (mut inside, mut tries) = (0.0, 0);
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

/// Rounding must not leave a sliver of the flight for one more step.
#[inline(always)]
fn snapped(share: f64) -> f64 {
    if share < 1.0 - 1e-9 { share } else { 1.0 }
}

/// Along `velocity`, or if the flight stands still there, the way that it came.
#[inline(always)]
fn direction(velocity: DVec3, shift: DVec3, before: DVec3) -> DVec3 {
    let speed = norm(velocity);
    if speed > 1e-300 {
        return velocity / speed;
    }
    [velocity, shift, before].into_iter().find_map(unit).unwrap_or(DVec3::X)
}
