//! The limit curve that a path's shape sets: sideways acceleration in bends, and stops at corners.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use super::constraint::{
    Constraint, Interval, SAMPLES, SURELY_MET, Samples, rise_above_chord, sample_points,
};
use super::corners::{CornerFinder, CornerTest, nonempty_cells};
use super::fit::Fitter;
use super::limit_curve::{LimitCurveBuilder, Node, Span};
use super::limits::{RunEnds, SpeedLimits};
use super::reachability::Reachability;
use crate::memory::{List, OutOfMemory};
use crate::numeric::simd::dispatch;
use crate::numeric::{greater, lesser};
use crate::runtime::Path;
use crate::runtime::table::Cell;

/// Curvature times a cell's width is raised by this, so that rounding on a straight is not taken
/// for a bend that needs dividing.
const LEAST_TURN: f64 = 1e-11;

/// The floor on a squared derivative that keeps a cusp's curvature finite, as in `Path::curvature`.
const LEAST_SQUARED_NORM: f64 = 1e-18;
/// The narrowest interval of u that is sampled. Rounding spaces the samples of a
/// narrower one unevenly.
const NARROWEST: f64 = 1e-13;
/// More halvings than it takes to narrow 0..=1 to [`NARROWEST`], as 2^-44 is 6e-14.
const MOST_HALVINGS: usize = 48;
/// Sideways acceleration is kept this share under its limit, for the rounding of distances.
const MARGIN: f64 = 1e-6;

/// Samples of one interval of a cell.
struct CellSamples {
    /// The curvature over the sideways acceleration.
    coefficients: Samples,
    /// The derivative by distance at each end.
    ends: [DVec3; 2],
    /// Whether the derivative comes near to zero, as a chord table's does at a cusp. Samples can
    /// then miss the bend.
    is_near_cusp: bool,
}

impl CellSamples {
    /// `per_sideways` is one over the sideways acceleration, or zero.
    fn new(cell: Cell, parameters: &Samples, per_sideways: f64) -> Self {
        dispatch!(simd => Self::in_lanes(simd, cell, parameters, per_sideways))
    }

    #[inline(always)]
    fn in_lanes<S: Simd>(simd: S, cell: Cell, parameters: &Samples, per_sideways: f64) -> Self {
        let (u, terms, rate) = (f64x8::simd_from(simd, *parameters), cell.terms(), cell.rate());
        let [(vx, ax), (vy, ay), (vz, az)] = [
            derivatives(&terms, rate, 0, u),
            derivatives(&terms, rate, 1, u),
            derivatives(&terms, rate, 2, u),
        ];
        let (x, y, z) = (vy * az - vz * ay, vz * ax - vx * az, vx * ay - vy * ax);
        let squared_norms = vx * vx + vy * vy + vz * vz;
        let floored = squared_norms.max(f64x8::splat(simd, LEAST_SQUARED_NORM));
        let turns = ((x * x + y * y + z * z) / (floored * floored * floored)).sqrt();
        // An infinite coefficient would fit no line, and be divided to the last level.
        let coefficients = ((turns + LEAST_TURN) * (rate * per_sideways))
            .min(f64x8::splat(simd, 1e300))
            .max(f64x8::splat(simd, 1e-301));
        // A derivative that changes by half of itself in one gap can come near to zero unseen.
        let gap = parameters[1] - parameters[0];
        let may_vanish =
            ((ax * ax + ay * ay + az * az) * (4.0 * gap * gap)).simd_gt(squared_norms).any_true();
        let [vx, vy, vz, squared_norms]: [Samples; 4] =
            [vx.into(), vy.into(), vz.into(), squared_norms.into()];
        let ends = [0, SAMPLES - 1].map(|end| DVec3::new(vx[end], vy[end], vz[end]));
        let least_squared_norm = squared_norms.into_iter().fold(f64::INFINITY, lesser);
        Self {
            coefficients: coefficients.into(),
            ends,
            is_near_cusp: may_vanish
                || 4.0 * least_squared_norm < greater(squared_norms[0], squared_norms[SAMPLES - 1])
                || ends[0].dot(ends[1]) < 0.0,
        }
    }

    /// At least the coefficient anywhere in the interval.
    #[inline(always)]
    fn peak(&self) -> f64 {
        let coefficients = &self.coefficients;
        let second = std::array::from_fn(|i| {
            coefficients[i] - 2.0 * coefficients[i + 1] + coefficients[i + 2]
        });
        coefficients.iter().copied().fold(0.0, greater) + rise_above_chord(&second)
    }
}

/// One coordinate's first derivative by distance, and the derivative of that by u, by Horner's
/// rule on a cell's `terms`. Its `rate` is u for each unit of distance.
#[inline(always)]
fn derivatives<S: Simd>(
    terms: &[DVec3; 8],
    rate: f64,
    axis: usize,
    u: f64x8<S>,
) -> (f64x8<S>, f64x8<S>) {
    let term = |k: usize| terms[k][axis] * (k as f64 * rate);
    let mut second = f64x8::splat(u.simd, term(7));
    let mut first = second * u + term(6);
    for k in (1..6).rev() {
        second = second * u + first;
        first = first * u + term(k);
    }
    (first, second)
}

/// The constraint of one cell's curvature. Its parameter is the cell's u.
struct CellCurvature<'a> {
    cell: Cell<'a>,
    /// One over the sideways acceleration, or zero.
    per_sideways: f64,
    corners: &'a CornerTest<'a>,
}

impl CellCurvature<'_> {
    fn sample(&self, parameters: &Samples) -> CellSamples {
        CellSamples::new(self.cell, parameters, self.per_sideways)
    }

    /// Adds flat spans under a short interval, halving it wherever its samples could miss the peak.
    /// Beside a stop they are partly rounding error, so no half is trusted to be under
    /// `least_peak`.
    fn add_flat(
        &self,
        interval: &Interval,
        least_peak: f64,
        builder: &mut LimitCurveBuilder,
    ) -> Result<(), OutOfMemory> {
        // Each end is a parameter and its distance. The nearest that is still to reach is on top.
        let [mut start, last] =
            [0, 1].map(|end| (interval.parameters[end], interval.distances[end]));
        let mut ends = ArrayVec::<_, MOST_HALVINGS>::new();
        ends.push(last);
        while let Some(&end) = ends.last() {
            let samples = self.sample(&sample_points([start.0, end.0]));
            let is_floored =
                samples.ends.iter().all(|end| end.length_squared() < LEAST_SQUARED_NORM);
            if samples.is_near_cusp && !is_floored && end.0 - start.0 >= NARROWEST {
                ends.push((start.0.midpoint(end.0), start.1.midpoint(end.1)));
            } else {
                builder.add_widened([start.1, end.1], 1.0 / greater(samples.peak(), least_peak))?;
                start = end;
                ends.pop();
            }
        }
        Ok(())
    }
}

impl Constraint for CellCurvature<'_> {
    fn coefficients(&self, parameters: &Samples) -> Option<Samples> {
        let samples = self.sample(parameters);
        (!samples.is_near_cusp).then_some(samples.coefficients)
    }

    fn add_minimum(
        &self,
        interval: &Interval,
        builder: &mut LimitCurveBuilder,
    ) -> Result<(), OutOfMemory> {
        let samples = self.sample(&sample_points(interval.parameters));
        if samples.is_near_cusp && self.corners.is_within(self.cell, samples.ends) {
            builder.add(Span::flat([interval.distances[0]; 2], 0.0))?;
        }
        self.add_flat(interval, samples.peak(), builder)
    }
}

/// Only the bends that can slow the run are fitted. A first pass, from the curvature at the cells'
/// ends alone, shows how fast it could be going at most; a cell that allows that is left out.
pub(super) fn shape_limit_curve(
    path: &Path,
    limits: &SpeedLimits,
) -> Result<List<Node>, OutOfMemory> {
    let (table, flying) = (path.table(), limits.ends == RunEnds::FlyingLap);
    let (cells, starts) = (table.cells(), table.starts());
    let (mut fitter, reachability) = (Fitter::new(limits)?, Reachability::new(limits));
    let (top, corners) = (fitter.builder.top, &CornerTest::new(path, limits.corner_angle));
    let per_sideways = limits.sideways_acceleration.map_or(0.0, |limit| (1.0 + MARGIN) / limit);
    let constraints = || {
        let nonempty = nonempty_cells(table, 0..cells.len());
        nonempty.map(|(index, cell)| (index, CellCurvature { cell, per_sideways, corners }))
    };
    let (parameters, whole) = ([0.0, 1.0], sample_points([0.0, 1.0]));

    let mut reachable = List::filled(top, starts.len())?;
    let mut sampled = List::with_capacity(cells.len())?;
    let (mut finder, mut stops) = (CornerFinder::new(corners, flying), List::new());
    for (index, constraint) in constraints() {
        let samples = constraint.sample(&whole);
        let ends = if samples.is_near_cusp {
            parameters.map(|u| constraint.cell.tangent(u))
        } else {
            samples.ends
        };
        reachable[index] = lesser(1.0 / samples.coefficients[0], reachable[index]);
        reachable[index + 1] = lesser(1.0 / samples.coefficients[SAMPLES - 1], top);
        if let Some(corner) = finder.visit(index, constraint.cell, ends) {
            reachable[corner.cell] = corner.squared_speed;
            stops.push(corner)?;
        }
        sampled.push((samples.peak(), (!samples.is_near_cusp).then_some(samples.coefficients)))?;
    }
    reachability.upper_bounds(&mut reachable, |node| starts[node]);

    let mut stops = stops.into_iter().peekable();
    for ((index, constraint), (peak, coefficients)) in constraints().zip(&sampled) {
        let [distances, reachable] = [starts, &reachable].map(|all| [all[index], all[index + 1]]);
        if let Some(corner) = stops.next_if(|corner| corner.cell == index) {
            fitter.builder.add(Span::flat([distances[0]; 2], corner.squared_speed))?;
        }
        let fastest =
            lesser(reachability.peak_between(reachable, distances[1] - distances[0]), top);
        let interval = Interval { parameters, distances, reachable };
        if coefficients.is_none() || fastest * peak >= SURELY_MET || interval.is_narrow() {
            fitter.fit(&constraint, interval, coefficients.as_ref())?;
        }
    }
    fitter.builder.finish(path.length())
}
