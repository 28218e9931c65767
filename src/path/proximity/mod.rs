//! Where a path stands in relation to a point: closest points, ranges, bounds and outlines.
//!
//! All of it works on the table's cells, so every kind of curve is treated alike.

mod boxes;
mod closest;
mod nearest;
mod outline;
mod piece;
mod reach;
mod settle;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Path;
use crate::math::{lesser, norm};
pub(crate) use boxes::Boxes;
pub use outline::MAX_POLYLINE_POINTS;

/// A place on a path, as found from a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Closest {
    /// The point on the path.
    pub position: DVec3,
    /// Its distance along the path, in `0..=length`.
    pub distance: f64,
    /// The same place, on the lap that was asked about. With no window it is `distance`.
    pub travel: f64,
    /// From the query point to `position`, in a straight line.
    pub gap: f64,
}

/// A part of a path, by travel. On a closed path it may be on any lap and cross the seam.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Stretch {
    /// Where it begins.
    pub from: f64,
    /// Where it ends, which is not before `from`.
    pub to: f64,
}

/// A cell, and u in it.
#[derive(Clone, Copy)]
struct Place {
    cell: usize,
    u: f64,
}

/// The cells from one place to a later one.
#[derive(Clone, Copy)]
struct Span {
    first: Place,
    last: Place,
}

impl Span {
    /// The values of u that it covers in one of its cells.
    #[inline(always)]
    fn part(&self, cell: usize) -> (f64, f64) {
        let from = if cell == self.first.cell { self.first.u } else { 0.0 };
        (from, if cell == self.last.cell { self.last.u } else { 1.0 })
    }
}

impl Path {
    #[inline(always)]
    fn whole_span(&self) -> Span {
        let last = Place { cell: self.table.cells().len() - 1, u: 1.0 };
        Span { first: Place { cell: 0, u: 0.0 }, last }
    }

    /// Between two distances in `0..=length`.
    #[inline(always)]
    fn span(&self, from: f64, to: f64) -> Span {
        let place = |distance| {
            let (cell, _, u) = self.table.locate(distance);
            Place { cell, u }
        };
        Span { first: place(from), last: place(to) }
    }

    /// Where a cell starts. One past the last is the end of the path.
    #[inline(always)]
    fn joint(&self, cell: usize) -> DVec3 {
        self.table.fitted().cells[cell].terms[0]
    }

    /// A place as seen from `point`, on the first lap.
    #[inline(always)]
    fn describe(&self, Place { cell, u }: Place, point: DVec3) -> Closest {
        let (starts, own) = (self.table.starts(), &self.table.cells()[cell]);
        let (position, distance) = match u < 1.0 {
            true => (own.position(u), lesser(starts[cell] + u * own.width, starts[cell + 1])),
            false => (self.joint(cell + 1), starts[cell + 1]),
        };
        Closest { position, distance, travel: distance, gap: norm(position - point) }
    }
}
