//! From squared speeds by distance to phases in time.

use super::limit_curve::Span;
use super::phase::{Phase, Schedule};
use super::reachability::Reachability;
use crate::memory::OutOfMemory;
use crate::motion::divisor::nonzero;
use crate::numeric::{greater, held, lesser};

/// Builds phases of constant acceleration from distance 0 onwards.
pub(super) struct Integrator {
    schedule: Schedule,
    reachability: Reachability,
    /// The time and the speed at the end of the last phase.
    time: f64,
    speed: f64,
}

impl Integrator {
    /// It has room for the usual number of phases along `spans` spans.
    pub fn new(reachability: Reachability, spans: usize) -> Result<Self, OutOfMemory> {
        let schedule = Schedule::with_capacity(spans + spans / 4 + 8)?;
        Ok(Self { schedule, reachability, time: 0.0, speed: reachability.start.sqrt() })
    }

    /// Brakes from the start to `squared_speed` at `distance`.
    pub fn brake_to(&mut self, distance: f64, squared_speed: f64) -> Result<(), OutOfMemory> {
        let speeds = [self.speed, squared_speed.sqrt()];
        self.speed = speeds[1];
        self.add_phase([0.0, distance], distance, speeds, -self.reachability.fall)
    }

    /// Goes as fast as it can under `span`, between the given squared speeds.
    #[inline(always)]
    pub fn traverse(&mut self, span: &Span, [first, last]: [f64; 2]) -> Result<(), OutOfMemory> {
        let Reachability { rise, fall, rising_share, falling_share, .. } = self.reachability;
        let (Span { from, to, squared_speeds: limit }, width) = (*span, span.to - span.from);
        if width <= 0.0 {
            return Ok(());
        }
        let slope = (limit[1] - limit[0]) / width;
        let (speed, end_speed) = (self.speed, last.sqrt());
        self.speed = end_speed;
        if [first, last] == limit {
            return self.add_phase([from, to], width, [speed, end_speed], held(slope, -fall, rise));
        }
        // The lengths of up to three phases: accelerating, following the span and braking.
        let (mut rising, mut following, mut falling) = (0.0, 0.0, 0.0);
        if slope < rise && slope > -fall {
            rising = (limit[0] - first) / nonzero(rise - slope);
            falling = (limit[1] - last) / nonzero(fall + slope);
            following = greater(width - rising - falling, 0.0);
        }
        if following == 0.0 {
            // The run never touches the span, so it switches straight from accelerating to braking.
            let shift = (last - first) / (rise + fall);
            rising = held(width * rising_share + shift, 0.0, width);
            falling = held(width * falling_share - shift, 0.0, width);
        }
        let (join_speed, leave_speed) =
            ((first + rise * rising).sqrt(), (last + fall * falling).sqrt());
        let join = lesser(from + rising, to);
        let leave = if following > 0.0 { greater(to - falling, join) } else { join };
        self.add_phase([from, join], rising, [speed, join_speed], rise)?;
        self.add_phase([join, leave], following, [join_speed, leave_speed], slope)?;
        self.add_phase([leave, to], falling, [leave_speed, end_speed], -fall)
    }

    /// Adds the final state at `length`. If the run `repeats`, that is also the next lap's first.
    pub fn finish(mut self, length: f64, repeats: bool) -> Result<Schedule, OutOfMemory> {
        let next_lap = self.schedule.phases.first().filter(|_| repeats);
        let quadratic = next_lap.map_or(0.0, |phase| phase.quadratic);
        self.schedule
            .push(self.time, Phase { quadratic, ..Phase::constant(length, self.speed) })?;
        Ok(self.schedule)
    }

    /// `slope` is that of the squared speed by distance. `length` is given apart from the ends,
    /// which may be too far along the path to show it.
    #[inline(always)]
    fn add_phase(
        &mut self,
        [from, to]: [f64; 2],
        length: f64,
        [speed, end_speed]: [f64; 2],
        slope: f64,
    ) -> Result<(), OutOfMemory> {
        if length <= 0.0 {
            return Ok(());
        }
        let (quadratic, duration) = (0.25 * slope, 2.0 * length / (speed + end_speed));
        match self.schedule.phases.last_mut() {
            Some(last) if last.quadratic == quadratic && quadratic != 0.0 => last.to = to,
            _ => self.schedule.push(self.time, Phase { from, to, speed, quadratic, cubic: 0.0 })?,
        }
        // Times are rounded down, so that no phase runs on past its limit.
        let next = self.time + duration;
        let last_place = next * (0.5 * f64::EPSILON);
        self.time = next - if next - self.time > duration { last_place } else { 0.0 };
        Ok(())
    }
}
