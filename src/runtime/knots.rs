//! Finds a curve's knots by where they are, which is all that an edit leaves to know them by.

use glam::DVec3;

use crate::block::Section;
use crate::runtime::Path;

/// The most knots that one look-up compares. A curve with no more than this needs no table.
pub(crate) const MOST_COMPARED: usize = 32;

impl Path {
    /// The knots that are exactly at `point`, in order.
    pub(crate) fn knots_at(&self, point: DVec3) -> impl Iterator<Item = usize> {
        let links: &[u32] = self.table.block().items(Section::KnotChains);
        let count = self.curve().knot_count();
        let first = if links.is_empty() { 0 } else { links[bucket(point, count)] as usize };
        let next = move |&index: &usize| {
            let next = links.get(count + index).map_or(index + 1, |&next| next as usize);
            (next < count).then_some(next)
        };
        let candidates = std::iter::successors((first < count).then_some(first), next);
        candidates.take(MOST_COMPARED).filter(move |&index| self.curve().knot(index) == point)
    }
}

#[inline(always)]
pub(crate) fn bucket(point: DVec3, count: usize) -> usize {
    // Adding zero turns -0 into +0.
    let hash = (point + 0.0).to_array().into_iter().fold(0u64, |hash, coordinate| {
        let bits = hash ^ coordinate.to_bits();
        (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (((hash >> 32) * count as u64) >> 32) as usize
}
