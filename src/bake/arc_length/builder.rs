//! Bakes a whole curve to a tolerance, chooses the cells' encoding, and adds up the error bound.

use fearless_simd::Simd;
use glam::DVec3;

use super::estimate::{Precision, least_drift};
use super::fitted::{Fitted, Reuse, Run};
use super::refine::{RUN, Refiner, straight_error};
use crate::curve::{Curve, Form};
use crate::error::{Result, ensure};
use crate::memory::{List, OutOfMemory};
use crate::numeric::simd::dispatch;
use crate::numeric::{greater, lesser, norm};
use crate::runtime::table::{Cell, Encoding, FullCell, SegmentError};

/// The usual error of a length, as a share of it.
const DRIFT: f64 = 1e-12;
/// The share of a tolerance that the cells may take, which leaves the rest to lengths and rounding.
const FIT_SHARE: f64 = 0.97;
const SHORT_PATH_CELLS: usize = 64;
/// The widths of cells whose terms floats can hold: they reach from 1e-38 to 1e38, and a term
/// matters down to 1e-9 of the width.
const COMPACT_WIDTHS: std::ops::RangeInclusive<f64> = 1e-29..=1e29;

/// The adaptive table. `reuse` is in order and does not overlap; it changes only the time taken.
pub(crate) fn fit_cells<'a>(
    curve: &Curve,
    tolerance: Option<f64>,
    reuse: &'a [Reuse<'a>],
) -> Result<Fitted<'a>> {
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
    if let Some(error) = error_as_lines(curve) {
        tolerance.map_or(Ok(()), |tolerance| unmet(tolerance, error + base))?;
        return Ok(Fitted { encoding: Encoding::Line, ..Fitted::new(List::new(), error + base) });
    }
    // Fitting to a hopeless tolerance would take the most time and memory of all.
    if let Some(tolerance) = tolerance.filter(|&tolerance| tolerance < 1e6 * base) {
        let segments = (0..curve.segment_count()).map(|index| curve.segment(index));
        unmet(tolerance, segments.fold(base, |floor, each| floor + least_drift(each.size(), 1.0)))?;
    }

    // The fit may not depend on `base`: one edit changes that, and would then change every cell.
    let usual = Precision { fit: tolerance.map(|tolerance| FIT_SHARE * tolerance), drift: DRIFT };
    let mut fitted = fit(curve, usual, reuse, base)?;
    let Some(tolerance) = tolerance else { return Ok(fitted) };
    if is_worth_compacting(&fitted, curve)
        && let max_error = fitted.max_error + compaction_error(&fitted)
        && max_error <= tolerance
    {
        (fitted.encoding, fitted.max_error) = (Encoding::Compact, max_error);
    }
    if reuse.iter().any(|run| run.table.encoding() != fitted.encoding) {
        drop(fitted);
        return fit_cells(curve, Some(tolerance), &[]);
    }
    if fitted.max_error > tolerance {
        drop(fitted);
        let strict = Precision { fit: Some(0.25 * (tolerance - base)), drift: f64::EPSILON };
        fitted = Fitted { strict: true, ..fit(curve, strict, &[], base)? };
        unmet(tolerance, fitted.max_error)?;
    }
    Ok(fitted)
}

/// What rounding does to a position: once in the cell's anchor, and twice in evaluating it.
pub(super) fn position_rounding(curve: &Curve) -> f64 {
    // Not the control points, of which some are tangents. The way between knots is the fit's part.
    let mut reach = DVec3::ZERO;
    curve.each_knot(|knot| reach = reach.max(knot.abs()));
    1.5 * f64::EPSILON * norm(reach)
}

/// The error of a line from each knot to the next, if every segment is one.
fn error_as_lines(curve: &Curve) -> Option<f64> {
    let mut bound = ErrorBound::default();
    for index in 0..curve.segment_count() {
        let segment = curve.segment_inlined(index);
        let (size, chord) = (segment.size(), segment.end - segment.start);
        let gap = match segment.form {
            _ if !segment.is_plainly_straight() => return None,
            Form::Cubic([a, b, c]) => norm(a + b + c - chord),
            _ => 0.0,
        };
        // Far from the origin, a cubic's terms can give its direction better than its knots do.
        if gap > 4.0 * f64::EPSILON * size {
            return None;
        }
        let SegmentError { fit, drift } = straight_error(size);
        bound.add(SegmentError { fit: fit + gap, drift: drift + gap });
    }
    Some(bound.worst)
}

/// A position's error is its own segment's fit, plus the drift of all lengths up to there.
#[derive(Default)]
struct ErrorBound {
    drift: f64,
    worst: f64,
}

impl ErrorBound {
    #[inline(always)]
    fn add(&mut self, error: SegmentError) {
        self.drift += error.drift;
        self.worst = greater(self.worst, error.fit + self.drift);
    }
}

fn fit<'a>(
    curve: &Curve,
    precision: Precision,
    reuse: &'a [Reuse<'a>],
    base: f64,
) -> Result<Fitted<'a>> {
    let count = curve.segment_count() - reuse.iter().map(|run| run.segments.len()).sum::<usize>();
    // Most segments take one or two cells, but a curve of a few segments may have a sharp one.
    let mut cells = List::with_capacity(3 * count.min(RUN) + 24)?;
    let mut refiner = Refiner::new(curve, precision, List::with_capacity(24 + 3 * count.min(RUN))?);
    let end = curve.segment_count()..curve.segment_count();
    let (mut next, mut done) = (0, 0);
    for reused in reuse.iter().map(|run| &run.segments).chain([&end]) {
        for first in (next..reused.start).step_by(RUN) {
            let segments = first..reused.start.min(first + RUN);
            make_room(&mut cells, done, count)?;
            done += segments.len();
            refiner.fit(segments, &mut cells)?;
        }
        next = reused.end;
    }
    let (fitted, mut bound) = (Fitted { reuse, ..Fitted::new(cells, 0.0) }, ErrorBound::default());
    for run in fitted.runs() {
        run.each_error(|error| bound.add(SegmentError::from_stored(error)));
    }
    Ok(Fitted { max_error: bound.worst + base, ..fitted })
}

/// If the next run may not fit, makes room for all `count` segments at the rate of those that are
/// `done`. Doubling would copy the cells over and over.
fn make_room(cells: &mut List<FullCell>, done: usize, count: usize) -> Result<(), OutOfMemory> {
    let (rate, left) = (cells.len() as f64 / done.max(1) as f64, count - done);
    if cells.spare() >= (rate * left.min(RUN) as f64) as usize {
        return Ok(());
    }
    // A few sharp segments at the start must not ask for too much.
    cells.reserve((1.1 * lesser(rate, 4.0) * left as f64) as usize + RUN)
}

/// Compact cells take half the memory, but a position takes a third longer. That suits short paths,
/// which come in thousands, and dense points, where a cell for each would outweigh a chord table.
fn is_worth_compacting(fitted: &Fitted, curve: &Curve) -> bool {
    let cells: usize = fitted.runs().map(Run::cell_count).sum();
    cells <= SHORT_PATH_CELLS || 2 * cells <= 3 * curve.segment_count()
}

/// What the compact encoding would add to the error, or infinity if floats cannot hold the cells.
fn compaction_error(fitted: &Fitted) -> f64 {
    #[inline(always)]
    fn add<S: Simd>(simd: S, cell: Cell, (worst, length): (f64, f64)) -> (f64, f64) {
        // The rate is the one number that both encodings hold exactly.
        let width = if cell.rate() > 0.0 { 1.0 / cell.rate() } else { 0.0 };
        let fits = (width == 0.0) | COMPACT_WIDTHS.contains(&width);
        (
            greater(worst, if fits { cell.compaction_error(simd) } else { f64::INFINITY }),
            length + width,
        )
    }
    let (worst, length) = dispatch!(simd => {
        let mut totals = (0.0, 0.0);
        for run in fitted.runs() {
            match run {
                Run::Fresh(cells) => {
                    for cell in FullCell::in_order(cells) {
                        totals = add(simd, cell.cell(), totals);
                    }
                }
                Run::Reused(run) => {
                    for place in run.cells() {
                        totals = add(simd, run.table.cells().get(place), totals);
                    }
                }
            }
        }
        totals
    });
    // Each width is rounded twice more, and each linear term once.
    worst + 2.0 * f64::EPSILON * length
}
