//! One cell of a table: position as a polynomial in distance.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f64x4, f64x8, prelude::*};
use glam::DVec3;

use crate::math::unit;

/// The number of coefficients: the degree is 7.
pub(crate) const TERMS: usize = 8;

/// Position as a polynomial in u, the share of the cell's width that has been covered. It does
/// not depend on where along the path it stands, so an edit can reuse it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Cell {
    /// The coefficients of u⁰ to u⁷. The first is a position; the rest are relative to it.
    pub terms: [DVec3; TERMS],
    /// The distance that it covers.
    pub width: f64,
    /// One over the width, or zero for an empty cell.
    pub rate: f64,
}

impl Cell {
    /// A width too small to have a finite reciprocal counts as none.
    #[inline(always)]
    pub fn new(terms: [DVec3; TERMS], width: f64) -> Self {
        let (width, rate) =
            if width >= f64::MIN_POSITIVE { (width, 1.0 / width) } else { (0.0, 0.0) };
        Self { terms, width, rate }
    }

    /// A cell with only the first few coefficients.
    #[inline]
    pub fn of_low_degree<const N: usize>(low: [DVec3; N], width: f64) -> Self {
        let mut terms = [DVec3::ZERO; TERMS];
        terms[..N].copy_from_slice(&low);
        Self::new(terms, width)
    }

    /// Position as the even terms plus u times the odd ones: two short chains, which together
    /// fill six vector lanes.
    #[inline(always)]
    pub fn position(&self, u: f64) -> DVec3 {
        let (square, c) = (u * u, &self.terms);
        let chain = |k: usize| c[k] + square * (c[k + 2] + square * (c[k + 4] + square * c[k + 6]));
        chain(0) + u * chain(1)
    }

    /// The bits of [`Self::position`] in the first three lanes.
    #[inline(always)]
    pub fn position_lanes<S: Simd>(&self, simd: S, u: f64) -> f64x4<S> {
        let numbers: &[f64; 26] = bytemuck::cast_ref(self);
        let row = |k: usize| f64x8::from_slice(simd, &numbers[6 * k..6 * k + 8]);
        let u = f64x8::splat(simd, u);
        let square = u * u;
        let chains = row(0) + square * (row(1) + square * (row(2) + square * row(3)));
        chains.split().0 + u.split().0 * chains.slide::<3>(chains).split().0
    }

    /// The derivative by distance, whose length is close to 1 in a fitted cell.
    #[inline(always)]
    pub fn velocity(&self, u: f64) -> DVec3 {
        let square = u * u;
        let term = |k: usize| self.terms[k] * k as f64;
        let odd = term(1) + square * (term(3) + square * (term(5) + square * term(7)));
        let even = term(2) + square * (term(4) + square * term(6));
        (odd + u * even) * self.rate
    }

    /// The second derivative by distance, times the width.
    #[inline(always)]
    pub fn bend(&self, u: f64) -> DVec3 {
        let square = u * u;
        let term = |k: usize| self.terms[k] * (k * (k - 1)) as f64;
        let chain = |k: usize| term(k) + square * (term(k + 2) + square * term(k + 4));
        (chain(2) + u * chain(3)) * self.rate
    }

    /// The unit tangent. An empty cell gives +X.
    #[inline(always)]
    pub fn tangent(&self, u: f64) -> DVec3 {
        let velocity = self.velocity(u);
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
        let limit = if bend.length_squared() > 1e-18 { bend } else { self.terms[3] };
        unit(limit).filter(|tangent| tangent.is_finite()).unwrap_or(DVec3::X)
    }
}
