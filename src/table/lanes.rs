//! Eight numbers, or eight 3D vectors, side by side in vector lanes.

use std::array::from_fn;

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

pub(super) const LANES: usize = 8;

/// One number for each lane, in memory.
pub(super) type Lanes = [f64; LANES];

/// One 3D vector in each lane.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd>(pub [f64x8<S>; 3]);

macro_rules! operator {
    ($trait:ident, $method:ident, $other:ident: $type:ty, |$axis:ident| $operand:expr) => {
        impl<S: Simd> std::ops::$trait<$type> for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                let mut result = self;
                for $axis in 0..3 {
                    result.0[$axis] = self.0[$axis].$method($operand);
                }
                result
            }
        }
    };
}
operator!(Add, add, other: Self, |axis| other.0[axis]);
operator!(Sub, sub, other: Self, |axis| other.0[axis]);
operator!(Mul, mul, factor: f64x8<S>, |axis| factor);
operator!(Mul, mul, factor: f64, |axis| factor);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn gather(simd: S, vectors: &[DVec3; LANES]) -> Self {
        let [x, y, z]: [Lanes; 3] = from_fn(|axis| from_fn(|lane| vectors[lane][axis]));
        Self([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64x8<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }
}

/// As `math::lesser`: the vector instruction treats NaN differently on each platform.
#[inline(always)]
pub(super) fn lesser<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub(super) fn greater<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}
