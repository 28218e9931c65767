//! Finds a curve's knots by where they are, which is all that an edit leaves to know them by.

use glam::DVec3;

use crate::curve::Curve;
use crate::runtime::Path;

/// The most knots that one look-up compares. A curve with no more than this needs no table.
const MOST_COMPARED: usize = 32;
const NONE: u32 = u32::MAX;

/// A chained hash table: each bucket's first knot, then each knot's successor in its bucket.
#[derive(Clone, Debug)]
pub(crate) struct Knots(Box<[u32]>);

impl Knots {
    pub fn new(curve: &Curve) -> Self {
        let count = curve.knot_count();
        if count <= MOST_COMPARED {
            return Self(Box::default());
        }
        let mut links = vec![NONE; 2 * count].into_boxed_slice();
        let (firsts, successors) = links.split_at_mut(count);
        // Hashing in a loop of its own keeps it from waiting on the writes below.
        let mut next = 0;
        curve.each_knot(|knot| {
            successors[next] = bucket(knot, count) as u32;
            next += 1;
        });
        for (index, successor) in successors.iter_mut().enumerate().rev() {
            *successor = std::mem::replace(&mut firsts[*successor as usize], index as u32);
        }
        Self(links)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl Path {
    /// The knots that are exactly at `point`, in order.
    pub(super) fn knots_at(&self, point: DVec3) -> impl Iterator<Item = usize> {
        let (links, count) = (&self.knots.0, self.curve.knot_count());
        let first = if links.is_empty() { 0 } else { links[bucket(point, count)] as usize };
        let next = move |&index: &usize| {
            let next = links.get(count + index).map_or(index + 1, |&next| next as usize);
            (next < count).then_some(next)
        };
        let candidates = std::iter::successors((first < count).then_some(first), next);
        candidates.take(MOST_COMPARED).filter(move |&index| self.curve.knot(index) == point)
    }
}

#[inline(always)]
fn bucket(point: DVec3, count: usize) -> usize {
    // Adding zero turns -0 into +0.
    let hash = (point + 0.0).to_array().into_iter().fold(0u64, |hash, coordinate| {
        let bits = hash ^ coordinate.to_bits();
        (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (((hash >> 32) * count as u64) >> 32) as usize
}
