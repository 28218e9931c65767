//! Crowds: one call moves many followers and writes their transforms.

use bytemuck::{Pod, Zeroable};

use super::follower::{Course, Wrap};
use super::markers::{Crossing, Markers};
use crate::error::{Item, Result, check_count, check_finite, check_limit, check_number, ensure};
use crate::math::MAX_COORDINATE;
use crate::path::{BLOCK, Path, Placement, Placer};
use crate::simd::dispatch;
use crate::strided::Strided;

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
        self.advance_into(crowd, dt, options, out.into(), None)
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
        self.advance_into(crowd, dt, options, out.into(), Some(events))
    }

    pub(crate) fn advance_into<T: Pod>(
        &self,
        crowd: Crowd,
        dt: f64,
        options: &CrowdOptions,
        mut out: Strided<T>,
        events: Option<CrowdEvents>,
    ) -> Result<()> {
        options.placement.check(&out, crowd.travels.len())?;
        self.advance(crowd, dt, options, events, &mut |placer| placer.write(&mut out))
    }

    /// Not generic, so that there is one copy of it whatever is written.
    fn advance(
        &self,
        crowd: Crowd,
        dt: f64,
        options: &CrowdOptions,
        events: Option<CrowdEvents>,
        write: &mut dyn FnMut(&Placer),
    ) -> Result<()> {
        let count = crowd.travels.len();
        check_count("speeds", crowd.speeds.len(), count)?;
        if !crowd.lanes.is_empty() {
            check_count("lanes", crowd.lanes.len(), count)?;
        }
        check_finite("dt", dt)?;
        let step = Step { course: self.course(options.wrap), dt, turns: !options.face_tangent };
        if let Some(events) = events {
            step.report(&crowd, events)?;
        }

        let mut placer = Placer::new(self, &options.placement);
        let (mut moved, mut outcome) = (Moved::default(), Ok(()));
        for (first, travels) in (0..).step_by(BLOCK).zip(crowd.travels.chunks_mut(BLOCK)) {
            let (items, count) = (first..first + travels.len(), travels.len());
            let speeds = &crowd.speeds[items.clone()];
            let lanes = crowd.lanes.get(items).unwrap_or(&[0.0; BLOCK][..count]);
            let sound = dispatch!(_ => step.take(travels, speeds, lanes, &mut moved));
            if !sound && outcome.is_ok() {
                outcome = (0..count).try_for_each(|index| {
                    step.check(first + index, travels[index], speeds[index], lanes[index])
                });
            }
            travels.copy_from_slice(&moved.travels[..count]);
            placer.place(&moved.distances[..count], &moved.lanes, &moved.facings);
            write(&placer);
        }
        outcome
    }
}

/// One block of followers after a step.
#[repr(align(64))]
struct Moved {
    travels: [f64; BLOCK],
    distances: [f64; BLOCK],
    lanes: [f64; BLOCK],
    facings: [f64; BLOCK],
}

impl Default for Moved {
    fn default() -> Self {
        let zeros = [0.0; BLOCK];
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
    fn check(self, index: usize, travel: f64, speed: f64, lane: f64) -> Result<()> {
        check_finite(Item("travels", index), travel)?;
        self.course.check(Item("travels", index), travel)?;
        check_finite(Item("speeds", index), speed)?;
        check_number(Item("lanes", index), lane)?;
        let (name, next) =
            (format_args!("travels[{index}] after the step"), self.next(travel, speed, lane).0);
        check_finite(name, next)?;
        self.course.check(name, next)
    }

    /// Returns whether every follower could move.
    #[inline(always)]
    fn take(self, travels: &[f64], speeds: &[f64], lanes: &[f64], moved: &mut Moved) -> bool {
        let mut refused = 0u64;
        for index in 0..travels.len().min(speeds.len()).min(lanes.len()).min(BLOCK) {
            let (travel, speed, lane) = (travels[index], speeds[index], lanes[index]);
            let (next, sound) = self.next(travel, speed, lane);
            let progress = self.course.progress(if sound { next } else { travel });
            let backwards = (progress.heading < 0.0) != (speed < 0.0);
            moved.travels[index] = if sound { progress.travel } else { travel };
            moved.distances[index] = progress.distance;
            moved.lanes[index] = if sound { lane } else { 0.0 };
            moved.facings[index] = if backwards & self.turns { -1.0 } else { 1.0 };
            refused |= u64::from(!sound);
        }
        refused == 0
    }

    /// Whether no marker or end is within a step either way, with room for rounding. It holds for
    /// most followers, and costs far less than the exact rule.
    #[inline(always)]
    fn is_far_from(self, markers: &[f64], from: f64, to: f64) -> bool {
        let (distance, length) = (self.course.progress(from).distance, self.course.length);
        let reach = (to - from).abs() + 1e-14 * (from.abs() + length);
        let (low, high) = (distance - reach, distance + reach);
        let next = markers.get(markers.partition_point(|&marker| marker < low));
        (low > 0.0) & (high < length) & next.is_none_or(|&marker| high < marker)
    }

    /// Writes the crossings that the step would make, and fails if they do not all fit.
    fn report(self, crowd: &Crowd, events: CrowdEvents) -> Result<()> {
        let CrowdEvents { markers, crossings: mut out, total } = events;
        check_limit("followers", crowd.travels.len(), u32::MAX as usize)?;
        let (checked, mut count) = (Markers::new(self.course, markers)?, 0usize);
        for (index, (&travel, &speed)) in crowd.travels.iter().zip(crowd.speeds).enumerate() {
            let lane = crowd.lanes.get(index).copied().unwrap_or(0.0);
            let (next, true) = self.next(travel, speed, lane) else { continue };
            if self.is_far_from(markers, travel, next) {
                continue;
            }
            let crossings = checked.crossings(travel, next);
            let end = count.saturating_add(crossings.len());
            for (slot, crossing) in (count..end.min(out.len())).zip(crossings) {
                out.set(slot, CrowdCrossing { crossing, follower: index as u32, reserved: 0 });
            }
            count = end;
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
