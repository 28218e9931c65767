//! What each frame mode means: the reference frame and the twist over each stretch of a curve.

use glam::DVec3;

use super::rules::Rules;
use super::slope::{all_level, has_steep_part};
use super::stretch::{FrameStretch, Reference, entering, length, spread};
use crate::curve::{Span, TINY};
use crate::error::{Result, ensure};
use crate::memory::{List, OutOfMemory};
use crate::runtime::FrameMode;
use crate::runtime::frame::across;
use crate::runtime::frame::attitude::Attitude;

impl<'a> Rules<'a> {
    /// Whether the table alone shows that every frame is level, before any roll.
    pub fn is_level(&self) -> bool {
        let axis = DVec3::AXES.iter().position(|&axis| axis == self.up.abs());
        match self.mode {
            _ if !self.inherited_frames().is_empty() => false,
            FrameMode::Upright => all_level(self.table, self.up),
            FrameMode::Transported => axis.is_some_and(|axis| {
                self.table
                    .cells()
                    .iter()
                    .all(|cell| cell.terms()[1..].iter().all(|term| term[axis] == 0.0))
            }),
            _ => false,
        }
    }

    /// The stretches of `spans` and of the gaps between them, in order.
    pub fn stretches(&mut self, spans: &[Span<'a>]) -> Result<List<FrameStretch<'a>>> {
        ensure!(
            self.mode != FrameMode::Authored || !self.curve.ups().is_empty(),
            InvalidArgument,
            "frame_mode is authored, but the curve has no ups: give it one for each knot"
        );
        let mut stretches = List::with_capacity(spans.len())?;
        if spans.is_empty() {
            return Ok(stretches);
        }
        let is_level = self.is_level();
        self.inherited(spans, &mut stretches)?;
        if stretches.is_empty() && self.mode == FrameMode::Upright && !is_level {
            self.upright(spans, &mut stretches)?;
        } else if stretches.is_empty() {
            for span in spans {
                stretches.push(self.level(span, span.from, span.to))?;
            }
            match self.mode {
                _ if is_level => {}
                FrameMode::Authored => self.authored(&mut stretches)?,
                _ => self.transported(&mut stretches)?,
            }
        }
        self.fill_gaps(spans, &mut stretches, is_level)?;
        Ok(stretches)
    }

    /// An up that lies along the tangent says nothing, so that knot keeps the up it arrives with.
    fn authored(&mut self, stretches: &mut [FrameStretch]) -> Result<()> {
        let (ups, closed) = (self.curve.ups(), self.curve.is_closed());
        let same_segment = |a: &FrameStretch, b: &FrameStretch| a.span.index == b.span.index;
        let last_segment = stretches[stretches.len() - 1].span.index;
        let (mut attitude, mut first) = (self.end_attitude(&stretches[0], 0), None);
        let mut mismatches = List::new();
        for run in stretches.chunk_by_mut(same_segment) {
            let (knot, arriving) = (run[0].span.index, entering(&run[0].span, attitude));
            let up = across(ups[knot], arriving.tangent).unwrap_or(arriving.up);
            let start = Attitude { up, ..arriving };
            let (first, end) = (*first.get_or_insert(start), self.transport(run, start)?);
            let seam = (closed && knot == last_segment).then(|| first.swung(end.tangent).up);
            let target = across(ups[(knot + 1) % ups.len()], end.tangent).or(seam);
            let mismatch = target.map_or(0.0, |up| end.roll_to(up));
            mismatches.push([length(run), mismatch])?;
            attitude = end.rolled(mismatch);
        }
        let twists = self.blend.twists(&mismatches, closed)?;
        stretches
            .chunk_by_mut(same_segment)
            .zip(twists)
            .for_each(|(run, twist)| spread(run, twist));
        Ok(())
    }

    /// Adds stretches for the wiggles that cleaning left out, and for segments that inherit no frames.
    /// They take their frames from their neighbours, and have no effect on any others.
    fn fill_gaps(
        &mut self,
        spans: &[Span<'a>],
        stretches: &mut List<FrameStretch<'a>>,
        is_level: bool,
    ) -> Result<()> {
        let (count, closed) = (stretches.len(), self.curve.is_closed());
        let mut gaps = List::new();
        for next in usize::from(closed)..=count {
            let before = next.checked_sub(1).map(|before| &stretches[before]);
            let neighbours = [before, stretches.get(if closed { next % count } else { next })];
            let mut gap = self.gap(spans, neighbours, closed && next == count)?;
            if gap.is_empty() {
                continue;
            }
            let mut verticals = neighbours.into_iter().flatten().map(FrameStretch::vertical);
            let shared = verticals.next().filter(|&first| verticals.all(|other| other == first));
            match shared.flatten() {
                Some(up) if is_level || !gap.iter().any(|one| has_steep_part(&one.span, up)) => {
                    gap.iter_mut().for_each(|stretch| stretch.reference = Reference::Level(up));
                }
                _ => {
                    let twist = self.bridge(&mut gap, neighbours)?;
                    spread(&mut gap, twist);
                }
            }
            gaps.extend(gap)?;
        }
        if !gaps.is_empty() {
            stretches.extend(gaps)?;
            stretches.sort_unstable_by(
                |FrameStretch { span: a, .. }, FrameStretch { span: b, .. }| {
                    a.index.cmp(&b.index).then(a.from.total_cmp(&b.from))
                },
            );
        }
        Ok(())
    }

    /// All that lies between two stretches or an open end. It is clean where a span covers it.
    fn gap(
        &self,
        spans: &[Span<'a>],
        [before, after]: [Option<&FrameStretch>; 2],
        wraps: bool,
    ) -> Result<List<FrameStretch<'a>>, OutOfMemory> {
        let count = self.curve.segment_count();
        let (first, from) = before.map_or((0, 0.0), |one| (one.span.index, one.span.to));
        let (last, to) = after.map_or((count - 1, 1.0), |one| (one.span.index, one.span.from));
        let last = if wraps { last + count } else { last };
        let mut gap = List::new();
        for place in first..=last {
            let from = if place == first { from } else { 0.0 };
            let to = if place == last { to } else { 1.0 };
            if from >= to {
                continue;
            }
            let index = place % count;
            let segment = self.curve.segment(index);
            if segment.size() >= TINY {
                let next =
                    spans.get(spans.partition_point(|span| (span.index, span.to) < (index, to)));
                let clean = next.filter(|span| span.index == index && span.from <= from);
                gap.push(self.level(clean.unwrap_or(&Span::whole(index, segment)), from, to))?;
            }
        }
        Ok(gap)
    }
}
