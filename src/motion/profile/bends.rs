//! The ceiling that a path's shape sets: grip in its bends, and stops at its corners.

use std::f64::consts::PI;

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use super::ceiling::{Cause, Ceiling, Loads, MAX_DEPTH, SAMPLES, Span, spread};
use super::fastest::Rates;
use super::limits::{RunEnds, SpeedLimits};
use crate::math::{cos_pi, greater, lesser};
use crate::path::Path;
use crate::simd::dispatch;
use crate::table::Cell;

/// Curvature times a cell's width is raised by this, so that rounding on a straight is not taken
/// for a bend that needs dividing.
const LEAST_TURN: f64 = 1e-11;

/// Samples of one stretch of a cell.
struct Survey {
    loads: Loads,
    /// The squared speed that each sample allows.
    squares: [f64; SAMPLES],
    /// The derivative by distance at each end.
    ends: [DVec3; 2],
    /// Whether the cell comes near to rest, as a chord table's does at a cusp. Samples can then
    /// miss the bend.
    stalls: bool,
}

impl Survey {
    /// `per_grip` is one over the sideways acceleration, or zero.
    fn new(cell: &Cell, places: &[f64; SAMPLES], per_grip: f64) -> Self {
        dispatch!(simd => Self::in_lanes(simd, cell, places, per_grip))
    }

    #[inline(always)]
    fn in_lanes<S: Simd>(simd: S, cell: &Cell, places: &[f64; SAMPLES], per_grip: f64) -> Self {
        let u = f64x8::simd_from(simd, *places);
        let [(vx, ax), (vy, ay), (vz, az)] =
            [derivatives(cell, 0, u), derivatives(cell, 1, u), derivatives(cell, 2, u)];
        let (x, y, z) = (vy * az - vz * ay, vz * ax - vx * az, vx * ay - vy * ax);
        let paces = vx * vx + vy * vy + vz * vz;
        // The same floor as in `Path::curvature` keeps a cusp's finite.
        let floored = paces.max(f64x8::splat(simd, 1e-18));
        let turns = ((x * x + y * y + z * z) / (floored * floored * floored)).sqrt();
        // An infinite load would fit no line, and be divided to the last level.
        let loads = ((turns + LEAST_TURN) * (cell.rate * per_grip)).min(f64x8::splat(simd, 1e300));
        let [vx, vy, vz, paces]: [[f64; SAMPLES]; 4] =
            [vx.into(), vy.into(), vz.into(), paces.into()];
        let ends = [0, SAMPLES - 1].map(|end| DVec3::new(vx[end], vy[end], vz[end]));
        let slowest = paces.into_iter().fold(f64::INFINITY, lesser);
        Self {
            loads: Loads::new(loads.into()),
            squares: (f64x8::splat(simd, 1.0) / loads).into(),
            ends,
            stalls: 4.0 * slowest < greater(paces[0], paces[SAMPLES - 1])
                || ends[0].dot(ends[1]) < 0.0,
        }
    }
}

/// One coordinate's first derivative by distance, and the derivative of that by u.
#[inline(always)]
fn derivatives<S: Simd>(cell: &Cell, axis: usize, u: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let term = |k: usize| cell.term(k)[axis] * (k as f64 * cell.rate);
    let mut second = f64x8::splat(u.simd, term(7));
    let mut first = second * u + term(6);
    for k in (1..6).rev() {
        second = second * u + first;
        first = first * u + term(k);
    }
    (first, second)
}

/// Part of a cell, with squared speeds that the run cannot pass at its ends.
#[derive(Clone, Copy)]
struct Stretch {
    shares: [f64; 2],
    distances: [f64; 2],
    reach: [f64; 2],
}

struct Bends {
    ceiling: Ceiling,
    rates: Rates,
    top: f64,
    per_grip: f64,
    /// A jump of the tangent is a corner if its cosine is less.
    corner_cosine: f64,
}

/// Only the bends that can slow the run are fitted. A first pass, from the curvature at the cells'
/// ends alone, shows how fast it could be going at most; a cell that allows that is left out.
pub(super) fn shape_ceiling(path: &Path, limits: &SpeedLimits) -> Vec<Span> {
    let (table, flying) = (path.table(), limits.ends == RunEnds::FlyingLap);
    let (cells, starts) = (table.cells(), table.starts());
    let mut bends = Bends {
        ceiling: Ceiling::new(limits.top_speed),
        rates: Rates::new(limits),
        top: limits.top_speed * limits.top_speed,
        per_grip: limits.sideways_acceleration.map_or(0.0, |grip| 1.0 / grip),
        corner_cosine: if limits.corner_angle < PI {
            cos_pi(limits.corner_angle / PI)
        } else {
            -2.0
        },
    };
    let solid = || cells.iter().enumerate().filter(|(_, cell)| cell.width > 0.0);
    let whole = spread(0.0, 1.0);

    let mut reach = vec![bends.top; starts.len()];
    let mut peaks = Vec::with_capacity(cells.len());
    let mut arriving = solid().next_back().filter(|_| flying).map(|(_, cell)| cell.tangent(1.0));
    for (index, cell) in solid() {
        let survey = Survey::new(cell, &whole, bends.per_grip);
        let ends = if survey.stalls { [0.0, 1.0].map(|u| cell.tangent(u)) } else { survey.ends };
        let corner = arriving.is_some_and(|arriving| bends.is_corner([arriving, ends[0]]));
        arriving = Some(ends[1]);
        reach[index] = if corner { 0.0 } else { lesser(survey.squares[0], reach[index]) };
        reach[index + 1] = lesser(survey.squares[SAMPLES - 1], bends.top);
        peaks.push((corner, survey.stalls, survey.loads.peak()));
    }
    bends.rates.sweep(&mut reach, |node| starts[node], limits);

    for ((index, cell), (corner, stalls, peak)) in solid().zip(peaks) {
        if corner {
            bends.ceiling.add_stop(starts[index]);
        }
        let stretch = Stretch {
            shares: [0.0, 1.0],
            distances: [starts[index], starts[index + 1]],
            reach: [reach[index], reach[index + 1]],
        };
        if stalls || bends.can_slow(&stretch, peak) {
            bends.fit(cell, &stretch, 0);
        }
    }
    bends.ceiling.finish(path.length())
}

impl Bends {
    fn is_corner(&self, [before, after]: [DVec3; 2]) -> bool {
        before.dot(after)
            < self.corner_cosine * (before.length_squared() * after.length_squared()).sqrt()
    }

    /// Whether a load of `peak` could hold the run back in this stretch.
    #[inline(always)]
    fn can_slow(&self, stretch: &Stretch, peak: f64) -> bool {
        let width = stretch.distances[1] - stretch.distances[0];
        // The margin keeps the sample that set the reach, whichever way it was rounded.
        lesser(self.rates.summit(stretch.reach, width), self.top) * peak > 1.0 - 1e-9
    }

    fn fit(&mut self, cell: &Cell, stretch: &Stretch, depth: u32) {
        let shares = spread(stretch.shares[0], stretch.shares[1]);
        let distances = spread(stretch.distances[0], stretch.distances[1]);
        let survey = Survey::new(cell, &shares, self.per_grip);
        if depth == MAX_DEPTH {
            let [from, to] = stretch.distances;
            if survey.stalls && self.is_corner(survey.ends) {
                self.ceiling.add_stop(from);
            }
            let squares = [lesser(1.0 / survey.loads.peak(), self.top); 2];
            return self.ceiling.add(Span { from, to, squares, cause: Cause::Bend });
        }
        let mut reach = survey.squares;
        reach[0] = stretch.reach[0];
        reach[SAMPLES - 1] = stretch.reach[1];
        self.rates.sweep_once(&mut reach, |node| distances[node]);

        let mut gap = 0;
        while gap < SAMPLES - 1 {
            let ends = |all: &[f64; SAMPLES]| [all[gap], all[gap + 1]];
            let part =
                Stretch { shares: ends(&shares), distances: ends(&distances), reach: ends(&reach) };
            if !survey.stalls && !self.can_slow(&part, survey.loads.peak_in(gap)) {
                gap += 1;
            } else if let Some((end, squares)) = survey.loads.fit(gap).filter(|_| !survey.stalls) {
                let (from, to) = (distances[gap], distances[end]);
                self.ceiling.add_fitted(Span { from, to, squares, cause: Cause::Bend });
                gap = end;
            } else {
                self.fit(cell, &part, depth + 1);
                gap += 1;
            }
        }
    }
}
