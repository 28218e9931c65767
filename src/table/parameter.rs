//! Between distance and t, solved on the curve itself within one cell.

use fearless_simd::{Level, dispatch};

use super::Table;
use super::quadrature::arc_length;
use crate::curve::{Curve, Form, Segment};
use crate::math::{gain, held, lesser};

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
            dispatch!(Level::new(), _ => solve(&segment, from, to, cell.width, share))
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
            let gain = gain(segment.size());
            dispatch!(Level::new(), _ => arc_length(&segment, gain, from, t)) / gain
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
fn solve(segment: &Segment, from: f64, to: f64, width: f64, share: f64) -> f64 {
    if share == 0.0 || share == 1.0 {
        return if share == 0.0 { from } else { to };
    }
    let (gain, span) = (gain(segment.size()), to - from);
    let width = width * gain;
    // The cubic that matches the inverse's slope at both ends is a close first guess.
    let excess =
        |t: f64| held(width / ((segment.velocity(t) * gain).length() * span), 0.0, 3.0) - 1.0;
    let rest = 1.0 - share;
    let mut t = from + span * (share + share * rest * (rest * excess(from) - share * excess(to)));
    let (mut low, mut high) = (from, to);
    for _ in 0..64 {
        let miss = arc_length(segment, gain, from, t) - share * width;
        *(if miss < 0.0 { &mut low } else { &mut high }) = t;
        let [_, velocity, acceleration] = segment.derivatives(t);
        let (velocity, acceleration) = (velocity * gain, acceleration * gain);
        let per_square = 1.0 / velocity.length_squared();
        let newton = miss * per_square.sqrt();
        let next = t - newton / (1.0 - 0.5 * newton * velocity.dot(acceleration) * per_square);
        // A step leaves about the cube of its size, measured against the cell or the bend.
        let reach = acceleration.length_squared() * per_square + 1.0 / (span * span);
        if newton * newton * reach < 1e-10 {
            return next;
        }
        t = if next > low && next < high { next } else { 0.5 * (low + high) };
        if t == low || t == high {
            break;
        }
    }
    t
}
