//! Splits segments until each span's cell is good enough.
//!
//! A segment's cells depend on that segment and the [`Precision`] alone, so an edit can reuse them.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::DVec3;

use super::forecast::forecast;
use super::job::{Job, Span, Spans};
use super::judge::{FIT_NOISE, Findings, Precision, Verdict, least_drift};
use super::sampler::{Samples, Way};
use super::{Cell, SegmentError, kernel};
use crate::curve::{Curve, Form, Segment, Side, TINY};
use crate::numeric::lanes::LANES;
use crate::numeric::{greater, norm};

/// Segments are fitted this many at a time: enough to fill the vector lanes, and to stay in cache.
pub(super) const RUN: usize = 64;
const LAST: u32 = u32::MAX;

/// Working memory for fitting a run of segments.
///
/// Each span's cell is written at that span's index. The first spans are in the order of the curve,
/// and most stay whole. The further parts of the others are added after them, then moved between.
pub(super) struct Refiner<'a> {
    curve: &'a Curve,
    precision: Precision,
    /// The run's first segment.
    first: usize,
    jobs: Vec<Job>,
    spans: Vec<Span>,
    first_spans: usize,
    /// For each way to sample, the spans to attempt next.
    queues: [Vec<u32>; Way::ALL.len()],
    /// The spans that need no attempt.
    straight: Vec<u32>,
    /// Memory for a queue, to swap with the one whose turn it is.
    spare: Vec<u32>,
}

impl<'a> Refiner<'a> {
    /// `segments` says how much room to start with.
    pub fn new(curve: &'a Curve, precision: Precision, segments: usize) -> Self {
        let jobs = segments.min(RUN);
        Self {
            curve,
            precision,
            first: 0,
            jobs: Vec::with_capacity(jobs),
            spans: Vec::with_capacity(16 + 3 * jobs),
            first_spans: 0,
            queues: Default::default(),
            straight: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Starts on a run of `segments`, and adds what each gets wrong before any fit to `errors`.
    pub fn start(&mut self, segments: Range<usize>, errors: &mut Vec<SegmentError>) {
        self.first = segments.start;
        self.jobs.clear();
        self.spans.clear();
        self.straight.clear();
        let (mut ways, mut parts) = ([None; RUN], [[1.0; LANES]; RUN / LANES]);
        for (index, way) in segments.zip(&mut ways) {
            *way = self.curve.with_segment(
                index,
                #[inline(always)]
                |segment| self.add_job(segment, errors),
            );
        }
        if ways.iter().any(Option::is_some) {
            for (jobs, parts) in self.jobs.chunks_mut(LANES).zip(&mut parts) {
                *parts = forecast(jobs, self.precision);
            }
        }
        for (job, (way, &parts)) in
            (0..self.jobs.len() as u32).zip(ways.into_iter().zip(parts.as_flattened()))
        {
            self.add_spans(job, way, parts);
        }
        self.first_spans = self.spans.len();
    }

    /// How many cells the run needs so far.
    pub fn cells(&self) -> usize {
        self.spans.len()
    }

    /// Makes one round of attempts, unless none is left. `cells` and `errors` are the run's own.
    pub fn advance(&mut self, cells: &mut [Cell], errors: &mut [SegmentError]) -> bool {
        let Some(way) = Way::ALL.into_iter().find(|&way| !self.queues[way as usize].is_empty())
        else {
            return false;
        };
        let mut round = std::mem::take(&mut self.spare);
        round.clear();
        std::mem::swap(&mut round, &mut self.queues[way as usize]);
        let (mut samples, mut findings) = (Samples::zeroed(), Findings::zeroed());
        for group in round.chunks(LANES) {
            self.attempt(way, group, &mut samples, &mut findings, cells);
            for (lane, &place) in group.iter().enumerate() {
                let kept = match findings.is_plainly_good(lane) {
                    true => Some(findings.error(lane)),
                    false => self.settle(way, place, (&findings, lane), &mut cells[place as usize]),
                };
                if let Some(SegmentError { fit, drift }) = kept {
                    let error = &mut errors[self.spans[place as usize].job as usize];
                    (error.fit, error.drift) = (greater(error.fit, fit), error.drift + drift);
                }
            }
        }
        self.spare = round;
        true
    }

    /// Adds the cells of straight segments, and puts all in the order of the curve.
    pub fn finish(&mut self, cells: &mut [Cell]) {
        for &place in &self.straight {
            let job = self.spans[place as usize].job as usize;
            self.jobs[job].fill_straight(&mut cells[place as usize]).place(self.first + job, 0.0);
        }
        let added = cells[self.first_spans..].to_vec();
        let further = |place: &usize| {
            let next = self.spans[*place].next;
            (next != LAST).then_some(next as usize)
        };
        let (mut unmoved, mut end) = (self.first_spans, cells.len());
        for own in (0..self.first_spans).rev() {
            if end == unmoved {
                break;
            }
            let parts = || std::iter::successors(further(&own), further);
            if further(&own).is_some() {
                end -= unmoved - (own + 1);
                cells.copy_within(own + 1..unmoved, end);
                (unmoved, end) = (own + 1, end - parts().count());
                for (cell, place) in cells[end..].iter_mut().zip(parts()) {
                    *cell = added[place - self.first_spans];
                }
            }
        }
    }

    /// Returns the way to sample the segment, unless it is straight.
    #[inline(always)]
    fn add_job(&mut self, segment: Segment, errors: &mut Vec<SegmentError>) -> Option<Way> {
        let size = segment.size();
        if segment.is_plainly_straight() || size < TINY {
            let fit = size * if size < TINY { 8.0 } else { 0.5 * FIT_NOISE };
            errors.push(SegmentError { fit, drift: least_drift(size, 1.0) });
            self.jobs.push(Job::straight(&segment));
            return None;
        }
        let job = Job::new(&segment, size);
        let mut fit = FIT_NOISE * size;
        if let Form::Arc(_) = segment.form {
            // Its end knot was rounded apart from it.
            fit += norm(segment.end - segment.start - segment.offset(1.0));
        }
        self.jobs.push(job);
        errors.push(SegmentError { fit, drift: least_drift(size, job.stretches) });
        Some(Way::of(&segment.form))
    }

    #[inline(always)]
    fn add_spans(&mut self, job: u32, way: Option<Way>, parts: f64) {
        let queue = way.map_or(&mut self.straight, |way| &mut self.queues[way as usize]);
        if queue.capacity() == 0 {
            queue.reserve(self.spans.capacity());
        }
        let (mut from, mut part) = (0.0, 0.0);
        while part < parts {
            part += 1.0;
            let (place, to) = (self.spans.len() as u32, part / parts);
            queue.push(place);
            self.spans.push(Span { from, to, job, next: LAST });
            from = to;
        }
    }

    /// Fits a cell to each of up to eight spans.
    #[inline(always)]
    fn attempt(
        &self,
        way: Way,
        group: &[u32],
        samples: &mut Samples,
        findings: &mut Findings,
        cells: &mut [Cell],
    ) {
        let places = from_fn(|lane| group[lane.min(group.len() - 1)] as usize);
        let spans: [&Span; LANES] = from_fn(|lane| &self.spans[places[lane]]);
        let jobs = from_fn(|lane| &self.jobs[spans[lane].job as usize]);
        let spans = Spans { curve: self.curve, first: self.first, count: group.len(), spans, jobs };
        way.sample(&spans, samples);
        kernel::fit(samples, self.precision, findings, cells, &places);
    }

    /// Acts on the verdict on the attempt in one lane. Returns its error, unless it is split.
    #[inline(never)]
    fn settle(
        &mut self,
        way: Way,
        place: u32,
        (findings, lane): (&Findings, usize),
        cell: &mut Cell,
    ) -> Option<SegmentError> {
        let Span { job, from, to, .. } = self.spans[place as usize];
        let segment = || self.curve.segment(self.first + job as usize);
        match findings.verdict(lane, segment, from, to) {
            Verdict::Keep => return Some(findings.error(lane)),
            Verdict::Straighten => {
                let (segment, anchor, width) = (segment(), cell.term(0), cell.width);
                let direction = segment.direction(from, Side::Leaving).unwrap_or(DVec3::X);
                *cell = Cell::new([anchor, direction * width], width);
                cell.place(self.first + job as usize, from);
                let fit = 2.0 * width + FIT_NOISE * segment.size();
                return Some(SegmentError { fit, drift: 0.25 * width });
            }
            Verdict::Split(parts) => {
                let step = (to - from) / f64::from(parts);
                self.split(way, place, (1..parts).map(|part| from + step * f64::from(part)));
            }
            Verdict::SplitAt(t) => self.split(way, place, [t].into_iter()),
            Verdict::CloseIn(side, halvings) => {
                let part = |halvings: u32| (to - from) / f64::from(1 << halvings);
                let cut = |index: u32| match side {
                    Side::Leaving => from + part(halvings - index),
                    Side::Arriving => to - part(index + 1),
                };
                self.split(way, place, (0..halvings).map(cut));
            }
        }
        None
    }

    fn split(&mut self, way: Way, mut place: u32, cuts: impl Iterator<Item = f64>) {
        let queue = &mut self.queues[way as usize];
        queue.reserve(16);
        queue.push(place);
        for cut in cuts {
            let next = self.spans.len() as u32;
            let span = &mut self.spans[place as usize];
            let rest = Span { from: cut, ..*span };
            (span.to, span.next, place) = (cut, next, next);
            self.spans.push(rest);
            queue.push(place);
        }
    }
}
