//! Splits segments until each span's cell is good enough. `docs/accuracy.md` explains the rules.
//!
//! A segment's cells depend on that segment and the [`Precision`] alone, so an edit can reuse them.

use std::ops::Range;

use glam::DVec3;

use super::cell::TERMS;
use super::kernel::{self, Fits};
use super::lanes::LANES;
use super::sampler::Span;
use super::{Cell, Fitted, SegmentError};
use crate::curve::{Curve, Form, Segment, Side};
use crate::math::{gain, greater, lesser, norm, unit};

/// The default error of a fit, as a share of its segment's length. It is under a millionth to
/// leave room for the length being an estimate, and for the other sources of error.
const DEFAULT_FIT: f64 = 0.9e-6;
/// What rounding may add to a fit, as a share of its segment's size.
const FIT_NOISE: f64 = 8.0 * f64::EPSILON;
/// The largest first and second derivatives of a cell's error by u, over its largest value.
const SLOPE_PER_ERROR: f64 = 20.0;
const BEND_PER_ERROR: f64 = 750.0;
/// What the default allows: radians of tangent, and the share of curvature.
const TANGENT_ERROR: f64 = 2.5e-4;
const CURVATURE_ERROR: f64 = 0.008;
/// No span is narrower than this in t.
const NARROWEST: f64 = 64.0 * f64::EPSILON;

/// How closely to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Precision {
    /// The largest error of a cell, or `None` for the default rules.
    pub fit: Option<f64>,
    /// The error of a length, as a share of it.
    pub drift: f64,
}

/// A segment that is being fitted.
struct Job<'a> {
    segment: Segment<'a>,
    size: f64,
    gain: f64,
    /// One over the gain.
    loss: f64,
    /// An estimate from the first attempts, times the gain.
    length: f64,
    error: SegmentError,
}

/// A span, in a list that is linked in the order of the curve.
#[derive(Clone, Copy)]
struct Node {
    job: usize,
    from: f64,
    to: f64,
    next: usize,
    /// Its place in `cells`, once it has one.
    cell: usize,
}

enum Verdict {
    Keep(SegmentError),
    /// Too short to matter, however it bends.
    Straighten,
    Split(u32),
    SplitAt(f64),
}

/// Working memory for fitting a run of segments.
pub(super) struct Refiner<'a> {
    curve: &'a Curve,
    precision: Precision,
    jobs: Vec<Job<'a>>,
    nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// Nodes to fit in this round and in the next: those of cubics, then the rest.
    pending: [Vec<usize>; 2],
    round: Vec<usize>,
    fits: Vec<Fits>,
}

impl<'a> Refiner<'a> {
    pub fn new(curve: &'a Curve, precision: Precision) -> Self {
        let room = 16 + 2 * curve.segment_count().min(64);
        Self {
            curve,
            precision,
            jobs: Vec::with_capacity(room / 2),
            nodes: Vec::with_capacity(room),
            cells: Vec::with_capacity(room),
            pending: [Vec::with_capacity(room), Vec::new()],
            round: Vec::with_capacity(room),
            fits: Vec::new(),
        }
    }

    /// Fits `segments`, and returns how many cells they need.
    pub fn fit(&mut self, segments: Range<usize>) -> usize {
        self.jobs.clear();
        self.nodes.clear();
        self.cells.clear();
        segments.for_each(|index| self.start(self.curve.segment(index)));
        for kind in 0..self.pending.len() {
            let mut first = true;
            while !self.pending[kind].is_empty() {
                self.round.clear();
                std::mem::swap(&mut self.round, &mut self.pending[kind]);
                self.fit_round();
                self.judge_round(kind, std::mem::take(&mut first));
            }
        }
        self.cells.len()
    }

    /// Appends the cells of the last [`Self::fit`], whose first segment was `first`.
    pub fn append_to(&self, fitted: &mut Fitted, first: usize) {
        let mut place = 0;
        while let Some(node) = self.nodes.get(place) {
            fitted.cells.push(self.cells[node.cell].placed(first + node.job, node.from));
            place = node.next;
        }
        fitted.errors.extend(self.jobs.iter().map(|job| job.error));
    }

    fn start(&mut self, segment: Segment<'a>) {
        let (size, job) = (segment.size(), self.jobs.len());
        let straight = matches!(segment.form, Form::Line) || size < 1e-290;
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
            cell: self.cells.len(),
        }));
        let mut error = SegmentError { fit: FIT_NOISE * size, drift: least_drift(size, stretches) };
        if straight {
            let chord = segment.end - segment.start;
            self.cells.push(Cell::of_low_degree([segment.start, chord], norm(chord)));
            error.fit = if size < 1e-290 { 8.0 * size } else { 0.5 * FIT_NOISE * size };
        } else {
            if let Form::Arc(_) = segment.form {
                // Its end knot was rounded apart from it.
                error.fit += norm(segment.end - segment.start - segment.offset(1.0));
            }
            let kind = usize::from(!matches!(segment.form, Form::Cubic(_)));
            self.pending[kind].extend(first..first + stretches);
        }
        self.jobs.push(Job {
            segment,
            size,
            gain: gain(size),
            loss: 1.0 / gain(size),
            length: 0.0,
            error,
        });
    }

    fn fit_round(&mut self) {
        let groups = self.round.len().div_ceil(LANES);
        if self.fits.len() < groups {
            self.fits.resize_with(groups, Fits::default);
        }
        for (group, fits) in self.round.chunks(LANES).zip(&mut self.fits) {
            let spans: [Span; LANES] = std::array::from_fn(|lane| {
                let Node { job, from, to, .. } = self.nodes[group[lane.min(group.len() - 1)]];
                Span { segment: &self.jobs[job].segment, gain: self.jobs[job].gain, from, to }
            });
            kernel::fit(&spans, group.len(), fits);
        }
    }

    fn judge_round(&mut self, kind: usize, first: bool) {
        if first {
            for (slot, &place) in self.round.iter().enumerate() {
                self.jobs[self.nodes[place].job].length +=
                    self.fits[slot / LANES].length[slot % LANES];
            }
        }
        for slot in 0..self.round.len() {
            let (place, fits, lane) = (self.round[slot], &self.fits[slot / LANES], slot % LANES);
            let Node { job, from, to, .. } = self.nodes[place];
            let job = &mut self.jobs[job];
            let loss = job.loss;
            let width = fits.length[lane] * loss;
            let error = match judge(job, from, to, self.precision, fits, lane) {
                Verdict::Keep(error) => {
                    let mut terms = [job.segment.position(from); TERMS];
                    for (term, [x, y, z]) in terms[1..].iter_mut().zip(&fits.terms) {
                        *term = DVec3::new(x[lane], y[lane], z[lane]);
                    }
                    self.cells.push(Cell::new(terms, width));
                    SegmentError { fit: error.fit * loss, drift: error.drift * loss }
                }
                Verdict::Straighten => {
                    let direction = job.segment.direction(from, Side::Leaving).unwrap_or(DVec3::X);
                    self.cells.push(Cell::of_low_degree(
                        [job.segment.position(from), direction * width],
                        width,
                    ));
                    SegmentError { fit: 2.0 * width, drift: 0.25 * width }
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
            };
            job.error.fit = greater(job.error.fit, error.fit + FIT_NOISE * job.size);
            job.error.drift += error.drift;
            self.nodes[place].cell = self.cells.len() - 1;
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

/// What rounding may do to a segment's length, and to distances as large as that.
#[inline(always)]
pub(super) fn least_drift(size: f64, stretches: usize) -> f64 {
    f64::EPSILON * size * (3.0 + stretches as u32 as f64)
}

/// Decides what becomes of one attempt. Every length here is multiplied by the job's gain.
#[inline(always)]
fn judge(job: &Job, from: f64, to: f64, precision: Precision, fits: &Fits, lane: usize) -> Verdict {
    let (length, tail, width) = (fits.length[lane], fits.tail[lane], to - from);
    let noise = FIT_NOISE * job.size * job.gain;
    // Near a cusp the error cannot fall in step with the width, so narrow spans get a fixed share.
    let stretches = job.segment.stretches() as u32 as f64;
    let allowed_drift = precision.drift * job.length * greater(width, 1.0 / (256.0 * stretches));
    if length <= greater(allowed_drift, noise / 64.0) || width < NARROWEST {
        return Verdict::Straighten;
    }

    // Where speed varies little it has no near singularity, and its series goes on falling as it
    // has begun. Where it nearly vanishes, nothing is assumed beyond the last terms.
    let spread = 1.0 - fits.slowest[lane] / fits.fastest[lane];
    let stalls = spread > 0.75;
    if stalls && let Some(t) = job.segment.slow_point(from, to) {
        return Verdict::SplitAt(t);
    }
    let fourth = (spread * spread) * (spread * spread);
    let drift =
        tail * if stalls { 2.0 } else { 0.02 * fourth * fourth * fourth + 30.0 * tail / length };
    let is_noise = tail <= 4.0 * noise * width * stretches;

    let safety = if stalls { 2.5 } else { 1.25 + 0.75 * spread * spread };
    let error = safety * fits.gap[lane] + if is_noise { 0.0 } else { tail / 8.0 };
    let allowed = match precision.fit {
        Some(fit) => fit * job.gain,
        None => default_allowance(job.length, fits, lane),
    };
    let allowed = greater(allowed, 4.0 * noise);

    // An end that points backwards shows a reversal too small for the samples to see.
    let backs_up = || fits.stops[lane] > 0.0 && creeps_backwards(job, from, to);
    let advances = length <= 64.0 * noise || (fits.advance[lane] > 0.25 * length && !backs_up());
    if error <= allowed && advances && (drift <= allowed_drift || is_noise) {
        return Verdict::Keep(SegmentError { fit: error, drift });
    }
    // A cell's error goes as the eighth power of its width.
    let excess = if stalls { 0.0 } else { error / allowed };
    let enough = |parts: u32| excess <= 0.75 * f64::from(parts.pow(8));
    Verdict::Split((2..8).find(|&parts| enough(parts) || excess.is_nan()).unwrap_or(8))
}

/// Whether either end sets off backwards, too slowly for its tangent to show it.
#[cold]
fn creeps_backwards(job: &Job, from: f64, to: f64) -> bool {
    let (first, last) = (job.segment.derivatives(from), job.segment.derivatives(to));
    let ahead = unit(last[0] - first[0]).unwrap_or(DVec3::ZERO);
    // Below these rates a reversal is shorter than the segment's rounding.
    [(first[1], first[2]), (last[1], -last[2])].iter().any(|(velocity, gathering)| {
        let (speed, gathering) = (velocity.dot(ahead) / job.size, gathering.dot(ahead) / job.size);
        speed < -1e-12 || (speed < 1e-8 && gathering < -1e-6)
    })
}

/// The error that keeps position, tangent and curvature within the default's promises.
#[inline(always)]
fn default_allowance(segment_length: f64, fits: &Fits, lane: usize) -> f64 {
    let (length, position) = (fits.length[lane], DEFAULT_FIT * segment_length);
    // Where a bent curve stops, its curvature is unbounded and its tangent is slow to settle.
    let stops = fits.stops[lane] > 0.0;
    if stops && length <= position {
        return position;
    }
    let tangent = TANGENT_ERROR / SLOPE_PER_ERROR * length;
    let curvature = match stops {
        true => f64::INFINITY,
        false => {
            CURVATURE_ERROR / BEND_PER_ERROR * (fits.bend[lane] + length * length / segment_length)
        }
    };
    lesser(position, lesser(tangent, curvature))
}
