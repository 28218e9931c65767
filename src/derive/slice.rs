//! Slices and reverses: paths made of a stretch of another.

use super::draft::{CUT_NOISE, Draft};
use super::fit::{Sample, Source};
use super::weld::Shift;
use crate::curve::{Form, Link};
use crate::error::{Result, check_finite, ensure};
use crate::numeric::{angle_between, greater, held, lesser, norm};
use crate::runtime::Path;

/// How far a cut may be from the distance that was asked for, as a share of that distance.
const CUT_ERROR: f64 = 4e-12;

impl Path {
    /// The open path from distance `from` to `to`. On an open path both are clamped, and `to` may
    /// not come first. On a closed one it runs forwards, across the seam if need be, for at most
    /// one lap.
    pub fn slice(&self, from: f64, to: f64) -> Result<Self> {
        check_finite("from", from)?;
        check_finite("to", to)?;
        let length = self.length();
        let [start, mut end] = [from, to].map(|distance| self.table().within(distance));
        let mut crosses = false;
        if self.is_closed() && length > 0.0 {
            let rounding = 4.0 * f64::EPSILON * (from.abs() + length);
            ensure!(
                to - from <= length + rounding,
                InvalidArgument,
                "from is {from} and to is {to}, which is more than one lap of {length}"
            );
            if to - from >= length - rounding {
                (end, crosses) = (start, true);
            } else {
                crosses = end < start;
            }
        } else {
            ensure!(
                from <= to || self.is_closed(),
                InvalidArgument,
                "to is {to}, which is before from, {from}: slice forwards, then reverse"
            );
        }
        Draft::bake(&[self], false, &|draft| {
            draft.drift += lesser(CUT_ERROR * (start + end), self.table().max_error());
            draft.end_leans = [self.lean_at(start, 0), self.lean_at(end, 1)];
            if !crosses {
                return self.add_stretch(draft, start, end, 0.0);
            }
            if start < length {
                self.add_stretch(draft, start, length, 0.0)?;
            }
            if end > 0.0 || start == length {
                self.add_stretch(draft, 0.0, end, length)?;
            }
            Ok(())
        })
    }

    /// The same way, from end to start. Its t is the number of segments less this path's, unless
    /// this is a trajectory. A closed path keeps its seam.
    pub fn reversed(&self) -> Result<Self> {
        let (curve, count) = (self.curve(), self.curve().segment_count());
        Draft::bake(&[self], self.is_closed(), &|draft| {
            let [start_lean, end_lean] = curve.end_leans();
            draft.end_leans = [end_lean, start_lean];
            (0..count).rev().try_for_each(|index| {
                let [start, end] = self.segment_ends(index);
                draft.next_kink = curve.kink_limit(index, (index + 1) % count);
                self.add_segment(draft, index, [1.0, 0.0], Link::even(0, end, start), Shift::NONE)
            })
        })
    }

    /// What offsetting adds to the turn at `distance`, where a slice has its start (0) or end (1).
    fn lean_at(&self, distance: f64, end: usize) -> f64 {
        if !self.is_closed() && distance == [0.0, self.length()][end] {
            return self.curve().end_leans()[end];
        }
        let table = self.table();
        let before = if distance > 0.0 { distance.next_down() } else { self.length() };
        let after = if distance < self.length() { distance } else { 0.0 };
        let [arriving, leaving] = [before, after].map(|at| table.segment_at(at));
        if arriving == leaving && before < after {
            return 0.0;
        }
        let turn = angle_between(self.tangent(before), self.tangent(after));
        0.5 * greater(turn - self.curve().kink_limit(arriving, leaving), 0.0)
    }

    /// Adds what lies between two distances in 0..=length. Its links count on from `lap`.
    fn add_stretch(&self, draft: &mut Draft, from: f64, to: f64, lap: f64) -> Result<()> {
        let (curve, count) = (self.curve(), self.curve().segment_count());
        let (first, entry) = curve.locate(self.parameter(from));
        let (last, exit) = match curve.locate(self.parameter(to)) {
            (index, 0.0) if index > first => (index - 1, 1.0),
            place => place,
        };
        (first..=last).try_for_each(|index| {
            let [start, end] = self.segment_ends(index);
            let (entry, start) = if index == first { (entry, from) } else { (0.0, start) };
            let (exit, end) = if index == last { (exit, to) } else { (1.0, end) };
            draft.next_kink = curve.kink_limit((index + count - 1) % count, index);
            let link = Link::even(0, lap + start, lap + end);
            self.add_segment(draft, index, [entry, exit], link, Shift::NONE)
        })
    }

    /// Adds one segment from t = `from` to `to`: exactly, unless it is a trajectory's or is shifted.
    /// A shifted one is added whole and forwards.
    pub(super) fn add_segment(
        &self,
        draft: &mut Draft,
        index: usize,
        [from, to]: [f64; 2],
        link: Link,
        shift: Shift,
    ) -> Result<()> {
        let (curve, [start, end]) = (self.curve(), self.segment_ends(index));
        let segment = curve.segment(index);
        if shift.is_none() && !matches!(segment.form, Form::Swing { .. }) {
            return draft.push_exact(segment, [from, to], link);
        }
        let distance = |t: f64| self.table().distance_in(curve, index, t);
        let lap =
            if link.from > self.length() || link.to > self.length() { self.length() } else { 0.0 };
        let sample = |t: f64| {
            let [point, velocity, _] = segment.derivatives(t);
            let (distance, speed, noise) =
                (distance(t), norm(velocity), CUT_NOISE * segment.size());
            let sample = Sample {
                point,
                velocity,
                distance: lap + distance,
                speed,
                noise,
                is_cleaned: false,
            };
            shift.apply(sample, distance - start, speed)
        };
        // A chord table's distances do not follow the curve's speed.
        let map_noise = if self.options().chords > 0 { self.table().max_error() } else { 0.0 };
        let (origin, scale, parent) = (segment.start, end - start, link.parent);
        let source = Source { origin, scale, parent, map_noise, sample: &sample };
        let parameter = |along: f64| held(self.parameter(start + along) - index as f64, from, to);
        let mut from = from;
        for to in shift.breaks(end - start)?.into_iter().map(parameter).chain([to]) {
            let mut stretches = segment.smooth_stretches(std::mem::replace(&mut from, to), to);
            stretches.try_for_each(|[from, to]| source.fit(draft, from, to))?;
        }
        Ok(())
    }
}
