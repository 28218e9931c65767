//! A polynomial that is zero at both ends.

use super::{GROUP, Swing};

/// The coefficients a2 to an.
pub(super) struct Polynomial<'a>(pub &'a [f64]);

impl Polynomial<'_> {
    /// With the times in the inner loop, it vectorises.
    #[inline(always)]
    fn sample<const N: usize>(&self, times: &[f64; N]) -> [[f64; N]; 3] {
        // k = t (t - 1) q(t), where q's coefficients are the running sums from an down.
        let (mut coefficient, [mut q, mut slope, mut bend]) = (0.0, [[0.0; N]; 3]);
        for a in self.0.iter().rev() {
            coefficient += a;
            for (i, t) in times.iter().enumerate() {
                (q[i], slope[i], bend[i]) =
                    (q[i] * t + coefficient, slope[i] * t + q[i], bend[i] * t + 2.0 * slope[i]);
            }
        }
        for (i, t) in times.iter().enumerate() {
            let (ends, rise) = (t * (t - 1.0), 2.0 * t - 1.0);
            (q[i], slope[i], bend[i]) = (
                ends * q[i],
                ends * slope[i] + rise * q[i],
                ends * bend[i] + 2.0 * (rise * slope[i] + q[i]),
            );
        }
        [q, slope, bend]
    }
}

impl Swing for Polynomial<'_> {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 3] {
        self.sample(&[t]).map(|[derivative]| derivative)
    }

    #[inline(always)]
    fn fill<const ORDER: usize>(&self, times: &[f64; GROUP], out: &mut [f64; GROUP]) {
        *out = self.sample(times)[ORDER];
    }

    fn steepness(&self) -> f64 {
        self.0.iter().zip(2u32..).map(|(a, power)| a.abs() * f64::from(power)).sum()
    }

    fn stretches(&self) -> usize {
        (2 * self.0.len()).max(1)
    }
}
