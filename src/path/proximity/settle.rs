//! From a good guess to a local least gap: on a cell, and then on the curve itself.

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec3;

use super::{Closest, Path, Place, Span};
use crate::math::{gain, greater, held};
use crate::table::Cell;

/// How far a cell's error typically moves a closest place, for a gap of one cell's width.
const SHIFT_PER_ERROR: f64 = 4.0;

/// One step of Halley's method towards a least gap, which may be only a local one.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub u: f64,
    /// Whether `u` is the least, to within rounding.
    pub settled: bool,
    /// The gap at `u` once it has settled, times the gain.
    pub gap: f64,
}

impl Step {
    /// From `u`, staying within `from..=to`. Lengths are multiplied by `gain`.
    #[inline(always)]
    pub fn take<S: Simd>(
        simd: S,
        cell: &Cell,
        point: DVec3,
        gain: f64,
        (from, to): (f64, f64),
        u: f64,
    ) -> Self {
        let point = f64x4::from_slice(simd, &[point.x, point.y, point.z, 0.0]);
        let mut c = [(cell.term_lanes(simd, 0) - point) * gain; 8];
        for (power, scaled) in c.iter_mut().enumerate().skip(1) {
            *scaled = cell.term_lanes(simd, power) * gain;
        }
        // Taylor coefficients at u, from those of the low and high halves: two short chains.
        let x = f64x4::splat(simd, u);
        let ([l0, l1, l2, l3], [h0, h1, h2, h3]) =
            (shifted([c[0], c[1], c[2], c[3]], x), shifted([c[4], c[5], c[6], c[7]], x));
        let x2 = x * x;
        let (x3, x4) = (x2 * x, x2 * x2);
        let (w1, w2, w3) = (x3 * 4.0, x2 * 6.0, x * 4.0);
        let p0 = l0 + x4 * h0;
        let p1 = l1 + x4 * h1 + w1 * h0;
        let p2 = (l2 + x4 * h2) + (w1 * h1 + w2 * h0);
        let p3 = (l3 + x4 * h3) + (w1 * h2 + w2 * h1) + w3 * h0;

        let slope = sum(p0 * p1);
        let convexity = sum(p1 * p1 + (p0 + p0) * p2);
        let change = sum(p1 * p2 + p0 * p3);
        let square = convexity * convexity;
        let divisor = greater(square - 3.0 * slope * change, 0.5 * square);
        let next = held(u - slope * convexity / divisor, from, to);
        let step = next - u;
        let offset = p0 + (p1 + (p2 + p3 * step) * step) * step;
        // What a step leaves is about its cube.
        let settled = (step.abs() < 2e-4) & (convexity > 0.0);
        Self { u: next, settled, gap: sum(offset * offset).sqrt() }
    }
}

/// A cubic's Taylor coefficients at x.
#[inline(always)]
fn shifted<S: Simd>([a, b, c, d]: [f64x4<S>; 4], x: f64x4<S>) -> [f64x4<S>; 4] {
    let rise = d * x;
    let once = c + rise;
    let (twice, inner) = (once + rise, b + once * x);
    [a + inner * x, inner + twice * x, twice + rise, d]
}

#[inline(always)]
fn sum<S: Simd>(lanes: f64x4<S>) -> f64 {
    lanes[0] + lanes[1] + lanes[2]
}

impl Path {
    /// Seen from afar, a cell's slight error in direction moves the closest place along it by more
    /// than the path's error. Where it may have, this gives the place on the exact curve instead.
    #[inline(always)]
    pub(super) fn sharpened(&self, point: DVec3, place: Place, span: Span) -> Closest {
        let (found, (from, to)) = (self.describe(place, point), span.part(place.cell));
        let widths = found.gap * self.table.cells()[place.cell].rate;
        let (fitted, allowed) = (self.table.fitted(), self.table.max_error());
        let error = fitted.errors.get(fitted.cells[place.cell].segment());
        let shift = SHIFT_PER_ERROR * widths * error.map_or(0.0, |error| error.fit);
        if (shift > allowed) & (from < place.u) & (place.u < to)
            && let Some(sharper) = self.on_exact_curve(point, place, (from, to))
            && sharper.gap <= found.gap + 0.01 * allowed
        {
            return sharper;
        }
        found
    }

    /// Newton's method in t, brought back to the cell along its tangent.
    #[inline(never)]
    fn on_exact_curve(&self, point: DVec3, place: Place, part: (f64, f64)) -> Option<Closest> {
        let cell = &self.table.cells()[place.cell];
        let (index, from, to) = self.table.stretch(place.cell);
        let (segment, gain) = (self.curve.segment_inlined(index), gain(cell.width));
        let (target, rough) = (point - segment.start, cell.position(place.u));
        let mut t = from + place.u * (to - from);
        for _ in 0..8 {
            let [offset, velocity, acceleration] = segment.derivatives(t);
            let (away, pace) = ((offset - target) * gain, velocity * gain);
            let step = -away.dot(pace) / (pace.length_squared() + away.dot(acceleration * gain));
            if step.abs() < 1e-5 * (to - from) {
                let shift = offset + velocity * step - (rough - segment.start);
                let along = cell.velocity(place.u);
                let shift = shift.dot(along) / along.length_squared() * cell.rate;
                let u = held(place.u + shift, part.0, part.1);
                return Some(self.describe(Place { u, ..place }, point));
            }
            t = held(t + step, from, to);
        }
        None
    }
}
