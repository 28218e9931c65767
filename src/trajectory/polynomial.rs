//! A polynomial that is zero at both ends.

use super::Swing;

/// The coefficients a2 to an.
pub(super) struct Polynomial<'a>(pub &'a [f64]);

impl Swing for Polynomial<'_> {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 3] {
        // k = t (t - 1) q(t), where q's coefficients are the running sums from an down.
        let (mut coefficient, mut q) = (0.0, [0.0; 3]);
        for a in self.0.iter().rev() {
            coefficient += a;
            q = [q[0] * t + coefficient, q[1] * t + q[0], q[2] * t + 2.0 * q[1]];
        }
        let (ends, slope) = (t * (t - 1.0), 2.0 * t - 1.0);
        [ends * q[0], ends * q[1] + slope * q[0], ends * q[2] + 2.0 * (slope * q[1] + q[0])]
    }

    fn steepness(&self) -> f64 {
        self.0.iter().zip(2u32..).map(|(a, power)| a.abs() * f64::from(power)).sum()
    }

    fn stretches(&self) -> usize {
        (2 * self.0.len()).max(1)
    }
}
