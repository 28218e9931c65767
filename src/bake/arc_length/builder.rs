//! Bakes a whole curve to a tolerance, and adds up its error bound.

use std::ops::Range;

use glam::DVec3;

use super::judge::{Precision, least_drift};
use super::refine::{RUN, Refiner};
use super::{Cell, Fitted, Table};
use crate::curve::Curve;
use crate::error::{Result, check_limit, ensure};
use crate::numeric::{greater, norm};

/// The most cells of one table, which is about 64 GB of them.
pub(crate) const MAX_CELLS: usize = 1 << 28;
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

impl Reuse<'_> {
    fn cells(&self) -> &[Cell] {
        let first_cell = |segment: usize| self.table.first_cells[segment] as usize;
        &self.table.cells()[first_cell(self.first)..first_cell(self.first + self.segments.len())]
    }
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
        unmet(tolerance, segments.fold(base, |floor, each| floor + least_drift(each.size(), 1.0)))?;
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
    let mut reach = DVec3::ZERO;
    curve.each_knot(|knot| reach = reach.max(knot.abs()));
    1.5 * f64::EPSILON * norm(reach)
}

fn fit(curve: &Curve, precision: Precision, reuse: &[Reuse], base: f64) -> Result<Fitted> {
    let reuse = if reuse.iter().any(|run| run.table.fitted.strict) { &[] } else { reuse };
    let count = curve.segment_count() - reuse.iter().map(|run| run.segments.len()).sum::<usize>();
    let mut builder = Builder {
        fitted: Fitted::default(),
        refiner: Refiner::new(curve, precision, count),
        count,
    };
    builder.fitted.errors.try_reserve_exact(count)?;
    let mut next = 0;
    for run in reuse {
        builder.fit(next..run.segments.start)?;
        next = run.segments.end;
    }
    builder.fit(next..curve.segment_count())?;

    let mut fitted =
        if reuse.is_empty() { builder.fitted } else { splice(&builder.fitted, reuse)? };
    let (mut drift, mut worst) = (0.0, 0.0);
    for error in &fitted.errors {
        drift += error.drift;
        worst = greater(worst, error.fit + drift);
    }
    fitted.max_error = worst + base;
    Ok(fitted)
}

/// Puts the reused runs among the `fresh` segments. The size is known, so cells are copied once.
fn splice(fresh: &Fitted, reuse: &[Reuse]) -> Result<Fitted> {
    let cells = fresh.cells.len() + reuse.iter().map(|run| run.cells().len()).sum::<usize>();
    let segments = fresh.errors.len() + reuse.iter().map(|run| run.segments.len()).sum::<usize>();
    check_limit("cells", cells, MAX_CELLS)?;
    let mut fitted = Fitted::default();
    fitted.cells.reserve(cells + 1)?;
    fitted.errors.try_reserve_exact(segments)?;

    let (mut cells, mut errors) = (&fresh.cells[..], &fresh.errors[..]);
    for run @ Reuse { segments, table, first } in reuse {
        let (before, after) =
            cells.split_at(cells.partition_point(|cell| cell.segment() < segments.start));
        fitted.cells.extend(before);
        cells = after;
        let (before, after) = errors.split_at(segments.start - fitted.errors.len());
        fitted.errors.extend_from_slice(before);
        errors = after;

        if segments.start == *first {
            fitted.cells.extend(run.cells());
        } else {
            for cell in run.cells() {
                fitted.cells.push(*cell, cell.segment() - first + segments.start, cell.from);
            }
        }
        fitted.errors.extend_from_slice(&table.fitted.errors[*first..first + segments.len()]);
    }
    fitted.cells.extend(cells);
    fitted.errors.extend_from_slice(errors);
    Ok(fitted)
}

/// Collects the cells of the `count` segments that are fitted afresh.
struct Builder<'a> {
    fitted: Fitted,
    refiner: Refiner<'a>,
    count: usize,
}

impl Builder<'_> {
    /// Makes room for a `total` of cells, and if that means growing, for the rest of the curve at
    /// the same rate.
    fn make_room(&mut self, total: usize) -> Result<()> {
        let done = self.fitted.errors.len();
        check_limit("cells", total, MAX_CELLS)?;
        if total < self.fitted.cells.capacity() {
            return Ok(());
        }
        let expected = total as f64 / done as f64 * (self.count - done) as f64;
        let more = expected.clamp(0.0, (total + 4 * self.count) as f64) as usize;
        let room = (total + more) * 5 / 4 + 4;
        self.fitted.cells.reserve(room - self.fitted.cells.len())
    }

    fn fit(&mut self, segments: Range<usize>) -> Result<()> {
        for first in segments.clone().step_by(RUN) {
            let (first_cell, first_error) = (self.fitted.cells.len(), self.fitted.errors.len());
            self.refiner.start(first..segments.end.min(first + RUN), &mut self.fitted.errors);
            loop {
                let total = first_cell + self.refiner.cells();
                self.make_room(total)?;
                let cells = self.fitted.cells.overwrite(first_cell..total);
                if !self.refiner.advance(cells, &mut self.fitted.errors[first_error..]) {
                    break self.refiner.finish(cells);
                }
            }
        }
        Ok(())
    }
}
