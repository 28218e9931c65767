//! Dividing by a number that may be zero, in a host that traps on it.

/// `divisor`, moved off zero by the least normal double. One above 1e-291 in size is unchanged.
///
/// 0 / 0 then gives 0, and any other quotient is huge or overflows, which no host traps on. A test
/// for zero would not do: the compiler may divide first and choose afterwards.
#[inline(always)]
pub(super) fn nonzero(divisor: f64) -> f64 {
    divisor + f64::MIN_POSITIVE.copysign(divisor)
}
