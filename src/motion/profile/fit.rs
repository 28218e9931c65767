//! Straight spans under a constraint, by adaptive subdivision.
//!
//! Spans are fitted only where the run can touch the constraint. Elsewhere nothing is added.

use super::constraint::{Constraint, GAPS, Interval, SHARES, Samples, sample_points};
use super::gaps::Gaps;
use super::limit_curve::{LimitCurveBuilder, SPAN_TOLERANCE, Span};
use super::limits::SpeedLimits;
use super::reachability::Reachability;
use crate::memory::{List, OutOfMemory};
use crate::numeric::{greater, lesser};

/// An interval is not divided once it is this small a share of the one that it came from.
const FINEST_SHARE: f64 = 4e-9;
/// A chord's error goes as its width squared, so sampling n gaps again multiplies it by n² / 49.
/// They share samples while n² times their error ratio is under this, which leaves a margin.
const MOST_SHARED_ERROR: f64 = 45.0;

/// Adds constraints to a limit curve, in order of distance.
pub(super) struct Fitter {
    pub builder: LimitCurveBuilder,
    reachability: Reachability,
    /// The intervals that are partly done, each inside the one before. There can be over a hundred,
    /// which is too deep for recursion on a small stack.
    open: List<Subdivision>,
}

/// An interval that has been sampled.
struct Subdivision {
    interval: Interval,
    /// Its share of the interval that was first given.
    share: f64,
    gaps: Gaps,
    /// A bit for each gap, or touched sample, that has yet to be added.
    remaining: u32,
}

impl Fitter {
    pub fn new(limits: &SpeedLimits) -> Result<Self, OutOfMemory> {
        let builder = LimitCurveBuilder::new(limits.top_speed * limits.top_speed)?;
        Ok(Self { builder, reachability: Reachability::new(limits), open: List::new() })
    }

    /// Adds an `interval` of `constraint`, which has these `coefficients` at its sample points.
    pub fn fit(
        &mut self,
        constraint: &dyn Constraint,
        interval: Interval,
        coefficients: Option<&Samples>,
    ) -> Result<(), OutOfMemory> {
        self.begin(constraint, interval, coefficients, 1.0)?;
        while let Some(current) = self.open.last_mut() {
            match current.add_until_coarse(&mut self.builder)? {
                Some((part, share)) => {
                    let coefficients = constraint.coefficients(&sample_points(part.parameters));
                    self.begin(constraint, part, coefficients.as_ref(), share)?;
                }
                None => self.open.truncate(self.open.len() - 1),
            }
        }
        Ok(())
    }

    /// Opens `interval`, or adds it at once if it is too short to divide.
    #[inline(always)]
    fn begin(
        &mut self,
        constraint: &dyn Constraint,
        interval: Interval,
        coefficients: Option<&Samples>,
        share: f64,
    ) -> Result<(), OutOfMemory> {
        if share < FINEST_SHARE || coefficients.is_some() && interval.is_narrow() {
            return constraint.add_minimum(&interval, &mut self.builder);
        }
        // The gaps are classified where they will stay, as copying them afterwards is slow.
        self.open.push(Subdivision { interval, share, gaps: Gaps::UNKNOWN, remaining: 0 })?;
        if let Some(Subdivision { gaps, remaining, .. }) = self.open.last_mut() {
            gaps.classify(coefficients, &interval, &self.reachability, self.builder.top);
            *remaining = gaps.followed | gaps.coarse | gaps.touched;
        }
        Ok(())
    }
}

impl Subdivision {
    /// Adds gaps in order, up to a part that needs more samples. Gives that part and its share.
    #[inline(always)]
    fn add_until_coarse(
        &mut self,
        builder: &mut LimitCurveBuilder,
    ) -> Result<Option<(Interval, f64)>, OutOfMemory> {
        let (gaps, distances) = (&self.gaps, sample_points(self.interval.distances));
        while self.remaining != 0 {
            let first = self.remaining.trailing_zeros() as usize;
            let count_in = |mask: u32| (mask >> first).trailing_ones() as usize;
            let (followed, coarse) = (count_in(gaps.followed), count_in(gaps.coarse));
            if coarse > 0 {
                let count = gaps_to_share_samples(&gaps.error_ratio[first..first + coarse]);
                self.remaining &= u32::MAX << (first + count);
                let ends = |all: &Samples| [all[first], all[first + count]];
                let part = Interval {
                    parameters: ends(&sample_points(self.interval.parameters)),
                    distances: ends(&distances),
                    reachable: ends(&gaps.reachable),
                };
                return Ok(Some((part, self.share * SHARES[count])));
            }
            if followed > 0 {
                let samples = first..first + followed + 1;
                add_chords(&distances[samples.clone()], &gaps.squared_speeds[samples], builder)?;
            } else {
                builder.add(Span::flat([distances[first]; 2], gaps.squared_speeds[first]))?;
            }
            self.remaining &= u32::MAX << (first + followed.max(1));
        }
        Ok(None)
    }
}

/// How many neighbouring gaps, from the first, one new set of samples is likely to be enough for.
#[inline(always)]
fn gaps_to_share_samples(error_ratios: &[f64]) -> usize {
    let mut worst = error_ratios[0];
    for (count, &ratio) in error_ratios.iter().enumerate().skip(1) {
        worst = greater(worst, ratio);
        let wider = (count + 1) as f64;
        if worst * wider * wider > MOST_SHARED_ERROR {
            return count;
        }
    }
    error_ratios.len()
}

/// Joins the samples, with one span if they are a whole interval's and nearly in line.
#[inline(always)]
fn add_chords(
    distances: &[f64],
    squared_speeds: &[f64],
    builder: &mut LimitCurveBuilder,
) -> Result<(), OutOfMemory> {
    if squared_speeds.len() == GAPS + 1 {
        let (first, last) = (squared_speeds[0], squared_speeds[GAPS]);
        let (mut above, mut below) = (0.0, 0.0);
        for (share, squared_speed) in SHARES.iter().zip(squared_speeds) {
            let error = first + (last - first) * share - squared_speed;
            (above, below) = (greater(above, error), lesser(below, error));
        }
        if above - below <= 0.75 * SPAN_TOLERANCE * lesser(first, last) {
            let ends = [distances[0], distances[GAPS]];
            return builder.add_fitted(&ends, &[first - above, last - above]);
        }
    }
    builder.add_fitted(distances, squared_speeds)
}
