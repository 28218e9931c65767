//! A polynomial that is zero at both ends.

use super::offset::{GROUP, OffsetFunction, Variation};
use crate::memory::{Collect, List, OutOfMemory};

/// k = t (t - 1) q(t), by q's coefficients from the highest down.
#[derive(Debug)]
pub(super) struct Polynomial {
    first: f64,
    /// Empty up to a quartic k, which then needs no loop.
    high: List<f64>,
    low: [f64; 2],
}

impl Polynomial {
    pub const ZERO: Self = Self { first: 0.0, high: List::new(), low: [0.0; 2] };

    /// `coefficients` are a2 to an. Synthetic division by t - 1 gives q's as their running sums
    /// from an down.
    pub fn new(coefficients: &[f64]) -> Result<Self, OutOfMemory> {
        let count = coefficients.len().max(3);
        let mut sum = 0.0;
        let mut terms = (0..count).rev().map(|index| {
            sum += coefficients.get(index).unwrap_or(&0.0);
            sum
        });
        let first = terms.next().unwrap_or_default();
        let high = terms.by_ref().take(count - 3).collect_list()?;
        let low = [(); 2].map(|()| terms.next().unwrap_or_default());
        Ok(Self { first, high, low })
    }

    pub fn variation(coefficients: &[f64]) -> Variation {
        let slopes = coefficients.iter().zip(2u32..).map(|(a, power)| a.abs() * f64::from(power));
        Variation { steepness: slopes.sum(), stretches: (2 * coefficients.len()).max(1) }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.high)
    }

    /// Horner's rule for q and its derivatives, then the product rule for k. With the times in the
    /// inner loop, it vectorises.
    #[inline(always)]
    fn sample<const N: usize>(&self, times: &[f64; N]) -> [[f64; N]; 4] {
        let horner = |[q, slope, second]: [f64; 3], t: f64, term: f64| {
            [q * t + term, slope * t + q, second * t + 2.0 * slope]
        };
        let (mut q, [mut slope, mut second, mut third]) = ([self.first; N], [[0.0; N]; 3]);
        for &term in &self.high {
            for (i, &t) in times.iter().enumerate() {
                [q[i], slope[i], second[i]] = horner([q[i], slope[i], second[i]], t, term);
            }
        }
        for (i, t) in times.iter().enumerate() {
            for term in self.low {
                [q[i], slope[i], second[i]] = horner([q[i], slope[i], second[i]], *t, term);
            }
            let (factor, factor_slope) = (t * (t - 1.0), 2.0 * t - 1.0);
            third[i] = 3.0 * factor_slope * second[i] + 6.0 * slope[i];
            (q[i], slope[i], second[i]) = (
                factor * q[i],
                factor * slope[i] + factor_slope * q[i],
                factor * second[i] + 2.0 * (factor_slope * slope[i] + q[i]),
            );
        }
        [q, slope, second, third]
    }
}

impl OffsetFunction for Polynomial {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 4] {
        self.sample(&[t]).map(|[derivative]| derivative)
    }

    #[inline(always)]
    fn series(&self, times: &[f64; GROUP]) -> [[f64; GROUP]; 4] {
        self.sample(times)
    }
}
