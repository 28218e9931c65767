//! The box round a path.

use glam::DVec3;

use super::Path;
use super::boxes::SLACK;
use super::gap::Extrema;
use super::node::Node;
use super::walk::Walk;
use crate::numeric::greater;
use crate::runtime::table::Cell;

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
        let outer = sides(self.table.boxes().root()).map(|side| sign * f64::from(side));
        let outer = (sign * outer.into_iter().fold(f64::NEG_INFINITY, greater)) as f32;
        let ranks = |node: &Node| sides(node).map(|side| side - outer);
        let depth =
            |best: f64| self.table.boxes().local_floats(DVec3::splat(sign * best))[axis] - outer;
        let mut walk = Walk::new(self.table.boxes(), 0..=cells.len() - 1);
        while let Some(run) = walk.next(depth(best).abs() * (1.0 + SLACK), &ranks) {
            best = run.clone().map(height).fold(best, greater);
            for cell in run {
                if greater(height(cell), height(cell + 1)) + self.table.boxes().stray(cell) > best {
                    best = greater(summit(cells.get(cell), axis, sign), best);
                }
            }
        }
        best
    }
}

/// The greatest value of one coordinate times `sign` where it turns inside a cell, if it does.
#[inline(never)]
fn summit(cell: Cell, axis: usize, sign: f64) -> f64 {
    let turns = Extrema::along_axis(cell, axis);
    let heights = turns.between(0.0, 1.0).filter(|&u| u > 0.0 && u < 1.0).map(|u| {
        // Positions beside a turn may round to just beyond it.
        let at = sign * cell.position(u)[axis];
        at + 4.0 * f64::EPSILON * (at.abs() + cell.width())
    });
    heights.fold(f64::NEG_INFINITY, greater)
}
