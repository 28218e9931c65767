//! A fitted segment's polynomial, given by the coefficients of t to t⁷.

use glam::DVec3;

/// The degree of a fitted segment.
pub(crate) const DEGREE: usize = 7;

type Terms = [DVec3; DEGREE];

/// Seven terms as the even ones plus t times the odd ones, which halves the chain of waits.
#[inline(always)]
fn sum(term: impl Fn(usize) -> DVec3, t: f64) -> DVec3 {
    let square = t * t;
    let even = term(0) + square * (term(2) + square * (term(4) + square * term(6)));
    even + t * (term(1) + square * (term(3) + square * term(5)))
}

#[inline(always)]
fn offset(terms: &Terms, t: f64) -> DVec3 {
    t * sum(|k| terms[k], t)
}

#[inline(always)]
pub(super) fn velocity(terms: &Terms, t: f64) -> DVec3 {
    sum(|k| terms[k] * (k + 1) as f64, t)
}

/// Not inlined, as its caller is copied into every kernel.
#[inline(never)]
pub(super) fn derivatives(terms: &Terms, t: f64) -> [DVec3; 3] {
    let bend =
        |k: usize| terms.get(k + 1).map_or(DVec3::ZERO, |term| term * ((k + 1) * (k + 2)) as f64);
    [offset(terms, t), velocity(terms, t), sum(bend, t)]
}

/// A bound on how far the velocity strays from its first value.
#[inline(never)]
pub(super) fn swerve(terms: &Terms) -> DVec3 {
    (2u32..).zip(&terms[1..]).map(|(power, term)| term.abs() * f64::from(power)).sum()
}
