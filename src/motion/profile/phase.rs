//! One phase of a profile: distance as a cubic in time.

use bytemuck::{Pod, Zeroable};

use crate::memory::{List, OutOfMemory};
use crate::motion::divisor::nonzero;
use crate::numeric::{greater, lesser, root};

/// A mover at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ProfileState {
    /// From the path's start. It keeps growing over flying laps, so it is also a follower's travel.
    pub distance: f64,
    /// Never negative.
    pub speed: f64,
    /// Along the path: negative when braking.
    pub acceleration: f64,
}

/// Distance as a cubic in the time since the phase began. It never goes backwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Phase {
    /// The distances at its ends.
    pub from: f64,
    pub to: f64,
    /// The speed at its start.
    pub speed: f64,
    /// The coefficient of time squared: half the first acceleration.
    pub quadratic: f64,
    /// The coefficient of time cubed: a sixth of the jerk.
    pub cubic: f64,
}

impl Phase {
    /// A state that does not change: a wait, or the end of a profile.
    pub fn constant(distance: f64, speed: f64) -> Self {
        Self { from: distance, to: distance, speed, quadratic: 0.0, cubic: 0.0 }
    }

    /// The distance covered in `time`.
    #[inline(always)]
    pub fn covered(&self, time: f64) -> f64 {
        time * (self.speed + time * (self.quadratic + time * self.cubic))
    }

    #[inline(always)]
    pub fn state(&self, time: f64) -> ProfileState {
        let change = 3.0 * self.cubic * time;
        ProfileState {
            distance: lesser(self.from + self.covered(time), self.to),
            speed: greater(self.speed + time * (2.0 * self.quadratic + change), 0.0),
            acceleration: 2.0 * (self.quadratic + change),
        }
    }

    /// How long it takes to cover `distance`, which is above zero. The phase lasts for `duration`.
    #[inline]
    pub fn time_to_cover(&self, distance: f64, duration: f64) -> f64 {
        // Solve the parabola with the same ends and first speed, by the form of the quadratic
        // formula that does not cancel. With no cubic term, that parabola is the phase.
        let quadratic = self.quadratic + self.cubic * duration;
        let end_speed = greater(self.speed * self.speed + 4.0 * quadratic * distance, 0.0).sqrt();
        let time = lesser(2.0 * distance / nonzero(self.speed + end_speed), duration);
        if self.cubic == 0.0 {
            return time;
        }
        let error_and_slope = |share: f64| {
            let time = share * duration;
            (self.covered(time) - distance, nonzero(self.state(time).speed * duration))
        };
        duration * root(0.0, 1.0, time / nonzero(duration), error_and_slope)
    }
}

/// Phases in order, each with the time at which it starts.
pub(super) struct Schedule {
    pub phases: List<Phase>,
    pub start_times: List<f64>,
}

impl Schedule {
    pub fn with_capacity(count: usize) -> Result<Self, OutOfMemory> {
        // The index of the times adds one entry.
        let start_times = List::with_capacity(count + 1)?;
        Ok(Self { phases: List::with_capacity(count)?, start_times })
    }

    #[inline(always)]
    pub fn push(&mut self, start_time: f64, phase: Phase) -> Result<(), OutOfMemory> {
        self.phases.push(phase)?;
        self.start_times.push(start_time)
    }
}
