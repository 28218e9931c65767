//! The ceiling that a path's shape sets: grip in its bends, and stops at its corners.

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use super::ceiling::{Ceiling, Node, Span};
use super::corners::{CornerFinder, Corners, solid_cells};
use super::fastest::Rates;
use super::fit::{CLEAR, Fitter, Limit, SAMPLES, Samples, Stretch, roughness, spread};
use super::limits::{RunEnds, SpeedLimits};
use crate::numeric::simd::dispatch;
use crate::numeric::{greater, lesser};
use crate::runtime::Path;
use crate::runtime::table::Cell;

/// Curvature times a cell's width is raised by this, so that rounding on a straight is not taken
/// for a bend that needs dividing.
const LEAST_TURN: f64 = 1e-11;

/// The floor on a squared velocity that keeps a cusp's curvature finite, as in `Path::curvature`.
const LEAST_PACE: f64 = 1e-18;
/// The narrowest stretch of u that is sampled. Rounding leaves the samples of a narrower one uneven.
const NARROWEST: f64 = 1e-13;

/// Samples of one stretch of a cell.
struct Survey {
    loads: Samples,
    /// The derivative by distance at each end.
    ends: [DVec3; 2],
    /// Whether the cell comes near to rest, as a chord table's does at a cusp. Samples can then
    /// miss the bend.
    stalls: bool,
}

impl Survey {
    /// `per_grip` is one over the sideways acceleration, or zero.
    fn new(cell: Cell, places: &Samples, per_grip: f64) -> Self {
        dispatch!(simd => Self::in_lanes(simd, cell, places, per_grip))
    }

    #[inline(always)]
    fn in_lanes<S: Simd>(simd: S, cell: Cell, places: &Samples, per_grip: f64) -> Self {
        let u = f64x8::simd_from(simd, *places);
        let [(vx, ax), (vy, ay), (vz, az)] =
            [derivatives(cell, 0, u), derivatives(cell, 1, u), derivatives(cell, 2, u)];
        let (x, y, z) = (vy * az - vz * ay, vz * ax - vx * az, vx * ay - vy * ax);
        let paces = vx * vx + vy * vy + vz * vz;
        let floored = paces.max(f64x8::splat(simd, LEAST_PACE));
        let turns = ((x * x + y * y + z * z) / (floored * floored * floored)).sqrt();
        // An infinite load would fit no line, and be divided to the last level.
        let loads = ((turns + LEAST_TURN) * (cell.rate() * per_grip))
            .min(f64x8::splat(simd, 1e300))
            .max(f64x8::splat(simd, 1e-301));
        // A velocity that changes by half of itself in one gap can come near to rest unseen.
        let gap = places[1] - places[0];
        let dips = ((ax * ax + ay * ay + az * az) * (4.0 * gap * gap)).simd_gt(paces).any_true();
        let [vx, vy, vz, paces]: [Samples; 4] = [vx.into(), vy.into(), vz.into(), paces.into()];
        let ends = [0, SAMPLES - 1].map(|end| DVec3::new(vx[end], vy[end], vz[end]));
        let slowest = paces.into_iter().fold(f64::INFINITY, lesser);
        Self {
            loads: loads.into(),
            ends,
            stalls: dips
                || 4.0 * slowest < greater(paces[0], paces[SAMPLES - 1])
                || ends[0].dot(ends[1]) < 0.0,
        }
    }

    /// At least the load anywhere in the stretch.
    #[inline(always)]
    fn peak(&self) -> f64 {
        let loads = &self.loads;
        let second = std::array::from_fn(|i| loads[i] - 2.0 * loads[i + 1] + loads[i + 2]);
        loads.iter().copied().fold(0.0, greater) + roughness(&second)
    }
}

/// One coordinate's first derivative by distance, and the derivative of that by u.
#[inline(always)]
fn derivatives<S: Simd>(cell: Cell, axis: usize, u: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let term = |k: usize| cell.term(k)[axis] * (k as f64 * cell.rate());
    let mut second = f64x8::splat(u.simd, term(7));
    let mut first = second * u + term(6);
    for k in (1..6).rev() {
        second = second * u + first;
        first = first * u + term(k);
    }
    (first, second)
}

/// The limit that one cell sets. Its places are values of u.
struct Bend<'a> {
    cell: Cell<'a>,
    /// One over the sideways acceleration, or zero.
    per_grip: f64,
    corners: &'a Corners<'a>,
}

impl Bend<'_> {
    fn survey(&self, places: &Samples) -> Survey {
        Survey::new(self.cell, places, self.per_grip)
    }

    /// Adds flat spans under a short stretch, halving it wherever its samples could miss the peak.
    /// Beside a stop the loads are partly rounding, so no half is trusted to be under `least_peak`.
    fn add_flat(
        &self,
        places: [f64; 2],
        distances: [f64; 2],
        least_peak: f64,
        ceiling: &mut Ceiling,
    ) {
        let survey = self.survey(&spread(places));
        let is_floored = survey.ends.iter().all(|end| end.length_squared() < LEAST_PACE);
        if !survey.stalls || is_floored || places[1] - places[0] < NARROWEST {
            return ceiling.add_widened(distances, 1.0 / greater(survey.peak(), least_peak));
        }
        let (place, distance) =
            (places[0].midpoint(places[1]), distances[0].midpoint(distances[1]));
        self.add_flat([places[0], place], [distances[0], distance], least_peak, ceiling);
        self.add_flat([place, places[1]], [distance, distances[1]], least_peak, ceiling);
    }
}

impl Limit for Bend<'_> {
    fn loads(&self, places: &Samples) -> Option<Samples> {
        let survey = self.survey(places);
        (!survey.stalls).then_some(survey.loads)
    }

    fn add_least(&self, stretch: &Stretch, ceiling: &mut Ceiling) {
        let survey = self.survey(&spread(stretch.places));
        if survey.stalls && self.corners.is_within(self.cell, survey.ends) {
            ceiling.add(Span::flat([stretch.distances[0]; 2], 0.0));
        }
        self.add_flat(stretch.places, stretch.distances, survey.peak(), ceiling);
    }
}

/// Only the bends that can slow the run are fitted. A first pass, from the curvature at the cells'
/// ends alone, shows how fast it could be going at most; a cell that allows that is left out.
pub(super) fn shape_ceiling(path: &Path, limits: &SpeedLimits) -> Vec<Node> {
    let (table, flying) = (path.table(), limits.ends == RunEnds::FlyingLap);
    let (cells, starts) = (table.cells(), table.starts());
    let (ceiling, rates) = (Ceiling::new(limits.top_speed), Rates::new(limits));
    let (top, corners) = (ceiling.top, &Corners::new(path, limits.corner_angle));
    let per_grip = limits.sideways_acceleration.map_or(0.0, |grip| (1.0 + 1e-6) / grip);
    let solid = || {
        let solid = solid_cells(table, 0..cells.len());
        solid.map(|(index, cell)| (index, Bend { cell, per_grip, corners }))
    };
    let (places, whole) = ([0.0, 1.0], spread([0.0, 1.0]));

    let mut reach = vec![top; starts.len()];
    let mut surveys = Vec::with_capacity(cells.len());
    let (mut finder, mut stops) = (CornerFinder::new(corners, flying), Vec::new());
    for (index, bend) in solid() {
        let survey = bend.survey(&whole);
        let ends = if survey.stalls { places.map(|u| bend.cell.tangent(u)) } else { survey.ends };
        reach[index] = lesser(1.0 / survey.loads[0], reach[index]);
        reach[index + 1] = lesser(1.0 / survey.loads[SAMPLES - 1], top);
        if let Some(corner @ (cell, square)) = finder.pass(index, bend.cell, ends) {
            reach[cell] = square;
            stops.push(corner);
        }
        surveys.push((survey.peak(), (!survey.stalls).then_some(survey.loads)));
    }
    rates.bound(&mut reach, |node| starts[node], limits);

    let (mut fitter, mut stops) = (Fitter { ceiling, rates }, stops.into_iter().peekable());
    for ((index, bend), (peak, loads)) in solid().zip(&surveys) {
        let [distances, reach] = [starts, &reach].map(|all| [all[index], all[index + 1]]);
        if let Some((_, square)) = stops.next_if(|&(cell, _)| cell == index) {
            fitter.ceiling.add(Span::flat([distances[0]; 2], square));
        }
        let fastest = lesser(rates.summit(reach, distances[1] - distances[0]), top);
        let stretch = Stretch { places, distances, reach };
        if loads.is_none() || fastest * peak >= CLEAR || stretch.is_narrow() {
            fitter.fit(&bend, &stretch, loads.as_ref(), 1.0);
        }
    }
    fitter.ceiling.finish(path.length())
}
