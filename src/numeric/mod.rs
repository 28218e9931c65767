//! Small numerical tools that give the same bits on every platform.

pub(crate) mod lanes;
pub(crate) mod nodes;
pub(crate) mod quadrature;
pub(crate) mod simd;
pub(crate) mod vectors;

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

/// The largest coordinate, of either sign. The square of any distance then stays finite.
pub const MAX_COORDINATE: f64 = 1e150;

/// Adding this rounds to a whole number, and leaves its parity in the lowest bit.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Whether every number is finite. With no early exit, it vectorises.
#[inline(always)]
pub(crate) fn all_finite(numbers: &[f64]) -> bool {
    numbers.iter().fold(true, |finite, number| finite & number.is_finite())
}

/// Whether every number is within [`MAX_COORDINATE`]. With no early exit, it vectorises.
#[inline(always)]
pub(crate) fn all_usable(numbers: &[f64]) -> bool {
    numbers.iter().fold(true, |usable, number| usable & (number.abs() <= MAX_COORDINATE))
}

/// The smaller of two numbers, or `b` if either is NaN. Unlike `f64::min`, its choice between
/// signed zeros does not depend on the platform.
#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The larger of two numbers, or `b` if either is NaN.
#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// `value` held to `low..=high`. NaN gives `low`.
#[inline(always)]
pub(crate) fn held(value: f64, low: f64, high: f64) -> f64 {
    lesser(greater(value, low), high)
}

/// `value` brought into `0..=end`, by wrapping or else by clamping. What cannot be placed, such
/// as NaN, gives 0.
#[inline(always)]
pub(crate) fn within(value: f64, end: f64, wraps: bool) -> f64 {
    placed(value, end, |value| if wraps { remainder(value, end) } else { value })
}

/// [`within`] of each of `values`, with no -0. It vectorises.
#[inline(always)]
pub(crate) fn all_within(values: &[f64], end: f64, wraps: bool, out: &mut [f64]) {
    let are_near = || values.iter().fold(true, |near, &value| near & is_near(value, end));
    let pairs = out.iter_mut().zip(values);
    if !wraps {
        pairs.for_each(|(out, &value)| *out = held(value, 0.0, end));
    } else if are_near() {
        for (out, &value) in pairs {
            *out = placed(value, end, |value| near_remainder(value, end)) + 0.0;
        }
    } else {
        pairs.for_each(|(out, &value)| *out = within(value, end, true) + 0.0);
    }
}

#[inline(always)]
fn placed(value: f64, end: f64, bring: impl Fn(f64) -> f64) -> f64 {
    if value >= 0.0 && value <= end { value } else { held(bring(value), 0.0, end) }
}

/// `value` modulo `period`, exactly as `f64::rem_euclid` gives it.
#[inline]
fn remainder(value: f64, period: f64) -> f64 {
    near_remainder(if is_near(value, period) { value } else { libm::fmod(value, period) }, period)
}

#[inline(always)]
fn is_near(value: f64, period: f64) -> bool {
    value.abs() < period * f64::from(1 << 26)
}

/// [`remainder`] with no long division, where [`is_near`] holds.
#[inline(always)]
fn near_remainder(value: f64, period: f64) -> f64 {
    let whole = (value / period + ROUNDER) - ROUNDER;
    // Each half of the period has so few bits that its product with the count is exact.
    let high = f64::from_bits(period.to_bits() & (u64::MAX << 26));
    let rest = (value - whole * high) - whole * (period - high);
    if rest < 0.0 { rest + period } else { rest }
}

/// The power of two that brings `size` into 1..2. Multiplying by it is exact, and keeps squares
/// from overflowing or vanishing.
#[inline(always)]
pub(crate) fn gain(size: f64) -> f64 {
    let exponent = ((size.to_bits() >> 52) & 0x7ff).clamp(1, 2045);
    f64::from_bits((2046 - exponent) << 52)
}

/// The largest power of two that is not above the positive, normal `value`.
#[inline(always)]
pub(crate) fn power_of_two(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

/// The length of a vector of any scale.
#[inline]
pub(crate) fn norm(vector: DVec3) -> f64 {
    let squared = vector.length_squared();
    if squared > 1e-280 && squared < 1e280 { squared.sqrt() } else { rescaled_norm(vector) }
}

#[cold]
#[inline(never)]
fn rescaled_norm(vector: DVec3) -> f64 {
    let gain = gain(vector.abs().max_element());
    (vector * gain).length() / gain
}

/// The direction of a vector of any scale, unless it is zero.
#[inline]
pub(crate) fn unit(vector: DVec3) -> Option<DVec3> {
    let scaled = vector * gain(vector.abs().max_element());
    let length = scaled.length();
    (length > 0.0).then(|| scaled / length)
}

/// The angle between two unit vectors, precise near 0 and π too (Kahan, 2006).
pub(crate) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    2.0 * libm::atan2((a - b).length(), (a + b).length())
}

/// A fixed unit vector at right angles to the unit vector `direction`.
pub(crate) fn perpendicular(direction: DVec3) -> DVec3 {
    let axis = if direction.x.abs() < 0.9 { DVec3::X } else { DVec3::Z };
    axis.reject_from_normalized(direction).normalize()
}

/// sin(πx) for |x| < 2^51: exactly zero at whole numbers, and free of branches so that loops over
/// it vectorise, which `libm::sin` does not.
#[inline(always)]
pub(crate) fn sin_pi(x: f64) -> f64 {
    // The Taylor series to r^21, whose next term is below 2e-18 for |r| <= 1/2.
    const SERIES: [f64; 11] = {
        use std::f64::consts::PI;
        let mut terms = [PI; 11];
        let mut k = 1;
        while k < terms.len() {
            terms[k] = -terms[k - 1] * PI * PI / (2 * k * (2 * k + 1)) as f64;
            k += 1;
        }
        terms
    };
    let shifted = x + ROUNDER;
    let r = x - (shifted - ROUNDER);
    let square = r * r;
    let series = SERIES[..10].iter().rev().fold(SERIES[10], |sum, term| sum * square + term);
    f64::from_bits((r * series).to_bits() ^ (shifted.to_bits() << 63))
}

/// cos(πx), as [`sin_pi`].
#[inline(always)]
pub(crate) fn cos_pi(x: f64) -> f64 {
    sin_pi(x + 0.5)
}

/// The root in 0..=1, from a guess `u` between a place where `function` is below zero and one where
/// it is not. That gives a value and a slope, for Newton's method; a step that is not converging is
/// replaced by halving.
#[inline(always)]
pub(crate) fn root(
    mut below: f64,
    mut above: f64,
    mut u: f64,
    function: impl Fn(f64) -> (f64, f64),
) -> f64 {
    let mut stride = f64::INFINITY;
    for _ in 0..128 {
        let (value, slope) = function(u);
        *(if value < 0.0 { &mut below } else { &mut above }) = u;
        let newton = u - value / slope;
        let converges = (newton - below) * (newton - above) <= 0.0 && (newton - u).abs() < stride;
        let next = if converges { newton } else { 0.5 * (below + above) };
        let step = (next - u).abs();
        (u, stride) = (next, greater(0.75 * step, 1e-12));
        if step <= if converges { 1e-12 } else { f64::EPSILON } {
            break;
        }
    }
    u
}

/// De Casteljau's halving: turns two copies of some Bernstein coefficients into those of each half.
#[inline(always)]
pub(crate) fn halve<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(
    left: &mut [T],
    right: &mut [T],
) {
    for (done, left) in left.iter_mut().enumerate().skip(1) {
        for k in 0..right.len() - done {
            right[k] = (right[k] + right[k + 1]) * 0.5;
        }
        *left = right[0];
    }
}

/// The coefficients, from the constant up, of the polynomial with the values `terms` at `nodes`,
/// the first of which is 0: divided differences, then Newton's form multiplied out (Björck and
/// Pereyra, 1970).
#[inline]
pub(crate) fn interpolate<V, const N: usize>(nodes: [f64; N], mut terms: [V; N]) -> [V; N]
where
    V: Copy + Sub<Output = V> + Mul<f64, Output = V>,
{
    for order in 1..N {
        for k in (order..N).rev() {
            terms[k] = (terms[k] - terms[k - 1]) * (nodes[k] - nodes[k - order]).recip();
        }
    }
    for node in (1..N - 1).rev() {
        for k in node..N - 1 {
            terms[k] = terms[k] - terms[k + 1] * nodes[node];
        }
    }
    terms
}

/// A running sum that keeps what each addition rounds away (Knuth's two-sum).
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    #[inline(always)]
    pub fn add(&mut self, term: f64) {
        let rounded = self.rounded + term;
        let kept = rounded - self.rounded;
        self.lost += (self.rounded - (rounded - kept)) + (term - kept);
        self.rounded = rounded;
    }

    #[inline(always)]
    pub fn value(self) -> f64 {
        self.rounded + self.lost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sin_pi_matches_the_sine_and_is_zero_at_whole_numbers() {
        for step in -2000..=2000 {
            let x = f64::from(step) / 997.0;
            assert!((sin_pi(x) - (std::f64::consts::PI * x).sin()).abs() < 1.5e-15, "{x}");
            assert_eq!(sin_pi(f64::from(step)), 0.0);
        }
    }

    #[test]
    fn remainder_is_the_exact_one() {
        for period in [0.1, 3.0, 5_790.202_345_678, 1e-9] {
            for laps in [-1e9, -777.5, -1.0, -0.7, -0.3, 0.5, 1.0, 2.5, 3.0, 12_345.678, 6e7, 1e15]
            {
                let value: f64 = laps * period;
                for value in [value.next_down(), value, value.next_up()] {
                    assert_eq!(remainder(value, period), value.rem_euclid(period), "{value}");
                }
            }
        }
    }

    #[test]
    fn norm_and_unit_hold_at_any_scale() {
        for scale in [1e-300, 1e-160, 1.0, 1e160, 1e300] {
            let vector = DVec3::new(3.0, 0.0, -4.0) * scale;
            assert!((norm(vector) / scale - 5.0).abs() < 1e-14);
            assert!(unit(vector).unwrap().distance(DVec3::new(0.6, 0.0, -0.8)) < 1e-15);
        }
        assert_eq!(unit(DVec3::ZERO), None);
    }
}
