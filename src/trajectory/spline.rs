//! Catmull-Rom through evenly spaced offsets (Catmull and Rom, 1974).

use super::offset::{GROUP, OffsetFunction, Variation};
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::{greater, held};

/// Each stretch's cubic, from its constant up.
#[derive(Debug)]
pub(super) struct Spline(List<[f64; 4]>);

impl Spline {
    /// `offsets` are those between the two ends.
    pub fn new(offsets: &[f64]) -> Result<Self, OutOfMemory> {
        let knot = |index: usize| offsets.get(index.wrapping_sub(1)).copied().unwrap_or(0.0);
        let cubic = |stretch: usize| {
            let (from, to) = (knot(stretch), knot(stretch + 1));
            let before = if stretch == 0 { -to } else { knot(stretch - 1) };
            let after = if stretch == offsets.len() { -from } else { knot(stretch + 2) };
            let (rise, start_slope, end_slope) =
                (to - from, 0.5 * (to - before), 0.5 * (after - from));
            [
                from,
                start_slope,
                3.0 * rise - 2.0 * start_slope - end_slope,
                start_slope + end_slope - 2.0 * rise,
            ]
        };
        (0..offsets.len() + 1).map(cubic).collect_list().map(Self)
    }

    pub fn variation(offsets: &[f64]) -> Variation {
        let stretches = offsets.len() + 1;
        let widest = offsets.iter().fold(0.0, |widest, offset| greater(widest, offset.abs()));
        Variation { steepness: 4.0 * widest * stretches as f64, stretches }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    fn rate(&self) -> f64 {
        f64::from(self.0.len() as i32)
    }

    /// The stretch that holds `t`, and how far across it that is.
    #[inline(always)]
    fn locate(&self, t: f64) -> (usize, f64) {
        let x = t * self.rate();
        // SAFETY: it is held to a range that an `i32` covers. A checked cast does not vectorise.
        let stretch: i32 = unsafe { held(x, 0.0, self.rate() - 1.0).to_int_unchecked() };
        (stretch as usize, x - f64::from(stretch))
    }

    #[inline(always)]
    fn on_cubic(&self, [from, start_slope, quadratic, cubic]: [f64; 4], x: f64) -> [f64; 4] {
        let rate = self.rate();
        [
            from + x * (start_slope + x * (quadratic + x * cubic)),
            (start_slope + x * (2.0 * quadratic + 3.0 * x * cubic)) * rate,
            (2.0 * quadratic + 6.0 * x * cubic) * rate * rate,
            6.0 * cubic * rate * rate * rate,
        ]
    }
}

impl OffsetFunction for Spline {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 4] {
        let (stretch, x) = self.locate(t);
        self.on_cubic(self.0[stretch], x)
    }

    /// With the look-ups in a loop of their own, the rest vectorises.
    #[inline(always)]
    fn series(&self, times: &[f64; GROUP]) -> [[f64; GROUP]; 4] {
        let (mut stretches, mut across) = ([0; GROUP], [0.0; GROUP]);
        for (i, &t) in times.iter().enumerate() {
            (stretches[i], across[i]) = self.locate(t);
        }
        let cubics = stretches.map(|stretch| self.0[stretch]);
        let mut rows = [[0.0; GROUP]; 4];
        for (i, &x) in across.iter().enumerate() {
            [rows[0][i], rows[1][i], rows[2][i], rows[3][i]] = self.on_cubic(cubics[i], x);
        }
        rows
    }
}

/// Offsets drawn evenly from ±`amplitude` by SplitMix64 (Steele, Lea and Flood, 2014). Saved
/// games replay these numbers, so the generator is fixed here and not left to a dependency.
pub(super) fn draw_offsets(
    seed: u64,
    count: usize,
    amplitude: f64,
) -> Result<List<f64>, OutOfMemory> {
    let draw = |index: u64| {
        let mut bits = seed.wrapping_add(index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        amplitude * ((bits >> 11) as f64 * f64::EPSILON - 1.0)
    };
    (1..=count as u64).map(draw).collect_list()
}
