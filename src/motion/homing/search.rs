//! The steps that the usual one cannot take: a landing, a tight turn, an extreme scale or bad input.

use std::cell::Cell;
use std::fmt::Display;

use glam::DVec3;

use super::state::Homing;
use super::step::{LAST_SHARE, STRIDE, Step, TOLERANCE};
use crate::error::Result;
use crate::motion::divisor::nonzero;
use crate::numeric::{greater, held, lesser, norm, root, unit};
use crate::trajectory::Trajectory;

/// How many advances towards the sphere use Newton's method. Later ones are whole strides, so that
/// a flight which only grazes the sphere cannot stall the search.
const NEWTON_ADVANCES: usize = 8;

/// A place on what remains of the flight.
#[derive(Clone, Copy)]
struct Probe {
    share: f64,
    /// From the projectile to here, and the length of that.
    shift: DVec3,
    radius: f64,
    /// The derivative of `shift` by share.
    velocity: DVec3,
}

impl Probe {
    /// The derivative of `radius` by share. It is never exactly zero.
    fn radius_slope(&self) -> f64 {
        nonzero((self.shift / nonzero(self.radius)).dot(self.velocity))
    }
}

impl Step {
    /// The projectile at the step's end, for which `guess` is a first try. `names` are for errors.
    #[inline(never)]
    pub fn finish_by_search(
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
        let (inside, outside) = self.bracket(trajectory, guess);
        let end = self.refine(trajectory, inside, outside);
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
        Probe { share, shift, radius: norm(shift), velocity: self.velocity(slope) }
    }

    fn ends_at(&self, probe: &Probe) -> bool {
        let (excess, slack) = (probe.radius - self.distance, TOLERANCE * self.distance);
        excess <= slack && (excess >= -slack || probe.share == 1.0)
    }

    /// Advances until a probe ends the step or is outside the sphere. Gives the last share that
    /// was inside, and that probe.
    fn bracket(&self, trajectory: &Trajectory, guess: f64) -> (f64, Probe) {
        let probe_at = |share| self.probe(trajectory, snapped(share));
        let stride = STRIDE / nonzero(trajectory.stretches() as f64 * self.t_left());
        let top_speed =
            norm(self.line()) + norm(self.homing.offset) * trajectory.steepness() * self.t_left();

        let (mut probe, mut inside, mut advances) = (probe_at(held(guess, 0.0, stride)), 0.0, 0);
        while probe.radius < self.distance && !self.ends_at(&probe) {
            let shortfall = self.distance - probe.radius;
            let newton = shortfall / probe.radius_slope();
            let advance = if advances < NEWTON_ADVANCES && newton > 0.0 { newton } else { stride };
            // Even at its top speed the flight needs this long to reach the sphere.
            let least_advance = shortfall / nonzero(top_speed);
            (inside, advances) = (probe.share, advances + 1);
            probe = probe_at(inside + greater(least_advance, lesser(advance, stride)));
        }
        (inside, probe)
    }

    /// The step's end, between a share that is `inside` the sphere and a probe that is not.
    fn refine(&self, trajectory: &Trajectory, inside: f64, outside: Probe) -> Probe {
        if self.ends_at(&outside) {
            return outside;
        }
        // The bracket is scaled to 0..=1, as the root finder's precision is absolute.
        let width = outside.share - inside;
        let (last_inside, last_outside) = (Cell::new(inside), Cell::new(outside));
        let end = Cell::new(None);
        root(0.0, 1.0, 1.0, |u| {
            let probe = self.probe(trajectory, inside + width * u);
            if self.ends_at(&probe) {
                // Any place within the tolerance counts as a root.
                end.set(Some(probe));
                return (0.0, 1.0);
            }
            match probe.radius < self.distance {
                true => last_inside.set(probe.share),
                false => last_outside.set(probe),
            }
            (probe.radius - self.distance, nonzero(probe.radius_slope() * width))
        });
        end.get().unwrap_or_else(|| {
            // The step is finer than t can resolve, so it is cut from the nearest chord.
            let outside = last_outside.get();
            let shift = outside.shift / nonzero(outside.radius) * self.distance;
            Probe { share: last_inside.get(), shift, ..outside }
        })
    }
}

#[inline(always)]
fn snapped(share: f64) -> f64 {
    if share < LAST_SHARE { share } else { 1.0 }
}
