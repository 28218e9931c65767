//! Polynomials on 0..=1 in Bernstein form, whose coefficients are Bezier control points (Farouki,
//! "The Bernstein polynomial basis: a centennial retrospective", 2012).
//!
//! A polynomial stays within the convex hull of its coefficients, and has no more roots than they
//! have changes of sign.

use arrayvec::ArrayVec;

use super::polynomial::Coefficient;

/// The Bernstein coefficients of a polynomial in the power basis.
#[inline(always)]
pub(crate) fn from_powers<V: Coefficient, const N: usize>(terms: [V; N]) -> [V; N] {
    from_scaled(scaled_from_powers(terms))
}

/// The scaled form: the coefficients of uᵏ (1 - u)ⁿ⁻ᵏ, with no binomial factor. They have the signs
/// of the Bernstein coefficients, and the product of two polynomials is their convolution.
#[inline(always)]
pub(crate) fn scaled_from_powers<V: Coefficient, const N: usize>(mut terms: [V; N]) -> [V; N] {
    for end in (1..N).rev() {
        for k in 1..=end {
            terms[k] = terms[k] + terms[k - 1];
        }
    }
    terms
}

/// The Bernstein coefficients of a polynomial in the scaled form.
#[inline(always)]
pub(crate) fn from_scaled<V: Coefficient, const N: usize>(mut terms: [V; N]) -> [V; N] {
    let factors = const {
        let (mut factors, mut k) = ([1.0; N], 1);
        while k < N {
            factors[k] = factors[k - 1] * k as f64 / (N - k) as f64;
            k += 1;
        }
        factors
    };
    for k in 1..N {
        terms[k] = terms[k] * factors[k];
    }
    terms
}

/// The coefficients of each half, by de Casteljau's algorithm.
#[inline(always)]
fn halve<V: Coefficient, const N: usize>(whole: [V; N]) -> [[V; N]; 2] {
    let (mut left, mut right) = (whole, whole);
    for (done, left) in left.iter_mut().enumerate().skip(1) {
        for k in 0..N - done {
            right[k] = (right[k] + right[k + 1]) * 0.5;
        }
        *left = right[0];
    }
    [left, right]
}

/// A polynomial over `from..=to`, with its coefficients for that interval.
#[derive(Clone, Copy)]
pub(crate) struct Interval<V, const N: usize> {
    pub coefficients: [V; N],
    pub from: f64,
    pub to: f64,
    /// Whether it has been halved as often as it may be.
    pub is_narrowest: bool,
}

/// Visits intervals from left to right, starting with the whole. One for which `visit` returns true
/// is halved, up to `DEPTH` times. The stack holds `DEPTH` intervals, whatever the polynomial.
#[inline(always)]
pub(crate) fn subdivide<V: Coefficient, E, const N: usize, const DEPTH: usize>(
    coefficients: [V; N],
    mut visit: impl FnMut(&Interval<V, N>) -> Result<bool, E>,
) -> Result<(), E> {
    let narrowest = 1.0 / (1u64 << DEPTH) as f64;
    let mut pending = ArrayVec::<_, DEPTH>::new();
    let mut interval = Interval { coefficients, from: 0.0, to: 1.0, is_narrowest: false };
    loop {
        if visit(&interval)? && !interval.is_narrowest {
            let Interval { coefficients, from, to, .. } = interval;
            let ([left, right], middle) = (halve(coefficients), 0.5 * (from + to));
            let is_narrowest = middle - from <= narrowest;
            pending.push(Interval { coefficients: right, from: middle, to, is_narrowest });
            interval = Interval { coefficients: left, from, to: middle, is_narrowest };
        } else if let Some(next) = pending.pop() {
            interval = next;
        } else {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    /// The Bernstein coefficient at `index` of u to the `power`, in a basis of `degree`.
    fn of_power(degree: usize, power: usize, index: usize) -> f64 {
        (0..power).map(|k| index.saturating_sub(k) as f64 / (degree - k) as f64).product()
    }

    #[test]
    fn the_matrix_agrees_with_the_conversion() {
        for power in 0..7 {
            let found: [f64; 7] = from_powers(from_fn(|k| f64::from(k == power)));
            assert!((0..7).all(|k| (found[k] - of_power(6, power, k)).abs() < 1e-15));
        }
    }

    #[test]
    fn subdivision_goes_in_order_and_stops_at_its_depth() {
        let mut reached = 0.0;
        let visit = |part: &Interval<f64, 3>| {
            let (from, to) = (part.from, part.to);
            assert_eq!((from, part.coefficients), (reached, [from * from, from * to, to * to]));
            assert_eq!(part.is_narrowest, to - from == 1.0 / 32.0);
            reached = if part.is_narrowest { to } else { from };
            Ok::<_, ()>(true)
        };
        subdivide::<_, _, 3, 5>(from_powers([0.0, 0.0, 1.0]), visit).unwrap();
        assert_eq!(reached, 1.0);
    }
}
