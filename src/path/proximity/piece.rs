//! One cell as seen from a point: where its gap from that point turns, and where it has a value.

use std::array::from_fn;

use glam::DVec3;

use crate::math::{gain, held, root};
use crate::table::Cell;

/// The number of coefficients of offset · velocity, whose degree is 13.
const SLOPE_TERMS: usize = 14;
/// Turning points closer together than 2^-40 of a cell count as one.
const DEEPEST: u32 = 40;

/// The offset from a point to a cell, as a polynomial in u, scaled so that its squares are safe.
pub(super) struct Piece {
    terms: [DVec3; 8],
    /// What its lengths have been multiplied by.
    pub gain: f64,
}

impl Piece {
    /// An empty cell is only ever asked for its start, so it is taken as that point.
    pub fn new(cell: &Cell, point: DVec3) -> Self {
        let mut terms = if cell.width > 0.0 { cell.terms() } else { [DVec3::ZERO; 8] };
        terms[0] = cell.term(0) - point;
        Self::scaled(terms)
    }

    /// A piece whose gap turns just where one of the cell's coordinates does.
    pub fn along_axis(cell: &Cell, axis: usize) -> Self {
        let mut terms = Self::new(cell, cell.term(0)).terms.map(|term| DVec3::X * term[axis]);
        terms[0].x = 2.0 * terms.iter().map(|term| term.x.abs()).sum::<f64>();
        Self::scaled(terms)
    }

    fn scaled(terms: [DVec3; 8]) -> Self {
        let size = terms.iter().fold(DVec3::ZERO, |size, term| size + term.abs());
        let gain = gain(size.element_sum());
        Self { terms: terms.map(|term| term * gain), gain }
    }

    pub fn squared_gap(&self, u: f64) -> f64 {
        derivatives(&self.terms, u)[0].length_squared()
    }

    /// Where the squared gap passes `square` between two values of u, with no turn between them.
    pub fn crossing(&self, square: f64, inside: f64, outside: f64) -> f64 {
        let radius = square.sqrt();
        root(inside, outside, 0.5 * (inside + outside), |u| {
            let [offset, velocity, _] = derivatives(&self.terms, u);
            let gap = offset.length();
            (gap - radius, offset.dot(velocity) / gap)
        })
    }

    /// Every u, in order, at which the gap turns from falling to rising or back.
    ///
    /// A polynomial has no more roots than its Bernstein coefficients have changes of sign, and
    /// halving it never adds a change, even in rounded arithmetic. That bounds the work.
    pub fn turns(&self) -> Turns {
        // With coefficients of u^k (1 - u)^(n - k), a product is a plain convolution.
        let offset = homogeneous(self.terms);
        let velocity = homogeneous::<7>(from_fn(|k| self.terms[k + 1] * (k + 1) as f64));
        let mut slope = [0.0; SLOPE_TERMS];
        for (i, offset) in offset.iter().enumerate() {
            for (j, velocity) in velocity.iter().enumerate() {
                slope[i + j] += offset.dot(*velocity);
            }
        }
        const SHARES: [f64; SLOPE_TERMS] = {
            let (mut shares, mut k) = ([1.0; SLOPE_TERMS], 1);
            while k < SLOPE_TERMS {
                shares[k] = shares[k - 1] * k as f64 / (SLOPE_TERMS - k) as f64;
                k += 1;
            }
            shares
        };
        let mut turns = Turns { places: [0.0; SLOPE_TERMS], count: 0 };
        self.isolate(from_fn(|k| slope[k] * SHARES[k]), 0.0, 1.0, 0, &mut turns);
        turns
    }

    fn isolate(&self, slope: [f64; SLOPE_TERMS], from: f64, to: f64, depth: u32, out: &mut Turns) {
        let changes = slope.windows(2).filter(|pair| (pair[0] < 0.0) != (pair[1] < 0.0)).count();
        if changes == 0 {
            return;
        }
        let (first, last) = (slope[0], slope[SLOPE_TERMS - 1]);
        if changes == 1 || depth == DEEPEST {
            // A slope of zero at an end may be a point of rest, and not the turn that is sought.
            let guess = from + (to - from) * held(first / (first - last), 0.02, 0.98);
            let (falling, rising) = if first < 0.0 { (from, to) } else { (to, from) };
            out.places[out.count] = root(falling, rising, guess, |u| gap_slope(&self.terms, u));
            out.count += 1;
            return;
        }
        let (mut left, mut right) = (slope, slope);
        for (done, left) in left.iter_mut().enumerate().skip(1) {
            for k in 0..SLOPE_TERMS - done {
                right[k] = 0.5 * (right[k] + right[k + 1]);
            }
            *left = right[0];
        }
        let middle = 0.5 * (from + to);
        self.isolate(left, from, middle, depth + 1, out);
        self.isolate(right, middle, to, depth + 1, out);
    }
}

/// The values of u at which a gap turns.
pub(super) struct Turns {
    places: [f64; SLOPE_TERMS],
    count: usize,
}

impl Turns {
    /// `from`, the turns after it and before `to`, then `to`: the gap is monotonic between them.
    pub fn between(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = f64> {
        let inner = self.places[..self.count].iter().filter(move |&&u| from < u && u < to);
        [from].into_iter().chain(inner.copied()).chain([to])
    }
}

#[inline(always)]
fn homogeneous<const N: usize>(mut terms: [DVec3; N]) -> [DVec3; N] {
    for end in (1..N).rev() {
        for k in 1..=end {
            terms[k] += terms[k - 1];
        }
    }
    terms
}

/// A polynomial's value and its first two derivatives.
#[inline(always)]
fn derivatives(c: &[DVec3; 8], u: f64) -> [DVec3; 3] {
    let (mut value, mut first, mut second) = (c[7] * u + c[6], c[7], DVec3::ZERO);
    for k in (0..6).rev() {
        second = if k == 5 { first } else { second * u + first };
        first = first * u + value;
        value = value * u + c[k];
    }
    [value, first, second * 2.0]
}

/// The first two derivatives of half the squared length of a polynomial.
#[inline(always)]
fn gap_slope(terms: &[DVec3; 8], u: f64) -> (f64, f64) {
    let [offset, velocity, bend] = derivatives(terms, u);
    (offset.dot(velocity), velocity.length_squared() + offset.dot(bend))
}
