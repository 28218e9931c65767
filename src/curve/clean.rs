//! A curve without its wiggles, as a list of smooth spans.
//!
//! Editors leave handles that are almost zero, points that are almost repeated and lines that are
//! almost straight. Each turns the tangent sharply while the curve goes nowhere, and a lane or a
//! transported frame would magnify that turn. `docs/derived.md` states the rules.

use std::iter::successors;

use glam::DVec3;

use super::span::{STOPPED, longest};
use super::{Curve, DEGREE, Form, Segment, Span, TINY};
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::{angle_between, gain, greater, held, lesser, norm, unit};

/// A change of direction below this many radians is a kink. From it up, it is a corner.
pub(crate) const CORNER_ANGLE: f64 = 0.01;

/// With no tolerance, a segment is fitted to this share of its length.
const DEFAULT_TOLERANCE: f64 = 1e-6;
/// What a few operations in floats can do to a point, as a share of its distance from the origin.
const FLOAT_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// The most that is put down to floats, as a share of the adjoining segments.
const MOST_ROUNDING: f64 = 1e-4;
/// The most that any tolerance makes a wiggle, as a share of the adjoining segments.
const MOST_STRAY: f64 = 0.05;
/// Above this share of its size, a segment's speed needs no special care.
pub(crate) const SLOW: f64 = 0.01;
/// The most segments in one wiggle, which keeps the search linear.
const LONGEST_WIGGLE: usize = 32;

/// How far the curve may stray near `point` without turning, beside segments of this `length`.
pub(crate) fn wiggle_size(tolerance: Option<f64>, point: DVec3, length: f64) -> f64 {
    let tolerance = tolerance.unwrap_or(DEFAULT_TOLERANCE * length);
    greater(lesser(tolerance, MOST_STRAY * length), rounding(point, length))
}

/// What floats can explain near `point`, beside segments of this `length`.
fn rounding(point: DVec3, length: f64) -> f64 {
    lesser(FLOAT_ROUNDING * (norm(point) + length), MOST_ROUNDING * length)
}

impl Curve {
    /// The spans in order. Where a wiggle is left out, there is a gap between two. A curve of no
    /// length has none.
    pub(crate) fn clean_spans(
        &self,
        tolerance: Option<f64>,
    ) -> Result<List<Span<'_>>, OutOfMemory> {
        let whole = |index: usize| Span::whole(index, self.segment(index));
        let mut segments = (0..self.segment_count()).map(whole).collect_list()?;
        segments.retain(|span| span.segment.size() >= TINY);
        for Span { segment, .. } in segments.iter_mut() {
            clean_cubic(segment, wiggle_size(tolerance, segment.start, extent(segment)));
        }
        let mut segments = Segments { spans: segments, closed: self.is_closed(), tolerance };
        segments.straighten_lines();
        segments.drop_short_segments()?;

        let mut spans = List::with_capacity(segments.spans.len())?;
        for whole @ Span { segment, .. } in segments.spans {
            split_at_stops(
                whole,
                wiggle_size(tolerance, segment.start, extent(&segment)),
                &mut spans,
            )?;
        }
        spans.iter_mut().for_each(|span| span.find_stops());
        let mut arriving =
            spans.last().filter(|_| self.is_closed()).map(|last| last.tangent(last.to));
        for span in spans.iter_mut() {
            let leaving = span.tangent(span.from);
            span.reverses =
                arriving.is_some_and(|arriving| norm(arriving + leaving) < CORNER_ANGLE);
            arriving = Some(span.tangent(span.to));
        }
        Ok(spans)
    }
}

/// The length of a polygon drawn in the segment: a little under its own.
pub(crate) fn extent(segment: &Segment) -> f64 {
    if segment.is_plainly_straight() {
        return norm(segment.end - segment.start);
    }
    segment.polygon_length(4 * segment.stretches() as u32)
}

/// Zeroes a handle that is all but zero, and straightens a slow cubic that is all but straight.
fn clean_cubic(segment: &mut Segment, allowed: f64) {
    let Form::Cubic([a, b, c]) = segment.form else { return };
    if is_never_slow(segment) {
        return;
    }
    // A velocity of v at an end moves the cubic by at most 4v/27.
    let zeroed =
        |velocity: DVec3| if norm(velocity) > 6.75 * allowed { velocity } else { DVec3::ZERO };
    let (chord, given) = (a + b + c, [a, a + 2.0 * b + 3.0 * c]);
    let mut velocities = given.map(zeroed);
    if let Some(along) = unit(chord).or(unit(longest(&velocities))) {
        let straight = velocities.map(|velocity| along * velocity.dot(along));
        if (0..2).map(|end| norm(given[end] - straight[end])).sum::<f64>() <= 6.75 * allowed {
            velocities = straight;
        }
    }
    if velocities != given {
        segment.form = Segment::hermite(DVec3::ZERO, chord, velocities[0], velocities[1]).form;
    }
}

/// A quick test that a segment is nowhere slow: its velocity's hull is well along its chord.
fn is_never_slow(segment: &Segment) -> bool {
    let Form::Cubic([a, b, c]) = segment.form else { return matches!(segment.form, Form::Line) };
    let ahead = (a + b + c) * gain(segment.size());
    let least = SLOW * segment.size() * ahead.abs().element_sum();
    [a, a + b, a + 2.0 * b + 3.0 * c].iter().all(|control| control.dot(ahead) > least)
}

/// Whole segments, among which a wiggle may take up several.
struct Segments<'a> {
    spans: List<Span<'a>>,
    closed: bool,
    tolerance: Option<f64>,
}

impl<'a> Segments<'a> {
    /// The span at a place that may be past either end of a closed segments.
    fn get(&self, place: isize) -> Option<&Span<'a>> {
        let count = self.spans.len() as isize;
        self.spans.get(if self.closed { place.rem_euclid(count) } else { place } as usize)
    }

    /// How much less the tangent turns if it goes by way of `shortcut`, and not through `run`.
    fn turning_saved(&self, first: isize, end: isize, shortcut: Option<DVec3>) -> f64 {
        let before = self.get(first - 1).map(|span| span.tangent(1.0));
        let after = self.get(end).map(|span| span.tangent(0.0));
        let within = (first..end).filter_map(|place| self.get(place));
        let within = within.flat_map(|span| [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| span.tangent(t)));
        turning(before.into_iter().chain(within).chain(after))
            - turning([before, shortcut, after].into_iter().flatten())
    }

    /// Lays each run of lines that zigzags about its chord along that chord.
    fn straighten_lines(&mut self) {
        let mut first = 0;
        while first < self.spans.len() {
            let ends = first + 2..=self.spans.len().min(first + LONGEST_WIGGLE);
            let near_chord = ends.take_while(|&end| self.is_near_chord(first, end));
            let zigzags = |&end: &usize| {
                let chord = unit(self.spans[end - 1].segment.end - self.spans[first].segment.start);
                self.has_corner(first, end)
                    && self.turning_saved(first as isize, end as isize, chord) >= CORNER_ANGLE
            };
            let Some(end) = near_chord.last().filter(zigzags) else {
                first += 1;
                continue;
            };
            let (start, chord) = self.chord(first, end);
            let (direction, mut covered) = (unit(chord).unwrap_or_default(), 0.0);
            for (place, Span { segment, .. }) in (first + 1..).zip(&mut self.spans[first..end]) {
                let reached = held((segment.end - start).dot(direction), covered, norm(chord));
                let reached = if place < end { reached } else { norm(chord) };
                let form = Form::Cubic([direction * (reached - covered), DVec3::ZERO, DVec3::ZERO]);
                let [start, end] = [covered, reached].map(|along| start + direction * along);
                (*segment, covered) = (Segment { start, end, form }, reached);
            }
            first = end;
        }
        self.spans.retain(|span| span.segment.size() >= TINY);
    }

    fn chord(&self, first: usize, end: usize) -> (DVec3, DVec3) {
        let start = self.spans[first].segment.start;
        (start, self.spans[end - 1].segment.end - start)
    }

    fn has_corner(&self, first: usize, end: usize) -> bool {
        let mut pairs = self.spans[first..end].windows(2);
        pairs.any(|pair| angle_between(pair[0].tangent(1.0), pair[1].tangent(0.0)) >= CORNER_ANGLE)
    }

    /// Whether the spans are all lines, and go along their chord to within a wiggle.
    fn is_near_chord(&self, first: usize, end: usize) -> bool {
        let (run, (start, chord)) = (&self.spans[first..end], self.chord(first, end));
        if !run.iter().all(|span| is_line(&span.segment)) {
            return false;
        }
        let longest = run.iter().map(|span| extent(&span.segment)).fold(0.0, greater);
        let (allowed, mut covered) = (wiggle_size(self.tolerance, start, longest), 0.0);
        unit(chord).is_some_and(|direction| {
            run.iter().all(|span| {
                let offset = span.segment.end - start;
                covered = held(offset.dot(direction), covered, norm(chord));
                norm(offset - direction * covered) <= allowed
            })
        })
    }

    /// Leaves out each run of short segments that turns aside and back between longer ones.
    fn drop_short_segments(&mut self) -> Result<(), OutOfMemory> {
        let count = self.spans.len() as isize;
        let (mut dropped, mut first) = (List::filled(false, self.spans.len())?, 0);
        while first < count {
            let end = self.end_of_short_run(first).filter(|&end| {
                end - first < count && self.turning_saved(first, end, None) >= CORNER_ANGLE
            });
            (first..end.unwrap_or(first))
                .for_each(|place| dropped[(place % count) as usize] = true);
            first = end.unwrap_or(first) + 1;
        }
        let mut dropped = dropped.into_iter();
        self.spans.retain(|_| dropped.next() == Some(false));
        Ok(())
    }

    /// The end of the run from `first` that the curve can do without, if there is one: it stays at
    /// one point, or goes straight on between neighbours that point the same way.
    fn end_of_short_run(&self, first: isize) -> Option<isize> {
        let (before, start) = (self.get(first - 1), self.get(first)?.segment.start);
        let length = |span: Option<&Span>| span.map_or(0.0, |span| extent(&span.segment));
        let (mut own, mut found) = (0.0, None);
        for end in first + 1..=first + LONGEST_WIGGLE as isize {
            let Some(last) = self.get(end - 1) else { break };
            own += length(Some(last));
            let after = self.get(end);
            let adjoining = greater(length(before), length(after));
            if own > MOST_STRAY * adjoining {
                // Only at an open start can a later neighbour still make the run short.
                if before.is_some() { break } else { continue }
            }
            let allowed = wiggle_size(self.tolerance, start, adjoining);
            let goes_straight_on = |(before, after): (&Span, &Span)| {
                let ahead = before.tangent(1.0);
                let strays = |point: DVec3| norm(point - ahead * greater(point.dot(ahead), 0.0));
                let run = (first..end).filter_map(|place| self.get(place));
                let mut points =
                    run.flat_map(|span| [0.25, 0.5, 0.75, 1.0].map(|t| span.segment.position(t)));
                angle_between(ahead, after.tangent(0.0)) < CORNER_ANGLE
                    && points.all(|point| strays(point - start) <= allowed)
            };
            if own <= allowed || before.zip(after).is_some_and(goes_straight_on) {
                found = Some(end);
            }
        }
        found
    }
}

fn is_line(segment: &Segment) -> bool {
    segment.is_plainly_straight()
        || matches!(segment.form, Form::Cubic([_, b, c]) if b == DVec3::ZERO && c == DVec3::ZERO)
}

fn turning(mut tangents: impl Iterator<Item = DVec3>) -> f64 {
    let mut last = tangents.next().unwrap_or_default();
    tangents.map(|next| angle_between(std::mem::replace(&mut last, next), next)).sum()
}

/// Adds a segment's spans. They are split where it is slow or not smooth, and leave out each hairpin
/// that fits within `allowed`.
fn split_at_stops<'a>(
    whole: Span<'a>,
    allowed: f64,
    spans: &mut List<Span<'a>>,
) -> Result<(), OutOfMemory> {
    let segment = &whole.segment;
    if is_never_slow(segment) || segment.is_plainly_straight() {
        return spans.push(whole);
    }
    let (mut from, count) = (0.0, spans.len());
    let mut split_at = |t: f64| {
        let half_width = hairpin_width(segment, t, allowed);
        if t - half_width > from {
            spans.push(Span { from, to: t - half_width, ..whole })?;
        }
        from = greater(t + half_width, from);
        Ok(())
    };
    split_at(0.0)?;
    for [from, to] in segment.smooth_stretches(0.0, 1.0) {
        let mut start = from;
        for end in inflections_of_speed(segment).into_iter().flatten().chain([to]) {
            let later = |&t: &f64| segment.slow_point(t, end);
            let slowest =
                successors(later(&std::mem::replace(&mut start, end)), later).take(DEGREE);
            slowest.filter(|&t| speed_share(segment, t) <= SLOW).try_for_each(&mut split_at)?;
        }
        split_at(to)?;
    }
    if spans.len() == count { spans.push(whole) } else { Ok(()) }
}

/// Where a cubic's squared speed changes its convexity, ascending. No two minima lie between a pair
/// of these, however close they are.
fn inflections_of_speed(segment: &Segment) -> [Option<f64>; 2] {
    let Form::Cubic(terms) = segment.form else { return [None; 2] };
    let [a, b, c] = terms.map(|term| term * gain(segment.size()));
    let (square, half_linear, constant) =
        (27.0 * c.dot(c), 9.0 * b.dot(c), 2.0 * b.dot(b) + 3.0 * a.dot(c));
    let discriminant = half_linear * half_linear - square * constant;
    if discriminant <= 0.0 || square < 1e-30 {
        return [None; 2];
    }
    [-1.0, 1.0].map(|sign| {
        Some((sign * discriminant.sqrt() - half_linear) / square).filter(|&t| t > 0.0 && t < 1.0)
    })
}

fn speed_share(segment: &Segment, t: f64) -> f64 {
    segment.velocity(t).abs().max_element() / segment.size()
}

/// How much of t to leave out on each side of a place where the curve all but stops.
///
/// With velocity v and acceleration a there, the tangent turns within about v/a of t. What is left
/// of that turn at τ is v/(aτ), and is no more than the curve's own once τ is the root of v/a.
fn hairpin_width(segment: &Segment, t: f64, allowed: f64) -> f64 {
    let [_, speed, acceleration] = segment.derivatives(t).map(norm);
    if !(STOPPED..=SLOW).contains(&speed_share(segment, t)) || acceleration < TINY {
        return 0.0;
    }
    let turn = speed / acceleration;
    let width = lesser((allowed / acceleration).sqrt(), 4.0 * turn.sqrt());
    if turn < 0.25 * width { lesser(width, 0.1 / segment.stretches() as f64) } else { 0.0 }
}
