//! One cell of a table: position as a polynomial in distance.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f64x4, f64x8, prelude::*};
use glam::{DVec3, DVec4};

use crate::numeric::unit;

/// The number of coefficients: the degree is 7.
pub(crate) const TERMS: usize = 8;

/// Position as a polynomial in u, the share of the cell's width that has been covered. It does
/// not depend on where along the path it stands, so an edit can reuse it.
///
/// It fills four cache lines, each with two coefficients laid out as two vectors of four lanes,
/// as aligned reads are what a batch's speed depends on. The other fields use the spare lanes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cell {
    anchor: DVec3,
    /// The distance that it covers.
    pub width: f64,
    linear: DVec3,
    /// One over the width, or zero for an empty cell.
    pub rate: f64,
    square: DVec3,
    /// Where it starts in its segment's own t. A segment's first cell has 0.
    pub from: f64,
    cube: DVec3,
    /// A whole number, kept as a double so that no lane holds a denormal, which is slow.
    segment: f64,
    higher: [DVec4; TERMS - 4],
}

impl Cell {
    /// See [`Self::fill`].
    #[inline(always)]
    pub fn new<const N: usize>(terms: [DVec3; N], width: f64) -> Self {
        let mut cell = Self::zeroed();
        cell.fill(terms, width);
        cell
    }

    /// Gives an empty cell its first coefficients, from that of u⁰ up. A width too small to have a
    /// finite reciprocal counts as none. In a loop this is far quicker than copying a new cell in.
    #[inline(always)]
    pub fn fill<const N: usize>(&mut self, terms: [DVec3; N], width: f64) -> &mut Self {
        let rows = bytemuck::cast_mut::<Self, [DVec4; TERMS]>(self);
        for (row, term) in rows.iter_mut().zip(terms) {
            [row.x, row.y, row.z] = term.to_array();
        }
        if width >= f64::MIN_POSITIVE {
            (self.width, self.rate) = (width, 1.0 / width);
        }
        self
    }

    /// Makes it start at `from` in that segment of its curve.
    #[inline(always)]
    pub fn place(&mut self, segment: usize, from: f64) {
        (self.segment, self.from) = (f64::from(segment as u32), from);
    }

    /// The segment that it belongs to.
    #[inline(always)]
    pub fn segment(&self) -> usize {
        self.segment as u32 as usize
    }

    /// The coefficient of u to the `power`. The first is a position; the rest are relative to it.
    #[inline(always)]
    pub fn term(&self, power: usize) -> DVec3 {
        bytemuck::cast_ref::<Self, [DVec4; TERMS]>(self)[power].truncate()
    }

    /// [`Self::term`] in the first three lanes.
    #[inline(always)]
    pub fn term_lanes<S: Simd>(&self, simd: S, power: usize) -> f64x4<S> {
        f64x4::simd_from(simd, bytemuck::cast_ref::<Self, [[f64; 4]; TERMS]>(self)[power])
    }

    /// Every [`Self::term`].
    #[inline(always)]
    pub fn terms(&self) -> [DVec3; TERMS] {
        [
            self.term(0),
            self.term(1),
            self.term(2),
            self.term(3),
            self.term(4),
            self.term(5),
            self.term(6),
            self.term(7),
        ]
    }

    /// Position as the even terms plus u times the odd ones: two short chains, which together
    /// fill one vector.
    #[inline(always)]
    pub fn position(&self, u: f64) -> DVec3 {
        let (square, c) = (u * u, self.terms());
        let chain = |k: usize| c[k] + square * (c[k + 2] + square * (c[k + 4] + square * c[k + 6]));
        chain(0) + u * chain(1)
    }

    /// The bits of [`Self::position`] in the first three lanes.
    #[inline(always)]
    pub fn position_lanes<S: Simd>(&self, simd: S, u: f64) -> f64x4<S> {
        let rows: &[[f64; 8]; 4] = bytemuck::cast_ref(self);
        let (row, square) = (|k: usize| f64x8::simd_from(simd, rows[k]), u * u);
        let (even, odd) =
            (row(0) + (row(1) + (row(2) + row(3) * square) * square) * square).split();
        even + odd * u
    }

    /// The derivative by distance, whose length is close to 1 in a fitted cell.
    #[inline(always)]
    pub fn velocity(&self, u: f64) -> DVec3 {
        let square = u * u;
        let term = |k: usize| self.term(k) * k as f64;
        let odd = term(1) + square * (term(3) + square * (term(5) + square * term(7)));
        let even = term(2) + square * (term(4) + square * term(6));
        (odd + u * even) * self.rate
    }

    /// The bits of [`Self::velocity`] in the first three lanes.
    #[inline(always)]
    pub fn velocity_lanes<S: Simd>(&self, simd: S, u: f64) -> f64x4<S> {
        let mut rows = [f64x8::splat(simd, 0.0); 4];
        for (k, numbers) in bytemuck::cast_ref::<_, [[f64; 8]; 4]>(self).iter().enumerate() {
            let (even, odd) = ((2 * k) as f64, (2 * k + 1) as f64);
            let powers = f64x8::simd_from(simd, [even, even, even, 0.0, odd, odd, odd, 0.0]);
            rows[k] = f64x8::simd_from(simd, *numbers) * powers;
        }
        let square = u * u;
        // The even chain is one term shorter than the odd one.
        let (even, odd) = (rows[1] + (rows[2] + rows[3] * square) * square).split();
        (rows[0].split().1 + odd * square + even * u) * self.rate
    }

    /// The second derivative by distance, times the width.
    #[inline(always)]
    pub fn bend(&self, u: f64) -> DVec3 {
        let square = u * u;
        let term = |k: usize| self.term(k) * (k * (k - 1)) as f64;
        let chain = |k: usize| term(k) + square * (term(k + 2) + square * term(k + 4));
        (chain(2) + u * chain(3)) * self.rate
    }

    /// The unit tangent. An empty cell gives +X.
    #[inline(always)]
    pub fn tangent(&self, u: f64) -> DVec3 {
        self.direction(self.velocity(u), u)
    }

    /// The bits of [`Self::tangent`], with the polynomial in vector lanes.
    #[inline(always)]
    pub fn tangent_in_lanes<S: Simd>(&self, simd: S, u: f64) -> DVec3 {
        self.direction(DVec3::from_slice(self.velocity_lanes(simd, u).as_slice()), u)
    }

    #[inline(always)]
    fn direction(&self, velocity: DVec3, u: f64) -> DVec3 {
        let squared = velocity.length_squared();
        if squared > 1e-18 && squared < 1e300 {
            velocity * (1.0 / squared.sqrt())
        } else {
            self.tangent_at_rest(u)
        }
    }

    /// A chord table's cells follow t, so they stop where the curve does.
    #[cold]
    fn tangent_at_rest(&self, u: f64) -> DVec3 {
        let bend = self.bend(u) * if u < 0.5 { 1.0 } else { -1.0 };
        let limit = if bend.length_squared() > 1e-18 { bend } else { self.term(3) };
        unit(limit).filter(|tangent| tangent.is_finite()).unwrap_or(DVec3::X)
    }
}
