//! Brings a number into a range, by wrapping or by clamping.

use super::scalar::{ROUNDER, held};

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

/// [`remainder`] with no long division, where [`is_near`] holds: Cody and Waite's range reduction.
#[inline(always)]
fn near_remainder(value: f64, period: f64) -> f64 {
    let whole = (value / period + ROUNDER) - ROUNDER;
    // Each half of the period has so few bits that its product with the count is exact.
    let high = f64::from_bits(period.to_bits() & (u64::MAX << 26));
    let rest = (value - whole * high) - whole * (period - high);
    if rest < 0.0 { rest + period } else { rest }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
