//! A sine and a cosine that vectorise.

use super::scalar::ROUNDER;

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
}
