//! One cell as seen from a point: where its gap from that point turns, and where it has a value.

use std::array::from_fn;
use std::ops::AddAssign;

use glam::DVec3;

use crate::numeric::{self, gain, held, root};
use crate::runtime::table::Cell;

/// The number of coefficients of offset · velocity, whose degree is 13.
const SLOPE_TERMS: usize = 14;
/// Turns closer together than this share of a cell count as one.
const CLOSEST_TURNS: f64 = 1e-12;

/// The offset from a point to a cell, as a polynomial in u, scaled so that its squares are safe.
pub(super) struct Piece {
    terms: [DVec3; 8],
    /// What its lengths have been multiplied by.
    pub gain: f64,
}

impl Piece {
    /// An empty cell is only ever asked for its start, so it is taken as that point.
    pub fn new(cell: Cell, point: DVec3) -> Self {
        let mut terms = if cell.width() > 0.0 { cell.terms() } else { [DVec3::ZERO; 8] };
        terms[0] = cell.term(0) - point;
        let size = terms.iter().fold(DVec3::ZERO, |size, term| size + term.abs());
        let gain = gain(size.element_sum());
        Self { terms: terms.map(|term| term * gain), gain }
    }

    pub fn squared_gap(&self, u: f64) -> f64 {
        derivatives(&self.terms, u)[0].length_squared()
    }

    /// Whether the gap, which has a local least at `u`, is sure to be greater everywhere else.
    ///
    /// At δ from there the offset is `offset + δ velocity + δ² rest`, so its square has grown by at
    /// least δ² times a polynomial, which is positive if its Bernstein coefficients are.
    pub fn rises_from(&self, u: f64) -> bool {
        let mut shifted = self.terms;
        for done in 0..2 {
            for k in (done..7).rev() {
                shifted[k] += shifted[k + 1] * u;
            }
        }
        let [offset, velocity, rest @ ..] = shifted;
        let lever = offset - velocity * u;
        let mut growth = [0.0; 7];
        growth[0] = 0.49 * velocity.length_squared() + offset.dot(velocity).abs();
        for (k, term) in rest.into_iter().enumerate() {
            growth[k] += lever.dot(term);
            growth[k + 1] = velocity.dot(term);
        }
        homogeneous(growth).iter().fold(true, |positive, &term| positive & (term > 0.0))
    }

    /// Where the squared gap passes `square` between two values of u, with no turn between them.
    pub fn crossing(&self, square: f64, inside: f64, outside: f64) -> f64 {
        let radius = square.sqrt();
        root(inside, outside, 0.5 * (inside + outside), |u| {
            let [offset, velocity, _] = derivatives(&self.terms, u);
            let gap = offset.length();
            ((gap - radius) * gap, offset.dot(velocity))
        })
    }

    /// Every u, in order, at which the gap turns from falling to rising or back.
    pub fn turns(&self) -> Turns {
        // With coefficients of u^k (1 - u)^(n - k), a product is a plain convolution.
        let offset = homogeneous(self.terms);
        let velocity = homogeneous::<_, 7>(from_fn(|k| self.terms[k + 1] * (k + 1) as f64));
        let mut slope = [0.0; SLOPE_TERMS];
        for (i, offset) in offset.iter().enumerate() {
            for (j, velocity) in velocity.iter().enumerate() {
                slope[i + j] += offset.dot(*velocity);
            }
        }
        Turns::new(slope, &|u| gap_slope(&self.terms, u))
    }
}

/// A slope and its derivative, by u.
type Slope<'a> = &'a dyn Fn(f64) -> (f64, f64);

/// The values of u at which something turns from falling to rising or back.
pub(super) struct Turns {
    places: [f64; SLOPE_TERMS],
    count: usize,
}

impl Turns {
    pub const NONE: Self = Self { places: [0.0; SLOPE_TERMS], count: 0 };

    /// Those of one of a cell's coordinates. An empty cell has none.
    pub fn along_axis(cell: Cell, axis: usize) -> Self {
        let scale = if cell.width() > 0.0 { 1.0 } else { 0.0 };
        let slope: [f64; 7] = from_fn(|k| cell.term(k + 1)[axis] * (k + 1) as f64 * scale);
        let horner = |u| {
            let step = |(value, rate), term| (value * u + term, rate * u + value);
            slope[..6].iter().rev().fold((slope[6], 0.0), step)
        };
        Self::new(homogeneous(slope), &horner)
    }

    /// `terms` are the slope's coefficients of u^k (1 - u)^(N - 1 - k).
    ///
    /// A polynomial has no more roots than its Bernstein coefficients have changes of sign, and
    /// halving it never adds a change, even in rounded arithmetic. That bounds the work.
    #[inline(always)]
    fn new<const N: usize>(terms: [f64; N], slope: Slope) -> Self {
        let shares = const {
            let (mut shares, mut k) = ([1.0; N], 1);
            while k < N {
                shares[k] = shares[k - 1] * k as f64 / (N - k) as f64;
                k += 1;
            }
            shares
        };
        let mut turns = Self::NONE;
        turns.isolate::<N>(from_fn(|k| terms[k] * shares[k]), slope, 0.0, 1.0);
        turns
    }

    fn isolate<const N: usize>(&mut self, terms: [f64; N], slope: Slope, from: f64, to: f64) {
        let changes = terms.windows(2).filter(|pair| (pair[0] < 0.0) != (pair[1] < 0.0)).count();
        if changes == 0 {
            return;
        }
        let (first, last) = (terms[0], terms[N - 1]);
        if changes == 1 || to - from < CLOSEST_TURNS {
            // A slope of zero at an end may be a point of rest, and not the turn that is sought.
            let guess = from + (to - from) * held(first / (first - last), 0.02, 0.98);
            let (falling, rising) = if first < 0.0 { (from, to) } else { (to, from) };
            self.places[self.count] = root(falling, rising, guess, slope);
            self.count += 1;
            return;
        }
        let (mut left, mut right) = (terms, terms);
        halve(&mut left, &mut right);
        let middle = 0.5 * (from + to);
        self.isolate(left, slope, from, middle);
        self.isolate(right, slope, middle, to);
    }

    /// `from`, the turns after it and before `to`, then `to`: the gap is monotonic between them.
    pub fn between(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = f64> {
        let inner = self.places[..self.count].iter().filter(move |&&u| from < u && u < to);
        [from].into_iter().chain(inner.copied()).chain([to])
    }
}

/// One copy of [`numeric::halve`], which would otherwise be unrolled for each degree.
#[inline(never)]
fn halve(left: &mut [f64], right: &mut [f64]) {
    numeric::halve(left, right);
}

#[inline(always)]
fn homogeneous<T: Copy + AddAssign, const N: usize>(mut terms: [T; N]) -> [T; N] {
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
