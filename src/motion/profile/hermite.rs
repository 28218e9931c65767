//! A profile through keys, by cubic Hermite interpolation.

use super::phase::{Phase, Schedule};
use super::query::Profile;
use crate::error::{Result, error};

/// Where a mover is at one time, and how fast it is going.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub time: f64,
    pub distance: f64,
    pub speed: f64,
}

/// One phase joins each of `count` keys to the next. The mover waits for the first key's time.
pub(super) fn profile_through(count: usize, key: impl Fn(usize) -> Key) -> Result<Profile> {
    let (mut schedule, mut start) = (Schedule::with_capacity(count + 1)?, key(0));
    if start.time > 0.0 {
        schedule.push(0.0, Phase::constant(start.distance, 0.0))?;
    }
    for end in (1..count).map(key) {
        // Adding zero turns -0 into +0.
        schedule.push(start.time + 0.0, phase_between(start, end)?)?;
        start = end;
    }
    schedule.push(start.time, Phase::constant(start.distance, start.speed))?;
    Profile::new(schedule, false)
}

fn phase_between(start: Key, end: Key) -> Result<Phase> {
    let (duration, length) = (end.time - start.time, end.distance - start.distance);
    let mean_speed = length / duration;
    let beyond_doubles = || {
        error!(
            LimitExceeded,
            "a distance of {length:e} in a time of {duration:e} is beyond what doubles can hold"
        )
    };
    // The square of a speed must neither overflow nor vanish.
    if !(mean_speed == 0.0 || (1e-150..1e150).contains(&mean_speed)) {
        return Err(beyond_doubles());
    }
    let (start_excess, end_excess) = (start.speed - mean_speed, end.speed - mean_speed);
    let phase = Phase {
        from: start.distance,
        to: end.distance,
        speed: start.speed,
        quadratic: -(2.0 * start_excess + end_excess) / duration,
        cubic: (start_excess + end_excess) / duration / duration,
    };
    let is_accurate = (phase.covered(duration) - length).abs() <= 1e-9 * length
        && phase.state(duration).acceleration.is_finite();
    if is_accurate { Ok(phase) } else { Err(beyond_doubles()) }
}
