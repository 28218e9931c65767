//! From a time or a distance to its phase, by a guide table (Chen and Asau, 1974).

use crate::memory::{List, OutOfMemory};
use crate::motion::divisor::nonzero;

/// With this many equal buckets to a phase, few hold more than one start.
const BUCKETS_PER_PHASE: usize = 3;

/// The times, or the distances, at which the phases start.
#[derive(Debug)]
pub(super) struct Breakpoints {
    starts: List<f64>,
    /// For each bucket, how many starts after the first are in earlier buckets.
    guide: List<u32>,
    buckets_per_unit: f64,
    end: f64,
}

impl Breakpoints {
    /// `starts` begins at +0 and never descends. The last is finite.
    pub fn new(starts: List<f64>) -> Result<Self, OutOfMemory> {
        let last = u32::try_from(starts.len() - 1).map_err(|_| OutOfMemory)?;
        let (end, buckets) = (starts[last as usize], BUCKETS_PER_PHASE * last as usize);
        let buckets_per_unit = buckets as f64 / nonzero(end);
        let buckets_per_unit = if buckets_per_unit.is_finite() { buckets_per_unit } else { 0.0 };

        let mut guide = List::filled(0, buckets + 2)?;
        for start in &starts[1..] {
            guide[(start * buckets_per_unit) as usize + 1] += 1;
        }
        let mut earlier = 0;
        for count in guide.iter_mut() {
            earlier += *count;
            *count = earlier;
        }
        Ok(Self { starts, guide, buckets_per_unit, end })
    }

    #[inline(always)]
    pub fn starts(&self) -> &[f64] {
        &self.starts
    }

    /// The last start, which is that of the final state.
    #[inline(always)]
    pub fn end(&self) -> f64 {
        self.end
    }

    /// Whether `value` is in +0..=end. Such numbers are ordered as their bits are.
    #[inline(always)]
    pub fn covers(&self, value: f64) -> bool {
        value.to_bits() <= self.end.to_bits()
    }

    /// The last phase that starts at or before a covered `value`, and how far before.
    #[inline(always)]
    pub fn find(&self, value: f64) -> (usize, f64) {
        let bucket = (value * self.buckets_per_unit) as i64 as usize;
        let (first, last) = (self.guide[bucket] as usize, self.guide[bucket + 1] as usize);
        // One comparison settles most buckets, with no loop to mispredict.
        let phase = match last - first <= 1 {
            true => last - usize::from(self.starts[last] > value),
            false => first + self.starts[first + 1..=last].partition_point(|&start| start <= value),
        };
        (phase, value - self.starts[phase])
    }
}
