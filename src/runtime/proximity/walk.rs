//! Two ways down the tree of boxes: level by level near a point, and child by child in any order.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec3;

use super::boxes::{Boxes, shift, top_level};
use super::node::{FAN, Node, Queue};
use crate::numeric::simd::baseline;

/// Enough for 2^30 cells.
const LEVELS: usize = 9;
/// The most boxes of one level that [`Boxes::leaves_near`] follows.
pub(super) const CROWD: usize = 16;
/// For each byte, the places of its set bits.
static SET_BITS: [[u8; FAN]; 256] = {
    let (mut table, mut byte) = ([[0; FAN]; 256], 0);
    while byte < table.len() {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros() as u8;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    table
};

impl Boxes<'_> {
    /// The leaves that are near a point, unless they are too many, and squared gaps that no other
    /// leaf is closer than all of. With no order to keep, it leaves the processor little to guess.
    #[inline(always)]
    pub(super) fn leaves_near<'a, S: Simd>(
        &self,
        simd: S,
        point: Vec3,
        lists: &'a mut [[u32; CROWD + FAN]; 2],
    ) -> (&'a [u32], f32x8<S>) {
        let [mut parents, mut children] = lists.each_mut();
        let (mut count, mut skipped) = (1, f32x8::splat(simd, f32::INFINITY));
        let mut start = self.nodes().len();
        for level in (0..self.levels()).rev() {
            start -= self.width(level);
            let mut found = 0;
            for &parent in &parents[..count] {
                let squares = self.nodes()[start + parent as usize].squares(simd, point)[0];
                let near = squares.simd_lt(self.near());
                skipped = near.select(skipped, skipped.min(squares));
                let hits = near.to_bitmask() as u8;
                let lanes =
                    SET_BITS[usize::from(hits)].map(|lane| parent * FAN as u32 + u32::from(lane));
                children[found..found + FAN].copy_from_slice(&lanes);
                found += hits.count_ones() as usize;
                if found > CROWD {
                    return (&[], f32x8::splat(simd, 0.0));
                }
            }
            (parents, children, count) = (children, parents, found);
        }
        (&parents[..count], skipped)
    }
}

/// A walk over the leaves that hold some cells, which takes each node's children by rank.
pub(super) struct Walk<'a> {
    boxes: Boxes<'a>,
    first: usize,
    last: usize,
    /// The level that it starts from. The leaves' parents are level 0.
    top: usize,
    level: usize,
    /// The present node's place in its level, and where that level starts.
    at: usize,
    start: usize,
    /// Whether the present node's children are yet to be ranked.
    fresh: bool,
    /// The children that wait, in the present node and in those above it.
    queues: [Queue; LEVELS],
}

impl<'a> Walk<'a> {
    #[inline(never)]
    pub fn new(boxes: Boxes<'a>, cells: RangeInclusive<usize>) -> Self {
        let (first, last) = cells.into_inner();
        let top = top_level(first, last);
        let (at, queues) = (first >> shift(top + 1), [Queue::EMPTY; LEVELS]);
        let start = (0..top).map(|level| boxes.width(level)).sum();
        Self { boxes, first, last, top, level: top, at, start, fresh: true, queues }
    }

    /// The cells of the next leaf that ranks below `limit`, in a node that does too.
    #[inline(never)]
    pub fn next(
        &mut self,
        limit: f32,
        ranks: &dyn Fn(&Node) -> [f32; FAN],
    ) -> Option<RangeInclusive<usize>> {
        baseline!(simd => self.advance(simd, limit, ranks))
    }

    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        limit: f32,
        ranks: &dyn Fn(&Node) -> [f32; FAN],
    ) -> Option<RangeInclusive<usize>> {
        loop {
            if std::mem::take(&mut self.fresh) {
                let node =
                    self.boxes.nodes().get(self.start + self.at).unwrap_or(&Node::EVERYWHERE);
                let lane =
                    |cell: usize| (cell >> shift(self.level)) as i32 - (self.at * FAN) as i32;
                self.queues[self.level] =
                    Queue::new(ranks(node).simd_into(simd), lane(self.first), lane(self.last));
            }
            match self.queues[self.level].take_below(simd, limit) {
                Some(lane) if self.level == 0 => {
                    let first = (self.at * FAN + lane) * FAN;
                    return Some(first.max(self.first)..=self.last.min(first + FAN - 1));
                }
                Some(lane) => {
                    (self.level, self.at, self.fresh) =
                        (self.level - 1, self.at * FAN + lane, true);
                    self.start -= self.boxes.width(self.level);
                }
                None if self.level == self.top => return None,
                None => {
                    self.start += self.boxes.width(self.level);
                    (self.level, self.at) = (self.level + 1, self.at / FAN);
                }
            }
        }
    }
}
