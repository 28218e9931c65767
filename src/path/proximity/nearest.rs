//! The search for the closest place in a span: boxes rule out runs of cells, chords rule out
//! cells, and what is left is solved.

use std::array::from_fn;
use std::hint::select_unpredictable;

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::{DVec3, Vec3};

use super::boxes::{CROWD, RUN, Search};
use super::node::{FAN, Node};
use super::piece::Piece;
use super::settle::Step;
use super::{Closest, Path, Place, Span};
use crate::math::{gain, greater, held, lesser};
use crate::simd::dispatch;

/// The most runs that a search starts from.
const GROUP: usize = 8;
/// Stands for no cell.
const NONE: usize = usize::MAX;

impl Path {
    /// The place in each span that is closest to its point.
    #[inline(always)]
    pub(super) fn closest_in_spans<const N: usize>(
        &self,
        queries: [(DVec3, Span); N],
    ) -> [Closest; N] {
        let mut searches = from_fn::<_, N, _>(|index| Nearest::new(self, queries[index]));
        try_likeliest(&mut searches);
        from_fn(|index| {
            let search = &mut searches[index];
            if search.gap > search.proven {
                search.try_the_rest();
            }
            self.sharpened(search.point, search.best, search.span)
        })
    }
}

/// Solves each search's likeliest cell, which is usually all that it needs. Every stage waits on
/// the one before, so several searches go through each together and overlap in the processor.
#[inline(never)]
fn try_likeliest(searches: &mut [Nearest]) {
    dispatch!(simd => {
        for search in &mut *searches {
            search.gather(simd);
        }
        for search in &mut *searches {
            search.choose(simd);
        }
        for search in &mut *searches {
            search.best.u = search.step(simd, search.best).u;
        }
        for search in &mut *searches {
            let step = search.step(simd, search.best);
            let sure = search.is_least(search.best.cell, step);
            search.best.u = step.u;
            search.gap = select_unpredictable(sure, step.gap, f64::INFINITY);
            search.solved = select_unpredictable(sure, search.best.cell, NONE);
        }
    });
}

/// One search. Its gaps are multiplied by `gain`, so that they can be squared.
struct Nearest<'a> {
    path: &'a Path,
    span: Span,
    point: DVec3,
    gain: f64,
    /// The first cell of each run that it starts from.
    runs: [u32; GROUP],
    run_count: usize,
    /// No cell outside those runs is closer than this.
    covered: f64,
    /// No cell but the likeliest is closer than this.
    proven: f64,
    /// The likeliest cell, if it has been solved.
    solved: usize,
    best: Place,
    gap: f64,
}

/// What their chords tell of a run of cells.
struct Chords {
    /// No point of the cell is closer than this.
    least_gap: [f64; RUN],
    /// Where the chord is closest.
    u: [f64; RUN],
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    fn new(path: &'a Path, (point, span): (DVec3, Span)) -> Self {
        let count = (span.last.cell - span.first.cell) / RUN + 1;
        Self {
            path,
            span,
            point,
            gain: gain((point - path.boxes.end).abs().element_sum() + path.length()),
            runs: from_fn(|run| (span.first.cell + run * RUN) as u32),
            run_count: if count <= GROUP / 2 { count } else { 0 },
            covered: if count <= GROUP / 2 { f64::MAX } else { -1.0 },
            proven: 0.0,
            solved: NONE,
            best: span.first,
            gap: f64::INFINITY,
        }
    }

    /// A short span starts from all its runs, and a long one from those near the point.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S) {
        if self.run_count > 0 {
            return;
        }
        let (boxes, lists) = (&self.path.boxes, &mut [[0; CROWD + FAN]; 2]);
        let Some(leaves) = boxes.leaves_near(simd, boxes.local(self.point), lists) else { return };
        self.covered = boxes.near * self.gain;
        let (first, last) = (self.span.first.cell, self.span.last.cell);
        for &leaf in
            leaves.iter().filter(|&&leaf| (first / RUN..=last / RUN).contains(&(leaf as usize)))
        {
            if self.run_count == GROUP {
                self.covered = -1.0;
                break;
            }
            self.runs[self.run_count] = (leaf * RUN as u32).max(first as u32);
            self.run_count += 1;
        }
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S) {
        let (mut least, mut second) = (f64::INFINITY, self.covered);
        let Place { mut cell, mut u } = self.best;
        for &first in &self.runs[..self.run_count] {
            let chords = self.chords(simd, first as usize);
            for (lane, gap) in chords.least_gap.into_iter().enumerate() {
                cell = select_unpredictable(gap < least, first as usize + lane, cell);
                u = select_unpredictable(gap < least, chords.u[lane], u);
                (least, second) = (lesser(gap, least), lesser(greater(gap, least), second));
            }
        }
        (self.best, self.proven) = (Place { cell, u }, second);
    }

    #[inline(never)]
    fn try_the_rest(&mut self) {
        for run in 0..self.run_count {
            self.examine_run(self.runs[run] as usize);
        }
        if self.gap > self.covered {
            let (boxes, cells) = (&self.path.boxes, self.span.first.cell..=self.span.last.cell);
            boxes.walk(cells, &mut Descent { local: boxes.local(self.point), nearest: self });
        }
    }

    /// Solves each cell of a run that may hold a closer place, the likeliest first.
    #[inline(never)]
    fn examine_run(&mut self, first: usize) {
        dispatch!(simd => {
            let mut chords = self.chords(simd, first);
            let mut next = self.solved.wrapping_sub(first);
            loop {
                let mut least = self.gap;
                if let Some(done) = chords.least_gap.get_mut(next) {
                    *done = f64::INFINITY;
                }
                for (lane, gap) in chords.least_gap.into_iter().enumerate() {
                    next = select_unpredictable(gap < least, lane, next);
                    least = lesser(gap, least);
                }
                if least >= self.gap {
                    break;
                }
                self.examine(simd, Place { cell: first + next, u: chords.u[next] });
            }
        });
    }

    #[inline(always)]
    fn chords<S: Simd>(&self, simd: S, first: usize) -> Chords {
        let (path, last) = (self.path, self.span.last.cell);
        let mut joints = [DVec3::ZERO; RUN + 1];
        for (step, joint) in joints.iter_mut().enumerate() {
            *joint = path.joint((first + step).min(last + 1));
        }
        let (mut offset, mut along) = ([f64x4::splat(simd, 0.0); 3], [f64x4::splat(simd, 0.0); 3]);
        for axis in 0..3 {
            let [a, b, c, d, e] = [
                joints[0][axis],
                joints[1][axis],
                joints[2][axis],
                joints[3][axis],
                joints[4][axis],
            ];
            let start = f64x4::from_slice(simd, &[a, b, c, d]);
            offset[axis] = (f64x4::splat(simd, self.point[axis]) - start) * self.gain;
            along[axis] = (f64x4::from_slice(simd, &[b, c, d, e]) - start) * self.gain;
        }
        let squared_length = dot(along, along);
        let u = (dot(offset, along) / (squared_length + f64::MIN_POSITIVE)).max(0.0).min(1.0);
        let across = [offset[0] - along[0] * u, offset[1] - along[1] * u, offset[2] - along[2] * u];
        let mut bends = [0.0; RUN];
        for (step, bend) in bends.iter_mut().enumerate() {
            *bend = path.boxes.bend((first + step).min(last));
        }
        let reach = f64x4::from_slice(simd, &bends) * (0.5 * self.gain);
        // Beyond an end, the chord may lead away faster than the cell can leave it.
        let (square, recession) = (dot(across, across), dot(across, along));
        let recedes = (recession * recession).simd_gt(reach * reach * square);
        let least_gap = square.sqrt() - recedes.select(f64x4::splat(simd, 0.0), reach * 0.25);
        let wanted = f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0])
            .simd_le(f64::from((last - first) as u32));
        let least_gap = wanted.select(least_gap, f64x4::splat(simd, f64::INFINITY));
        Chords { least_gap: least_gap.into(), u: u.into() }
    }

    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, Place { cell, u }: Place) -> Step {
        let (own, part) = (&self.path.table.cells()[cell], self.span.part(cell));
        Step::take(simd, own, self.point, self.gain, part, held(u, part.0, part.1))
    }

    /// A local least is the cell's least if gap × bend < 0.7 speed², where speed is along the
    /// chord. All closer points are then so near it that the squared gap is convex between them.
    #[inline(always)]
    fn is_least(&self, cell: usize, step: Step) -> bool {
        let chord = (self.path.joint(cell + 1) - self.path.joint(cell)) * self.gain;
        let bend = self.path.boxes.bend(cell) * self.gain;
        let speed = greater(chord.length() - 0.5 * bend, 0.0);
        step.settled & (step.gap * bend < 0.7 * speed * speed)
    }

    #[inline(always)]
    fn examine<S: Simd>(&mut self, simd: S, mut place: Place) {
        for _ in 0..4 {
            let step = self.step(simd, place);
            place.u = step.u;
            if self.is_least(place.cell, step) {
                return self.offer(place, step.gap);
            } else if step.settled {
                break;
            }
        }
        self.examine_every_turn(place.cell, self.span.part(place.cell));
    }

    #[inline(never)]
    fn examine_every_turn(&mut self, cell: usize, (from, to): (f64, f64)) {
        let piece = Piece::new(&self.path.table.cells()[cell], self.point);
        for u in piece.turns().between(from, to) {
            self.offer(Place { cell, u }, piece.squared_gap(u).sqrt() / piece.gain * self.gain);
        }
    }

    #[inline(always)]
    fn offer(&mut self, place: Place, gap: f64) {
        self.best = select_unpredictable(gap < self.gap, place, self.best);
        self.gap = lesser(gap, self.gap);
    }
}

#[inline(always)]
fn dot<S: Simd>(a: [f64x4<S>; 3], b: [f64x4<S>; 3]) -> f64x4<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The walk down the tree, nearest box first, which serves a point at any range.
struct Descent<'a, 'b> {
    nearest: &'a mut Nearest<'b>,
    /// The point in the index's coordinates.
    local: Vec3,
}

impl Search for Descent<'_, '_> {
    #[inline(always)]
    fn ranks(&self, node: &Node) -> [f32; FAN] {
        node.nearest(self.local)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.nearest.path.boxes.square_above(self.nearest.gap / self.nearest.gain)
    }

    fn visit(&mut self, first: usize, _last: usize) {
        self.nearest.examine_run(first);
    }
}
