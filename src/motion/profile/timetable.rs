//! Profiles that pass given distances at given times.
//!
//! This is monotone cubic interpolation. The speed at an inner key is a weighted harmonic mean of
//! the mean speeds beside it (Fritsch and Butland, 1984). No cubic goes backwards while its end
//! speeds are at most three times its mean (Fritsch and Carlson, 1980).

use super::hermite::{Key, profile_through};
use super::limits::check_not_negative;
use super::query::Profile;
use crate::curve::MAX_KEYS;
use crate::error::{Item, Result, check_count, check_limit, check_numbers, ensure};
use crate::runtime::monotone_slopes;

impl Profile {
    /// Passes each of `distances` at its time, with a continuous speed and never backwards.
    ///
    /// `times` ascend from 0 or later, and the mover waits at the first distance until the first
    /// time. `distances` never descend, and a repeated one is a wait. An end's speed can be at most
    /// three times the mean speed of the stage beside it.
    pub fn timetable(
        times: &[f64],
        distances: &[f64],
        start_speed: f64,
        end_speed: f64,
    ) -> Result<Self> {
        check_timetable(times, distances)?;
        let last = times.len() - 1;
        let mean_speed = |stage: usize| {
            (distances[stage + 1] - distances[stage]) / (times[stage + 1] - times[stage])
        };
        for (name, speed, stage) in
            [("start_speed", start_speed, 0), ("end_speed", end_speed, last - 1)]
        {
            check_not_negative(name, speed)?;
            let (most, from, to) =
                (3.0 * mean_speed(stage), distances[stage], distances[stage + 1]);
            ensure!(
                speed <= most,
                Infeasible,
                "{name} is {speed}, but above {most} the stage from distance {from} to {to} would \
                 go backwards"
            );
        }
        let speed = |key: usize| match key {
            0 => start_speed,
            _ if key == last => end_speed,
            _ => {
                let around = [key - 1, key, key + 1].map(|key| (times[key], distances[key]));
                monotone_slopes(around)[1] * mean_speed(key)
            }
        };
        let key = |key| Key { time: times[key], distance: distances[key], speed: speed(key) };
        profile_through(times.len(), key)
    }
}

fn check_timetable(times: &[f64], distances: &[f64]) -> Result<()> {
    let count = times.len();
    ensure!(
        count >= 2,
        InvalidArgument,
        "count is {count}, but a timetable needs at least 2 times"
    );
    check_limit("times", count, MAX_KEYS)?;
    check_count("distances", distances.len(), count)?;
    check_numbers("times", times)?;
    check_numbers("distances", distances)?;
    check_not_negative("times[0]", times[0])?;
    check_not_negative("distances[0]", distances[0])?;
    for key in 1..count {
        let (time, distance) = (Item("times", key), Item("distances", key));
        ensure!(times[key] > times[key - 1], InvalidArgument, "{time} is not after the one before");
        let onward = distances[key] >= distances[key - 1];
        ensure!(onward, InvalidArgument, "{distance} is less than the one before");
    }
    Ok(())
}
