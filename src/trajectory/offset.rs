//! What every kind of trajectory provides: its offset function k(t).

/// How many times a batch evaluates together.
pub(crate) const GROUP: usize = 8;

/// How quickly k can vary. Baking and homing choose their steps from this.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variation {
    /// A bound on |k'|, and on each term that is summed to give it.
    pub steepness: f64,
    /// A number of equal stretches of t, each smooth and with at most one oscillation.
    pub stretches: usize,
}

/// k(t), for t in 0..=1.
pub(super) trait OffsetFunction: Sized {
    /// k, its first two derivatives, and an estimate of the third.
    fn derivatives(&self, t: f64) -> [f64; 4];

    /// All of them at each of `times`, a row for each.
    #[inline(always)]
    fn series(&self, times: &[f64; GROUP]) -> [[f64; GROUP]; 4] {
        let mut rows = [[0.0; GROUP]; 4];
        for (i, &t) in times.iter().enumerate() {
            [rows[0][i], rows[1][i], rows[2][i], rows[3][i]] = self.derivatives(t);
        }
        rows
    }

    /// One of them at each of `times`, which are whole groups.
    #[inline(always)]
    fn fill<const ORDER: usize>(&self, times: &[f64], out: &mut [f64]) {
        for (times, out) in times.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
            *out = self.series(times)[ORDER];
        }
    }
}
