//! Splits segments until each span's cell is good enough.
//!
//! A segment's cells depend on that segment and the [`Precision`] alone, so an edit can reuse them.

use std::array::from_fn;
use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use glam::DVec3;

use super::estimate::{Decision, Estimates, FIT_ROUNDING, Precision, least_drift};
use super::fitted::MAX_CELLS;
use super::forecast::forecast;
use super::input::{Input, Span, Spans};
use super::kernel;
use super::sampler::{Sampler, Samples};
use crate::curve::{Curve, Form, Segment, Side, TINY};
use crate::error::{Result, check_limit};
use crate::memory::{List, OutOfMemory};
use crate::numeric::lanes::LANES;
use crate::numeric::{greater, norm};
use crate::runtime::table::{FullCell, SegmentError};

/// Segments are fitted this many at a time: enough to fill the vector lanes, and to stay in cache.
pub(super) const RUN: usize = 64;
const NONE: u32 = u32::MAX;

/// Working memory for fitting a run of segments.
///
/// Each span's cell is written at that span's index. The first spans are in the order of the curve,
/// and most stay whole. The further parts of the others are added after them.
pub(super) struct Refiner<'a> {
    curve: &'a Curve,
    precision: Precision,
    /// The run's first segment.
    first: usize,
    inputs: ArrayVec<Input, RUN>,
    errors: ArrayVec<SegmentError, RUN>,
    spans: List<Span>,
    /// For each sampler to sample, the spans to attempt next.
    queues: [Queue; Sampler::ALL.len()],
    /// The spans that need no attempt.
    straight: Queue,
}

/// Spans in the order that they were added, linked through [`Span::queued_next`].
#[derive(Clone, Copy)]
struct Queue {
    first: u32,
    last: u32,
}

impl Queue {
    const EMPTY: Self = Self { first: NONE, last: NONE };

    #[inline(always)]
    fn push(&mut self, place: u32, spans: &mut [Span]) {
        spans[place as usize].queued_next = NONE;
        match self.first {
            NONE => self.first = place,
            _ => spans[self.last as usize].queued_next = place,
        }
        self.last = place;
    }

    #[inline(always)]
    fn pop(&mut self, spans: &[Span]) -> Option<u32> {
        let next = spans.get(self.first as usize)?.queued_next;
        Some(std::mem::replace(&mut self.first, next))
    }
}

/// The error of the one cell of a segment of this size that is straight, or too small to matter.
#[inline(always)]
pub(super) fn straight_error(size: f64) -> SegmentError {
    let fit = size * if size < TINY { 8.0 } else { 0.5 * FIT_ROUNDING };
    SegmentError { fit, drift: least_drift(size, 1.0) }
}

impl<'a> Refiner<'a> {
    /// `spans` is the memory to start with.
    #[inline(always)]
    pub fn new(curve: &'a Curve, precision: Precision, spans: List<Span>) -> Self {
        Self {
            curve,
            precision,
            first: 0,
            inputs: ArrayVec::new(),
            errors: ArrayVec::new(),
            spans,
            queues: [Queue::EMPTY; Sampler::ALL.len()],
            straight: Queue::EMPTY,
        }
    }

    /// Adds the cells of up to [`RUN`] segments to `cells`.
    #[inline(never)]
    pub fn fit(&mut self, segments: Range<usize>, cells: &mut List<FullCell>) -> Result<()> {
        self.start(segments)?;
        let (first_cell, first_spans) = (cells.len(), self.spans.len());
        loop {
            check_limit("cells", first_cell + self.spans.len(), MAX_CELLS)?;
            cells.resize(first_cell + self.spans.len(), FullCell::zeroed())?;
            let waiting = Sampler::ALL
                .into_iter()
                .find(|&sampler| self.queues[sampler as usize].first != NONE);
            let Some(sampler) = waiting else { break };
            self.advance(sampler, &mut cells[first_cell..])?;
        }
        while let Some(place) = self.straight.pop(&self.spans) {
            let input = self.spans[place as usize].input as usize;
            cells[first_cell + place as usize] =
                self.inputs[input].chord().placed(self.first + input, 0.0);
        }
        for (cell, span) in cells[first_cell..].iter_mut().zip(&self.spans[..first_spans]) {
            let SegmentError { fit, drift } = self.errors[span.input as usize];
            cell.set_notes([fit, drift]);
        }
        self.note_order(&mut cells[first_cell..], first_spans);
        Ok(())
    }

    #[inline(never)]
    fn start(&mut self, segments: Range<usize>) -> Result<(), OutOfMemory> {
        self.first = segments.start;
        self.inputs.clear();
        self.errors.clear();
        self.spans.clear();
        let (mut samplers, mut parts) = ([None; RUN], [[1.0; LANES]; RUN / LANES]);
        for (index, sampler) in segments.zip(&mut samplers) {
            *sampler = self.curve.with_segment(
                index,
                #[inline(always)]
                |segment| self.add_input(segment),
            );
        }
        if samplers.iter().any(Option::is_some) {
            for (inputs, parts) in self.inputs.chunks_mut(LANES).zip(&mut parts) {
                *parts = forecast(inputs, self.precision);
            }
        }
        let mut inputs =
            (0..self.inputs.len() as u32).zip(samplers.into_iter().zip(parts.as_flattened()));
        inputs.try_for_each(|(input, (sampler, &parts))| self.add_spans(input, sampler, parts))
    }

    /// Attempts each span that is waiting to be sampled in this sampler. `cells` are the run's own.
    #[inline(never)]
    fn advance(&mut self, sampler: Sampler, cells: &mut [FullCell]) -> Result<(), OutOfMemory> {
        let mut round = std::mem::replace(&mut self.queues[sampler as usize], Queue::EMPTY);
        let (mut samples, mut estimates) = (Samples::zeroed(), Estimates::zeroed());
        while round.first != NONE {
            let group: ArrayVec<u32, LANES> =
                std::iter::from_fn(|| round.pop(&self.spans)).take(LANES).collect();
            self.attempt(sampler, &group, &mut samples, &mut estimates, cells);
            for (lane, &place) in group.iter().enumerate() {
                let kept = match estimates.is_accepted(lane) {
                    true => Some(estimates.error(lane)),
                    false => {
                        self.settle(sampler, place, (&estimates, lane), &mut cells[place as usize])?
                    }
                };
                if let Some(SegmentError { fit, drift }) = kept {
                    let error = &mut self.errors[self.spans[place as usize].input as usize];
                    (error.fit, error.drift) = (greater(error.fit, fit), error.drift + drift);
                }
            }
        }
        Ok(())
    }

    /// Notes the order of the curve in `cells`, which is far quicker than moving them into it.
    fn note_order(&self, cells: &mut [FullCell], first_spans: usize) {
        let mut position = 0;
        for first in 0..first_spans as u32 {
            let mut place = first;
            while place != NONE {
                cells[position].set_shift(place as i32 - position as i32);
                (position, place) = (position + 1, self.spans[place as usize].next);
            }
        }
    }

    /// Notes what the segment gets wrong before any fit. Returns the sampler to sample it, unless it
    /// is straight.
    #[inline(always)]
    fn add_input(&mut self, segment: Segment) -> Option<Sampler> {
        let size = segment.size();
        if segment.is_plainly_straight() || size < TINY {
            self.errors.push(straight_error(size));
            self.inputs.push(Input::straight(&segment));
            return None;
        }
        let input = Input::new(&segment, size);
        let mut fit = FIT_ROUNDING * size;
        if let Form::Arc(_) = segment.form {
            // Its end knot was rounded apart from it.
            fit += norm(segment.end - segment.start - segment.offset(1.0));
        }
        self.inputs.push(input);
        self.errors.push(SegmentError { fit, drift: least_drift(size, input.stretches) });
        Some(Sampler::of(&segment.form))
    }

    #[inline(always)]
    fn add_spans(
        &mut self,
        input: u32,
        sampler: Option<Sampler>,
        parts: f64,
    ) -> Result<(), OutOfMemory> {
        let queue =
            sampler.map_or(&mut self.straight, |sampler| &mut self.queues[sampler as usize]);
        let (mut from, mut part) = (0.0, 0.0);
        while part < parts {
            part += 1.0;
            let (place, to) = (self.spans.len() as u32, part / parts);
            self.spans.push(Span { from, to, input, next: NONE, queued_next: NONE })?;
            queue.push(place, &mut self.spans);
            from = to;
        }
        Ok(())
    }

    /// Fits a cell to each of up to eight spans.
    #[inline(always)]
    fn attempt(
        &self,
        sampler: Sampler,
        group: &[u32],
        samples: &mut Samples,
        estimates: &mut Estimates,
        cells: &mut [FullCell],
    ) {
        let places = from_fn(|lane| group[lane.min(group.len() - 1)] as usize);
        let spans: [&Span; LANES] = from_fn(|lane| &self.spans[places[lane]]);
        let inputs = from_fn(|lane| &self.inputs[spans[lane].input as usize]);
        let spans =
            Spans { curve: self.curve, first: self.first, count: group.len(), spans, inputs };
        sampler.sample(&spans, samples);
        kernel::fit(samples, self.precision, estimates, cells, &places);
    }

    /// Acts on the decision on the attempt in one lane. Returns its error, unless it is split.
    #[inline(never)]
    fn settle(
        &mut self,
        sampler: Sampler,
        place: u32,
        (estimates, lane): (&Estimates, usize),
        cell: &mut FullCell,
    ) -> Result<Option<SegmentError>, OutOfMemory> {
        let Span { input, from, to, .. } = self.spans[place as usize];
        let segment = || self.curve.segment(self.first + input as usize);
        match estimates.decision(lane, segment, from, to) {
            Decision::Keep => return Ok(Some(estimates.error(lane))),
            Decision::Straighten => {
                let (segment, anchor, width) = (segment(), cell.anchor(), cell.cell().width());
                let direction = segment.direction(from, Side::Leaving).unwrap_or(DVec3::X);
                *cell = FullCell::new([anchor, direction * width], width)
                    .placed(self.first + input as usize, from);
                let fit = 2.0 * width + FIT_ROUNDING * segment.size();
                return Ok(Some(SegmentError { fit, drift: 0.25 * width }));
            }
            Decision::Split(parts) => {
                let step = (to - from) / f64::from(parts);
                self.split(sampler, place, (1..parts).map(|part| from + step * f64::from(part)))?;
            }
            Decision::SplitAt(t) => self.split(sampler, place, [t].into_iter())?,
            Decision::HalveTowards(side, halvings) => {
                let part = |halvings: u32| (to - from) / f64::from(1 << halvings);
                let cut = |index: u32| match side {
                    Side::Leaving => from + part(halvings - index),
                    Side::Arriving => to - part(index + 1),
                };
                self.split(sampler, place, (0..halvings).map(cut))?;
            }
        }
        Ok(None)
    }

    fn split(
        &mut self,
        sampler: Sampler,
        mut place: u32,
        cuts: impl Iterator<Item = f64>,
    ) -> Result<(), OutOfMemory> {
        let queue = &mut self.queues[sampler as usize];
        queue.push(place, &mut self.spans);
        for cut in cuts {
            let next = self.spans.len() as u32;
            let span = &mut self.spans[place as usize];
            let rest = Span { from: cut, ..*span };
            (span.to, span.next, place) = (cut, next, next);
            self.spans.push(rest)?;
            queue.push(place, &mut self.spans);
        }
        Ok(())
    }
}
