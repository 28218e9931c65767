//! Between distance and t, solved on the curve itself within one cell.

use super::Table;
use super::pace::{Motion, Pace, with_pace};
use crate::curve::{Curve, Form, Segment};
use crate::math::{gain, held, lesser};

/// Up to this size, measured as in [`solve`], a step's length follows from its two ends to within
/// rounding.
const SHORT_STEP: f64 = 4e-3;

impl Table {
    /// The curve's t at any distance.
    pub fn parameter(&self, curve: &Curve, distance: f64) -> f64 {
        let distance = self.within(distance);
        if distance == 0.0 || distance == self.length() {
            return if distance == 0.0 { 0.0 } else { curve.segment_count() as f64 };
        }
        let (index, cell, u) = self.locate(distance);
        let (place, from, to) = self.stretch(index);
        let segment = curve.segment(place);
        let t = if self.is_linear(&segment) {
            from + u * (to - from)
        } else {
            let share = coarsened(u, &segment, (to - from) * cell.rate);
            with_pace!(segment, pace => solve(&pace, from, to, cell.width * pace.gain, share))
        };
        place as u32 as f64 + held(t, from, to)
    }

    /// The distance at any t.
    pub fn distance(&self, curve: &Curve, t: f64) -> f64 {
        let (place, t) = curve.locate(t);
        self.distance_in(curve, place, t)
    }

    /// The distance at a segment's own t.
    pub fn distance_in(&self, curve: &Curve, place: usize, t: f64) -> f64 {
        let cells = self.first_cells[place] as usize..self.first_cells[place + 1] as usize;
        if t == 0.0 || t == 1.0 {
            return self.starts()[if t == 0.0 { cells.start } else { cells.end }];
        }
        let later = &self.fitted.parameters[cells.start + 1..cells.end];
        let index = cells.start + later.partition_point(|&from| from <= t);
        let ((_, from, to), segment) = (self.stretch(index), curve.segment(place));
        let covered = if self.is_linear(&segment) {
            self.cells()[index].width * ((t - from) / (to - from))
        } else {
            with_pace!(segment, pace => pace.length(from, t) / pace.gain)
        };
        lesser(self.starts()[index] + covered, self.starts()[index + 1])
    }

    fn is_linear(&self, segment: &Segment) -> bool {
        self.fitted.chords || matches!(segment.form, Form::Line)
    }
}

/// A share of a cell, rounded to steps far larger than the solver's noise, so that t never
/// decreases, even between neighbouring doubles. `slowness` is the cell's t for each unit of
/// distance: a speed far below the segment's size has lost digits, and needs wider steps.
#[inline(always)]
fn coarsened(share: f64, segment: &Segment, slowness: f64) -> f64 {
    let noise = segment.size() * slowness * segment.stretches() as u32 as f64;
    let rounder = 1.0 / gain(held(128.0 * noise, 1024.0, 1.0 / f64::EPSILON));
    (share + rounder) - rounder
}

/// The t at `share` of the `width` from `from` to `to`, by Halley's method inside a bracket.
#[inline(always)]
fn solve(pace: &impl Pace, from: f64, to: f64, width: f64, share: f64) -> f64 {
    if share == 0.0 || share == 1.0 {
        return if share == 0.0 { from } else { to };
    }
    // The cubic that matches the inverse's slope at both ends is a close first guess.
    let (span, rest) = (to - from, 1.0 - share);
    let (first, last) = (pace.at(from).speed, pace.at(to).speed);
    let excess = |speed: f64| held(width / speed, 0.0, 3.0 * span) - span;
    let mut t = from + share * (span + rest * (rest * excess(first) - share * excess(last)));
    let (mut low, mut high, per_span) = (from, to, 1.0 / (span * span));
    // The last place, and what was missed there, if the step from it was a short one.
    let mut near: Option<(f64, Motion, f64)> = None;
    for _ in 0..64 {
        let here = pace.at(t);
        let miss = match near {
            Some((before, there, miss)) => miss + there.length_to(here, t - before),
            None => pace.length(from, t) - share * width,
        };
        (low, high) = if miss < 0.0 { (t, high) } else { (low, t) };
        let step = miss * here.speed / (here.speed * here.speed - 0.5 * miss * here.gathering);
        // A step leaves about the cube of its size, measured against the cell or the bend.
        let size = step * step * (here.turning + per_span);
        if size < 1e-10 {
            return t - step;
        }
        let inside = t - step > low && t - step < high;
        near = (inside && size < SHORT_STEP * SHORT_STEP).then_some((t, here, miss));
        t = if inside { t - step } else { 0.5 * (low + high) };
        if t == low || t == high {
            break;
        }
    }
    t
}
