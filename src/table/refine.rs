//! Splits segments until each span's cell is good enough.
//!
//! A segment's cells depend on that segment and the [`Precision`] alone, so an edit can reuse them.

use std::iter::once_with;
use std::ops::Range;

use glam::DVec3;

use super::cell::TERMS;
use super::judge::{FIT_NOISE, Job, Precision, Verdict, judge, least_drift};
use super::kernel::{self, Fits};
use super::lanes::LANES;
use super::sampler::Span;
use super::{Cell, Fitted, SegmentError};
use crate::curve::{Curve, Form, Side, TINY};
use crate::math::{gain, greater, norm};

/// A span, in a list that is linked in the order of the curve.
#[derive(Clone, Copy)]
struct Node {
    job: usize,
    from: f64,
    to: f64,
    next: usize,
    shape: Shape,
}

/// What a span's cell is made from. Cells are large, so each is built once, in its final place.
#[derive(Clone, Copy)]
enum Shape {
    /// The whole of a straight segment.
    Chord,
    /// The fit in this lane, counting through all of `fits`.
    Fit(usize),
    /// A straight line of this length.
    Straight(f64),
}

/// Working memory for fitting a run of segments.
pub(super) struct Refiner<'a> {
    curve: &'a Curve,
    precision: Precision,
    jobs: Vec<Job<'a>>,
    nodes: Vec<Node>,
    /// Nodes to fit in this round and in the next: those of cubics, then the rest.
    pending: [Vec<usize>; 2],
    round: Vec<usize>,
    /// Those of every round so far, and how many of them belong to this run of segments.
    fits: Vec<Fits>,
    groups: usize,
}

impl<'a> Refiner<'a> {
    pub fn new(curve: &'a Curve, precision: Precision) -> Self {
        let room = 16 + 2 * curve.segment_count().min(64);
        Self {
            curve,
            precision,
            jobs: Vec::with_capacity(room / 2),
            nodes: Vec::with_capacity(room),
            pending: [Vec::with_capacity(room), Vec::new()],
            round: Vec::with_capacity(room),
            fits: Vec::with_capacity(room / 4),
            groups: 0,
        }
    }

    /// Fits `segments`, and returns how many cells they need.
    pub fn fit(&mut self, segments: Range<usize>) -> usize {
        self.jobs.clear();
        self.nodes.clear();
        self.groups = 0;
        // Reading a segment just after writing it would stall, so these are two passes.
        self.jobs.extend(segments.map(|index| Job::new(self.curve.segment_inlined(index))));
        (0..self.jobs.len()).for_each(|job| self.start(job));
        for kind in 0..self.pending.len() {
            let mut first = true;
            while !self.pending[kind].is_empty() {
                self.round.clear();
                std::mem::swap(&mut self.round, &mut self.pending[kind]);
                self.fit_round();
                self.judge_round(kind, std::mem::take(&mut first));
                self.groups += self.round.len().div_ceil(LANES);
            }
        }
        self.nodes.len()
    }

    /// Appends the cells of the last [`Self::fit`], whose first segment was `first`.
    pub fn append_to(&self, fitted: &mut Fitted, first: usize) {
        let mut place = 0;
        while let Some(&Node { job, from, next, shape, .. }) = self.nodes.get(place) {
            let (Job { segment, loss, .. }, index) = (&self.jobs[job], first + job);
            if let Shape::Fit(slot) = shape {
                let (fits, lane) = (&self.fits[slot / LANES], slot % LANES);
                let anchor = segment.position(from);
                // Unlike `push`, this makes room first, and so writes straight into it.
                fitted.cells.extend(once_with(|| {
                    let mut terms = [anchor; TERMS];
                    for (term, [x, y, z]) in terms[1..].iter_mut().zip(&fits.terms) {
                        *term = DVec3::new(x[lane], y[lane], z[lane]);
                    }
                    Cell::new(terms, fits.length[lane] * loss).placed(index, from)
                }));
            } else {
                let (terms, width) = if let Shape::Straight(width) = shape {
                    let direction = segment.direction(from, Side::Leaving).unwrap_or(DVec3::X);
                    ([segment.position(from), direction * width], width)
                } else {
                    let chord = segment.end - segment.start;
                    ([segment.start, chord], norm(chord))
                };
                let cell = || Cell::of_low_degree(terms, width).placed(index, from);
                fitted.cells.extend(once_with(cell));
            }
            place = next;
        }
        fitted.errors.extend(self.jobs.iter().map(|job| job.error));
    }

    #[inline(always)]
    fn start(&mut self, job: usize) {
        let segment = &self.jobs[job].segment;
        let size = segment.size();
        let straight = matches!(segment.form, Form::Line) || size < TINY;
        let stretches = if straight { 1 } else { segment.stretches() };
        let first = self.nodes.len();
        if let Some(last) = self.nodes.last_mut() {
            last.next = first;
        }
        let boundary = |index: usize| index as u32 as f64 / stretches as u32 as f64;
        self.nodes.extend((0..stretches).map(|index| Node {
            job,
            from: boundary(index),
            to: boundary(index + 1),
            next: if index + 1 < stretches { first + index + 1 } else { usize::MAX },
            shape: Shape::Chord,
        }));
        let mut error = SegmentError { fit: FIT_NOISE * size, drift: least_drift(size, stretches) };
        if straight {
            error.fit = if size < TINY { 8.0 * size } else { 0.5 * FIT_NOISE * size };
        } else {
            if let Form::Arc(_) = segment.form {
                // Its end knot was rounded apart from it.
                error.fit += norm(segment.end - segment.start - segment.offset(1.0));
            }
            let kind = usize::from(!matches!(segment.form, Form::Cubic(_)));
            self.pending[kind].extend(first..first + stretches);
        }
        let job = &mut self.jobs[job];
        (job.size, job.stretches, job.error) = (size, stretches as u32 as f64, error);
        (job.gain, job.loss) = (gain(size), 1.0 / gain(size));
    }

    fn fit_round(&mut self) {
        let groups = self.groups + self.round.len().div_ceil(LANES);
        if self.fits.len() < groups {
            self.fits.resize_with(groups, Fits::default);
        }
        for (group, fits) in self.round.chunks(LANES).zip(&mut self.fits[self.groups..]) {
            let spans: [Span; LANES] = std::array::from_fn(|lane| {
                let Node { job, from, to, .. } = self.nodes[group[lane.min(group.len() - 1)]];
                Span { segment: &self.jobs[job].segment, gain: self.jobs[job].gain, from, to }
            });
            kernel::fit(&spans, group.len(), fits);
        }
    }

    fn judge_round(&mut self, kind: usize, first: bool) {
        let first_slot = self.groups * LANES;
        if first {
            for (slot, &place) in (first_slot..).zip(&self.round) {
                self.jobs[self.nodes[place].job].length +=
                    self.fits[slot / LANES].length[slot % LANES];
            }
        }
        for index in 0..self.round.len() {
            let (place, slot) = (self.round[index], first_slot + index);
            let (fits, lane) = (&self.fits[slot / LANES], slot % LANES);
            let Node { job, from, to, .. } = self.nodes[place];
            let job = &mut self.jobs[job];
            let (shape, fit, drift) = match judge(job, from, to, self.precision, fits, lane) {
                Verdict::Keep(error) => {
                    (Shape::Fit(slot), error.fit * job.loss, error.drift * job.loss)
                }
                Verdict::Straighten => {
                    let width = fits.length[lane] * job.loss;
                    (Shape::Straight(width), 2.0 * width, 0.25 * width)
                }
                Verdict::Split(parts) => {
                    let step = (to - from) / f64::from(parts);
                    self.split(kind, place, (1..parts).map(|part| from + step * f64::from(part)));
                    continue;
                }
                Verdict::SplitAt(t) => {
                    self.split(kind, place, [t].into_iter());
                    continue;
                }
                Verdict::CloseIn(side, halvings) => {
                    let part = |halvings: u32| (to - from) / f64::from(1 << halvings);
                    let cut = |index: u32| match side {
                        Side::Leaving => from + part(halvings - index),
                        Side::Arriving => to - part(index + 1),
                    };
                    self.split(kind, place, (0..halvings).map(cut));
                    continue;
                }
            };
            job.error.fit = greater(job.error.fit, fit + FIT_NOISE * job.size);
            job.error.drift += drift;
            self.nodes[place].shape = shape;
        }
    }

    fn split(&mut self, kind: usize, mut place: usize, cuts: impl Iterator<Item = f64>) {
        self.pending[kind].push(place);
        for cut in cuts {
            let rest = Node { from: cut, ..self.nodes[place] };
            (self.nodes[place].to, self.nodes[place].next) = (cut, self.nodes.len());
            place = self.nodes.len();
            self.nodes.push(rest);
            self.pending[kind].push(place);
        }
    }
}
