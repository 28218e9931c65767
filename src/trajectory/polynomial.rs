//! A polynomial that is zero at both ends.

use super::{GROUP, Prepared, Shape, Swing};

/// k = t (t - 1) q(t), by q's coefficients from the highest down.
#[derive(Debug, PartialEq)]
pub(super) struct Polynomial {
    first: f64,
    /// Empty up to a quartic k, which then needs no loop.
    pub high: Box<[f64]>,
    low: [f64; 2],
}

impl Polynomial {
    /// `coefficients` are a2 to an. q's are their running sums from an down.
    pub fn prepare(coefficients: &[f64]) -> Prepared {
        let mut terms = vec![0.0; 3usize.saturating_sub(coefficients.len())];
        terms.extend(coefficients.iter().rev().scan(0.0, |sum, a| {
            *sum += a;
            Some(*sum)
        }));
        let [first, ref high @ .., linear, constant] = terms[..] else { unreachable!() };
        let shape = Shape::Polynomial(Self { first, high: high.into(), low: [linear, constant] });
        let slopes = coefficients.iter().zip(2u32..).map(|(a, power)| a.abs() * f64::from(power));
        Prepared { shape, steepness: slopes.sum(), stretches: (2 * coefficients.len()).max(1) }
    }

    /// With the times in the inner loop, it vectorises.
    #[inline(always)]
    fn sample<const N: usize>(&self, times: &[f64; N]) -> [[f64; N]; 4] {
        let horner = |[q, slope, bend]: [f64; 3], t: f64, term: f64| {
            [q * t + term, slope * t + q, bend * t + 2.0 * slope]
        };
        let (mut q, [mut slope, mut bend, mut jerk]) = ([self.first; N], [[0.0; N]; 3]);
        for &term in &self.high {
            for (i, &t) in times.iter().enumerate() {
                [q[i], slope[i], bend[i]] = horner([q[i], slope[i], bend[i]], t, term);
            }
        }
        for (i, t) in times.iter().enumerate() {
            for term in self.low {
                [q[i], slope[i], bend[i]] = horner([q[i], slope[i], bend[i]], *t, term);
            }
            let (ends, rise) = (t * (t - 1.0), 2.0 * t - 1.0);
            jerk[i] = 3.0 * rise * bend[i] + 6.0 * slope[i];
            (q[i], slope[i], bend[i]) = (
                ends * q[i],
                ends * slope[i] + rise * q[i],
                ends * bend[i] + 2.0 * (rise * slope[i] + q[i]),
            );
        }
        [q, slope, bend, jerk]
    }
}

impl Swing for Polynomial {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 4] {
        self.sample(&[t]).map(|[derivative]| derivative)
    }

    #[inline(always)]
    fn series(&self, times: &[f64; GROUP]) -> [[f64; GROUP]; 4] {
        self.sample(times)
    }
}
