//! A fitted segment's polynomial, given by the coefficients of t to t⁷.

use glam::DVec3;

use crate::numeric::polynomial::{differentiate, value};

/// The degree of a fitted segment.
pub(crate) const DEGREE: usize = 7;

type Terms = [DVec3; DEGREE];

#[inline(always)]
fn velocity_terms(terms: &Terms) -> Terms {
    differentiate(|power| terms[power - 1])
}

#[inline(always)]
pub(super) fn offset(terms: &Terms, t: f64) -> DVec3 {
    value(terms, t) * t
}

#[inline(always)]
pub(super) fn velocity(terms: &Terms, t: f64) -> DVec3 {
    value(&velocity_terms(terms), t)
}

/// The offset from the start, and its first two derivatives. Not inlined, as its caller is copied
/// into every kernel.
#[inline(never)]
pub(super) fn derivatives(terms: &Terms, t: f64) -> [DVec3; 3] {
    let first = velocity_terms(terms);
    let second: [DVec3; DEGREE - 1] = differentiate(|power| first[power]);
    [offset(terms, t), value(&first, t), value(&second, t)]
}

/// A bound on how far the velocity strays from its first value, on each axis.
#[inline(never)]
pub(super) fn velocity_variation(terms: &Terms) -> DVec3 {
    velocity_terms(terms)[1..].iter().map(|term| term.abs()).sum()
}
