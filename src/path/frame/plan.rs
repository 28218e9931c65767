//! What each frame mode means: the exact up vector, wherever it is not simply level.

use glam::DVec3;

use super::across;
use super::transport::{Attitude, Sweep};
use crate::curve::Curve;
use crate::error::{Result, ensure};
use crate::math::{held, norm};
use crate::path::{BakeOptions, FrameMode};
use crate::table::{Cell, Table};

/// The most that the rolls at neighbouring knots may differ, in radians.
pub const MAX_ROLL_STEP: f64 = 1024.0;

/// A part of one cell, over which the up vector is smooth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub cell: usize,
    pub from: f64,
    pub to: f64,
    /// The up at `from` that is carried along the step. Without one, the step is level.
    pub carried: Option<DVec3>,
    pub sweep: Sweep,
    /// A roll that is a cubic in the share of a run of steps, and that share at the step's ends.
    pub twist: [f64; 3],
    pub shares: [f64; 2],
    /// A roll that is linear in t: its value at the segment's start, and its change.
    pub roll: [f64; 2],
}

impl Step {
    /// Whether the world's up is its guide.
    pub fn is_plain(&self) -> bool {
        self.carried.is_none() && self.roll == [0.0; 2]
    }
}

pub(super) struct Planner<'a> {
    pub curve: &'a Curve,
    pub table: &'a Table,
    /// The world's up, as a unit vector.
    pub up: DVec3,
}

impl Planner<'_> {
    /// Steps in order. They cover the whole of each cell that they touch.
    #[inline(never)]
    pub fn plan(&self, options: &BakeOptions, rolled: bool) -> Result<Vec<Step>> {
        let (ups, rolls) = (&self.curve.annotations().ups, &self.curve.annotations().rolls);
        ensure!(
            options.frame_mode != FrameMode::Authored || !ups.is_empty(),
            InvalidArgument,
            "frame_mode is authored, but the curve has no ups: give it one for each knot"
        );
        let mut steps = match options.frame_mode {
            FrameMode::Upright => self.upright(rolled, options.chords == 0),
            FrameMode::Transported => self.transported(),
            FrameMode::Authored => self.authored(ups),
        };
        for step in steps.iter_mut().filter(|_| rolled) {
            let knot = self.table.stretch(step.cell).0;
            let change = rolls[(knot + 1) % rolls.len()] - rolls[knot];
            ensure!(
                change.abs() <= MAX_ROLL_STEP,
                LimitExceeded,
                "rolls[{knot}] is {change:e} radians from the next, past the limit of {MAX_ROLL_STEP}"
            );
            step.roll = [libm::fmod(rolls[knot], std::f64::consts::TAU), step.roll[1] + change];
        }
        Ok(steps)
    }

    /// The axis that the world's up lies along, if any.
    pub fn up_axis(&self) -> Option<usize> {
        DVec3::AXES.iter().position(|&axis| axis == self.up.abs())
    }

    pub fn cell(&self, step: &Step) -> &Cell {
        &self.table.cells()[step.cell]
    }

    pub fn distance(&self, step: &Step, u: f64) -> f64 {
        self.table.starts()[step.cell] + u * self.cell(step).width
    }

    /// The level attitude at one of a step's nodes.
    pub fn level(&self, step: &Step, node: usize) -> Attitude {
        Attitude::new(step.sweep.tangent(node), self.up)
    }

    pub fn solid_cells(&self) -> impl DoubleEndedIterator<Item = (usize, &Cell)> {
        self.table.cells().iter().enumerate().filter(|(_, cell)| cell.width > 0.0)
    }

    /// Whether the last frame must lead into the first: the curve is closed, or its ends meet
    /// and point the same way.
    #[inline(never)]
    pub fn loops(&self) -> bool {
        let (table, length) = (self.table, self.table.length());
        let tangent = |distance: f64| {
            let (_, cell, u) = table.locate(distance);
            Attitude::at(cell, u, self.up).tangent
        };
        self.curve.is_closed()
            || norm(self.curve.knot(0) - self.curve.knot(self.curve.segment_count()))
                <= 1e-6 * length
                && tangent(0.0).dot(tangent(length)) >= 0.999
    }

    /// Appends a stretch of a cell. If it is `carried`, that is in steps over which the tangent
    /// turns little, whose ups are set by [`Self::carry`].
    pub fn push(&self, steps: &mut Vec<Step>, cell: usize, part: [f64; 2], carried: bool) {
        // Far more than every cusp of a cell needs, so that one made of noise still ends soon.
        self.push_halving(steps, cell, part, carried, &mut 512);
    }

    fn push_halving(
        &self,
        steps: &mut Vec<Step>,
        cell: usize,
        [from, to]: [f64; 2],
        carried: bool,
        spare_halvings: &mut u32,
    ) {
        /// Only at a cusp inside a cell does the tangent still turn in so small a share of it.
        const NARROWEST: f64 = 1.0 / (1 << 20) as f64;
        let sweep = Sweep::new(&self.table.cells()[cell], from, to);
        if carried && to - from > NARROWEST && *spare_halvings > 0 && !sweep.is_gentle() {
            *spare_halvings -= 1;
            let middle = 0.5 * (from + to);
            self.push_halving(steps, cell, [from, middle], true, spare_halvings);
            return self.push_halving(steps, cell, [middle, to], true, spare_halvings);
        }
        let (carried, none) = (carried.then_some(self.up), [0.0; 2]);
        steps.push(Step {
            cell,
            from,
            to,
            carried,
            sweep,
            twist: [0.0; 3],
            shares: none,
            roll: none,
        });
    }

    fn all_carried(&self) -> Vec<Step> {
        let mut steps = Vec::with_capacity(self.table.cells().len() * 5 / 4);
        self.solid_cells().for_each(|(cell, _)| self.push(&mut steps, cell, [0.0, 1.0], true));
        steps
    }

    /// Carries `attitude` through a run of steps, and returns it at the end.
    pub fn carry(&self, run: &mut [Step], mut attitude: Attitude) -> Attitude {
        for step in run {
            let start = attitude.swung(step.sweep.tangent(0));
            step.carried = Some(start.up);
            attitude = step.sweep.carry(start.up);
        }
        attitude
    }

    fn width(&self, step: &Step) -> f64 {
        (step.to - step.from) * self.cell(step).width
    }

    pub fn length(&self, run: &[Step]) -> f64 {
        run.iter().map(|step| self.width(step)).sum()
    }

    /// Spreads a roll over a run by distance, with the given slopes by share at its two ends.
    pub fn spread(&self, run: &mut [Step], angle: f64, [first, last]: [f64; 2]) {
        let (length, mut covered) = (self.length(run), 0.0);
        for step in run {
            let ends = [covered, covered + self.width(step)];
            step.shares = ends.map(|end| held(end / length, 0.0, 1.0));
            step.twist = [first, 3.0 * angle - 2.0 * first - last, first + last - 2.0 * angle];
            covered = ends[1];
        }
    }

    fn transported(&self) -> Vec<Step> {
        let mut steps = self.all_carried();
        self.transport_whole(&mut steps);
        steps
    }

    pub fn transport_whole(&self, steps: &mut [Step]) {
        let Some(start) = steps.first().map(|first| self.level(first, 0)) else { return };
        let end = self.carry(steps, start);
        if self.loops() {
            let leftover = end.swung(start.tangent).roll_to(start.up);
            self.spread(steps, leftover, [leftover; 2]);
        }
    }

    /// An up that lies along the tangent says nothing, so that knot keeps the up it arrives with.
    fn authored(&self, ups: &[DVec3]) -> Vec<Step> {
        let mut steps = self.all_carried();
        let Some(mut attitude) = steps.first().map(|first| self.level(first, 0)) else {
            return steps;
        };
        let (segment, mut first) = (|step: &Step| self.table.stretch(step.cell).0, None);
        let mut remaining = steps.len();
        for run in steps.chunk_by_mut(|a, b| segment(a) == segment(b)) {
            let (knot, tangent) = (segment(&run[0]), run[0].sweep.tangent(0));
            let start = across(ups[knot], tangent)
                .map_or_else(|| attitude.swung(tangent), |up| Attitude { tangent, up });
            let (first, end) = (*first.get_or_insert(start), self.carry(run, start));
            remaining -= run.len();
            let seam =
                (remaining == 0 && self.curve.is_closed()).then(|| first.swung(end.tangent).up);
            let target = across(ups[(knot + 1) % ups.len()], end.tangent).or(seam);
            let mismatch = target.map_or(0.0, |up| end.roll_to(up));
            run.iter_mut().for_each(|step| step.roll[1] = mismatch);
            attitude = end.rolled(mismatch);
        }
        steps
    }
}
