//! Bakes a whole curve to a tolerance, and adds up its error bound.

use std::ops::Range;

use glam::DVec3;

use super::refine::{Precision, Refiner, least_drift};
use super::{Cell, Fitted, Table};
use crate::curve::Curve;
use crate::error::{Result, check_limit, ensure};
use crate::math::{greater, norm};

/// The most cells of one table, which is about 64 GB of them.
const MAX_CELLS: usize = 1 << 28;
/// Segments are fitted this many at a time: enough to fill the vector lanes, and to stay in cache.
const RUN: usize = 64;
/// The usual error of a length, as a share of it.
const DRIFT: f64 = 1e-12;
/// The share of a tolerance that the cells may take, which leaves the rest to lengths and rounding.
const FIT_SHARE: f64 = 0.97;

/// A run of segments that are equal to a run in a table baked with the same tolerance.
#[derive(Clone, Debug)]
pub(crate) struct Reuse<'a> {
    pub segments: Range<usize>,
    pub table: &'a Table,
    /// Where the run starts in `table`.
    pub first: usize,
}

/// The adaptive table. `reuse` is in order and does not overlap; it changes only the time taken.
pub(crate) fn bake(curve: &Curve, tolerance: Option<f64>, reuse: &[Reuse]) -> Result<Table> {
    let unmet = |tolerance: f64, floor: f64| {
        ensure!(
            floor <= tolerance || curve.fit_error() < 0.5 * floor,
            ToleranceUnmet,
            "tolerance {tolerance:e} cannot be met: this derived curve is only known to within \
             {:.2e}, so derive it from a path with a tighter tolerance",
            curve.fit_error()
        );
        ensure!(
            floor <= tolerance,
            ToleranceUnmet,
            "tolerance {tolerance:e} cannot be met: at this curve's size and distance from the \
             origin, the error cannot be held below {floor:.2e}"
        );
        Ok(())
    };
    let base = curve.fit_error() + position_rounding(curve);
    // Fitting to a hopeless tolerance would take the most time and memory of all.
    if let Some(tolerance) = tolerance.filter(|&tolerance| tolerance < 1e6 * base) {
        let segments = (0..curve.segment_count()).map(|index| curve.segment(index));
        unmet(tolerance, segments.fold(base, |floor, each| floor + least_drift(each.size(), 1)))?;
    }

    // The fit may not depend on `base`: one edit changes that, and would then change every cell.
    let usual = Precision { fit: tolerance.map(|tolerance| FIT_SHARE * tolerance), drift: DRIFT };
    let mut fitted = fit(curve, usual, reuse, base)?;
    if let Some(tolerance) = tolerance.filter(|&tolerance| fitted.max_error > tolerance) {
        let fit_alone = 0.25 * (tolerance - base);
        fitted = fit(curve, Precision { fit: Some(fit_alone), drift: f64::EPSILON }, &[], base)?;
        fitted.strict = true;
        unmet(tolerance, fitted.max_error)?;
    }
    Ok(Table::new(curve, fitted))
}

/// What rounding does to a position: once in the cell's anchor, and twice in evaluating it.
pub(super) fn position_rounding(curve: &Curve) -> f64 {
    // Not the control points, of which some are tangents. The way between knots is the fit's part.
    let knots = (0..curve.knot_count()).map(|index| curve.knot(index).abs());
    let reach = knots.fold(DVec3::ZERO, DVec3::max);
    1.5 * f64::EPSILON * norm(reach)
}

fn fit(curve: &Curve, precision: Precision, reuse: &[Reuse], base: f64) -> Result<Fitted> {
    let count = curve.segment_count();
    let mut builder =
        Builder { fitted: Fitted::default(), refiner: Refiner::new(curve, precision), count };
    builder.fitted.errors.try_reserve_exact(count)?;
    for run in reuse.iter().filter(|run| !run.table.fitted.strict) {
        if builder.fitted.cells.is_empty() {
            let cells = run.table.cells().len() as f64 / run.table.fitted.errors.len() as f64;
            builder.reserve((cells * count as f64) as usize + 16)?;
        }
        builder.fit_until(run.segments.start)?;
        builder.copy(run)?;
    }
    builder.fit_until(count)?;

    let mut fitted = builder.fitted;
    let (mut drift, mut worst) = (0.0, 0.0);
    for error in &fitted.errors {
        drift += error.drift;
        worst = greater(worst, error.fit + drift);
    }
    fitted.max_error = worst + base;
    Ok(fitted)
}

struct Builder<'a> {
    fitted: Fitted,
    refiner: Refiner<'a>,
    count: usize,
}

impl Builder<'_> {
    fn done(&self) -> usize {
        self.fitted.errors.len()
    }

    fn reserve(&mut self, cells: usize) -> Result<()> {
        Ok(self.fitted.cells.try_reserve_exact(cells + 1)?)
    }

    /// Makes room for the cells of the next `segments`, and if that means growing, for the rest of
    /// the curve at the same rate.
    fn make_room(&mut self, cells: usize, segments: usize) -> Result<()> {
        let (total, done) = (self.fitted.cells.len() + cells, self.done() + segments);
        check_limit("cells", total, MAX_CELLS)?;
        if total < self.fitted.cells.capacity() {
            return Ok(());
        }
        let expected = 1.125 * total as f64 / done as f64 * (self.count - done) as f64;
        let at_least = if done < self.count { total / 4 } else { 0 };
        self.reserve(cells + (expected as usize).clamp(at_least, total + 4 * self.count))
    }

    fn fit_until(&mut self, end: usize) -> Result<()> {
        while self.done() < end {
            let run = self.done()..end.min(self.done() + RUN);
            let cells = self.refiner.fit(run.clone());
            self.make_room(cells, run.len())?;
            self.refiner.append_to(&mut self.fitted, run.start);
        }
        Ok(())
    }

    fn copy(&mut self, Reuse { segments, table, first }: &Reuse) -> Result<()> {
        let (old, old_segments) = (&table.fitted, *first..first + segments.len());
        let cells = table.first_cells[old_segments.start] as usize
            ..table.first_cells[old_segments.end] as usize;
        self.make_room(cells.len(), segments.len())?;
        if segments.start == *first {
            self.fitted.cells.extend_from_slice(&old.cells[cells]);
        } else {
            let moved =
                |cell: &Cell| cell.placed(cell.segment() - first + segments.start, cell.from);
            self.fitted.cells.extend(old.cells[cells].iter().map(moved));
        }
        self.fitted.errors.extend_from_slice(&old.errors[old_segments]);
        Ok(())
    }
}
