//! Speed profiles: where a mover is at each time.

mod bends;
mod ceiling;
mod corners;
mod ends;
mod fastest;
mod fit;
mod formula;
mod limits;
mod posted;
mod timed;

use bytemuck::{Pod, Zeroable};

use crate::error::{Result, check_all_finite, check_count, ensure};
use crate::numeric::{greater, held, lesser};
use crate::runtime::each_distance;
use crate::runtime::table::Index;
use crate::strided::Strided;
use formula::Formula;
pub use limits::{RunEnds, SpeedLimits};
pub use timed::Easing;

/// Maps time to distance, speed and acceleration, and distance to time. It never changes, keeps no
/// hold on a path, and no query allocates or locks.
#[derive(Clone, Debug)]
pub struct Profile {
    /// One for each start in either index. The last holds the final state.
    pieces: Box<[Piece]>,
    by_time: Index,
    by_distance: Index,
    /// An easing's quicker way to a time.
    formula: Option<Formula>,
    /// Whether it repeats, as a flying lap.
    repeats: bool,
    laps_per_time: f64,
    laps_per_distance: f64,
}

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

/// Distance as a cubic in the time since the piece began. It never goes backwards.
#[derive(Clone, Copy, Debug)]
struct Piece {
    from: f64,
    to: f64,
    speed: f64,
    /// The coefficient of time squared: half the first acceleration.
    square: f64,
    cube: f64,
}

impl Piece {
    /// A state that holds.
    fn held_at(distance: f64, speed: f64) -> Self {
        Self { from: distance, to: distance, speed, square: 0.0, cube: 0.0 }
    }

    #[inline(always)]
    fn covered(&self, time: f64) -> f64 {
        time * (self.speed + time * (self.square + time * self.cube))
    }

    #[inline(always)]
    fn state(&self, time: f64) -> ProfileState {
        let change = 3.0 * self.cube * time;
        ProfileState {
            distance: lesser(self.from + self.covered(time), self.to),
            speed: greater(self.speed + time * (2.0 * self.square + change), 0.0),
            acceleration: 2.0 * (self.square + change),
        }
    }

    /// How long it would take to cover `distance`, which is above zero, with this `square` and no cube.
    #[inline(always)]
    fn time_on_parabola(&self, distance: f64, square: f64) -> f64 {
        let reached = greater(self.speed * self.speed + 4.0 * square * distance, 0.0).sqrt();
        2.0 * distance / (self.speed + reached)
    }

    /// How long it takes to cover `distance`, which is above zero.
    #[inline(always)]
    fn time_to_cover(&self, distance: f64, duration: f64) -> f64 {
        // The parabola with the same ends and first speed, which is the piece itself if it has no cube.
        let time =
            lesser(self.time_on_parabola(distance, self.square + self.cube * duration), duration);
        if self.cube == 0.0 { time } else { self.solve(distance, duration, time) }
    }

    /// Newton's method inside a bracket, from a first guess at the time.
    fn solve(&self, distance: f64, duration: f64, mut time: f64) -> f64 {
        // After two unchecked steps one more is nearly always enough, so the loop's exit is foreseen.
        for _ in 0..2 {
            let (miss, state) = (self.covered(time) - distance, self.state(time));
            let scale = state.speed * state.speed - 0.5 * miss * state.acceleration;
            time = held(time - miss * (state.speed / scale), 0.5 * time, 0.5 * (time + duration));
        }
        let (mut low, mut high) = (0.0, duration);
        for _ in 0..64 {
            let miss = self.covered(time) - distance;
            let state = self.state(time);
            let per_speed = 1.0 / state.speed;
            let step = miss * per_speed;
            // Halley's correction. A step leaves about its cube, against the scale of the piece.
            let bend = 0.5 * step * state.acceleration * per_speed;
            let next = time - step * (1.0 + bend);
            if step.abs() <= 1e-5 * time && bend.abs() <= 1e-5 {
                return next;
            }
            *(if miss < 0.0 { &mut low } else { &mut high }) = time;
            time = if next > low && next < high { next } else { 0.5 * (low + high) };
        }
        time
    }
}

impl Profile {
    /// `times` holds each piece's start. The last piece holds the final state.
    fn new(pieces: Vec<Piece>, times: Vec<f64>, repeats: bool) -> Result<Self> {
        let duration = times[times.len() - 1];
        ensure!(
            duration.is_finite(),
            LimitExceeded,
            "the limits are too far from the path's scale"
        );
        let mut distances = Vec::with_capacity(pieces.len() + 2);
        distances.push(0.0);
        // Adding zero turns -0 into +0.
        distances.extend(pieces[1..].iter().map(|piece| piece.from + 0.0));
        let length = distances[distances.len() - 1];
        Ok(Self {
            pieces: pieces.into(),
            by_time: Index::new(times),
            by_distance: Index::new(distances),
            formula: None,
            repeats: repeats && lesser(duration, length) >= f64::MIN_POSITIVE,
            laps_per_time: 1.0 / duration,
            laps_per_distance: 1.0 / length,
        })
    }

    /// The time from start to end, or of one flying lap.
    #[inline]
    pub fn duration(&self) -> f64 {
        self.by_time.length()
    }

    /// The distance at the end, or of one flying lap.
    #[inline]
    pub fn length(&self) -> f64 {
        self.by_distance.length()
    }

    /// The state at `time`. Outside `0..=duration` a flying lap repeats; any other profile keeps
    /// the distance and speed of its nearer end, with no acceleration. NaN is taken as 0.
    #[inline(always)]
    pub fn state(&self, time: f64) -> ProfileState {
        let (laps, within) = self.place(time, &self.by_time, self.laps_per_time);
        // SAFETY: `place` gives a covered time, and there is a piece for each start.
        let mut state = unsafe {
            let (piece, past) = self.by_time.find(within);
            self.pieces.get_unchecked(piece).state(past)
        };
        if !self.by_time.covers(time) {
            state.distance += laps * self.length();
            if !self.repeats && time < 0.0 {
                state.acceleration = 0.0;
            }
        }
        state
    }

    /// The whole laps in a time or a distance, and the rest, which `index` covers.
    #[inline(always)]
    fn place(&self, value: f64, index: &Index, laps_per_unit: f64) -> (f64, f64) {
        // Adding this rounds to a whole number.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        if index.covers(value) {
            return (0.0, value);
        }
        let laps = match self.repeats && value.is_finite() {
            true => (value * laps_per_unit - 0.5 + ROUNDER) - ROUNDER,
            false => 0.0,
        };
        (laps, held(value - laps * index.length(), 0.0, index.length()))
    }

    /// The first time at which `distance` is reached. Outside `0..=length` a flying lap repeats,
    /// and any other profile clamps. NaN is taken as 0.
    #[inline(always)]
    pub fn time(&self, distance: f64) -> f64 {
        if let Some(time) = self.formula.as_ref().and_then(|formula| formula.time(distance)) {
            return time;
        }
        if let Some((index, past)) = self.by_distance.quick().find(distance)
            && let (piece, Some(&[start, end])) =
                (&self.pieces[index], self.by_time.starts().get(index..index + 2))
            && past > 0.0
            && piece.cube == 0.0
        {
            return lesser(start + piece.time_on_parabola(past, piece.square), end);
        }
        self.time_anywhere(distance)
    }

    #[inline(never)]
    fn time_anywhere(&self, distance: f64) -> f64 {
        let (laps, distance) = self.place(distance, &self.by_distance, self.laps_per_distance);
        let (index, _) = self.by_distance.find(distance);
        let (piece, times) = (&self.pieces[index], self.by_time.starts());
        let time = if distance > piece.from {
            let (start, end) = (times[index], times[index + 1]);
            lesser(start + piece.time_to_cover(distance - piece.from, end - start), end)
        } else {
            // Pieces that wait all start at one distance.
            times[self.pieces[..index].partition_point(|piece| piece.from < distance)]
        };
        laps * self.duration() + time
    }

    /// [`Self::state`] at each time.
    ///
    /// Every item is written, even if one time is not finite; the error then names the first.
    pub fn states<'a>(
        &self,
        times: &[f64],
        out: impl Into<Strided<'a, ProfileState>>,
    ) -> Result<()> {
        self.each_time(times, out.into(), |state| state)
    }

    /// The distance alone at each time, ready for a path's batches. Bad items are as in
    /// [`Self::states`].
    pub fn distances<'a>(&self, times: &[f64], out: impl Into<Strided<'a, f64>>) -> Result<()> {
        self.each_time(times, out.into(), |state| state.distance)
    }

    /// [`Self::time`] at each distance. Bad items are as in [`Self::states`].
    pub fn times<'a>(&self, distances: &[f64], out: impl Into<Strided<'a, f64>>) -> Result<()> {
        each_distance(distances, out.into(), |distance| self.time(distance))
    }

    #[inline(always)]
    fn each_time<T: Pod>(
        &self,
        times: &[f64],
        mut out: Strided<T>,
        part: impl Fn(ProfileState) -> T,
    ) -> Result<()> {
        check_count("out", out.len(), times.len())?;
        let mut finite = true;
        for (index, &time) in times.iter().enumerate() {
            finite &= self.by_time.covers(time) || time.is_finite();
            out.set(index, part(self.state(time)));
        }
        if finite { Ok(()) } else { check_all_finite("times", times) }
    }
}
