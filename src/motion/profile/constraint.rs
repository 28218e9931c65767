//! A limit on the speed that varies smoothly, and how it is sampled.
//!
//! A constraint has the form c v² <= 1, where v is the speed and c is its coefficient. In a bend, c
//! is the curvature over the sideways acceleration. It is c that is sampled: unlike the speed that
//! it allows, it stays bounded where a bend straightens out.

use super::limit_curve::{DISTANCE_ROUNDING, LimitCurveBuilder};
use crate::memory::OutOfMemory;
use crate::numeric::{greater, lesser};

/// How many equally spaced samples are taken of an interval, its ends included.
pub(super) const SAMPLES: usize = 8;
/// How many gaps lie between them.
pub(super) const GAPS: usize = SAMPLES - 1;
/// Where each sample stands in its interval.
pub(super) const SHARES: Samples =
    [0.0, 1.0 / 7.0, 2.0 / 7.0, 3.0 / 7.0, 4.0 / 7.0, 5.0 / 7.0, 6.0 / 7.0, 1.0];
/// c v² is under one, whichever way it was rounded, if it is under this.
pub(super) const SURELY_MET: f64 = 1.0 - 1e-9;

/// A number for each sample, or for the gap after it.
pub(super) type Samples = [f64; SAMPLES];

pub(super) trait Constraint {
    /// c at each of `parameters`, within 1e±300. None if they say nothing of what lies between.
    fn coefficients(&self, parameters: &Samples) -> Option<Samples>;

    /// Adds the lowest speed that it allows in an interval which is too short to divide.
    fn add_minimum(
        &self,
        interval: &Interval,
        builder: &mut LimitCurveBuilder,
    ) -> Result<(), OutOfMemory>;
}

/// Part of a constraint.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    /// Its ends in the constraint's own parameter, and as distances.
    pub parameters: [f64; 2],
    pub distances: [f64; 2],
    /// Squared speeds that the run cannot pass at its ends.
    pub reachable: [f64; 2],
}

impl Interval {
    /// Whether rounding a distance can move it by over 1e-7 of the interval. c could then change by
    /// more than the millionth that is kept as a margin.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        let [from, to] = self.distances;
        to - from < 1e7 * DISTANCE_ROUNDING * to
    }
}

/// Where the samples between two ends stand. They never descend, and the ends are exact.
#[inline(always)]
pub(super) fn sample_points([from, to]: [f64; 2]) -> Samples {
    let mut points = SHARES.map(|share| lesser(from + share * (to - from), to));
    points[GAPS] = to;
    points
}

/// How far c may rise above its chord in any gap, from its `second` differences. A parabola does by
/// an eighth of its own. Four times the largest covers any quintic.
#[inline(always)]
pub(super) fn rise_above_chord(second: &[f64; SAMPLES - 2]) -> f64 {
    let larger = |i: usize| greater(second[i].abs(), second[i + 3].abs());
    0.5 * greater(greater(larger(0), larger(1)), larger(2))
}
