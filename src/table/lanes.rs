//! Eight numbers, or eight 3D vectors, side by side in vector lanes.

use std::array::from_fn;

use fearless_simd::{Simd, f64x4, f64x8, prelude::*};
use glam::DVec3;

pub(super) const LANES: usize = 8;

/// One number for each lane, in memory.
pub(super) type Lanes = [f64; LANES];

/// A 3D vector and a number beside it, in memory.
pub(super) type Quad = [f64; 4];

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
    pub fn load(simd: S, &[x, y, z]: &[Lanes; 3]) -> Self {
        Self([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
    }

    #[inline(always)]
    pub fn store(self) -> [Lanes; 3] {
        [self.0[0].into(), self.0[1].into(), self.0[2].into()]
    }

    #[inline(always)]
    pub fn length(self) -> f64x8<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64x8<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }
}

pub(super) fn by_axis(vectors: &[DVec3; LANES]) -> [Lanes; 3] {
    from_fn(|axis| from_fn(|lane| vectors[lane][axis]))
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

/// Eight vectors with a number beside each, from memory to lanes.
#[inline(always)]
pub(super) fn from_quads<S: Simd>(simd: S, quads: [&Quad; LANES]) -> (Vectors<S>, f64x8<S>) {
    let two = |first: usize| {
        f64x4::simd_from(simd, *quads[first]).combine(f64x4::simd_from(simd, *quads[first + 1]))
    };
    let (low, high) = (two(0).deinterleave(two(2)), two(4).deinterleave(two(6)));
    let ((x, z), (y, beside)) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    (Vectors([x, y, z]), beside)
}

/// The reverse of [`from_quads`].
#[inline(always)]
pub(super) fn to_quads<S: Simd>(Vectors([x, y, z]): Vectors<S>, beside: f64x8<S>) -> [Quad; LANES] {
    let (even, odd) = (x.interleave(z), y.interleave(beside));
    let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    bytemuck::cast::<[Lanes; 4], _>([low.0.into(), low.1.into(), high.0.into(), high.1.into()])
}
