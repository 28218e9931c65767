//! The 16-point Gauss-Lobatto rule on 0..1, worked out at compile time.
//!
//! Its nodes include both ends, so a cusp just inside an end cannot hide from it.

pub(crate) const COUNT: usize = 16;
const DEGREE: usize = COUNT - 1;

/// The Legendre polynomials at `x`, up to degree `COUNT`.
const fn legendre(x: f64) -> [f64; COUNT + 1] {
    let mut p = [1.0; COUNT + 1];
    p[1] = x;
    let mut k = 1;
    while k < COUNT {
        p[k + 1] = ((2 * k + 1) as f64 * x * p[k] - k as f64 * p[k - 1]) / (k + 1) as f64;
        k += 1;
    }
    p
}

/// The nodes on -1..1, by Newton's method from two-digit guesses.
const ROOTS: [f64; COUNT] = {
    let guesses = [1.0, 0.97, 0.90, 0.79, 0.65, 0.49, 0.30, 0.10];
    let mut roots = [0.0; COUNT];
    let mut node = 0;
    while node < COUNT / 2 {
        let (mut x, mut step) = (guesses[node], 0);
        while step < 8 {
            let p = legendre(x);
            x -= (x * p[DEGREE] - p[DEGREE - 1]) / (COUNT as f64 * p[DEGREE]);
            step += 1;
        }
        (roots[node], roots[DEGREE - node]) = (-x, x);
        node += 1;
    }
    roots
};

/// An array with one entry for each node.
macro_rules! by_node {
    (|$node:ident| $entry:expr) => {{
        let (mut entries, mut $node) = ([0.0; COUNT], 0);
        while $node < COUNT {
            entries[$node] = $entry;
            $node += 1;
        }
        entries
    }};
}

pub(crate) const NODES: [f64; COUNT] = by_node!(|node| 0.5 + 0.5 * ROOTS[node]);

pub(crate) const WEIGHTS: [f64; COUNT] = by_node!(|node| {
    let p = legendre(ROOTS[node])[DEGREE];
    1.0 / ((COUNT * DEGREE) as f64 * p * p)
});

/// Weights that give the Legendre coefficient of `degree` of the polynomial through the samples.
pub(crate) const fn coefficient_weights(degree: usize) -> [f64; COUNT] {
    let scale = if degree == DEGREE { DEGREE } else { 2 * degree + 1 } as f64;
    by_node!(|node| scale * WEIGHTS[node] * legendre(ROOTS[node])[degree])
}

/// Weights that integrate the polynomial through the samples from 0 to `end`.
pub(crate) const fn partial_weights(end: f64) -> [f64; COUNT] {
    let p = legendre(2.0 * end - 1.0);
    let (mut weights, mut degree) = (by_node!(|node| WEIGHTS[node] * end), 1);
    while degree < COUNT {
        let integral = (p[degree + 1] - p[degree - 1]) / (4 * degree + 2) as f64;
        let coefficient = coefficient_weights(degree);
        weights = by_node!(|node| weights[node] + coefficient[node] * integral);
        degree += 1;
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(weights: [f64; COUNT], power: i32) -> f64 {
        weights.iter().zip(NODES).map(|(weight, x)| weight * x.powi(power)).sum()
    }

    #[test]
    fn integrates_polynomials_exactly() {
        for power in 0..30 {
            assert!((apply(WEIGHTS, power) - 1.0 / f64::from(power + 1)).abs() < 5e-16, "{power}");
        }
        for power in 0..16 {
            let exact = 0.4f64.powi(power + 1) / f64::from(power + 1);
            assert!((apply(partial_weights(0.4), power) - exact).abs() < 5e-16, "{power}");
        }
    }
}
