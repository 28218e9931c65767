//! The profile, and what it can be asked.

use bytemuck::Pod;

use super::breakpoints::Breakpoints;
use super::phase::{Phase, ProfileState, Schedule};
use crate::error::{Result, check_all_finite, check_count, ensure};
use crate::memory::{List, Shared};
use crate::motion::divisor::nonzero;
use crate::numeric::{ROUNDER, held, lesser};
use crate::strided::Strided;

/// Maps time to distance, speed and acceleration, and distance to time. It never changes, keeps no
/// hold on a path, and no query allocates or locks. Cloning shares it.
#[derive(Clone, Debug)]
pub struct Profile(Shared<IndexedPhases>);

#[derive(Debug)]
struct IndexedPhases {
    /// The last holds the final state.
    phases: List<Phase>,
    by_time: Breakpoints,
    by_distance: Breakpoints,
    /// Whether it repeats, as a flying lap.
    repeats: bool,
}

impl Profile {
    /// The first phase starts at time 0, and the last holds the final state.
    pub(super) fn new(Schedule { phases, start_times }: Schedule, repeats: bool) -> Result<Self> {
        let duration = start_times[start_times.len() - 1];
        ensure!(
            duration.is_finite(),
            LimitExceeded,
            "the limits are too far from the path's scale"
        );
        // The index adds one entry.
        let mut distances = List::with_capacity(phases.len() + 1)?;
        // Adding zero turns -0 into +0.
        distances.extend(phases.iter().map(|phase| phase.from + 0.0))?;
        // A timetable may start further on, but every distance from 0 needs a phase.
        distances[0] = 0.0;
        let (by_time, by_distance) = (Breakpoints::new(start_times)?, Breakpoints::new(distances)?);
        let repeats = repeats && lesser(duration, by_distance.end()) >= f64::MIN_POSITIVE;
        Ok(Self(Shared::new(IndexedPhases { phases, by_time, by_distance, repeats })?))
    }

    /// The time from start to end, or of one flying lap.
    #[inline]
    pub fn duration(&self) -> f64 {
        self.0.by_time.end()
    }

    /// The distance at the end, or of one flying lap.
    #[inline]
    pub fn length(&self) -> f64 {
        self.0.by_distance.end()
    }

    /// The state at `time`. Outside `0..=duration` a flying lap repeats; any other profile keeps
    /// the distance and speed of its nearer end, with no acceleration. NaN is taken as 0.
    #[inline(always)]
    pub fn state(&self, time: f64) -> ProfileState {
        let IndexedPhases { phases, by_time, repeats, .. } = &*self.0;
        let (laps, within_lap) = self.split_laps(time, by_time);
        let (phase, elapsed) = by_time.index().find(within_lap);
        let mut state = phases[phase].state(elapsed);
        if !by_time.index().covers(time) {
            state.distance += laps * self.length();
            if !repeats && time < 0.0 {
                state.acceleration = 0.0;
            }
        }
        state
    }

    /// The first time at which `distance` is reached. Outside `0..=length` a flying lap repeats,
    /// and any other profile clamps. NaN is taken as 0.
    #[inline]
    pub fn time(&self, distance: f64) -> f64 {
        let IndexedPhases { phases, by_time, by_distance, .. } = &*self.0;
        let (laps, distance) = self.split_laps(distance, by_distance);
        let (index, _) = by_distance.index().find(distance);
        let (phase, times) = (&phases[index], by_time.index().starts());
        let time = if distance > phase.from {
            let (start, end) = (times[index], times[index + 1]);
            lesser(start + phase.time_to_cover(distance - phase.from, end - start), end)
        } else {
            // Waits start at the same distance as the phase after them, and reach it first.
            times[phases[..index].partition_point(|phase| phase.from < distance)]
        };
        laps * self.duration() + time
    }

    /// The whole laps in a time or a distance, and the rest, which `breakpoints` covers.
    #[inline(always)]
    fn split_laps(&self, value: f64, breakpoints: &Breakpoints) -> (f64, f64) {
        if breakpoints.index().covers(value) {
            return (0.0, value);
        }
        let lap = breakpoints.end();
        let laps = match self.0.repeats && value.is_finite() {
            true => (value / nonzero(lap) - 0.5 + ROUNDER) - ROUNDER,
            false => 0.0,
        };
        (laps, held(value - laps * lap, 0.0, lap))
    }

    /// [`Self::state`] at each time.
    ///
    /// Every item is written, even if one time is not finite; the error then names the first.
    pub fn states<'a>(
        &self,
        times: &[f64],
        out: impl Into<Strided<'a, ProfileState>>,
    ) -> Result<()> {
        batch("times", times, out.into(), |time| self.state(time))
    }

    /// The distance alone at each time, ready for a path's batches. Bad items are as in
    /// [`Self::states`].
    pub fn distances<'a>(&self, times: &[f64], out: impl Into<Strided<'a, f64>>) -> Result<()> {
        batch("times", times, out.into(), |time| self.state(time).distance)
    }

    /// [`Self::time`] at each distance. Bad items are as in [`Self::states`].
    pub fn times<'a>(&self, distances: &[f64], out: impl Into<Strided<'a, f64>>) -> Result<()> {
        batch("distances", distances, out.into(), |distance| self.time(distance))
    }
}

/// Writes `query` of each of `inputs`, whose `name` is for errors.
#[inline(always)]
fn batch<T: Pod>(
    name: &str,
    inputs: &[f64],
    mut out: Strided<T>,
    query: impl Fn(f64) -> T,
) -> Result<()> {
    check_count("out", out.len(), inputs.len())?;
    let mut finite = true;
    for (index, &input) in inputs.iter().enumerate() {
        finite &= input.is_finite();
        out.set(index, query(input));
    }
    if finite { Ok(()) } else { check_all_finite(name, inputs) }
}
