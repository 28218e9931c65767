//! Where a path turns so sharply that a run stops: at corners and cusps.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec3;

use crate::numeric::cos_pi;
use crate::runtime::Path;
use crate::runtime::table::{Cell, Table};

/// Cells narrower than this share of the path count as one point. Some are rounding error, and have
/// any direction. Others are the hairpin that a cusp becomes when its control points are rounded.
const POINT_CELL: f64 = 1e-10;

/// The cells in `range` that any distance falls in, with their indices.
pub(super) fn nonempty_cells(
    table: &Table,
    range: Range<usize>,
) -> impl Iterator<Item = (usize, Cell<'_>)> {
    let (cells, starts) = (table.cells(), table.starts());
    range
        .filter(move |&index| starts[index] < starts[index + 1])
        .map(move |index| (index, cells.get(index)))
}

/// Where a run must stop, or all but stop.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// The cell that starts there.
    pub cell: usize,
    pub squared_speed: f64,
}

/// Decides which turns of a path are corners.
pub(super) struct CornerTest<'a> {
    path: &'a Path,
    /// The largest jump of the tangent that is not a corner, and its cosine.
    angle: f64,
    cosine: f64,
    point_width: f64,
}

impl<'a> CornerTest<'a> {
    pub fn new(path: &'a Path, angle: f64) -> Self {
        let cosine = if angle < PI { cos_pi(angle / PI) } else { -2.0 };
        Self { path, angle, cosine, point_width: POINT_CELL * path.length() }
    }

    /// Whether a jump between two `tangents` inside `cell` is a corner, as a chord table's cusp is.
    pub fn is_within(&self, cell: Cell, tangents: [DVec3; 2]) -> bool {
        !self.is_point(cell) && self.is_sharp(tangents)
    }

    #[inline(always)]
    fn is_point(&self, cell: Cell) -> bool {
        cell.width() <= self.point_width
    }

    #[inline(always)]
    fn is_sharp(&self, [before, after]: [DVec3; 2]) -> bool {
        before.dot(after) < self.cosine * (before.length_squared() * after.length_squared()).sqrt()
    }

    /// Whether a sharp turn from one cell to another counts. A kink that only offsetting made does
    /// not, and such kinks lie between segments or at the seam.
    fn is_real_kink(&self, before: usize, after: usize) -> bool {
        let [from, to] = [before, after].map(|index| self.path.table().segment_of(index));
        (from == to && before < after) || self.path.curve().kink_limit(from, to) > self.angle
    }

    /// The corner among the cells from `first` to `last`, all but the last of which are points.
    fn locate(&self, mut arriving: DVec3, first: usize, last: usize) -> Corner {
        if first == last {
            return Corner { cell: last, squared_speed: 0.0 };
        }
        let (table, mut narrowest) = (self.path.table(), last);
        for (index, cell) in nonempty_cells(table, first..last + 1) {
            if self.is_sharp([arriving, cell.tangent(0.0)]) {
                return Corner { cell: index, squared_speed: 0.0 };
            }
            arriving = cell.tangent(1.0);
            if cell.width() < table.cells().get(narrowest).width() {
                narrowest = index;
            }
        }
        // A slice may show a hairpin that its parent took for a bend. There the run is held to
        // the least speed above zero, which refuses no start.
        let is_derived = self.path.curve().derivation().is_some();
        Corner { cell: narrowest, squared_speed: if is_derived { f64::MIN_POSITIVE } else { 0.0 } }
    }
}

/// Finds the corners between a path's cells, which it is shown in order.
pub(super) struct CornerFinder<'a> {
    test: &'a CornerTest<'a>,
    /// The last cell that was wider than a point, and the tangent at its end.
    arrival: Option<(usize, DVec3)>,
    /// The first cell since then.
    next: usize,
}

impl<'a> CornerFinder<'a> {
    /// On a `flying` lap the seam may be a corner too.
    pub fn new(test: &'a CornerTest, flying: bool) -> Self {
        let cells = test.path.table().cells();
        let last = cells.iter().rposition(|cell| !test.is_point(cell)).filter(|_| flying);
        Self {
            test,
            arrival: last.map(move |index| (index, cells.get(index).tangent(1.0))),
            next: 0,
        }
    }

    /// Takes the `cell` at `index`, with the tangent at each of its ends. Gives the corner on the
    /// way to it, if there is one.
    #[inline(always)]
    pub fn visit(&mut self, index: usize, cell: Cell, ends: [DVec3; 2]) -> Option<Corner> {
        if self.test.is_point(cell) {
            return None;
        }
        let first = std::mem::replace(&mut self.next, index + 1);
        let (before, arriving) = self.arrival.replace((index, ends[1]))?;
        let turns =
            self.test.is_sharp([arriving, ends[0]]) && self.test.is_real_kink(before, index);
        turns.then(|| self.test.locate(arriving, first, index))
    }
}
