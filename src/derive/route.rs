//! Slices, reverses and routes: paths made of stretches of others.

use glam::DVec3;

use super::draft::Draft;
use super::fit::{Sample, Source};
use super::stops::{motion, position, smooth_spans};
use crate::curve::{Form, Link, MAX_SEGMENTS, Segment, Turn};
use crate::error::{Result, check_finite, check_limit, ensure};
use crate::math::{held, lesser, norm};
use crate::path::Path;

/// What rounding does to a segment's length when it is cut or turned round, over its size.
const TRIM_NOISE: f64 = 16.0 * f64::EPSILON;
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
        Draft::bake(&[self], self.is_closed(), &|draft| {
            (0..self.curve().segment_count()).rev().try_for_each(|index| {
                let [start, end] = self.segment_ends(index);
                self.add_segment(draft, index, [1.0, 0.0], Link::even(0, end, start), 0.0)
            })
        })
    }

    /// A route along each of `parts` in turn, baked with the options of the first. A straight
    /// bridge crosses each gap, and so closes the route if it is `closed`. A gap of under a
    /// millionth of a segment is closed up without one, where the tolerance allows.
    pub fn join(parts: &[&Self], closed: bool) -> Result<Self> {
        ensure!(!parts.is_empty(), InvalidArgument, "count is 0, but a route needs a part");
        let segments = parts.iter().map(|part| part.curve().segment_count());
        check_limit("segments", segments.fold(0, usize::saturating_add), MAX_SEGMENTS)?;
        let tolerance = parts[0].options().tolerance.unwrap_or(f64::INFINITY);
        let slack = tolerance / (8 * parts.len()) as f64;
        Draft::bake(parts, closed, &|draft| {
            for (parent, part) in (0..).zip(parts) {
                for index in 0..part.curve().segment_count() {
                    let [start, end] = part.segment_ends(index);
                    part.add_segment(
                        draft,
                        index,
                        [0.0, 1.0],
                        Link::even(parent, start, end),
                        0.0,
                    )?;
                }
                let next = parts.get(parent as usize + 1).or(parts.first().filter(|_| closed));
                if let Some(next) = next {
                    let link = Link::even(parent, part.length(), part.length());
                    bridge(draft, next.curve().position(0.0), slack, link)?;
                }
            }
            Ok(())
        })
    }

    /// Adds what lies between two distances in 0..=length. Its links count on from `lap`.
    fn add_stretch(&self, draft: &mut Draft, from: f64, to: f64, lap: f64) -> Result<()> {
        let (first, entry) = self.curve().locate(self.parameter(from));
        let (last, exit) = match self.curve().locate(self.parameter(to)) {
            (index, 0.0) if index > first => (index - 1, 1.0),
            place => place,
        };
        (first..=last).try_for_each(|index| {
            let [start, end] = self.segment_ends(index);
            let (entry, start) = if index == first { (entry, from) } else { (0.0, start) };
            let (exit, end) = if index == last { (exit, to) } else { (1.0, end) };
            let link = Link::even(0, lap + start, lap + end);
            self.add_segment(draft, index, [entry, exit], link, lap)
        })
    }

    /// Adds one segment from t = `from` to `to`: exactly, unless it is a trajectory's.
    fn add_segment(
        &self,
        draft: &mut Draft,
        index: usize,
        [from, to]: [f64; 2],
        link: Link,
        lap: f64,
    ) -> Result<()> {
        let segment = self.curve().segment(index);
        let (span, noise) = (to - from, TRIM_NOISE * segment.size());
        let [_, velocity, acceleration] = motion(&segment, from);
        let mut shifted;
        let form = match segment.form {
            Form::Swing { .. } => {
                let sample = |t: f64| {
                    let distance = lap + self.table().distance_in(self.curve(), index, t);
                    Sample { point: motion(&segment, t)[0], distance, noise }
                };
                let (origin, scale) = (segment.start, self.length());
                let source = Source {
                    origin,
                    scale,
                    parent: link.parent,
                    sample: &sample,
                    between: &|_, _| false,
                };
                return smooth_spans(&segment, from, to)
                    .try_for_each(|[from, to]| source.fit(draft, from, to));
            }
            whole if span == 1.0 => return draft.push(Segment { form: whole, ..segment }, link),
            Form::Line if span == -1.0 => Form::Line,
            // Rounded ends would not give the direction of a very short piece.
            Form::Line => Form::Cubic([velocity * span, DVec3::ZERO, DVec3::ZERO]),
            Form::Cubic(mut terms) => {
                restrict(&mut terms, from, span);
                Form::Cubic(terms)
            }
            Form::Arc(Turn { angle, .. }) => Form::Arc(Turn {
                leave: velocity * span,
                bend: acceleration * (span * span),
                angle: held(angle * span.abs(), Turn::SLIGHTEST, angle),
            }),
            Form::Polynomial(terms) => {
                shifted = *terms;
                restrict(&mut shifted, from, span);
                Form::Polynomial(&shifted)
            }
        };
        draft.drift += noise;
        draft.push(
            Segment { start: position(&segment, from), end: position(&segment, to), form },
            link,
        )
    }
}

/// Makes the coefficients of t, t² and so on into those of u, where t = `from` + `span` u.
#[inline(never)]
fn restrict(terms: &mut [DVec3], from: f64, span: f64) {
    for pass in 0..terms.len() {
        for k in (pass.saturating_sub(1)..terms.len() - 1).rev() {
            terms[k] += terms[k + 1] * from;
        }
    }
    let mut power = 1.0;
    for term in terms {
        power *= span;
        *term *= power;
    }
}

/// Takes a route on to `end`.
fn bridge(draft: &mut Draft, end: DVec3, slack: f64, link: Link) -> Result<()> {
    let start = draft.end().unwrap_or(end);
    let gap = norm(end - start);
    if gap > lesser(1e-6 * draft.last_chord(), slack) + 8.0 * f64::EPSILON * norm(end) {
        return draft.push(Segment { start, end, form: Form::Line }, link);
    }
    draft.move_end(end);
    draft.drift += 2.0 * gap;
    Ok(())
}
