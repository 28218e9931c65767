//! The search for the closest place in a span: boxes rule out runs of cells, chords rule out
//! cells, and what is left is solved.

use fearless_simd::{Simd, prelude::*};
use glam::{DVec3, Vec3};

use super::boxes::{FEW, SLACK, in_lanes, square_above};
use super::chords::Chords;
use super::node::{FAN, Node, Queue};
use super::walk::{CROWD, Walk};
use super::{Closest, Path, Place, Span};
use crate::numeric::simd::{baseline, dispatch};

/// From this many of its lengths away, all of a path is equally close, to within rounding.
const REMOTE: f64 = 1e17;

/// One search. It starts by choosing the likeliest run, and finishes by solving its cells. Each half
/// is a long chain of waits, so a batch starts several searches before it finishes any.
pub(super) struct Nearest<'a> {
    path: &'a Path,
    point: &'a DVec3,
    span: Span,
    /// Whether `run` has been chosen and waits to be solved.
    started: bool,
    run: Chords,
    /// No cell outside the run is closer than all of these.
    others: Queue,
    /// The gap found so far, in the index's coordinates.
    bound: f32,
    best: Place,
    found: Closest,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    pub fn new(path: &'a Path, point: &'a DVec3, span: Span) -> Self {
        let best = Place { cell: usize::MAX, u: 0.0 };
        let found = Closest { gap: f64::INFINITY, ..Closest::default() };
        let (run, others) = (Chords::NONE, Queue::EMPTY);
        Self { path, point, span, started: false, run, others, bound: f32::INFINITY, best, found }
    }

    /// Does the first half ahead of time.
    #[inline(always)]
    pub fn start(&mut self) {
        self.try_cells(self.span.first.cell, self.span.last.cell, true);
    }

    #[inline(always)]
    pub fn finish(&mut self) -> Closest {
        if !self.try_cells(self.span.first.cell, self.span.last.cell, false) {
            self.try_every_leaf();
        }
        if self.found.gap == f64::INFINITY {
            return self.path.describe(self.span.first, *self.point);
        }
        self.path.sharpened(self.point, self.best, &self.span, self.found)
    }

    /// Chooses a run from `first` to `last` and, unless it is to `pause`, solves it. Returns whether
    /// that rules out the other runs.
    #[inline(never)]
    fn try_cells(&mut self, first: usize, last: usize, pause: bool) -> bool {
        dispatch!(simd => self.choose_and_solve(simd, first, last, pause))
    }

    #[inline(always)]
    fn choose_and_solve<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        last: usize,
        pause: bool,
    ) -> bool {
        if !std::mem::replace(&mut self.started, pause) {
            self.choose(simd, first, last);
        }
        if !pause {
            self.solve(simd);
        }
        !self.others.has_below(simd, self.bound)
    }

    /// A few cells are all considered, and of many, only those in the leaves near the point.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, first: usize, last: usize) {
        let (path, point) = (self.path, in_lanes(simd, *self.point));
        let local = path.table.boxes().local(point);
        if local.abs().simd_gt(REMOTE).any_true() {
            return;
        }
        if last - first < FAN {
            (self.run, self.others) = (Chords::new(path, point, first, last, true), Queue::EMPTY);
            return;
        }
        let mut lists;
        let (mut leaves, mut origin) = (&[0, 1][..], first);
        let (mut best, mut others) = (Chords::NONE, Queue::EMPTY);
        if last - first >= FEW {
            lists = [[0; CROWD + FAN]; 2];
            let local = Vec3::from_slice(local.narrow(local).as_slice());
            let (near, skipped) = path.table.boxes().leaves_near(simd, local, &mut lists);
            others = Queue::new(skipped.sqrt() * (1.0 - SLACK), 0, FAN as i32);
            (leaves, origin) = (near, 0);
        }
        for start in leaves.iter().map(|&leaf| origin + leaf as usize * FAN) {
            let (from, to) = (start.max(first), last.min(start + FAN - 1));
            if from <= to {
                let run = Chords::new(path, point, from, to, false);
                others = others.merged(simd, best.keep_likelier(simd, run));
            }
        }
        (self.run, self.others) = (best, others);
    }

    /// Solves each cell of the run that may hold a closer place, the likeliest first.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S) {
        while let Some(guess) = self.run.take_within(simd, self.bound) {
            if guess.cell == self.best.cell {
                continue;
            }
            let part = self.span.part(guess.cell);
            let (place, rival) = self.path.least_in_cell(simd, self.point, guess, part);
            if rival.gap < self.found.gap {
                (self.best, self.found) = (place, rival);
                self.bound = (rival.gap * self.path.table.boxes().gain) as f32;
            }
        }
    }

    /// Walks down the tree, nearest box first, which serves a point at any range.
    #[inline(never)]
    fn try_every_leaf(&mut self) {
        let boxes = self.path.table.boxes();
        let local = boxes.local_floats(*self.point);
        let mut walk = Walk::new(boxes, self.span.first.cell..=self.span.last.cell);
        let ranks = |node: &Node| baseline!(simd => node.squares(simd, local)[0].into());
        while let Some(run) = walk.next(square_above(self.bound), &ranks) {
            self.try_cells(*run.start(), *run.end(), false);
        }
    }
}
