//! The gap from a point to one cell, as a function of u: its extrema, and where it has a given value.

use glam::DVec3;

use crate::numeric::bernstein::{from_powers, from_scaled, scaled_from_powers};
use crate::numeric::polynomial::{derivatives, differentiate};
use crate::numeric::roots::sign_changes;
use crate::numeric::{gain, root};
use crate::runtime::table::Cell;

/// The number of coefficients of offset · velocity, whose degree is 13.
const SLOPE_TERMS: usize = 14;

/// The offset from a point to a cell, as a polynomial in u, scaled so that its squares are safe.
pub(super) struct CellGap {
    terms: [DVec3; 8],
    /// What its lengths have been multiplied by.
    pub gain: f64,
}

impl CellGap {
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

    /// Whether the gap, which has a local minimum at `u`, is sure to be greater everywhere else.
    ///
    /// At δ from there the offset is `offset + δ velocity + δ² rest`, so its square has grown by at
    /// least δ² times a polynomial, which is positive if its Bernstein coefficients are. That
    /// polynomial leaves out the square of `rest`, which only adds to the growth.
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
        scaled_from_powers(growth).iter().fold(true, |positive, &term| positive & (term > 0.0))
    }

    /// Where the squared gap passes `square` between two values of u, with no extremum between them.
    pub fn crossing(&self, square: f64, inside: f64, outside: f64) -> f64 {
        let radius = square.sqrt();
        root(inside, outside, 0.5 * (inside + outside), |u| {
            let [offset, velocity, _] = derivatives(&self.terms, u);
            let gap = offset.length();
            ((gap - radius) * gap, offset.dot(velocity))
        })
    }

    /// Every u, in order, at which the gap has a local extremum.
    pub fn extrema(&self) -> Extrema {
        let offset = scaled_from_powers(self.terms);
        let velocity: [DVec3; 7] = scaled_from_powers(differentiate(|power| self.terms[power]));
        let mut slope = [0.0; SLOPE_TERMS];
        for (i, offset) in offset.iter().enumerate() {
            for (j, velocity) in velocity.iter().enumerate() {
                slope[i + j] += offset.dot(*velocity);
            }
        }
        Extrema::new(from_scaled(slope), |u| gap_slope(&self.terms, u))
    }
}

/// The values of u at which a function has a local extremum, in order.
pub(super) struct Extrema {
    places: [f64; SLOPE_TERMS],
    count: usize,
}

impl Extrema {
    pub const NONE: Self = Self { places: [0.0; SLOPE_TERMS], count: 0 };

    /// Those of one of a cell's coordinates. An empty cell has none.
    pub fn along_axis(cell: Cell, axis: usize) -> Self {
        let scale = if cell.width() > 0.0 { 1.0 } else { 0.0 };
        let slope: [f64; 7] = differentiate(|power| cell.term(power)[axis] * scale);
        Self::new(from_powers(slope), |u| {
            let [value, rate, _] = derivatives(&slope, u);
            (value, rate)
        })
    }

    /// From the Bernstein coefficients of the function's derivative, and `slope`, which gives its
    /// first two derivatives.
    #[inline(never)]
    fn new<const N: usize>(coefficients: [f64; N], slope: impl Fn(f64) -> (f64, f64)) -> Self {
        let mut extrema = Self::NONE;
        sign_changes(coefficients, slope, |u| {
            extrema.places[extrema.count] = u;
            extrema.count += 1;
        });
        extrema
    }

    /// `from`, the extrema after it and before `to`, then `to`: the gap is monotonic between them.
    pub fn between(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = f64> {
        let inner = self.places[..self.count].iter().filter(move |&&u| from < u && u < to);
        [from].into_iter().chain(inner.copied()).chain([to])
    }
}

/// The first two derivatives of half the squared length of a polynomial.
#[inline(always)]
fn gap_slope(terms: &[DVec3; 8], u: f64) -> (f64, f64) {
    let [offset, velocity, acceleration] = derivatives(terms, u);
    (offset.dot(velocity), velocity.length_squared() + offset.dot(acceleration))
}
