//! Between distance and t, solved on the curve itself within one cell.

use super::Table;
use super::speed::{Conversion, ScaledSegment, SpeedSeries, convert};
use crate::curve::{Curve, Segment};
use crate::numeric::{gain, held, lesser, power_of_two};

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
        let conversion = ParameterAt { width: cell.width(), rate: cell.rate(), from, to, u };
        let t = match self.has_chords() || conversion.width == 0.0 {
            true => conversion.on_line(),
            false => convert(&curve.segment(place), conversion),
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
        self.distance_on(place, t, || curve.segment(place))
    }

    /// [`Self::distance_in`], for a caller that may have the `segment` already.
    #[inline(always)]
    pub fn distance_on<'a>(
        &self,
        place: usize,
        t: f64,
        segment: impl FnOnce() -> Segment<'a>,
    ) -> f64 {
        let cells = self.first_cell(place)..self.first_cell(place + 1);
        if t == 0.0 || t == 1.0 {
            return self.starts()[if t == 0.0 { cells.start } else { cells.end }];
        }
        let own = self.cell_parameters().get(cells.clone()).unwrap_or(&[0.0]);
        // Most segments have few cells, whose starts are all read at once.
        let passed =
            |step: usize| usize::from((step < own.len()) & (own[step.min(own.len() - 1)] <= t));
        let index = cells.start
            + match own.len() {
                ..=4 => passed(1) + passed(2) + passed(3),
                _ => own[1..].partition_point(|&from| from <= t),
            };
        let conversion = CoveredAt { table: self, index, t };
        let covered =
            if self.has_chords() { conversion.on_line() } else { convert(&segment(), conversion) };
        lesser(self.starts()[index] + covered, self.starts()[index + 1])
    }
}

/// The segment's t at the share `u` of a cell, which covers t from `from` to `to`.
#[derive(Clone, Copy)]
struct ParameterAt {
    width: f64,
    rate: f64,
    from: f64,
    to: f64,
    u: f64,
}

impl Conversion for ParameterAt {
    #[inline(always)]
    fn on_line(self) -> f64 {
        self.from + self.u * (self.to - self.from)
    }

    #[inline(always)]
    fn gain(self, _: &Segment) -> f64 {
        gain(self.width)
    }

    #[inline(always)]
    fn on_curve(self, segment: &Segment, scaled: &impl ScaledSegment) -> f64 {
        let Self { width, rate, from, to, u } = self;
        let share = coarsened(u, segment, (to - from) * rate);
        solve(scaled, from, to, width * self.gain(segment), share)
    }
}

/// The distance into the cell at `index`, at the segment's `t`.
#[derive(Clone, Copy)]
struct CoveredAt<'a> {
    table: &'a Table,
    index: usize,
    t: f64,
}

impl Conversion for CoveredAt<'_> {
    #[inline(always)]
    fn on_line(self) -> f64 {
        let (_, from, to) = self.table.stretch(self.index);
        self.table.cells().get(self.index).width() * ((self.t - from) / (to - from))
    }

    /// Not the cell's own, whose width is in a cache line that nothing else here reads.
    #[inline(always)]
    fn gain(self, segment: &Segment) -> f64 {
        gain(segment.size())
    }

    #[inline(always)]
    fn on_curve(self, segment: &Segment, scaled: &impl ScaledSegment) -> f64 {
        let from = self.table.stretch(self.index).1;
        scaled.length(from, self.t) * (1.0 / self.gain(segment))
    }
}

/// A share of a cell, rounded to steps far larger than the solver's noise, so that t never
/// decreases, even between neighbouring doubles. `inverse_speed` is the cell's t for each unit of
/// distance: a speed far below the segment's size has lost digits, and needs wider steps.
#[inline(always)]
fn coarsened(share: f64, segment: &Segment, inverse_speed: f64) -> f64 {
    let noise = segment.size() * inverse_speed * segment.stretches() as u32 as f64;
    let rounder = power_of_two(held(128.0 * noise, 1024.0, 1.0 / f64::EPSILON));
    (share + rounder) - rounder
}

/// The t at `share` of the `width` from `from` to `to`, by steps of high order inside a bracket.
#[inline(always)]
fn solve(scaled: &impl ScaledSegment, from: f64, to: f64, width: f64, share: f64) -> f64 {
    if share == 0.0 || share == 1.0 {
        return if share == 0.0 { from } else { to };
    }
    let span = to - from;
    let mut t = from + span * first_guess([scaled.at(from), scaled.at(to)], span, width, share);
    let (mut low, mut high, per_span) = (from, to, 1.0 / (span * span));
    // The last place, and what was missed there, if the step from it was a short one.
    let mut near: Option<(f64, SpeedSeries, f64)> = None;
    for _ in 0..64 {
        let here = scaled.at(t);
        let miss = match near {
            Some((before, there, miss)) => miss + there.length_to(here, t - before),
            None => scaled.length(from, t) - share * width,
        };
        (low, high) = if miss < 0.0 { (t, high) } else { (low, t) };
        let newton = miss * here.inverse_speed;
        let step = -here.step(-newton);
        // A step leaves about the cube of its size, measured against the cell or the bend, or
        // with the whole series the fifth power.
        let size = newton * newton * (here.turning + per_span);
        if size < if scaled.jerk().is_some() { 1.5e-6 } else { 1e-10 } {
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

/// The share of the span at `share` of its `width`, from the quintic that matches the inverse's
/// first two derivatives at both `ends`.
#[inline(always)]
fn first_guess(ends: [SpeedSeries; 2], span: f64, width: f64, share: f64) -> f64 {
    let (mean_speed, rest) = (width / span, 1.0 - share);
    // Each end's part, at `near` of the way from it. The limits act only where the curve stops.
    let part = |end: SpeedSeries, sign: f64, near: f64, far: f64| {
        let (slope, weight) =
            (lesser(mean_speed * end.inverse_speed, 3.0), near * far * (far * far));
        let half_bend = held(-0.5 * sign * span * end.growth[0] * (slope * slope), -6.0, 6.0);
        (slope - 1.0) * (weight * (1.0 + 3.0 * near)) + half_bend * (weight * near)
    };
    let guess = share + part(ends[0], 1.0, share, rest) - part(ends[1], -1.0, rest, share);
    if guess > 0.0 && guess < 1.0 { guess } else { share }
}
