//! Eight numbers, or eight 3D vectors, side by side, and worked on in the processor's own vectors.

use fearless_simd::{Simd, prelude::*};

pub(crate) const LANES: usize = 8;

/// One number for each lane, in memory.
pub(crate) type Lanes = [f64; LANES];

/// A 3D vector and a number beside it, in memory.
pub(crate) type Quad = [f64; 4];

/// One number for each lane of a [`Part`].
pub(crate) type Numbers<S> = <S as Simd>::f64s;

/// The lanes that fill one of the processor's vectors. Taking all eight at once would need several
/// times the code and the registers where vectors are narrow.
#[derive(Clone, Copy)]
pub(crate) struct Part<S> {
    pub simd: S,
    pub first: usize,
}

impl<S: Simd> Part<S> {
    pub const WIDTH: usize = Numbers::<S>::LEN;

    /// The parts that hold the first `count` lanes, of which there is at least one.
    #[inline(always)]
    pub fn all(simd: S, count: usize) -> impl Iterator<Item = Self> {
        let parts = count.clamp(1, LANES).div_ceil(Self::WIDTH);
        (0..parts).map(move |part| Self { simd, first: part * Self::WIDTH % LANES })
    }

    #[inline(always)]
    pub fn splat(self, number: f64) -> Numbers<S> {
        Numbers::<S>::splat(self.simd, number)
    }

    #[inline(always)]
    pub fn collect(self, number: impl Fn(usize) -> f64) -> Numbers<S> {
        Numbers::<S>::from_fn(self.simd, |lane| number(self.first + lane))
    }

    #[inline(always)]
    pub fn load(self, lanes: &Lanes) -> Numbers<S> {
        Numbers::<S>::from_slice(self.simd, &lanes[self.first..][..Self::WIDTH])
    }

    #[inline(always)]
    pub fn store(self, numbers: Numbers<S>, lanes: &mut Lanes) {
        numbers.store_slice(&mut lanes[self.first..][..Self::WIDTH]);
    }

    #[inline(always)]
    pub fn vectors(self, [x, y, z]: &[Lanes; 3]) -> Vectors<S> {
        Vectors([self.load(x), self.load(y), self.load(z)])
    }

    #[inline(always)]
    pub fn store_vectors(self, vectors: Vectors<S>, axes: &mut [Lanes; 3]) {
        for (axis, lanes) in vectors.0.into_iter().zip(axes) {
            self.store(axis, lanes);
        }
    }

    /// Its lanes of a byte that has a bit for each.
    #[inline(always)]
    pub fn mask(self, bits: u8) -> S::mask64s {
        S::mask64s::from_bitmask(self.simd, (bits >> self.first).into())
    }

    /// Sets those bits. The first part clears the rest.
    #[inline(always)]
    pub fn store_mask(self, mask: S::mask64s, bits: &mut u8) {
        *bits = if self.first == 0 { 0 } else { *bits } | (mask.to_bitmask() as u8) << self.first;
    }

    /// From each lane's quad in memory, the vectors and the numbers beside them.
    #[inline(always)]
    pub fn load_quads(self, quad: impl Fn(usize) -> Quad) -> (Vectors<S>, Numbers<S>) {
        let mut quads = [[0.0; 4]; LANES];
        for (lane, slot) in quads[..Self::WIDTH].iter_mut().enumerate() {
            *slot = quad(self.first + lane);
        }
        let mut rows = [self.splat(0.0); 4];
        for (row, numbers) in rows.iter_mut().zip(quads.as_flattened().chunks(Self::WIDTH)) {
            *row = Numbers::<S>::from_slice(self.simd, numbers);
        }
        let (low, high) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
        let ((x, z), (y, beside)) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        (Vectors([x, y, z]), beside)
    }

    /// The reverse of [`Self::load_quads`]. The last lane is stored first.
    #[inline(always)]
    pub fn store_quads(
        self,
        (Vectors([x, y, z]), beside): (Vectors<S>, Numbers<S>),
        mut store: impl FnMut(usize, Quad),
    ) {
        let (even, odd) = (x.interleave(z), y.interleave(beside));
        let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        let mut quads = [[0.0; 4]; LANES];
        let slots = quads.as_flattened_mut().chunks_mut(Self::WIDTH);
        for (row, slot) in [low.0, low.1, high.0, high.1].into_iter().zip(slots) {
            row.store_slice(slot);
        }
        for lane in (0..Self::WIDTH).rev() {
            store(self.first + lane, quads[lane]);
        }
    }
}

/// One 3D vector in each lane of a [`Part`].
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd>(pub [Numbers<S>; 3]);

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<S: Simd> std::ops::$trait for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([x, y, z]): Self) -> Self {
                Self([self.0[0].$method(x), self.0[1].$method(y), self.0[2].$method(z)])
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);

/// By one number, or by one in each lane.
impl<S: Simd, F: SimdInto<Numbers<S>, S>> std::ops::Mul<F> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        let Self([x, y, z]) = self;
        let factor: Numbers<S> = factor.simd_into(x.token());
        Self([x * factor, y * factor, z * factor])
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn length(self) -> Numbers<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Numbers<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }
}

/// As [`super::lesser`]: the vector instruction treats NaN differently on each platform.
#[inline(always)]
pub(crate) fn lesser<S: Simd, V: SimdBase<S>>(a: V, b: V) -> V {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub(crate) fn greater<S: Simd, V: SimdBase<S>>(a: V, b: V) -> V {
    a.simd_gt(b).select(a, b)
}
