//! The search for the closest place in a span: boxes rule out runs of cells, chords rule out
//! cells, and what is left is solved.

use std::mem::{replace, swap};

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::DVec3;

use super::boxes::{FEW, SLACK, in_lanes, square_above};
use super::chords::Chords;
use super::node::{FAN, Queue};
use super::walk::{CROWD, Walk};
use super::{Closest, Path, Place, Span};
use crate::simd::{baseline, dispatch};

/// From this many of its lengths away, all of a path is equally close, to within rounding.
const REMOTE: f64 = 1e17;

/// One search, in two halves. Each is a long chain of waits, so a batch starts several searches
/// before it finishes any, and they overlap in the processor.
pub(super) struct Nearest<'a> {
    path: &'a Path,
    point: &'a DVec3,
    span: Span,
    /// The run to solve next.
    run: Chords,
    /// No cell outside the first run is closer than all of these, in the index's coordinates.
    others: Queue,
    /// Some place is this close, in the index's coordinates.
    bound: f32,
    best: Place,
    found: Closest,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    pub fn new(path: &'a Path, point: &'a DVec3, span: Span) -> Self {
        let (run, others, bound) = (Chords::NONE, Queue::EMPTY, f32::INFINITY);
        let found = Closest { gap: f64::INFINITY, ..Closest::default() };
        Self {
            path,
            point,
            span,
            run,
            others,
            bound,
            best: Place { cell: usize::MAX, u: 0.0 },
            found,
        }
    }

    /// Finds the likeliest run, which is usually the only one that matters.
    #[inline(always)]
    pub fn start(&mut self) {
        dispatch!(simd => self.choose_run(simd));
    }

    #[inline(always)]
    pub fn finish(&mut self) -> Closest {
        self.solve_run();
        if baseline!(simd => self.others.has_below(simd, self.bound)) {
            self.solve_the_rest();
        }
        if self.found.gap == f64::INFINITY {
            return self.path.describe(self.span.first, *self.point);
        }
        self.path.sharpened(self.point, self.best, &self.span, self.found)
    }

    /// A short span chooses among all its runs, and a long one among those near the point.
    #[inline(always)]
    fn choose_run<S: Simd>(&mut self, simd: S) {
        let (path, point) = (self.path, in_lanes(simd, *self.point));
        let (first, last, local) =
            (self.span.first.cell, self.span.last.cell, path.boxes.local(point));
        if local.abs().simd_gt(REMOTE).any_true() {
            return;
        }
        if last - first < FAN {
            self.run = Chords::new(path, point, first, last).0;
            return;
        }
        let lists = &mut [[0; CROWD + FAN]; 2];
        let (leaves, skipped, shift) = match last - first < FEW {
            true => (&[0, 1][..], f32x8::splat(simd, f32::INFINITY), first),
            false => {
                let (leaves, skipped) = path.boxes.leaves_near(simd, local.narrow(local), lists);
                (leaves, skipped, 0)
            }
        };
        let mut others = Queue::new(skipped.sqrt() * (1.0 - SLACK), 0, FAN as i32);
        let mut best = Chords::NONE;
        for start in leaves.iter().map(|&leaf| shift + leaf as usize * FAN) {
            let (from, to) = (start.max(first), last.min(start + FAN - 1));
            if from <= to {
                let mut run = Chords::new(path, point, from, to).0;
                best.keep_likelier(simd, &mut run);
                others = others.merged(simd, run.cells);
            }
        }
        (self.run, self.others) = (best, others);
    }

    /// Solves each cell of the run that may hold a closer place, the likeliest first.
    #[inline(always)]
    fn solve_run(&mut self) {
        dispatch!(simd => {
            while let Some(guess) = self.run.take_within(simd, self.bound) {
                if guess.cell == self.best.cell {
                    continue;
                }
                let part = self.span.part(guess.cell);
                let (place, rival) = self.path.least_in_cell(simd, self.point, guess, part);
                if rival.gap < self.found.gap {
                    (self.best, self.found) = (place, rival);
                    self.bound = (rival.gap * self.path.boxes.gain) as f32;
                }
            }
        });
    }

    #[inline(never)]
    fn solve_run_apart(&mut self) {
        self.solve_run();
    }

    /// Walks down the tree, nearest box first, which serves a point at any range. It holds back
    /// the likeliest run while it looks for a better one, so that few cells are solved.
    #[inline(never)]
    fn solve_the_rest(&mut self) {
        let (path, first, last) = (self.path, self.span.first.cell, self.span.last.cell);
        let (mut walk, mut held) = (Walk::new(&path.boxes, first..=last), Chords::NONE);
        dispatch!(simd => {
            let point = in_lanes(simd, *self.point);
            let local = path.boxes.local_floats(simd, *self.point);
            while let Some(run) = walk.next(
                simd,
                square_above(self.bound),
                #[inline(always)]
                |node| node.squares(local)[0],
            ) {
                let (mut chords, gaps) = Chords::new(path, point, *run.start(), *run.end());
                let gap = chords.least_between(gaps, first, last);
                self.bound = if gap < self.bound { gap } else { self.bound };
                held.keep_likelier(simd, &mut chords);
                if chords.cells.has_below(simd, self.bound) {
                    self.run = replace(&mut held, chords);
                    self.solve_run_apart();
                }
            }
        });
        swap(&mut self.run, &mut held);
        self.solve_run_apart();
    }
}
