//! Catmull-Rom through evenly spaced offsets.

use super::Swing;
use crate::math::greater;

/// The offsets between the two ends.
pub(super) struct Spline<'a>(pub &'a [f64]);

impl Swing for Spline<'_> {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 3] {
        let last = self.0.len();
        let rate = f64::from(last as u32 + 1);
        let stretch = ((t * rate) as u32).min(last as u32);
        let x = t * rate - f64::from(stretch);

        let stretch = stretch as usize;
        let knot = |index: usize| self.0.get(index.wrapping_sub(1)).copied().unwrap_or(0.0);
        let (from, to) = (knot(stretch), knot(stretch + 1));
        let before = if stretch == 0 { -to } else { knot(stretch - 1) };
        let after = if stretch == last { -from } else { knot(stretch + 2) };
        let (rise, leave, arrive) = (to - from, 0.5 * (to - before), 0.5 * (after - from));
        let (square, cube) = (3.0 * rise - 2.0 * leave - arrive, leave + arrive - 2.0 * rise);
        [
            from + x * (leave + x * (square + x * cube)),
            (leave + x * (2.0 * square + 3.0 * x * cube)) * rate,
            (2.0 * square + 6.0 * x * cube) * rate * rate,
        ]
    }

    fn steepness(&self) -> f64 {
        let widest = self.0.iter().fold(0.0, |widest, offset| greater(widest, offset.abs()));
        4.0 * widest * self.stretches() as f64
    }

    fn stretches(&self) -> usize {
        self.0.len() + 1
    }
}

/// Offsets drawn evenly from ±`amplitude` by SplitMix64 (Steele, Lea and Flood, 2014). Saved
/// games replay these numbers, so the generator is fixed here and not left to a dependency.
pub(super) fn draw_offsets(seed: u64, count: usize, amplitude: f64) -> Vec<f64> {
    let draw = |index: u64| {
        let mut bits = seed.wrapping_add(index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        amplitude * ((bits >> 11) as f64 * f64::EPSILON - 1.0)
    };
    (1..=count as u64).map(draw).collect()
}
