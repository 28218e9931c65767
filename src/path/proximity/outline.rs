//! A path's shape as a whole: its bounds, and a polyline for drawing.

use glam::DVec3;

use super::Path;
use super::boxes::Search;
use super::node::{FAN, Node};
use super::piece::Piece;
use crate::error::{Result, check_finite, check_point, ensure};
use crate::math::{greater, norm};
use crate::strided::{Point, Strided};

/// The most points that a polyline's tolerance may call for, beyond one for each cell.
pub const MAX_POLYLINE_POINTS: usize = 1 << 24;

impl Path {
    /// The lowest and highest corners of the smallest box, along the axes, that holds the path.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let hull = self.boxes.root().hull();
        let corner = |side: usize| {
            DVec3::from_array([0, 1, 2].map(|axis| {
                let (sign, outer) = ([-1.0, 1.0][side], hull[side][axis]);
                let mut search = Extreme { path: self, axis, sign, outer, best: self.boxes.end };
                self.boxes.walk(0..=self.table.cells().len() - 1, &mut search);
                search.best[axis]
            }))
        };
        (corner(0), corner(1))
    }

    /// Points on the path, relative to `origin`, whose polyline stays within `tolerance` of it.
    /// Returns how many there are, and writes as many as `out` holds.
    ///
    /// Both ends are given, so a closed path repeats its start.
    pub fn polyline<'a, P: Point>(
        &self,
        tolerance: f64,
        origin: DVec3,
        out: impl Into<Strided<'a, P>>,
    ) -> Result<usize> {
        check_point("origin", origin)?;
        let (mut out, mut total) = (out.into(), 0);
        self.flatten(tolerance, &mut |point| {
            if total < out.len() {
                out.set(total, P::from_exact(point - origin));
            }
            total += 1;
        })?;
        Ok(total)
    }

    /// Cuts each cell into equal steps, and joins steps while the tolerance allows.
    fn flatten(&self, tolerance: f64, add: &mut dyn FnMut(DVec3)) -> Result<()> {
        check_finite("tolerance", tolerance)?;
        ensure!(tolerance > 0.0, InvalidArgument, "tolerance is {tolerance}, but must be above 0");
        let cells = || self.table.cells().iter().enumerate().filter(|(_, cell)| cell.width > 0.0);
        let stray = |cell: usize| 0.125 * self.boxes.bend(cell);
        let cuts = |cell: usize| (stray(cell) / tolerance).sqrt();
        let needed: f64 = cells().map(|(index, _)| cuts(index)).sum();
        ensure!(
            needed <= MAX_POLYLINE_POINTS as f64,
            LimitExceeded,
            "tolerance {tolerance:e} needs {needed:.1e} points, past the limit of {MAX_POLYLINE_POINTS}"
        );
        let (mut kept, mut last) = (self.joint(0), self.joint(0));
        let (mut walked, mut worst) = (0.0, 0.0);
        add(kept);
        for (index, cell) in cells() {
            let steps = cuts(index) as u32 + 1;
            let stray = stray(index) / (f64::from(steps) * f64::from(steps));
            for step in 1..=steps {
                let point = match step < steps {
                    true => cell.position(f64::from(step) / f64::from(steps)),
                    false => self.joint(index + 1),
                };
                let (stride, chord) = (norm(point - last), norm(point - kept));
                // The steps lie in an ellipse with the chord's ends as foci.
                let around = (walked + stride) * (1.0 + 4.0 * f64::EPSILON);
                let bulge = 0.5 * greater(around - chord, 0.0).sqrt() * (around + chord).sqrt();
                if walked > 0.0 && bulge + greater(worst, stray) > tolerance {
                    add(last);
                    (kept, walked, worst) = (last, 0.0, 0.0);
                }
                (last, walked, worst) = (point, walked + stride, greater(worst, stray));
            }
        }
        add(self.boxes.end);
        Ok(())
    }
}

/// The search for the point that is furthest along one axis, in the direction of `sign`.
struct Extreme<'a> {
    path: &'a Path,
    axis: usize,
    sign: f64,
    /// The side of the outermost box, from which ranks are measured.
    outer: f32,
    best: DVec3,
}

impl Search for Extreme<'_> {
    fn ranks(&self, node: &Node) -> [f32; FAN] {
        let sides = if self.sign < 0.0 { &node.low } else { &node.high };
        sides[self.axis].map(|side| (side - self.outer).abs())
    }

    fn limit(&self) -> f32 {
        (self.path.boxes.local(self.best)[self.axis] - self.outer).abs() * 1.000_001
    }

    fn visit(&mut self, first: usize, last: usize) {
        let Self { path, axis, sign, .. } = *self;
        for (index, cell) in (first..).zip(&path.table.cells()[first..=last]) {
            let ends = [index, index + 1].map(|joint| sign * path.joint(joint)[axis]);
            let mut best = greater(ends[0], greater(ends[1], sign * self.best[axis]));
            if greater(ends[0], ends[1]) + 0.125 * path.boxes.bend(index) > best {
                let turns = Piece::along_axis(cell, axis).turns();
                for u in turns.between(0.0, 1.0).filter(|&u| u > 0.0 && u < 1.0) {
                    // Positions beside a turn may round to just beyond it.
                    let at = sign * cell.position(u)[axis];
                    best = greater(at + 4.0 * f64::EPSILON * (at.abs() + cell.width), best);
                }
            }
            self.best[axis] = sign * best;
        }
    }
}
