//! From a distance to its interval, by equal buckets of distance.

/// With this many buckets to an interval, few hold more than one boundary.
const BUCKETS_PER_INTERVAL: usize = 3;
/// A look-up compares with this many boundaries, so no more intervals than this need one bucket.
const COMPARED: usize = 2;
/// Few intervals span more buckets than this.
const USUAL_SPAN: usize = 8;

/// Where each interval starts, and a way to find the one that holds a distance. It is small enough
/// for a loop to keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    /// Each interval's start, then the length, then an infinity that stops any search.
    starts: &'a [f64],
    /// For each bucket, the last interval that starts in an earlier one.
    buckets: &'a [u32],
    buckets_per_unit: f64,
    length: f64,
}

impl<'a> Index<'a> {
    /// # Safety
    /// [`Self::is_sound`] must hold, as it does for what [`Self::fill`] writes.
    #[inline(always)]
    pub unsafe fn new(
        starts: &'a [f64],
        buckets: &'a [u32],
        buckets_per_unit: f64,
        length: f64,
    ) -> Self {
        Self { starts, buckets, buckets_per_unit, length }
    }

    /// How many starts and how many buckets so many intervals need.
    #[inline(always)]
    pub fn sizes(intervals: usize) -> [usize; 2] {
        [intervals + 2, divisions(intervals) + 2]
    }

    /// Completes `starts`, which begin at +0 and never descend up to the finite length, and fills
    /// `buckets`. Returns the buckets for each unit of distance.
    #[inline]
    pub fn fill(starts: &mut [f64], buckets: &mut [u32]) -> f64 {
        let (intervals, mut first) = (starts.len() - 2, 0);
        let (length, per_unit) =
            (starts[intervals], buckets_per_unit(intervals, starts[intervals]));
        assert!(length >= 0.0 && length.is_finite() && buckets.len() < i32::MAX as usize);
        starts[intervals + 1] = f64::INFINITY;
        // Each interval is written to a fixed number of buckets if that is enough, and the next one
        // writes over the excess. A loop of varying length would be mispredicted.
        for (interval, &end) in (0..).zip(&starts[1..=intervals]) {
            let after = bucket(end, per_unit) + 1;
            match buckets.get_mut(first..first + USUAL_SPAN) {
                Some(usual) if after <= first + USUAL_SPAN => usual.fill(interval),
                _ => buckets[first..after].fill(interval),
            }
            first = after;
        }
        buckets[first..].fill(intervals as u32);
        per_unit
    }

    /// Whether these are what [`Self::fill`] gives, with a `length` that is the last start.
    pub fn is_sound(starts: &[f64], buckets: &[u32], per_unit: f64, length: f64) -> bool {
        let [first, ends @ .., stop] = starts else { return false };
        let (intervals, bits) = (ends.len(), bytemuck::cast_slice::<f64, u64>(starts));
        // Numbers from +0 up are ordered as their bits are.
        let in_order = bits.iter().zip(&bits[1..]).fold(true, |all, (a, b)| all & (a <= b))
            && buckets.iter().zip(buckets.iter().skip(1)).fold(true, |all, (a, b)| all & (a <= b));
        let is_found = |(interval, &end): (u32, &f64)| {
            let own = bucket(end, per_unit);
            (buckets[own] < interval) & (interval <= buckets[own + 1])
        };
        in_order
            && (first.to_bits(), *stop) == (0, f64::INFINITY)
            && ends
                .last()
                .is_some_and(|last| last.is_finite() && last.to_bits() == length.to_bits())
            && per_unit.to_bits() == buckets_per_unit(intervals, length).to_bits()
            && buckets.len() == Self::sizes(intervals)[1]
            && buckets[buckets.len() - 1] as usize == intervals
            && (1..).zip(ends).all(is_found)
    }

    /// Each interval's start, then the length.
    #[inline(always)]
    pub fn starts(self) -> &'a [f64] {
        &self.starts[..self.starts.len() - 1]
    }

    /// Whether `distance` is in +0..=length.
    #[inline(always)]
    pub fn covers(self, distance: f64) -> bool {
        distance.to_bits() <= self.length.to_bits()
    }

    /// The last entry of [`Self::starts`] that is not past `distance`, and how far it is past it.
    /// [`Self::covers`] must hold for `distance`.
    #[inline(always)]
    pub fn find(self, distance: f64) -> (usize, f64) {
        self.find_quickly(distance).unwrap_or_else(|| self.search(distance))
    }

    /// As [`Self::find`], unless `distance` is not below the length or needs a search.
    #[inline(always)]
    pub fn find_quickly(self, distance: f64) -> Option<(usize, f64)> {
        if distance.to_bits() >= self.length.to_bits() {
            return None;
        }
        // SAFETY: the bucket is no later than the length's, so it holds an interval, and `starts`
        // has two more entries after any of those.
        unsafe {
            let bucket = (distance * self.buckets_per_unit).to_int_unchecked::<isize>() as usize;
            let passed =
                |entry: usize| self.starts.get_unchecked(entry).to_bits() <= distance.to_bits();
            let first = *self.buckets.get_unchecked(bucket) as usize;
            if passed(first + COMPARED) {
                return None;
            }
            let interval = first + usize::from(passed(first + 1));
            Some((interval, distance - self.starts.get_unchecked(interval)))
        }
    }

    /// Intervals crowd near cusps, and beside one huge segment.
    #[cold]
    fn search(self, distance: f64) -> (usize, f64) {
        let bucket = bucket(distance, self.buckets_per_unit);
        let (first, last) = (self.buckets[bucket] as usize, self.buckets[bucket + 1] as usize);
        let entry =
            first + self.starts[first + 1..=last].partition_point(|&start| start <= distance);
        (entry, distance - self.starts[entry])
    }
}

/// Into how many buckets the length is divided. The length itself may fall in one more.
#[inline(always)]
fn divisions(intervals: usize) -> usize {
    if intervals <= COMPARED { 0 } else { BUCKETS_PER_INTERVAL * intervals }
}

fn buckets_per_unit(intervals: usize, length: f64) -> f64 {
    Some(divisions(intervals) as f64 / length).filter(|rate| rate.is_finite()).unwrap_or(0.0)
}

#[inline(always)]
fn bucket(distance: f64, per_unit: f64) -> usize {
    (distance * per_unit) as u32 as usize
}
