//! The search for the closest place in a span: boxes rule out runs of cells, chords rule out
//! cells, and what is left is solved.

use std::array::from_fn;
use std::hint::select_unpredictable;

use fearless_simd::{Level, Simd, dispatch, f64x4, prelude::*};
use glam::{DVec3, Vec3};

use super::boxes::{CROWD, FAN, Node, RUN, Search};
use super::piece::Piece;
use super::settle::settle;
use super::{Closest, Path, Place, Span};
use crate::math::{gain, greater, held, lesser};

/// How many runs are weighed against each other before any is solved.
const GROUP: usize = 4;
/// A gap of more than this share of its cell's width is solved again on the exact curve.
const AFAR: f64 = 0.25;

impl Path {
    #[inline(always)]
    pub(super) fn closest_in_span(&self, point: DVec3, span: Span) -> Closest {
        let size = (point - self.boxes.end).abs().element_sum() + self.length();
        let (gain, gap) = (gain(size), f64::INFINITY);
        let mut search = Nearest { path: self, span, point, gain, best: span.first, gap };
        search.run();
        let (place, found) = (search.best, self.describe(search.best, point));
        let part = span.part(place.cell);
        if found.gap > AFAR * self.table.cells()[place.cell].width
            && (part.0 < place.u && place.u < part.1)
            && let Some(sharper) = self.sharpen(point, place, part)
            && sharper.gap <= found.gap + 0.01 * self.table.max_error()
        {
            return sharper;
        }
        found
    }
}

struct Nearest<'a> {
    path: &'a Path,
    span: Span,
    point: DVec3,
    /// Lengths are multiplied by this, so that they can be squared.
    gain: f64,
    best: Place,
    /// The gap at `best`, times the gain.
    gap: f64,
}

/// What their chords tell of a run of cells, with lengths multiplied by the gain.
#[derive(Clone, Copy, Default)]
struct Chords {
    /// No point of the cell is closer than this.
    least_gap: [f64; RUN],
    /// Where the chord is closest.
    u: [f64; RUN],
    squared_length: [f64; RUN],
}

impl Nearest<'_> {
    #[inline(never)]
    fn run(&mut self) {
        let (boxes, first, last) = (&self.path.boxes, self.span.first.cell, self.span.last.cell);
        if last - first < GROUP * RUN {
            let runs: [u32; GROUP] = from_fn(|run| (first + run * RUN) as u32);
            return self.examine_runs(&runs[..=(last - first) / RUN], 1);
        }
        let local = boxes.local(self.point);
        if last - first + 1 == self.path.table.cells().len() {
            let lists = &mut [[0; CROWD + FAN]; 2];
            let near = dispatch!(Level::new(), simd => boxes.leaves_near(simd, local, lists));
            for leaves in near.unwrap_or_default().chunks(GROUP) {
                self.examine_runs(leaves, RUN);
            }
            if self.gap <= boxes.near * self.gain {
                return;
            }
        }
        boxes.walk(first..=last, &mut Descent { nearest: self, local });
    }

    /// Takes up to [`GROUP`] runs, each of which starts at its number times `scale`.
    #[inline(never)]
    fn examine_runs(&mut self, runs: &[u32], scale: usize) {
        dispatch!(Level::new(), simd => self.examine_by_promise(simd, runs, scale));
    }

    #[inline(always)]
    fn examine_by_promise<S: Simd>(&mut self, simd: S, runs: &[u32], scale: usize) {
        let mut chords = [Chords::default(); GROUP];
        for (chords, &run) in chords.iter_mut().zip(runs) {
            *chords = self.chords(simd, run as usize * scale);
        }
        let chords = &mut chords[..runs.len()];
        loop {
            let (mut next, mut least) = (0, self.gap);
            for (run, chords) in chords.iter().enumerate() {
                for (lane, &gap) in chords.least_gap.iter().enumerate() {
                    next = select_unpredictable(gap < least, run * RUN + lane, next);
                    least = lesser(gap, least);
                }
            }
            if least >= self.gap {
                return;
            }
            let (run, lane) = (next / RUN, next % RUN);
            self.examine(simd, runs[run] as usize * scale + lane, &chords[run], lane);
            chords[run].least_gap[lane] = f64::INFINITY;
        }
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
        let least_gap =
            dot(across, across).sqrt() - f64x4::from_slice(simd, &bends) * (0.125 * self.gain);
        let wanted = f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0])
            .simd_le(f64::from((last - first) as u32));
        let least_gap = wanted.select(least_gap, f64x4::splat(simd, f64::INFINITY));
        Chords { least_gap: least_gap.into(), u: u.into(), squared_length: squared_length.into() }
    }

    /// A local least is the cell's least if gap × bend < 0.7 speed², where speed is along the
    /// chord. All closer points are then so near it that the squared gap is convex between them.
    #[inline(always)]
    fn examine<S: Simd>(&mut self, simd: S, cell: usize, chords: &Chords, lane: usize) {
        let (own, part) = (&self.path.table.cells()[cell], self.span.part(cell));
        let bend = self.path.boxes.bend(cell) * self.gain;
        let speed = greater(chords.squared_length[lane].sqrt() - 0.5 * bend, 0.0);
        let (room, guess) = (0.7 * speed * speed, held(chords.u[lane], part.0, part.1));
        if let Some((u, square)) = settle(simd, own, self.point, self.gain, part, guess)
            && square.sqrt() * bend < room
        {
            self.offer(Place { cell, u }, square.sqrt());
        } else {
            self.examine_every_turn(cell, part);
        }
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
        self.nearest.examine_runs(&[first as u32], 1);
    }
}
