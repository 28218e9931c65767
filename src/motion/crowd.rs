//! Crowds: one call moves many followers and writes their transforms.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::follower::{Course, Wrap};
use super::markers::{Crossing, check_order};
use crate::error::{Item, Result, check_count, check_finite, check_limit, check_number, ensure};
use crate::numeric::simd::dispatch;
use crate::numeric::{MAX_COORDINATE, ROUNDER, held};
use crate::runtime::frame::{FEW, SinglePlacer};
use crate::runtime::{CHUNK, Path, Placement, Placer};
use crate::strided::{AnyStrided, Strided};

/// Followers on one path, in the caller's own arrays. None depends on another, so any part of the
/// arrays is a crowd too, and parts may be advanced on different threads.
#[derive(Debug)]
pub struct Crowd<'a> {
    /// Each follower's travel, which is updated.
    pub travels: &'a mut [f64],
    /// Each follower's travel in a unit of time. It may be negative.
    pub speeds: &'a [f64],
    /// Each follower's offset along [`Frame::right`](crate::Frame::right), or in a 2D layout along
    /// [`Path::normal`], whichever way it faces. Empty for none.
    pub lanes: &'a [f64],
}

impl Crowd<'_> {
    /// Not inlined, so that the room for its errors is off the stack while the crowd moves.
    #[inline(never)]
    fn check(&self, dt: f64, placement: &Placement, out: &AnyStrided) -> Result<()> {
        let count = self.travels.len();
        placement.check(out, count)?;
        check_count("speeds", self.speeds.len(), count)?;
        if !self.lanes.is_empty() {
            check_count("lanes", self.lanes.len(), count)?;
        }
        check_finite("dt", dt)
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> f64 {
        self.lanes.get(index).copied().unwrap_or(0.0)
    }
}

/// How a crowd moves and is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CrowdOptions {
    /// What followers do at the ends of the path.
    pub wrap: Wrap,
    /// Whether followers always face along the tangent, as a reversing train does. By default each
    /// faces the way it is going.
    pub face_tangent: bool,
    /// How transforms are written.
    pub placement: Placement,
}

/// One follower's pass of one marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CrowdCrossing {
    /// Which marker, where and which way.
    pub crossing: Crossing,
    /// The follower's index in the crowd.
    pub follower: u32,
    /// Zero.
    pub reserved: u32,
}

/// The markers that a crowd may cross, and room for the crossings.
#[derive(Debug)]
pub struct CrowdEvents<'a> {
    /// Distances that never descend, as for [`Path::crossings`].
    pub markers: &'a [f64],
    /// Gets the crossings by follower, and each follower's in the order met.
    pub crossings: Strided<'a, CrowdCrossing>,
    /// Gets how many there are, even if they do not fit.
    pub total: &'a mut usize,
}

impl Path {
    /// Adds speed × `dt` to each travel, as [`Self::wrap`] keeps it, and writes each follower's
    /// transform as [`Self::transforms`] does.
    ///
    /// A follower with a bad travel, speed or lane spoils no other. It keeps its travel and is
    /// written on the centre line; the error then names the first.
    pub fn advance_crowd<'a, T: Pod>(
        &self,
        crowd: Crowd,
        dt: f64,
        options: &CrowdOptions,
        out: impl Into<Strided<'a, T>>,
    ) -> Result<()> {
        self.advance_into(crowd, dt, options, out.into().into(), None)
    }

    /// As [`Self::advance_crowd`], and reports every marker crossed.
    ///
    /// If the crossings do not fit, it fails with
    /// [`BufferTooSmall`](crate::ErrorKind::BufferTooSmall) and moves no one, so that the same
    /// step can be taken again with room for the total.
    pub fn advance_crowd_with_markers<'a, T: Pod>(
        &self,
        crowd: Crowd,
        dt: f64,
        options: &CrowdOptions,
        out: impl Into<Strided<'a, T>>,
        events: CrowdEvents,
    ) -> Result<()> {
        *events.total = 0;
        self.advance_into(crowd, dt, options, out.into().into(), Some(events))
    }

    #[inline(always)]
    pub(crate) fn advance_into(
        &self,
        crowd: Crowd,
        dt: f64,
        options: &CrowdOptions,
        mut out: AnyStrided,
        events: Option<CrowdEvents>,
    ) -> Result<()> {
        let count = crowd.travels.len();
        crowd.check(dt, &options.placement, &out)?;
        let step = Step { course: self.course(options.wrap), dt, turns: !options.face_tangent };
        if let Some(events) = events {
            step.report(&crowd, events)?;
        }
        if count > FEW {
            return self.advance_blocks(crowd, step, &options.placement, out);
        }

        let placer = SinglePlacer::new(self, &options.placement, !crowd.lanes.is_empty());
        let mut first_refused = None;
        for index in 0..count {
            let (moved, sound) =
                step.take_one(crowd.travels[index], crowd.speeds[index], crowd.lane(index));
            first_refused = first_refused.or((!sound).then_some(index));
            crowd.travels[index] = moved.travel;
            placer.place(moved.distance, moved.lane, moved.facing, &mut out);
        }
        first_refused.map_or(Ok(()), |index| step.check(index, &crowd))
    }

    /// Not inlined, so that its chunks are never on the stack with the buckets of [`Step::report`].
    #[inline(never)]
    fn advance_blocks(
        &self,
        crowd: Crowd,
        step: Step,
        placement: &Placement,
        mut out: AnyStrided,
    ) -> Result<()> {
        let mut placer = Placer::new(self, placement, !crowd.lanes.is_empty());
        let (mut moved, mut outcome) = (Moved::default(), Ok(()));
        for first in (0..crowd.travels.len()).step_by(CHUNK) {
            let items = first..crowd.travels.len().min(first + CHUNK);
            let count = items.len();
            let lanes = crowd.lanes.get(items.clone()).unwrap_or(&[0.0; CHUNK][..count]);
            let (travels, speeds) = (&crowd.travels[items.clone()], &crowd.speeds[items.clone()]);
            if !step.take(travels, speeds, lanes, &mut moved) && outcome.is_ok() {
                outcome = items.clone().try_for_each(|index| step.check(index, &crowd));
            }
            crowd.travels[items].copy_from_slice(&moved.travels[..count]);
            placer.place(&moved.distances[..count], &moved.lanes, &moved.facings, &mut out);
        }
        outcome
    }
}

/// One follower after a step.
struct Follower {
    travel: f64,
    distance: f64,
    lane: f64,
    /// 1 along the tangent, or -1 against it.
    facing: f64,
}

/// One chunk of followers after a step.
#[repr(align(64))]
struct Moved {
    travels: [f64; CHUNK],
    distances: [f64; CHUNK],
    lanes: [f64; CHUNK],
    facings: [f64; CHUNK],
}

impl Default for Moved {
    fn default() -> Self {
        let zeros = [0.0; CHUNK];
        Self { travels: zeros, distances: zeros, lanes: zeros, facings: zeros }
    }
}

#[derive(Clone, Copy)]
struct Step {
    course: Course,
    dt: f64,
    /// Whether a follower faces the way it is going.
    turns: bool,
}

impl Step {
    /// A follower's next travel, and whether it may go there.
    #[inline(always)]
    fn next(self, travel: f64, speed: f64, lane: f64) -> (f64, bool) {
        let next = travel + speed * self.dt;
        let placed = self.course.accepts(travel) & self.course.accepts(next) & next.is_finite();
        (next, placed & (lane.abs() <= MAX_COORDINATE))
    }

    /// Says why [`Self::next`] refuses a follower, if it does.
    #[cold]
    fn check(self, index: usize, crowd: &Crowd) -> Result<()> {
        let (travel, speed, lane) = (crowd.travels[index], crowd.speeds[index], crowd.lane(index));
        check_finite(Item("travels", index), travel)?;
        self.course.check(Item("travels", index), travel)?;
        check_finite(Item("speeds", index), speed)?;
        check_number(Item("lanes", index), lane)?;
        let (name, next) =
            (format_args!("travels[{index}] after the step"), self.next(travel, speed, lane).0);
        check_finite(name, next)?;
        self.course.check(name, next)
    }

    /// A follower after the step, and whether it could move.
    #[inline(always)]
    fn take_one(self, travel: f64, speed: f64, lane: f64) -> (Follower, bool) {
        let (next, sound) = self.next(travel, speed, lane);
        let progress = self.course.progress(if sound { next } else { travel });
        let backwards = (progress.heading < 0.0) != (speed < 0.0);
        let follower = Follower {
            travel: if sound { progress.travel } else { travel },
            distance: progress.distance,
            lane: if sound { lane } else { 0.0 },
            facing: if backwards & self.turns { -1.0 } else { 1.0 },
        };
        (follower, sound)
    }

    /// Returns whether every follower could move.
    fn take(self, travels: &[f64], speeds: &[f64], lanes: &[f64], moved: &mut Moved) -> bool {
        dispatch!(_ => self.take_in_lanes(travels, speeds, lanes, moved))
    }

    #[inline(always)]
    fn take_in_lanes(
        self,
        travels: &[f64],
        speeds: &[f64],
        lanes: &[f64],
        moved: &mut Moved,
    ) -> bool {
        let mut refused = 0u64;
        for index in 0..travels.len().min(speeds.len()).min(lanes.len()).min(CHUNK) {
            let (follower, sound) = self.take_one(travels[index], speeds[index], lanes[index]);
            moved.travels[index] = follower.travel;
            moved.distances[index] = follower.distance;
            moved.lanes[index] = follower.lane;
            moved.facings[index] = follower.facing;
            refused |= u64::from(!sound);
        }
        refused == 0
    }

    /// Writes the crossings that the step would make, and fails if they do not all fit.
    #[inline(never)]
    fn report(self, crowd: &Crowd, events: CrowdEvents) -> Result<()> {
        let CrowdEvents { markers, crossings: mut out, total } = events;
        check_limit("followers", crowd.travels.len(), u32::MAX as usize)?;
        check_order(markers)?;
        let (mut room, mut count) = (ArrayVec::new(), 0usize);
        let buckets = Buckets::new(markers, self.course.length, crowd.travels.len(), &mut room);
        let mut cross = |index: usize| -> Result<()> {
            let travel = crowd.travels[index];
            let (next, true) = self.next(travel, crowd.speeds[index], crowd.lane(index)) else {
                return Ok(());
            };
            let crossings =
                self.course.crossings_by(markers, travel, next, |low| buckets.count_below(low))?;
            let end = count.saturating_add(crossings.len());
            for (slot, crossing) in (count..end.min(out.len())).zip(crossings) {
                out.set(slot, CrowdCrossing { crossing, follower: index as u32, reserved: 0 });
            }
            count = end;
            Ok(())
        };
        if crowd.travels.len() <= FEW {
            (0..crowd.travels.len()).try_for_each(cross)?;
        } else {
            let mut moved = Moved::default();
            let chunks = crowd.travels.chunks(CHUNK).zip(crowd.speeds.chunks(CHUNK));
            for (first, (travels, speeds)) in (0..).step_by(CHUNK).zip(chunks) {
                self.take(travels, speeds, &[0.0; CHUNK], &mut moved);
                let steps = travels.iter().zip(speeds).zip(&moved.distances);
                for (index, ((&travel, &speed), &distance)) in (first..).zip(steps) {
                    let reach = (speed * self.dt).abs() + self.course.blur(travel);
                    if !buckets.is_clear(distance - reach, distance + reach) {
                        cross(index)?;
                    }
                }
            }
        }
        *total = count;
        let capacity = out.len();
        ensure!(
            count <= capacity,
            BufferTooSmall,
            "the step has {count} crossings, but capacity is {capacity}: no follower was moved"
        );
        Ok(())
    }
}

/// They take half of the stack that a query may use.
const MAX_BUCKETS: usize = 2048;

/// Markers by equal buckets of distance. Unlike a table's index, it allocates nothing.
struct Buckets<'a> {
    markers: &'a [f64],
    /// How many markers are in earlier buckets.
    firsts: &'a [u32],
    per_unit: f64,
    length: f64,
}

impl<'a> Buckets<'a> {
    /// There are fewer buckets than `searches`, so that a small crowd pays little.
    #[inline(always)]
    fn new(
        markers: &'a [f64],
        length: f64,
        searches: usize,
        firsts: &'a mut ArrayVec<u32, { MAX_BUCKETS + 1 }>,
    ) -> Self {
        let last = searches.clamp(1, MAX_BUCKETS) - 1;
        let per_unit = Some(last as f64 / length).filter(|rate| rate.is_finite()).unwrap_or(0.0);
        let empty = Self { markers, firsts: &[], per_unit, length };
        firsts.extend(std::iter::repeat_n(0, last + 2));
        for (count, &marker) in (1..=u32::MAX).zip(markers) {
            firsts[empty.of(held(marker, 0.0, length)) + 1] = count;
        }
        for bucket in 0..=last {
            firsts[bucket + 1] = firsts[bucket + 1].max(firsts[bucket]);
        }
        Self { firsts, ..empty }
    }

    /// The bucket of a distance on the path.
    #[inline(always)]
    fn of(&self, distance: f64) -> usize {
        (distance * self.per_unit + ROUNDER).to_bits() as usize % MAX_BUCKETS
    }

    /// Whether there is surely no marker or end from `low` to `high`, as holds for most steps.
    #[inline(always)]
    fn is_clear(&self, low: f64, high: f64) -> bool {
        low > 0.0
            && high < self.length
            && self.firsts[self.of(low)] == self.firsts[self.of(high) + 1]
    }

    #[inline(always)]
    fn count_below(&self, distance: f64) -> usize {
        let [first, end] = [0, 1].map(|next| self.firsts[self.of(distance) + next] as usize);
        first + self.markers[first..end].partition_point(|&marker| marker < distance)
    }
}
