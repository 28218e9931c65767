//! Roots of functions of one variable, on 0..=1.

use std::convert::Infallible;

use super::bernstein::{Interval, subdivide};
use super::scalar::{greater, held};

/// Roots are not told apart within 2⁻⁴⁰, which is about the 1e-12 that [`root`] stops at.
const ISOLATION_DEPTH: usize = 40;

/// The root between a place where `function` is below zero and one where it is not, from a guess `u`
/// between them. `function` gives a value and a slope.
///
/// It is Newton's method, with bisection in place of any step that leaves the bracket or does not
/// shrink (as `rtsafe` in Press and others, "Numerical Recipes").
#[inline(always)]
pub(crate) fn root(
    mut below: f64,
    mut above: f64,
    mut u: f64,
    function: impl Fn(f64) -> (f64, f64),
) -> f64 {
    let mut longest_step = f64::INFINITY;
    for _ in 0..128 {
        let (value, slope) = function(u);
        *(if value < 0.0 { &mut below } else { &mut above }) = u;
        let newton = u - value / slope;
        let converges =
            (newton - below) * (newton - above) <= 0.0 && (newton - u).abs() < longest_step;
        let next = if converges { newton } else { 0.5 * (below + above) };
        let step = (next - u).abs();
        (u, longest_step) = (next, greater(0.75 * step, 1e-12));
        if step <= if converges { 1e-12 } else { f64::EPSILON } {
            break;
        }
    }
    u
}

/// Gives `found` each place, in order, at which a polynomial changes sign: fewer than `N` in all.
/// It has these Bernstein `coefficients`, and `function` evaluates it as for [`root`].
///
/// An interval is halved until its coefficients change sign at most once (Lane and Riesenfeld,
/// "Bounds on a polynomial", 1981). Halving never adds a change, even in rounded arithmetic, which
/// bounds the work.
#[inline(always)]
pub(crate) fn sign_changes<const N: usize>(
    coefficients: [f64; N],
    function: impl Fn(f64) -> (f64, f64),
    mut found: impl FnMut(f64),
) {
    let visit = |&Interval { ref coefficients, from, to, is_narrowest }: &Interval<f64, N>| {
        let changes =
            coefficients.windows(2).filter(|pair| (pair[0] < 0.0) != (pair[1] < 0.0)).count();
        if changes == 1 || changes > 1 && is_narrowest {
            let (first, last) = (coefficients[0], coefficients[N - 1]);
            // The guess keeps off the ends, where a zero may belong to the next interval.
            let guess = from + (to - from) * held(first / (first - last), 0.02, 0.98);
            let (below, above) = if first < 0.0 { (from, to) } else { (to, from) };
            found(root(below, above, guess, &function));
        }
        Ok::<_, Infallible>(changes > 1)
    };
    let Ok(()) = subdivide::<_, _, N, ISOLATION_DEPTH>(coefficients, visit);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::{bernstein, polynomial};

    #[test]
    fn close_roots_are_found_in_order() {
        let [a, b, c] = [0.3, 0.3001, 0.9];
        let terms = [-a * b * c, a * b + b * c + a * c, -(a + b + c), 1.0];
        let function = |u| {
            let [value, slope, _] = polynomial::derivatives(&terms, u);
            (value, slope)
        };
        let mut roots = Vec::new();
        sign_changes(bernstein::from_powers(terms), function, |u| roots.push(u));
        assert_eq!(roots.len(), 3);
        assert!(roots.iter().zip([a, b, c]).all(|(found, root)| (found - root).abs() < 1e-10));
    }
}
