//! Polynomials in the power basis, as their coefficients from the constant up.

use std::ops::{Add, Div, Mul, Sub};

/// A number or a vector, alone or in vector lanes, that can be multiplied by an `X`.
pub(crate) trait Coefficient<X = f64>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<X, Output = Self>
{
}

impl<X, V: Copy + Add<Output = V> + Sub<Output = V> + Mul<X, Output = V>> Coefficient<X> for V {}

/// The value at `x`, by Horner's rule. There is at least one term.
#[inline(always)]
pub(crate) fn value<V: Coefficient>(terms: &[V], x: f64) -> V {
    let (&highest, lower) = terms.split_last().expect("a polynomial has a term");
    lower.iter().rev().fold(highest, |sum, &term| sum * x + term)
}

/// The value at `x` and the first two derivatives, by Horner's rule. There are at least three
/// terms. What the caller drops is not computed.
#[inline(always)]
pub(crate) fn derivatives<X: Copy, V: Coefficient<X>, const N: usize>(
    terms: &[V; N],
    x: X,
) -> [V; 3] {
    let (mut value, mut first) = (terms[N - 1] * x + terms[N - 2], terms[N - 1]);
    let mut half_second = first;
    for k in (0..N - 2).rev() {
        if k < N - 3 {
            half_second = half_second * x + first;
        }
        first = first * x + value;
        value = value * x + terms[k];
    }
    [value, first, half_second + half_second]
}

/// The derivative of the polynomial that has `term(k)` as its coefficient of xᵏ, up to xᴺ.
#[inline(always)]
pub(crate) fn differentiate<V: Coefficient, const N: usize>(term: impl Fn(usize) -> V) -> [V; N] {
    let mut terms = [term(1); N];
    for power in 2..=N {
        terms[power - 1] = term(power) * power as f64;
    }
    terms
}

/// The polynomial that has `values` at `nodes`, the first of which is 0.
#[inline]
pub(crate) fn interpolate<V: Coefficient, const N: usize>(
    nodes: [f64; N],
    values: [V; N],
) -> [V; N] {
    interpolate_in(1.0, nodes, values)
}

/// [`interpolate`] in the type of `one`, which may be vector lanes: divided differences, then
/// Newton's form multiplied out (Björck and Pereyra, 1970).
#[inline(always)]
fn interpolate_in<X, V, const N: usize>(one: X, nodes: [X; N], mut terms: [V; N]) -> [V; N]
where
    X: Copy + Sub<Output = X> + Div<Output = X>,
    V: Coefficient<X>,
{
    for order in 1..N {
        for k in (order..N).rev() {
            terms[k] = (terms[k] - terms[k - 1]) * (one / (nodes[k] - nodes[k - order]));
        }
    }
    for node in (1..N - 1).rev() {
        for k in node..N - 1 {
            terms[k] = terms[k] - terms[k + 1] * nodes[node];
        }
    }
    terms
}

/// Hermite interpolation with `slopes` at the two ends. `nodes` run from 0 to 1, and `values` are
/// relative to the first, which is not read. The last is then the chord.
///
/// The result is the q in u chord + u (1 - u) q(u), a form that meets both ends whatever q is.
#[inline(always)]
pub(crate) fn interpolate_hermite<X, V, const N: usize>(
    one: X,
    nodes: [X; N],
    values: [V; N],
    slopes: [V; 2],
) -> [V; N]
where
    X: Coefficient<X> + Div<Output = X>,
    V: Coefficient<X>,
{
    let (chord, mut q) = (values[N - 1], values);
    (q[0], q[N - 1]) = (slopes[0] - chord, chord - slopes[1]);
    for node in 1..N - 1 {
        let u = nodes[node];
        q[node] = (values[node] - chord * u) * ((one / u) * (one / (one - u)));
    }
    interpolate_in(one, nodes, q)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TERMS: [f64; 6] = [0.0, -2.0, 0.5, 3.0, -1.0, 0.25];

    #[test]
    fn derivatives_agree_with_the_differentiated_terms() {
        let first: [f64; 5] = differentiate(|power| TERMS[power]);
        let second: [f64; 4] = differentiate(|power| first[power]);
        let expected = [&TERMS[..], &first, &second].map(|terms| value(terms, 1.5));
        assert_eq!(derivatives(&TERMS, 1.5), expected);
    }

    #[test]
    fn interpolation_recovers_a_polynomial() {
        let nodes = [0.0, 0.1, 0.3, 0.6, 0.8, 1.0];
        let found = interpolate(nodes, nodes.map(|x| value(&TERMS, x)));
        assert!(found.iter().zip(TERMS).all(|(found, term)| (found - term).abs() < 1e-12));

        let nodes = [0.0, 0.3, 0.6, 1.0];
        let slopes = [0.0, 1.0].map(|x| derivatives(&TERMS, x)[1]);
        let q = interpolate_hermite(1.0, nodes, nodes.map(|x| value(&TERMS, x)), slopes);
        let found = 0.8 * value(&TERMS, 1.0) + 0.8 * 0.2 * value(&q, 0.8);
        assert!((found - value(&TERMS, 0.8)).abs() < 1e-14);
    }
}
