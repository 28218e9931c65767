//! Comparing, scaling and summing single numbers.

/// The largest coordinate, of either sign. The square of any distance then stays finite.
pub const MAX_COORDINATE: f64 = 1e150;

/// Adding this rounds to a whole number, and leaves its parity in the lowest bit.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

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

/// `value` clamped to `low..=high`. NaN gives `low`.
#[inline(always)]
pub(crate) fn held(value: f64, low: f64, high: f64) -> f64 {
    lesser(greater(value, low), high)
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
