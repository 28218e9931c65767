//! Estimates a fitted span's error, and decides whether to keep it or how to split it.
//!
//! A cell is a Hermite interpolant of degree 7, so its error is w(u) times a divided difference of
//! order 8, where w(u) = u² (1 - u)² (u - 0.21) (u - 0.4) (u - 0.6) (u - 0.79) (Stoer and Bulirsch,
//! "Introduction to Numerical Analysis", 2.1.5). The constants follow from w, and the tests below
//! check them. The estimate is made from samples, so it is not a proof.

use bytemuck::Zeroable;
use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::SegmentError;
use super::sampler::Samples;
use crate::curve::{Segment, Side};
use crate::numeric::lanes::{Lanes, Numbers, Part, Vectors, greater, lesser};
use crate::numeric::unit;
use crate::runtime::table::cell::TERMS;

/// The default error of a fit, as a share of its segment's length. It is under a millionth to
/// leave room for the other sources of error.
pub(super) const DEFAULT_FIT: f64 = 0.9e-6;
/// What rounding may add to a fit, as a share of its segment's size: an epsilon for each of a
/// cell's eight terms.
pub(super) const FIT_ROUNDING: f64 = 8.0 * f64::EPSILON;
/// No allowance is under this many times the rounding, which splitting could never meet.
const ROUNDING_MARGIN: f64 = 4.0;
/// The error over the largest one at a check, where speed is even. The checks see 1 / 1.073 of the
/// peak of w, and at least 1 / 1.16 of the peak of w times any quadratic.
const CHECK_FACTOR: f64 = 1.25;
/// The same where the curve nearly stops, and the checks move away from w's peaks. It is a margin
/// of two, which `tests/core` holds to the exact curve at cusps.
const STOP_CHECK_FACTOR: f64 = 2.0 * CHECK_FACTOR;
/// The largest first and second derivatives of a cell's error by u, over its estimate. Those of w
/// are 14.8 and 858 times its peak, and the estimate is 1.25 / 1.073 times that: 12.7 and 737.
const SLOPE_PER_ERROR: f64 = 20.0;
const SECOND_DERIVATIVE_PER_ERROR: f64 = 750.0;
/// What the default allows: radians of tangent, and the share of curvature. Each is about four
/// fifths of what `docs/accuracy.md` promises.
const TANGENT_ERROR: f64 = 2.5e-4;
const CURVATURE_ERROR: f64 = 0.008;
/// A span nearly stops if its speed falls by more than this share of its greatest.
const NEAR_STOP: f64 = 0.75;
/// No span is narrower than this in t. The two closest samples are 0.015 of it apart, which is then
/// one epsilon.
const NARROWEST: f64 = 64.0 * f64::EPSILON;

/// How closely to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Precision {
    /// The largest error of a cell, or `None` for the default rules.
    pub fit: Option<f64>,
    /// The error of a length, as a share of it.
    pub drift: f64,
}

/// What the kernel measured in each span. Lengths are multiplied by its gain, and speeds are by
/// its own parameter.
pub(super) struct Measurements<S: Simd> {
    pub length: Numbers<S>,
    /// The largest distance between the cell and the curve at a check.
    pub residual: Numbers<S>,
    /// The size of the speed's last two Legendre coefficients.
    pub tail: Numbers<S>,
    pub slowest: Numbers<S>,
    pub fastest: Numbers<S>,
    /// The smaller of the two end tangents' dot products with the chord.
    pub advance: Numbers<S>,
    /// One over the gain.
    pub inverse_gain: Numbers<S>,
}

/// The estimated errors of each span, and the tests that it passed. A `u8` has a bit for each.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Estimates {
    fit: Lanes,
    drift: Lanes,
    /// The error over what is allowed.
    excess: Lanes,
    /// How many parts would be within it.
    parts: Lanes,
    stops: [u8; 2],
    negligible: u8,
    nearly_stops: u8,
    passes: u8,
    may_reverse: u8,
    accepted: u8,
}

/// What to do with a span.
pub(super) enum Decision {
    Keep,
    /// Use a straight cell. The span's whole length is within its allowed drift or its rounding, or
    /// it is too narrow to split.
    Straighten,
    /// Into this many equal parts.
    Split(u32),
    /// At this minimum of speed.
    SplitAt(f64),
    /// Halve it, then the half at this end, and so on, this many times.
    HalveTowards(Side, u32),
}

/// What rounding may do to a segment's length, and to distances as large as that. It allows an
/// epsilon each for the speeds, their weighted sum and the running total, and one for each stretch.
#[inline(always)]
pub(super) fn least_drift(size: f64, stretches: f64) -> f64 {
    f64::EPSILON * size * (3.0 + stretches)
}

/// `terms` are each cell's coefficients of u to u⁷, times the gain.
#[inline(always)]
pub(super) fn estimate_errors<S: Simd>(
    part: Part<S>,
    measurements: &Measurements<S>,
    terms: &[Vectors<S>; TERMS - 1],
    samples: &Samples,
    precision: Precision,
    estimates: &mut Estimates,
) {
    let &Measurements { length, residual, tail, slowest, fastest, advance, inverse_gain } =
        measurements;
    let (splat, load) = (|number| part.splat(number), |lanes| part.load(lanes));
    let (gain, whole, stretches) =
        (load(&samples.gain), load(&samples.length), load(&samples.stretches));
    let (width, rounding) = (load(&samples.width), load(&samples.size) * gain * FIT_ROUNDING);
    // Near a cusp the error cannot fall in step with the width, so narrow spans get a fixed share.
    // Halving reaches the narrowest span in 46 steps, so one cusp takes under half of the whole.
    let allowed_drift = whole * precision.drift * greater(width, splat(1.0 / 256.0) / stretches);
    let negligible =
        length.simd_le(greater(allowed_drift, rounding * (1.0 / 64.0))) | width.simd_lt(NARROWEST);

    let spread = splat(1.0) - slowest / fastest;
    let nearly_stops = spread.simd_gt(NEAR_STOP);
    let drift = tail * drift_per_tail::<S>(spread, tail, length);
    let tail_is_rounding = tail.simd_le(rounding * ROUNDING_MARGIN * width * stretches);

    // The factor grows with the square of the spread, as uneven speed moves the checks in u.
    let factor =
        nearly_stops.select(splat(STOP_CHECK_FACTOR), spread * spread * 0.75 + CHECK_FACTOR);
    // A check's distance is a partial integral of the speed. A Legendre polynomial of degree k
    // integrates to at most 1 / (2k + 1), so an eighth allows for terms of 3.5 tails in all.
    let error = factor * residual + tail_is_rounding.select(splat(0.0), tail * 0.125);
    let stopped = part.mask(samples.stops[0] | samples.stops[1]);
    let allowed = match precision.fit {
        Some(fit) if !samples.is_fitted => gain * fit,
        fit => {
            let default =
                default_allowance::<S>(whole, length, least_second_derivative(terms), stopped);
            match fit {
                // A tolerance alone would leave a lane's short segments bends that are not there.
                Some(fit) => stopped.select(gain * fit, lesser(gain * fit, default)),
                None => default,
            }
        }
    };
    let allowed = greater(allowed, rounding * ROUNDING_MARGIN);

    // An end that points backwards shows a reversal too small for the samples to see. A span of
    // under 64 roundings is excused, as its chord has no reliable direction.
    let is_tiny = length.simd_le(rounding * 64.0);
    let advances = is_tiny | advance.simd_gt(length * 0.25);
    let passes =
        error.simd_le(allowed) & (drift.simd_le(allowed_drift) | tail_is_rounding) & advances;
    let (excess, may_reverse) = (error / allowed, stopped & !is_tiny);
    part.store((error + rounding) * inverse_gain, &mut estimates.fit);
    part.store(drift * inverse_gain, &mut estimates.drift);
    part.store(excess, &mut estimates.excess);
    part.store(parts_for::<S>(excess), &mut estimates.parts);
    estimates.stops = samples.stops;
    part.store_mask(negligible, &mut estimates.negligible);
    part.store_mask(nearly_stops, &mut estimates.nearly_stops);
    part.store_mask(passes, &mut estimates.passes);
    part.store_mask(may_reverse, &mut estimates.may_reverse);
    part.store_mask(passes & !(negligible | nearly_stops | may_reverse), &mut estimates.accepted);
}

/// The quadrature's error over the `tail`, the size of the speed's last two Legendre coefficients.
///
/// The coefficients fall as ρ⁻ᵏ, where ρ depends on the nearest complex zero of the squared speed
/// (Trefethen, "Approximation Theory and Approximation Practice", chapters 8 and 19). The tail is
/// at k = 14 and the rule first errs at k = 30, so the ratio is ρ⁻¹⁶, which is about tail / length.
/// The term in the spread guards against a tail that is small by chance. Near a stop ρ tends to 1,
/// and no fall is assumed. On the speed of any parabola, these factors leave a margin of two.
#[inline(always)]
fn drift_per_tail<S: Simd>(spread: Numbers<S>, tail: Numbers<S>, length: Numbers<S>) -> Numbers<S> {
    let fourth = (spread * spread) * (spread * spread);
    let decay = fourth * fourth * fourth * 0.02 + tail * 30.0 / length;
    spread.simd_gt(NEAR_STOP).select(Numbers::<S>::splat(spread.token(), 2.0), decay)
}

/// How many equal parts to make of a smooth span whose error is `excess` times too large.
#[inline(always)]
pub(super) fn parts_for<S: Simd>(excess: Numbers<S>) -> Numbers<S> {
    // A cell's error goes as the eighth power of its width. These are 2⁸ to 7⁸, and a quarter is
    // kept spare because the parts do not share the error equally.
    let mut parts = Numbers::<S>::splat(excess.token(), 2.0);
    for power in [256.0, 6561.0, 65_536.0, 390_625.0, 1_679_616.0, 5_764_801.0] {
        parts = excess.simd_gt(0.75 * power).select(parts + 1.0, parts);
    }
    parts
}

impl Estimates {
    /// Whether the cell in `lane` can be kept with no need for [`Self::decision`].
    #[inline(always)]
    pub fn is_accepted(&self, lane: usize) -> bool {
        self.accepted >> lane & 1 == 1
    }

    #[inline(always)]
    pub fn error(&self, lane: usize) -> SegmentError {
        SegmentError { fit: self.fit[lane], drift: self.drift[lane] }
    }

    /// Decides what becomes of the span in `lane`.
    #[inline(always)]
    pub fn decision<'a>(
        &self,
        lane: usize,
        segment: impl Fn() -> Segment<'a>,
        from: f64,
        to: f64,
    ) -> Decision {
        let holds = |bits: u8| bits >> lane & 1 == 1;
        if holds(self.negligible) {
            return Decision::Straighten;
        }
        if holds(self.nearly_stops)
            && let Some(t) = segment().slow_point(from, to)
        {
            return Decision::SplitAt(t);
        }
        if holds(self.passes)
            && !(holds(self.may_reverse) && starts_backwards(&segment(), from, to))
        {
            return Decision::Keep;
        }
        if !holds(self.nearly_stops) {
            return Decision::Split(self.parts[lane] as u32);
        }
        // Beside a stop the error goes as the cube of the width. Counting on the fourth power
        // skips only fits that would fail.
        let passed =
            [16.0, 256.0, 4096.0, 65_536.0].map(|limit| u32::from(self.excess[lane] > limit));
        let halvings = 1 + passed.iter().sum::<u32>();
        match self.stops.map(holds) {
            [true, false] => Decision::HalveTowards(Side::Leaving, halvings),
            [false, true] => Decision::HalveTowards(Side::Arriving, halvings),
            _ => Decision::Split(2),
        }
    }
}

/// Whether either end sets off backwards, too slowly for its tangent to show it.
#[cold]
fn starts_backwards(segment: &Segment, from: f64, to: f64) -> bool {
    let (first, last) = (segment.derivatives(from), segment.derivatives(to));
    let size = segment.size();
    let ahead = unit(last[0] - first[0]).unwrap_or(DVec3::ZERO);
    // Below these rates a reversal, whose length is speed² / (2 acceleration), is near the
    // segment's rounding or under it.
    [(first[1], first[2]), (last[1], -last[2])].iter().any(|(velocity, acceleration)| {
        let (speed, acceleration) = (velocity.dot(ahead) / size, acceleration.dot(ahead) / size);
        speed < -1e-12 || (speed < 1e-8 && acceleration < -1e-6)
    })
}

/// The least second derivative by u, estimated from the two ends.
#[inline(always)]
fn least_second_derivative<S: Simd>(terms: &[Vectors<S>; TERMS - 1]) -> Numbers<S> {
    let (first, mut last) = (terms[1] * 2.0, terms[1] * 2.0);
    for power in 3..TERMS {
        last = last + terms[power - 1] * (power * (power - 1)) as f64;
    }
    let least = lesser(lesser(first.dot(first), last.dot(last)), first.dot(last));
    greater(least, Numbers::<S>::splat(least.token(), 0.0)).sqrt()
}

/// The error that keeps position, tangent and curvature within the default's promises.
#[inline(always)]
fn default_allowance<S: Simd>(
    segment_length: Numbers<S>,
    length: Numbers<S>,
    second_derivative: Numbers<S>,
    stopped: S::mask64s,
) -> Numbers<S> {
    let position = segment_length * DEFAULT_FIT;
    // By u, the tangent's error is slope / length, and the curvature's is the second derivative's
    // over length². The promise is a share of the curvature plus 1 / segment_length.
    let tangent = lesser(position, length * (TANGENT_ERROR / SLOPE_PER_ERROR));
    let curvature = (second_derivative + length * length / segment_length)
        * (CURVATURE_ERROR / SECOND_DERIVATIVE_PER_ERROR);
    // Where a bent curve stops, its curvature is unbounded and its tangent converges slowly.
    stopped.select(length.simd_le(position).select(position, tangent), lesser(tangent, curvature))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::bake::arc_length::sampler::{FITTED_PLACES, PLACES};
    use crate::numeric::quadrature::{COUNT, LOBATTO, NODES, WEIGHTS};
    use crate::numeric::simd::baseline;

    fn w(u: f64) -> f64 {
        let nodes = [0.0, 0.0, PLACES[0], PLACES[1]];
        nodes.iter().map(|node| (u - node) * (u - (1.0 - node))).product()
    }

    fn peak(function: impl Fn(f64) -> f64) -> f64 {
        (0..=400).map(|step| function(f64::from(step) / 400.0).abs()).fold(0.0, f64::max)
    }

    fn estimate(error: impl Fn(f64) -> f64) -> f64 {
        let checks = PLACES[FITTED_PLACES..].iter().flat_map(|&u| [u, 1.0 - u]);
        CHECK_FACTOR * checks.map(|u| error(u).abs()).fold(0.0, f64::max)
    }

    #[test]
    fn the_checks_bound_the_error_and_its_derivatives() {
        for step in 0..1600 {
            let [a, b] = [step / 40, step % 40].map(|turn| PI * f64::from(turn) / 40.0);
            let quadratic = |x: f64| a.cos() + a.sin() * x * (b.cos() + x * b.sin());
            let error = |u: f64| w(u) * quadratic(2.0 * u - 1.0);
            assert!(peak(error) < estimate(error));
        }
        let h = 1e-5;
        assert!(peak(|u| (w(u + h) - w(u - h)) / (2.0 * h)) < SLOPE_PER_ERROR * estimate(w));
        let second = peak(|u| (w(u + h) - 2.0 * w(u) + w(u - h)) / (h * h));
        assert!(second < SECOND_DERIVATIVE_PER_ERROR * estimate(w));
    }

    #[test]
    fn the_drift_bounds_the_length_of_any_parabola() {
        let last_two = [COUNT - 2, COUNT - 1].map(|degree| LOBATTO.coefficient_weights(degree));
        for step in 0..80 * 100 {
            // The speed is least at `centre`.
            let (centre, least) = (0.5 + f64::from(step / 100) / 99.0, 0.89f64.powi(step % 100));
            let speeds = NODES.map(|x| (x - centre).hypot(least));
            let sum = |weights: [f64; COUNT]| weights.iter().zip(speeds).map(|(a, b)| a * b).sum();
            let integral =
                |x: f64| 0.5 * (x * x.hypot(least) + least.powi(2) * (x / least).asinh());
            let length: f64 = sum(WEIGHTS);
            let error = (length - (integral(1.0 - centre) - integral(-centre))).abs();
            let tail = last_two.map(sum).map(f64::abs).iter().sum();
            let [slowest, fastest] = [f64::min, f64::max].map(|f| speeds.into_iter().reduce(f));
            let spread = 1.0 - slowest.unwrap() / fastest.unwrap();
            let drift = tail * baseline!(simd => drift_per_tail_of(simd, [spread, tail, length]));
            assert!(2.0 * error < drift + 1e-14, "{error:e} at {centre} and {least}");
        }
    }

    fn drift_per_tail_of<S: Simd>(simd: S, numbers: [f64; 3]) -> f64 {
        let [spread, tail, length] = numbers.map(|number| Numbers::<S>::splat(simd, number));
        drift_per_tail::<S>(spread, tail, length)[0]
    }
}
