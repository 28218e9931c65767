//! A path's shape as a whole: its bounds, and a polyline for drawing.

use glam::DVec3;

use super::Path;
use super::boxes::SLACK;
use super::node::Node;
use super::piece::Turns;
use super::walk::Walk;
use crate::error::{Result, check_finite, check_point, ensure};
use crate::numeric::{greater, norm};
use crate::runtime::table::Cell;
use crate::strided::{Point, Strided};

/// The most points that a polyline's tolerance may call for, beyond one for each cell.
pub const MAX_POLYLINE_POINTS: usize = 1 << 24;

impl Path {
    /// The lowest and highest corners of the smallest box, along the axes, that holds the path.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let corner =
            |sign| DVec3::from_array([0, 1, 2].map(|axis| sign * self.extreme(axis, sign)));
        (corner(-1.0), corner(1.0))
    }

    /// The greatest value along the path of one coordinate times `sign`.
    #[inline(never)]
    fn extreme(&self, axis: usize, sign: f64) -> f64 {
        let (cells, height) = (self.table.cells(), |joint: usize| sign * self.joint(joint)[axis]);
        let mut best = height(cells.len());
        // Ranks are depths below the side of the outermost box.
        let sides = |node: &Node| if sign > 0.0 { node.high[axis] } else { node.low[axis] };
        let outer = sides(self.boxes().root()).map(|side| sign * f64::from(side));
        let outer = (sign * outer.into_iter().fold(f64::NEG_INFINITY, greater)) as f32;
        let ranks = |node: &Node| sides(node).map(|side| side - outer);
        let depth = |best: f64| self.boxes().local_floats(DVec3::splat(sign * best))[axis] - outer;
        let mut walk = Walk::new(self.boxes(), 0..=cells.len() - 1);
        while let Some(run) = walk.next(depth(best).abs() * (1.0 + SLACK), &ranks) {
            best = run.clone().map(height).fold(best, greater);
            for cell in run {
                if greater(height(cell), height(cell + 1)) + self.boxes().stray(cell) > best {
                    best = greater(summit(cells.get(cell), axis, sign), best);
                }
            }
        }
        best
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
        let cells = || self.table.cells().iter().enumerate().filter(|(_, cell)| cell.width() > 0.0);
        let stray = |cell: usize| self.boxes().stray(cell);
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
        add(self.joint(self.table.cells().len()));
        Ok(())
    }
}

/// The greatest value of one coordinate times `sign` where it turns inside a cell, if it does.
#[inline(never)]
fn summit(cell: Cell, axis: usize, sign: f64) -> f64 {
    let turns = Turns::along_axis(cell, axis);
    let heights = turns.between(0.0, 1.0).filter(|&u| u > 0.0 && u < 1.0).map(|u| {
        // Positions beside a turn may round to just beyond it.
        let at = sign * cell.position(u)[axis];
        at + 4.0 * f64::EPSILON * (at.abs() + cell.width())
    });
    heights.fold(f64::NEG_INFINITY, greater)
}
