//! Builds the chained hash table by which a path finds its knots: each bucket's first knot, then
//! each knot's successor in its bucket. It has no pointers, so it can lie in a block.

use crate::curve::Curve;
use crate::runtime::knots::{MOST_COMPARED, bucket};

const NONE: u32 = u32::MAX;

/// The number of links in a curve's table.
pub(crate) fn size(curve: &Curve) -> usize {
    if curve.knot_count() <= MOST_COMPARED { 0 } else { 2 * curve.knot_count() }
}

pub(crate) fn fill(curve: &Curve, links: &mut [u32]) {
    let count = links.len() / 2;
    if count == 0 {
        return;
    }
    let (firsts, successors) = links.split_at_mut(count);
    firsts.fill(NONE);
    // Hashing in a loop of its own keeps it from waiting on the writes below.
    let mut next = 0;
    curve.each_knot(|knot| {
        successors[next] = bucket(knot, count) as u32;
        next += 1;
    });
    for (index, successor) in successors.iter_mut().enumerate().rev() {
        *successor = std::mem::replace(&mut firsts[*successor as usize], index as u32);
    }
}
