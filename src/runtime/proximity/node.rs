//! One node of the tree of boxes, and the order in which a search takes eight things.

use fearless_simd::{Simd, f32x8, f64x8, i32x8, mask32x8, prelude::*};
use glam::Vec3;

/// The children of a node, and the cells in a leaf: one for each lane of a vector.
pub(crate) const FAN: usize = 8;

/// The boxes of a node's children, by axis, in the index's own coordinates.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Node {
    pub low: [[f32; FAN]; 3],
    pub high: [[f32; FAN]; 3],
}

impl Node {
    pub const EMPTY: Self =
        Self { low: [[f32::INFINITY; FAN]; 3], high: [[f32::NEG_INFINITY; FAN]; 3] };
    pub const EVERYWHERE: Self = Self { low: [[-1e30; FAN]; 3], high: [[1e30; FAN]; 3] };

    /// The squared gaps from `point` to each box's nearest point, and to its furthest corner.
    #[inline(always)]
    pub fn squares<S: Simd>(&self, simd: S, point: Vec3) -> [f32x8<S>; 2] {
        let [mut nearest, mut furthest] = [[f32x8::splat(simd, 0.0); 3]; 2];
        for axis in 0..3 {
            let below = f32x8::simd_from(simd, self.low[axis]) - point[axis];
            let above = f32x8::splat(simd, point[axis]) - f32x8::simd_from(simd, self.high[axis]);
            (nearest[axis], furthest[axis]) = (below.max(above).max(0.0), below.min(above));
        }
        [dot(nearest, nearest), dot(furthest, furthest)]
    }

    /// The box round all of its boxes.
    #[inline(always)]
    pub fn hull<S: Simd>(&self, simd: S) -> [[f32; 3]; 2] {
        let mut hull = [[0.0; 3]; 2];
        for (axis, (&low, &high)) in self.low.iter().zip(&self.high).enumerate() {
            hull[0][axis] = f32x8::simd_from(simd, low).reduce_min();
            hull[1][axis] = f32x8::simd_from(simd, high).reduce_max();
        }
        hull
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [low, high]: [[f32; 3]; 2]) {
        for axis in 0..3 {
            (self.low[axis][lane], self.high[axis][lane]) = (low[axis], high[axis]);
        }
    }
}

/// Lanes that wait to be taken, lowest rank first. Ranks are not negative, so they are ordered as
/// their bits are, and the lowest bits make room for the lane.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Queue([i32; FAN]);

impl Queue {
    const LANE_BITS: i32 = FAN as i32 - 1;
    pub const EMPTY: Self = Self([i32::MAX; FAN]);

    /// The lanes from `first` to `last`, either of which may be out of range.
    #[inline(always)]
    pub fn new<S: Simd>(ranks: f32x8<S>, first: i32, last: i32) -> Self {
        let lanes = lanes(ranks.simd);
        let keys = ranks.bitcast::<i32x8<S>>() & (i32::MAX - Self::LANE_BITS) | lanes;
        let wanted = lanes.simd_ge(first) & lanes.simd_le(last);
        Self(wanted.select(keys, Self::EMPTY.keys(ranks.simd)).into())
    }

    #[inline(always)]
    fn keys<S: Simd>(self, simd: S) -> i32x8<S> {
        self.0.simd_into(simd)
    }

    /// Lanes of `chosen` where the mask is set, and of `other` elsewhere.
    #[inline(always)]
    pub fn select<S: Simd>(simd: S, mask: mask32x8<S>, chosen: Self, other: Self) -> Self {
        Self(mask.select(chosen.keys(simd), other.keys(simd)).into())
    }

    /// The lower rank in each lane.
    #[inline(always)]
    pub fn merged<S: Simd>(self, simd: S, other: Self) -> Self {
        Self(self.keys(simd).min(other.keys(simd)).into())
    }

    /// Whether any rank is below `limit`. Ranks are up to seven units out in their last place.
    #[inline(always)]
    pub fn has_below<S: Simd>(self, simd: S, limit: f32) -> bool {
        // As floats, an infinite rank and its lane make a signalling NaN, which ARM's minimum spreads.
        self.keys(simd).simd_lt(limit.to_bits() as i32).any_true()
    }

    /// The lane of the lowest rank, if [`Self::has_below`].
    #[inline(always)]
    pub fn take_below<S: Simd>(&mut self, simd: S, limit: f32) -> Option<usize> {
        if !self.has_below(simd, limit) {
            return None;
        }
        Some(self.take(simd, self.lowest(simd)))
    }

    /// The lowest rank and its lane, as one number.
    #[inline(always)]
    pub fn lowest<S: Simd>(self, simd: S) -> i32 {
        self.keys(simd).reduce_min()
    }

    /// Removes the lane of a [`Self::lowest`], which may be another queue's.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, lowest: i32) -> usize {
        let lane = lowest & Self::LANE_BITS;
        self.0 = lanes(simd).simd_eq(lane).select(Self::EMPTY.keys(simd), self.keys(simd)).into();
        lane as usize
    }
}

/// Each lane's own number.
#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(a: [f32x8<S>; 3], b: [f32x8<S>; 3]) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Eight points, given in pairs with a spare lane after each, as floats by axis.
#[inline(always)]
pub(crate) fn by_axis<S: Simd>([a, b, c, d]: [f64x8<S>; 4]) -> [f32x8<S>; 3] {
    let (xz, yw) = a.narrow(b).deinterleave(c.narrow(d));
    let (xz, yw) = (xz.split(), yw.split());
    [xz.0.unzip_low(xz.1), yw.0.unzip_low(yw.1), xz.0.unzip_high(xz.1)]
}
