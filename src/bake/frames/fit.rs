//! Fits the guide over a cell to the exact frames, by quintic interpolation and adaptive halving.

use glam::DVec3;

use super::exact::ExactFrames;
use super::stretch::FrameStretch;
use super::transport::MIN_TURN_COSINE;
use crate::curve::{Curve, Segment};
use crate::error::Result;
use crate::memory::List;
use crate::numeric::nodes::{NODES, gauss_places, integrated, places};
use crate::numeric::{gain, greater, held, interpolate, lesser, polynomial};
use crate::runtime::frame::guide::Piece;
use crate::runtime::table::Table;

/// How far a fitted up vector may be rolled from the exact one, in radians.
const TOLERANCE: f64 = 1e-5;
/// How far it may be out in any direction. An error of length or along the tangent rolls nothing.
const LOOSE_TOLERANCE: f64 = 1e-2;
/// Which of the [`NODES`] a piece passes through.
const THROUGH: [usize; 6] = [0, 1, 3, 4, 6, 7];
/// Which it is checked at: where its error is largest.
const CHECKS: [usize; 2] = [2, 5];
/// No piece is narrower than this share of the distance at its end, whose rounding it would see.
const NARROWEST: f64 = 1e-10;

/// A place in a cell: the segment's t, and the share of the cell's width.
#[derive(Clone, Copy)]
struct Point {
    t: f64,
    u: f64,
}

pub(super) struct Fitter<'a> {
    curve: &'a Curve,
    table: &'a Table,
    frames: &'a ExactFrames<'a>,
    pub pieces: List<Piece>,
    /// The ends of the pieces that are still to be fitted, the nearest last.
    pending: List<Point>,
}

impl<'a> Fitter<'a> {
    pub fn new(curve: &'a Curve, table: &'a Table, frames: &'a ExactFrames<'a>) -> Self {
        Self { curve, table, frames, pieces: List::new(), pending: List::new() }
    }

    /// Adds pieces for the part of a cell that lies in `stretch`, halving them until they are
    /// within the tolerance.
    pub fn add(&mut self, cell: usize, stretch: &FrameStretch) -> Result<()> {
        let (index, first, last) = self.table.stretch(cell);
        let (segment, width) = (self.curve.segment(index), self.table.cells().get(cell).width());
        let narrowest = NARROWEST * self.table.starts()[cell + 1] / width;
        // Far more than any stretch needs, so that halving ends even where rounding dominates.
        let mut spare_halvings = 256 + 8 * self.frames.total_turn(stretch) as usize;
        let mut from = self.point(cell, greater(stretch.span.from, first));
        self.pending.push(self.point(cell, lesser(stretch.span.to, last)))?;
        while let Some(&to) = self.pending.last() {
            if to.u > from.u {
                let (terms, is_close) = self.fit(cell, &segment, stretch, [from, to]);
                if !is_close && spare_halvings > 0 && to.u - from.u > narrowest {
                    spare_halvings -= 1;
                    let middle = self.point(cell, 0.5 * (from.t + to.t));
                    self.pending.push(Point { u: held(middle.u, from.u, to.u), ..middle })?;
                    continue;
                }
                self.pieces.push(Piece::new(terms, from.u, to.u))?;
            }
            self.pending.pop();
            from = to;
        }
        Ok(())
    }

    fn point(&self, cell: usize, t: f64) -> Point {
        let (index, first, last) = self.table.stretch(cell);
        if t == first || t == last {
            return Point { t, u: if t == first { 0.0 } else { 1.0 } };
        }
        let covered = self.table.distance_in(self.curve, index, t) - self.table.starts()[cell];
        Point { t, u: held(covered * self.table.cells().get(cell).rate(), 0.0, 1.0) }
    }

    /// The coefficients of a piece, and whether it is within the tolerance. Its nodes are spaced
    /// by t, as the distance at a t is far cheaper to find than the t at a distance.
    fn fit(
        &self,
        cell: usize,
        segment: &Segment,
        stretch: &FrameStretch,
        [from, to]: [Point; 2],
    ) -> ([DVec3; 6], bool) {
        let shares = self.shares_of_distance(segment, from.t, to.t);
        let (start, width) = (self.table.starts()[cell], self.table.cells().get(cell).width());
        let distances = shares.map(|share| start + (from.u + share * (to.u - from.u)) * width);
        let [tangents, ups] = self.frames.sample(stretch, &places(from.t, to.t), &distances);
        let terms =
            interpolate(THROUGH.map(|node| shares[node]), THROUGH.map(|node| ups.get(node)));
        let mut is_close =
            (1..8).all(|node| tangents.get(0).dot(tangents.get(node)) > MIN_TURN_COSINE);
        for node in CHECKS {
            let fitted = polynomial::value(&terms, shares[node]);
            let (error, right) = (fitted - ups.get(node), tangents.get(node).cross(ups.get(node)));
            is_close &= error.dot(right).abs() <= TOLERANCE;
            if !(0.0..=LOOSE_TOLERANCE).contains(&error.length()) {
                // If it cannot be halved, a straight blend of its ends at least stays in bounds.
                let mut line = [DVec3::ZERO; 6];
                (line[0], line[1]) = (ups.get(0), ups.get(7) - ups.get(0));
                return (line, false);
            }
        }
        (terms, is_close)
    }

    /// The share of the table's distance from `from` to `to` that each of their [`places`] is at.
    fn shares_of_distance(&self, segment: &Segment, from: f64, to: f64) -> [f64; 8] {
        if self.table.has_chords() {
            return NODES;
        }
        let covered = integrated(segment.speeds(gauss_places(from, to), gain(segment.size())));
        covered.map(|part| held(part / covered[7], 0.0, 1.0))
    }
}
