//! The markers that a step crosses.
//!
//! Every pass of every marker has a place in one endless sequence, ordered by travel. A travel
//! cuts that sequence in two, and a step's crossings are what lies between its two cuts. So they
//! cannot depend on how a motion is divided into steps.

use std::iter::FusedIterator;

use super::follower::{Course, Wrap};
use crate::error::{Error, Item, Result, check_limit, error};
use crate::numeric::held;
use crate::runtime::Path;

/// One pass of one marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Crossing {
    /// The travel at which the marker stands on this pass.
    pub travel: f64,
    /// Its index among the markers.
    pub marker: u32,
    /// 1 towards the path's end, or -1 towards its start: the sign of the step times the heading
    /// just below `travel`.
    pub direction: i32,
}

impl Path {
    /// The markers crossed between travel `from` and travel `to`, in the order met. Laps are
    /// counted, not walked: the iterator knows its `len` at once.
    ///
    /// - `markers` are distances that never descend. One outside `0..=length` stands at the nearer
    ///   end. Equal ones each fire, and on a loop one at the length fires just before one at 0.
    /// - A marker at travel m is crossed when `travel >= m` changes, so a follower exactly on a
    ///   marker is past it. One at a turning point fires once a turn.
    /// - When clamping, a marker at 0 fires on setting off and on coming home.
    ///
    /// Both travels must be ones that [`Self::wrap`] accepts.
    #[inline]
    pub fn crossings<'a>(
        &self,
        wrap: Wrap,
        from: f64,
        to: f64,
        markers: &'a [f64],
    ) -> Result<Crossings<'a>> {
        check_order(markers)?;
        self.course(wrap).crossings(markers, from, to)
    }

    /// [`Self::crossings`] of the path's own [`Self::markers`], which need no checking.
    #[inline]
    pub fn stored_crossings(&self, wrap: Wrap, from: f64, to: f64) -> Result<Crossings<'_>> {
        self.course(wrap).crossings(self.markers(), from, to)
    }
}

/// Markers known to be in order, on the course that they are crossed on.
#[derive(Clone, Copy, Debug)]
struct Markers<'a> {
    course: Course,
    distances: &'a [f64],
    /// How many markers open an even lap and an odd one at a turning point. They belong to the
    /// lap before.
    shared: [usize; 2],
}

/// A place in the sequence: `slot` markers of `lap` are behind it.
#[derive(Clone, Copy, Debug)]
struct Cut {
    lap: i64,
    slot: usize,
}

#[inline]
pub(super) fn check_order(distances: &[f64]) -> Result<()> {
    check_limit("markers", distances.len(), u32::MAX as usize)?;
    // With no early exit, it vectorises.
    let pairs = distances.iter().zip(distances.get(1..).unwrap_or_default());
    let first_is_number = !distances.first().is_some_and(|first| first.is_nan());
    match pairs.fold(first_is_number, |ordered, (before, after)| ordered & (before <= after)) {
        true => Ok(()),
        false => Err(order_error(distances)),
    }
}

impl Course {
    /// More than rounding can move a marker, or a follower near `travel`.
    #[inline(always)]
    pub(super) fn blur(self, travel: f64) -> f64 {
        1e-14 * (travel.abs() + self.length)
    }

    /// For `distances` that never descend.
    #[inline(always)]
    fn crossings(self, distances: &[f64], from: f64, to: f64) -> Result<Crossings<'_>> {
        self.crossings_by(distances, from, to, |low| {
            distances.partition_point(|&distance| distance < low)
        })
    }

    /// The same, where `count_below` tells how many of them are less than a distance on the path.
    #[inline(always)]
    pub(super) fn crossings_by(
        self,
        distances: &[f64],
        from: f64,
        to: f64,
        count_below: impl Fn(f64) -> usize,
    ) -> Result<Crossings<'_>> {
        self.check("from", from)?;
        self.check("to", to)?;
        let markers = Markers::new(self, distances);
        let (start, end) = (markers.cut(from, &count_below), markers.cut(to, &count_below));
        let forwards = from <= to;
        let (first, last) = if forwards { (start, end) } else { (end, start) };
        Ok(Crossings { markers, cut: start, forwards, remaining: markers.count(first, last) })
    }
}

impl<'a> Markers<'a> {
    #[inline(always)]
    fn new(course: Course, distances: &'a [f64]) -> Self {
        let shared = match course.wrap {
            Wrap::PingPong => [
                distances.partition_point(|&distance| distance <= 0.0),
                distances.len() - distances.partition_point(|&distance| distance < course.length),
            ],
            _ => [0, 0],
        };
        Self { course, distances, shared }
    }

    /// Where `travel` divides the sequence. `count_below` is as in [`Course::crossings_by`].
    #[inline(always)]
    fn cut(&self, travel: f64, count_below: impl Fn(f64) -> usize) -> Cut {
        let Self { course, distances, .. } = *self;
        if course.wrap == Wrap::Clamp {
            let slot = match travel {
                _ if travel <= 0.0 || course.length == 0.0 => 0,
                _ if travel >= course.length => distances.len(),
                _ => count_below(travel.next_up()),
            };
            return Cut { lap: 0, slot };
        }
        // The distance finds the slot, unless a marker is at it or rounding moves one across it.
        let progress = course.progress(travel);
        let (lap, returning) = (progress.lap, progress.heading < 0.0);
        let is_below = |&distance: &f64| (self.travel_at(lap, distance) <= travel) != returning;
        let mut below = count_below(progress.distance);
        if distances.get(below).is_some_and(is_below)
            || !distances[..below].last().is_none_or(is_below)
        {
            below = distances.partition_point(is_below);
        }
        Cut { lap, slot: if returning { distances.len() - below } else { below } }
    }

    /// How many crossings lie between two cuts, up to `usize::MAX`.
    #[inline(always)]
    fn count(&self, first: Cut, last: Cut) -> usize {
        if first.lap == last.lap {
            return last.slot - first.slot;
        }
        let rank = |Cut { lap, slot }| {
            let [even, odd] = self.shared.map(|shared| shared as i128);
            i128::from(lap) * self.distances.len() as i128 + slot as i128
                - i128::from(lap >> 1) * even
                - i128::from((lap - 1) >> 1) * odd
        };
        usize::try_from(rank(last) - rank(first)).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    fn first_slot(&self, lap: i64) -> usize {
        if lap & 1 == 0 { self.shared[0] } else { self.shared[1] }
    }

    /// The index of the marker just after `cut`.
    #[inline(always)]
    fn marker(&self, cut: Cut) -> usize {
        match self.course.is_returning(cut.lap as f64) {
            true => self.distances.len() - 1 - cut.slot,
            false => cut.slot,
        }
    }

    #[inline(always)]
    fn travel_at(&self, lap: i64, distance: f64) -> f64 {
        self.course.travel_at(lap as f64, held(distance, 0.0, self.course.length))
    }
}

#[cold]
fn order_error(distances: &[f64]) -> Error {
    if let Some(index) = distances.iter().position(|distance| distance.is_nan()) {
        return error!(NotFinite, "{} is not finite: NaN", Item("markers", index));
    }
    let index = distances.windows(2).take_while(|pair| pair[0] <= pair[1]).count() + 1;
    let (name, before, after) = (Item("markers", index), distances[index - 1], distances[index]);
    error!(InvalidArgument, "{name} is {after}, after {before}: markers must never descend")
}

/// The crossings of one step, in the order met. There are at most `usize::MAX`.
#[derive(Clone, Debug)]
pub struct Crossings<'a> {
    markers: Markers<'a>,
    cut: Cut,
    forwards: bool,
    remaining: usize,
}

impl Iterator for Crossings<'_> {
    type Item = Crossing;

    #[inline]
    fn next(&mut self) -> Option<Crossing> {
        self.remaining = self.remaining.checked_sub(1)?;
        let Self { markers, cut, forwards, .. } = self;
        let slots = markers.distances.len();
        // A lap has no markers of its own if all stand at the turning point that opens it.
        if *forwards {
            while cut.slot == slots {
                *cut = Cut { lap: cut.lap + 1, slot: markers.first_slot(cut.lap + 1) };
            }
        } else {
            while cut.slot == markers.first_slot(cut.lap) {
                *cut = Cut { lap: cut.lap - 1, slot: slots };
            }
            cut.slot -= 1;
        }
        let marker = markers.marker(*cut);
        cut.slot += usize::from(*forwards);

        let travel = markers.travel_at(cut.lap, markers.distances[marker]);
        let lap = cut.lap as f64;
        let lap_below = if travel > lap * markers.course.length { lap } else { lap - 1.0 };
        let direction = if markers.course.is_returning(lap_below) == *forwards { -1 } else { 1 };
        Some(Crossing { travel, marker: marker as u32, direction })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Crossings<'_> {}

impl FusedIterator for Crossings<'_> {}
