//! From a distance to its cell, by equal buckets of distance.

/// With this many buckets to a cell, few hold more than one boundary.
const BUCKETS_PER_CELL: usize = 3;
/// Few cells span more buckets than this.
const STAMP: usize = 8;

/// Where each cell starts, and a way to find the one that holds a distance.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    /// Each cell's start, then the length, then two infinities that stop any search.
    starts: Box<[f64]>,
    /// For each bucket, the last cell that starts in an earlier one.
    buckets: Box<[u32]>,
    buckets_per_unit: f64,
    length: f64,
}

impl Index {
    /// `starts` begins at +0, never descends, and ends with the finite length.
    pub fn new(mut starts: Vec<f64>) -> Self {
        let length = starts[starts.len() - 1];
        let count = BUCKETS_PER_CELL * (starts.len() - 1);
        let buckets_per_unit =
            Some(count as f64 / length).filter(|rate| rate.is_finite()).unwrap_or(0.0);
        assert!(length >= 0.0 && length.is_finite() && count < i32::MAX as usize);

        // Each cell is written to a fixed number of buckets if that is enough, and the next one
        // writes over the excess. A loop of varying length would be mispredicted.
        let (mut buckets, mut first) = (vec![0u32; count + 1 + STAMP], 0);
        let lasts = starts[1..].iter().map(|start| (start * buckets_per_unit) as u32 as usize);
        for (cell, last) in (0..).zip(lasts) {
            buckets[first..][..STAMP].fill(cell);
            if last >= first + STAMP {
                buckets[first..=last].fill(cell);
            }
            first = last + 1;
        }
        buckets[first..].fill(starts.len() as u32 - 1);
        starts.extend([f64::INFINITY; 2]);
        Self { starts: starts.into(), buckets: buckets.into(), buckets_per_unit, length }
    }

    #[inline(always)]
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Each cell's start, then the length.
    #[inline(always)]
    pub fn starts(&self) -> &[f64] {
        &self.starts[..self.starts.len() - 2]
    }

    /// Whether `distance` is in +0..=length. Such numbers are ordered as their bits are.
    #[inline(always)]
    pub fn covers(&self, distance: f64) -> bool {
        distance.to_bits() <= self.length.to_bits()
    }

    /// The last entry of [`Self::starts`] that is not past `distance`, and how far it is past it.
    /// [`Self::covers`] must hold for `distance`.
    #[inline(always)]
    pub fn find(&self, distance: f64) -> (usize, f64) {
        self.quick().find(distance).unwrap_or_else(|| self.search(distance))
    }

    #[inline(always)]
    pub fn quick(&self) -> Quick<'_> {
        Quick {
            starts: &self.starts,
            buckets: &self.buckets,
            buckets_per_unit: self.buckets_per_unit,
            length: self.length,
        }
    }

    /// Cells crowd near cusps, and beside one huge segment.
    #[cold]
    fn search(&self, distance: f64) -> (usize, f64) {
        let bucket = (distance * self.buckets_per_unit) as u32 as usize;
        let (first, last) = (self.buckets[bucket] as usize, self.buckets[bucket + 1] as usize);
        let cell =
            first + self.starts[first + 1..=last].partition_point(|&start| start <= distance);
        (cell, distance - self.starts[cell])
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.buckets)
    }
}

/// The common case of a look-up. It is a copy so that a loop can keep it in registers.
#[derive(Clone, Copy)]
pub(crate) struct Quick<'a> {
    starts: &'a [f64],
    buckets: &'a [u32],
    buckets_per_unit: f64,
    length: f64,
}

impl Quick<'_> {
    /// As [`Index::find`], unless `distance` is not covered or needs a search.
    #[inline(always)]
    pub fn find(self, distance: f64) -> Option<(usize, f64)> {
        if distance.to_bits() > self.length.to_bits() {
            return None;
        }
        // SAFETY: a covered distance falls in bucket `count` at most. Buckets hold places in
        // `starts` that are followed by at least two more entries.
        unsafe {
            let bucket = (distance * self.buckets_per_unit).to_int_unchecked::<isize>() as usize;
            let passed =
                |cell: usize| self.starts.get_unchecked(cell).to_bits() <= distance.to_bits();
            let first = *self.buckets.get_unchecked(bucket) as usize;
            if passed(first + 2) {
                return None;
            }
            let cell = first + usize::from(passed(first + 1));
            Some((cell, distance - self.starts.get_unchecked(cell)))
        }
    }
}
