//! Gaussian quadrature on 0..=1, worked out at compile time (Abramowitz and Stegun, "Handbook of
//! Mathematical Functions", 25.4.29 and 25.4.32).

/// The number of nodes of [`LOBATTO`].
pub(crate) const COUNT: usize = 16;

/// The rule for arc length. Its nodes include both ends, so it sees a cusp just inside an end.
pub(crate) const LOBATTO: Rule<COUNT> =
    Rule::lobatto(&[1.0, 0.97, 0.90, 0.79, 0.65, 0.49, 0.30, 0.10]);
pub(crate) const NODES: [f64; COUNT] = LOBATTO.nodes;
pub(crate) const WEIGHTS: [f64; COUNT] = LOBATTO.weights;

/// The rule for what depends on the tangent. No node is at an end, where a curve may stop.
pub(crate) const GAUSS: Rule<8> = Rule::gauss(&[0.96, 0.80, 0.53, 0.18]);

/// An array with one entry for each node. `from_fn` is not `const`.
macro_rules! by_node {
    (|$node:ident| $entry:expr) => {{
        let (mut entries, mut $node) = ([0.0; N], 0);
        while $node < N {
            entries[$node] = $entry;
            $node += 1;
        }
        entries
    }};
}

/// A symmetric rule with an even number of nodes, up to [`COUNT`].
pub(crate) struct Rule<const N: usize> {
    pub nodes: [f64; N],
    pub weights: [f64; N],
    /// The nodes on -1..=1, where the Legendre polynomials are defined.
    roots: [f64; N],
    has_ends: bool,
}

impl<const N: usize> Rule<N> {
    /// The Gauss-Lobatto rule, which is exact to degree 2N - 3. `guesses` are its positive nodes
    /// on -1..=1, to two digits, descending.
    pub const fn lobatto(guesses: &[f64]) -> Self {
        Self::new(guesses, true)
    }

    /// The same for the Gauss-Legendre rule, which is exact to degree 2N - 1.
    const fn gauss(guesses: &[f64]) -> Self {
        Self::new(guesses, false)
    }

    const fn new(guesses: &[f64], has_ends: bool) -> Self {
        let (mut roots, mut node, count) = ([0.0; N], 0, N as f64);
        while node < N / 2 {
            // Newton's method, on (1 - x²) P'(N - 1) for Lobatto's nodes and on P(N) for Gauss's.
            let (mut x, mut step) = (guesses[node], 0);
            while step < 8 {
                let p = legendre(x);
                x -= match has_ends {
                    true => (x * p[N - 1] - p[N - 2]) / (count * p[N - 1]),
                    false => p[N] * (x * x - 1.0) / (count * (x * p[N] - p[N - 1])),
                };
                step += 1;
            }
            (roots[node], roots[N - 1 - node]) = (-x, x);
            node += 1;
        }
        let weights = by_node!(|node| {
            let (x, p) = (roots[node], legendre(roots[node]));
            let scaled_slope = count * (x * p[N] - p[N - 1]);
            match has_ends {
                true => 1.0 / (count * (count - 1.0) * p[N - 1] * p[N - 1]),
                false => (1.0 - x) * (1.0 + x) / (scaled_slope * scaled_slope),
            }
        });
        Self { nodes: by_node!(|node| 0.5 + 0.5 * roots[node]), weights, roots, has_ends }
    }

    /// Weights that give the Legendre coefficient of `degree` of the polynomial through the samples.
    pub const fn coefficient_weights(&self, degree: usize) -> [f64; N] {
        // Lobatto's rule is not exact for the square of the last polynomial, and gives 1 / degree.
        let scale = if self.has_ends && degree == N - 1 { degree } else { 2 * degree + 1 } as f64;
        by_node!(|node| scale * self.weights[node] * legendre(self.roots[node])[degree])
    }

    /// Weights that integrate the polynomial through the samples from 0 to `end`.
    pub const fn partial_weights(&self, end: f64) -> [f64; N] {
        let p = legendre(2.0 * end - 1.0);
        let (mut weights, mut degree) = (by_node!(|node| self.weights[node] * end), 1);
        while degree < N {
            let integral = (p[degree + 1] - p[degree - 1]) / (4 * degree + 2) as f64;
            let coefficient = self.coefficient_weights(degree);
            weights = by_node!(|node| weights[node] + coefficient[node] * integral);
            degree += 1;
        }
        weights
    }
}

/// The Legendre polynomials at `x`, up to degree [`COUNT`], by Bonnet's recurrence.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn check<const N: usize>(rule: Rule<N>, exact_to: i32) {
        let apply = |weights: [f64; N], power: i32| -> f64 {
            weights.iter().zip(rule.nodes).map(|(weight, x)| weight * x.powi(power)).sum()
        };
        for power in 0..=exact_to {
            let exact = 1.0 / f64::from(power + 1);
            assert!((apply(rule.weights, power) - exact).abs() < 5e-16, "{power}");
        }
        for power in 0..N as i32 {
            let exact = 0.4f64.powi(power + 1) / f64::from(power + 1);
            assert!((apply(rule.partial_weights(0.4), power) - exact).abs() < 5e-16, "{power}");
        }
    }

    #[test]
    fn integrates_polynomials_exactly() {
        check(LOBATTO, 29);
        check(GAUSS, 15);
    }
}
