//! From a good guess to a local least gap: on a cell, and then on the curve itself.

use fearless_simd::{Simd, f64x4, f64x8, prelude::*};
use glam::DVec3;

use super::boxes::in_lanes;
use super::gap::CellGap;
use super::{Closest, Path, Place, Span};
use crate::numeric::{gain, greater, held};
use crate::runtime::table::SegmentError;
use crate::runtime::table::cell::{Cell, times};

/// How far a cell's error typically moves a closest place, for a gap of one cell's width.
const SHIFT_PER_ERROR: f64 = 4.0;
/// About what may be left of the way to a least gap, as a share of a cell.
const SETTLED: f64 = 1e-8;

/// A local least of the gap in `from..=to`, found from `u`. With it comes the speed by u there, or
/// zero if it did not settle.
///
/// Each round is a step of Chebyshev's method, then one of Newton's, which is quicker as it takes
/// its convexity from the first. That is out by about the square of the first step.
#[inline(always)]
fn settle<S: Simd>(cell: Cell, point: f64x4<S>, (from, to): (f64, f64), mut u: f64) -> (f64, f64) {
    // Taking the squared gap to be at least this convex keeps every step downhill.
    let flattest = cell.width() * cell.width() / 64.0 + 1e-290;
    let rows = cell.rows(point.simd);
    for _ in 0..4 {
        let [p0, p1, p2, p3] = taylor(rows, point, u);
        let (slope, convexity) = (sum(p0 * p1), sum(p1 * p1 + (p0 + p0) * p2));
        let (ease, change) = (1.0 / greater(convexity, flattest), 3.0 * sum(p1 * p2 + p0 * p3));
        let newton = slope * ease;
        let near = held(u - newton * greater(1.0 + newton * (change * ease), 0.5), from, to);
        let first = near - u;

        let convexity = convexity + (change + change) * first;
        let [p0, p1, ..] = taylor(rows, point, near);
        let slope = sum(p0 * p1);
        u = held(near - slope * (1.0 / greater(convexity, flattest)), from, to);
        let left = (u - near).abs() * (first * first + 1e-4);
        if left < SETTLED && (convexity > flattest || u == near && slope.abs() > flattest) {
            return (u, sum(p1 * p1).sqrt());
        }
    }
    (u, 0.0)
}

/// The first four Taylor coefficients at u of the offset from `point`. Each is a short chain in u²
/// of even and odd terms side by side.
#[inline(always)]
fn taylor<S: Simd>(rows: [f64x8<S>; 4], point: f64x4<S>, u: f64) -> [f64x4<S>; 4] {
    let simd = point.simd;
    let [a, b, c, d] = rows;
    let a = a - point.combine(f64x4::splat(simd, 0.0));
    let u = f64x8::splat(simd, u);
    let square = u * u;
    let fourth = square * square;
    let p0 = ((a + square * b) + fourth * (square * d + c)).split();
    let p1 =
        (times(b, 2.0, 3.0) + times(c, 4.0, 5.0) * square + times(d, 6.0, 7.0) * fourth).split();
    let p2 =
        (times(b, 1.0, 3.0) + times(c, 6.0, 10.0) * square + times(d, 15.0, 21.0) * fourth).split();
    let p3 = (times(c, 4.0, 10.0) + times(d, 20.0, 35.0) * square).split();
    let (u, square) = (u.split().0, square.split().0);
    [
        p0.0 + p0.1 * u,
        a.split().1 + p1.0 * u + p1.1 * square,
        p2.0 + p2.1 * u,
        b.split().1 + p3.0 * u + p3.1 * square,
    ]
}

#[inline(always)]
fn sum<S: Simd>(lanes: f64x4<S>) -> f64 {
    lanes[0] + lanes[1] + lanes[2]
}

impl Path {
    /// The closest place in a part of the cell of `guess`.
    #[inline(always)]
    pub(super) fn least_in_cell<S: Simd>(
        &self,
        simd: S,
        point: &DVec3,
        Place { cell, u }: Place,
        part: (f64, f64),
    ) -> (Place, Closest) {
        let (own, gain) = (self.table.cells().get(cell), self.table.boxes().gain);
        let (u, speed) = settle(own, in_lanes(simd, *point), part, u);
        let place = Place { cell, u };
        let found = self.describe_in_lanes(simd, place, *point);
        // At δ from a local least, the squared gap has grown by δ² (slowest² - gap × bend) or more.
        let bend = self.table.boxes().scaled_bend(cell);
        let slowest = greater(speed * gain - 0.5 * bend, 0.0);
        if found.gap * (gain * bend) < 0.99 * slowest * slowest {
            return (place, found);
        }
        match self.closer_in_cell(*point, place, part, speed > 0.0) {
            Some(place) => (place, self.describe(place, *point)),
            None => (place, found),
        }
    }

    /// The closest place in a part of a cell, unless `place` can be shown to be that.
    #[cold]
    #[inline(never)]
    fn closer_in_cell(
        &self,
        point: DVec3,
        place: Place,
        (from, to): (f64, f64),
        is_local_least: bool,
    ) -> Option<Place> {
        let cell = self.table.cells().get(place.cell);
        let piece = CellGap::new(cell, point);
        if cell.width() == 0.0 || is_local_least && piece.rises_from(place.u) {
            return None;
        }
        let (mut best, mut least) = (from, f64::INFINITY);
        for u in piece.extrema().between(from, to) {
            let square = piece.squared_gap(u);
            (best, least) = if square < least { (u, square) } else { (best, least) };
        }
        Some(Place { u: best, ..place })
    }

    /// Seen from afar, a cell's slight error in direction moves the closest place along it by more
    /// than the path's error. Where it may have, this gives the place on the exact curve instead.
    #[inline(always)]
    pub(super) fn sharpened(
        &self,
        point: &DVec3,
        place: Place,
        span: &Span,
        found: Closest,
    ) -> Closest {
        let (cell, allowed) = (self.table.cells().get(place.cell), self.table.max_error());
        let error = self.table.errors().get(self.table.segment_of(place.cell));
        let fit = error.map_or(0.0, |&error| SegmentError::from_stored(error).fit);
        let shift = SHIFT_PER_ERROR * fit * cell.rate() * found.gap;
        if shift > allowed
            && let (from, to) = span.part(place.cell)
            && (from < place.u) & (place.u < to)
            && let Some(sharper) = self.on_exact_curve(*point, place, (from, to))
            && sharper.gap <= found.gap + 0.01 * allowed
        {
            return sharper;
        }
        found
    }

    /// Newton's method in t, brought back to the cell along its tangent.
    #[inline(never)]
    fn on_exact_curve(&self, point: DVec3, place: Place, part: (f64, f64)) -> Option<Closest> {
        let cell = self.table.cells().get(place.cell);
        let (index, from, to) = self.table.stretch(place.cell);
        let (segment, gain) = (self.curve().segment(index), gain(cell.width()));
        let (target, rough) = (point - segment.start, cell.position(place.u));
        let mut t = from + place.u * (to - from);
        for _ in 0..8 {
            let [offset, velocity, acceleration] = segment.derivatives(t);
            let (away, pace) = ((offset - target) * gain, velocity * gain);
            let step = -away.dot(pace) / (pace.length_squared() + away.dot(acceleration * gain));
            if step.abs() < 1e-5 * (to - from) {
                let shift = offset + velocity * step - (rough - segment.start);
                let along = cell.velocity(place.u);
                let shift = shift.dot(along) / along.length_squared() * cell.rate();
                let u = held(place.u + shift, part.0, part.1);
                return Some(self.describe(Place { u, ..place }, point));
            }
            t = held(t + step, from, to);
        }
        None
    }
}
