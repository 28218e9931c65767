//! Upright frames: level wherever they can be, with a bridge over each steep stretch.

use super::plan::{Planner, Step};
use super::slope;
use super::transport::Attitude;
use crate::math::{held, perpendicular};

impl Planner<'_> {
    /// Without `every_cell`, cells that are level throughout get no steps.
    pub fn upright(&self, every_cell: bool, fitted: bool) -> Vec<Step> {
        let (mut steps, mut stretches) = (Vec::new(), Vec::new());
        let east = perpendicular(self.up);
        let axes = [east, self.up.cross(east), self.up];
        let up_axis = self.up_axis();
        let is_gentle = |cell| match up_axis {
            Some(axis) => slope::all_gentle(std::slice::from_ref(cell), axis),
            None => slope::is_gentle(cell, self.up),
        };
        // The level cell before a steep one and the one after give its entry and its exit. So may
        // the path's first and last, over the seam.
        let mut passed = None;
        let mut keep_next = true;
        let mut first_level = None;
        for (index, cell) in self.solid_cells() {
            let mut level = fitted && is_gentle(cell);
            if !level {
                stretches.clear();
                slope::divide(cell, axes, &mut stretches);
                level = stretches == [(1.0, false)];
            }
            if level && !every_cell {
                match (std::mem::take(&mut keep_next), steps.is_empty()) {
                    (true, true) => first_level = Some(index),
                    (true, false) => self.push(&mut steps, index, [0.0, 1.0], false),
                    (false, _) => passed = Some(index),
                }
                continue;
            }
            let before = [first_level.take(), passed.take()].into_iter().flatten();
            before.for_each(|cell| self.push(&mut steps, cell, [0.0, 1.0], false));
            let mut from = 0.0;
            for &(to, steep) in if level { &[(1.0, false)] } else { &stretches[..] } {
                self.push(&mut steps, index, [from, to], steep);
                from = to;
            }
            keep_next = true;
        }
        if !steps.is_empty() {
            passed.into_iter().for_each(|cell| self.push(&mut steps, cell, [0.0, 1.0], false));
            self.bridge_all(&mut steps);
        }
        steps
    }

    /// Joins the level steps on either side of each run of steep ones.
    fn bridge_all(&self, steps: &mut [Step]) {
        let is_level = |step: &Step| step.carried.is_none();
        let Some(first_level) = steps.iter().position(is_level) else {
            return self.transport_whole(steps);
        };
        // On a loop, a run over the seam is brought together at the end.
        let (loops, count) = (self.loops(), steps.len());
        let shift = if loops { first_level } else { 0 };
        steps.rotate_left(shift);
        let mut start = 0;
        while start < count {
            let end = steps[start..].iter().position(is_level).map_or(count, |run| start + run);
            if end > start {
                let entry = start.checked_sub(1).map(|before| steps[before]);
                let exit = (end < count || loops).then(|| steps[end % count]);
                self.bridge(&mut steps[start..end], entry, exit);
            }
            start = end + 1;
        }
        steps.rotate_right(shift);
    }

    /// A run at an open end has one level neighbour, and is carried from it with no twist.
    fn bridge(&self, run: &mut [Step], entry: Option<Step>, exit: Option<Step>) {
        let start = entry.map_or_else(|| self.level(&run[0], 0), |step| self.level(&step, 7));
        let end = self.carry(run, start);
        let Some(exit) = exit else { return };
        let target = self.level(&exit, 0);
        let angle = end.swung(target.tangent).roll_to(target.up);
        let Some(entry) = entry else {
            self.carry(run, start.rolled(angle));
            return;
        };
        // Meeting the level frames' own rate of twist hides the joins. The limit stops a long run
        // from swinging far past its goal.
        let (length, limit) = (self.length(run), 3.0 * angle.abs());
        let slope = |step: &Step, node: usize, u: f64| {
            let (cell, Attitude { tangent, up }) = (self.cell(step), self.level(step, node));
            let sideways = cell.bend(u).dot(tangent.cross(up)) / cell.velocity(u).length();
            let slope = -sideways * self.up.dot(tangent) / self.up.dot(up) * (length * cell.rate);
            if slope.is_nan() { 0.0 } else { held(slope, -limit, limit) }
        };
        self.spread(run, angle, [slope(&entry, 7, entry.to), slope(&exit, 0, exit.from)]);
    }
}
