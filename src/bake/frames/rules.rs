//! What each frame mode means: the reference frame and the twist over each stretch of a curve.

use glam::DVec3;

use super::exact::{FrameStretch, Reference};
use super::slope::{SlopeSearch, all_level};
use super::transport::Strides;
use super::twist::Place;
use crate::curve::{Curve, Span, TINY, Twist};
use crate::error::{Result, ensure};
use crate::numeric::{norm, unit};
use crate::runtime::frame::across;
use crate::runtime::frame::attitude::Attitude;
use crate::runtime::table::Table;
use crate::runtime::{BakeOptions, Blend, FrameMode};

pub(super) struct Rules<'a> {
    pub curve: &'a Curve,
    table: &'a Table,
    pub mode: FrameMode,
    blend: Blend,
    /// The world's up, as a unit vector.
    pub up: DVec3,
    pub strides: Strides,
}

impl<'a> Rules<'a> {
    pub fn new(curve: &'a Curve, options: &BakeOptions, table: &'a Table) -> Self {
        let (mode, up) = (options.frame_mode_for(curve), unit(options.up).unwrap_or(DVec3::Y));
        Self { curve, table, mode, blend: options.blend, up, strides: Strides::default() }
    }

    /// Whether the table alone shows that every frame is level, before any roll.
    pub fn is_level(&self) -> bool {
        let axis = DVec3::AXES.iter().position(|&axis| axis == self.up.abs());
        match self.mode {
            _ if !self.inherited_frames().is_empty() => false,
            FrameMode::Upright => all_level(self.table, self.up, axis),
            FrameMode::Transported => {
                axis.is_some_and(|axis| self.table.cells().iter().all(|cell| cell.keeps_to(axis)))
            }
            _ => false,
        }
    }

    /// The stretches of `spans` and of the gaps between them, in order.
    pub fn stretches(&mut self, spans: &[Span<'a>]) -> Result<Vec<FrameStretch<'a>>> {
        ensure!(
            self.mode != FrameMode::Authored || !self.curve.ups().is_empty(),
            InvalidArgument,
            "frame_mode is authored, but the curve has no ups: give it one for each knot"
        );
        let mut stretches = Vec::new();
        if spans.is_empty() {
            return Ok(stretches);
        }
        stretches.try_reserve(spans.len())?;
        let is_level = self.is_level();
        self.pinned(spans, &mut stretches)?;
        if stretches.is_empty() && self.mode == FrameMode::Upright && !is_level {
            stretches = self.upright(spans)?;
        } else if stretches.is_empty() {
            stretches.extend(spans.iter().map(|span| self.level(span, span.from, span.to)));
            match self.mode {
                _ if is_level => {}
                FrameMode::Authored => self.authored(&mut stretches)?,
                _ => self.transported(&mut stretches)?,
            }
        }
        self.fill_gaps(spans, &mut stretches, is_level)?;
        Ok(stretches)
    }

    /// A part of a span, with level frames.
    pub fn level(&self, span: &Span<'a>, from: f64, to: f64) -> FrameStretch<'a> {
        let place =
            |t: f64| Place { t, distance: self.table.distance_in(self.curve, span.index, t) };
        FrameStretch {
            span: Span { from, to, reverses: span.reverses && from == span.from, ..*span },
            ends: [place(from), place(to)],
            reference: Reference::Level(self.up),
            twist: Twist::default(),
        }
    }

    /// The attitude before any roll, at the start (0) or the end (1) of a stretch.
    pub fn end_attitude(&self, stretch: &FrameStretch, end: usize) -> Attitude {
        stretch.attitude(&self.strides, stretch.ends[end])
    }

    /// Whether the last frame must lead into the first: the curve is closed, or its ends meet
    /// and point the same way.
    pub fn loops(&self, stretches: &[FrameStretch]) -> bool {
        let (first, last) = (&stretches[0].span, &stretches[stretches.len() - 1].span);
        let gap = self.curve.knot(0) - self.curve.knot(self.curve.segment_count());
        self.curve.is_closed()
            || norm(gap) <= 1e-6 * self.table.length()
                && first.tangent(first.from).dot(last.tangent(last.to)) >= 0.999
    }

    /// Gives a run of stretches the rotation-minimising frame that arrives at it as `attitude`, and
    /// returns that frame at its end.
    pub fn transport(
        &mut self,
        run: &mut [FrameStretch],
        mut attitude: Attitude,
    ) -> Result<Attitude> {
        for stretch in run {
            let (strides, end) =
                self.strides.add(&stretch.span, entering(&stretch.span, attitude))?;
            (stretch.reference, attitude) = (Reference::Transported(strides), end);
        }
        Ok(attitude)
    }

    /// Transports a frame along a run from the stretch before it, and returns the twist that makes
    /// it meet the stretch after. With only one neighbour, it follows that one with no twist.
    pub fn bridge(
        &mut self,
        run: &mut [FrameStretch],
        [before, after]: [Option<&FrameStretch>; 2],
    ) -> Result<Twist> {
        let start = before.map_or(self.end_attitude(&run[0], 0), |one| self.end_attitude(one, 1));
        let end = self.transport(run, start)?;
        let Some(after) = after else { return Ok(Twist::default()) };
        let angle = entering(&after.span, end).roll_to(self.end_attitude(after, 0).up);
        Ok(if before.is_some() {
            Twist::even(angle)
        } else {
            Twist { start: angle, ..Twist::default() }
        })
    }

    /// The frame starts level. On a loop, what it fails to close by is spread evenly by distance.
    pub fn transported(&mut self, stretches: &mut [FrameStretch]) -> Result<()> {
        let start = self.end_attitude(&stretches[0], 0);
        let end = self.transport(stretches, start)?;
        if self.loops(stretches) {
            let leftover = entering(&stretches[0].span, end).roll_to(start.up);
            spread(stretches, Twist::even(leftover));
        }
        Ok(())
    }

    /// An up that lies along the tangent says nothing, so that knot keeps the up it arrives with.
    fn authored(&mut self, stretches: &mut [FrameStretch]) -> Result<()> {
        let (ups, closed) = (self.curve.ups(), self.curve.is_closed());
        let same_segment = |a: &FrameStretch, b: &FrameStretch| a.span.index == b.span.index;
        let last_segment = stretches[stretches.len() - 1].span.index;
        let (mut attitude, mut first) = (self.end_attitude(&stretches[0], 0), None);
        let mut mismatches = Vec::new();
        for run in stretches.chunk_by_mut(same_segment) {
            let (knot, arriving) = (run[0].span.index, entering(&run[0].span, attitude));
            let up = across(ups[knot], arriving.tangent).unwrap_or(arriving.up);
            let start = Attitude { up, ..arriving };
            let (first, end) = (*first.get_or_insert(start), self.transport(run, start)?);
            let seam = (closed && knot == last_segment).then(|| first.swung(end.tangent).up);
            let target = across(ups[(knot + 1) % ups.len()], end.tangent).or(seam);
            let mismatch = target.map_or(0.0, |up| end.roll_to(up));
            mismatches.push([length(run), mismatch]);
            attitude = end.rolled(mismatch);
        }
        let twists = self.blend.twists(&mismatches, closed);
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
        stretches: &mut Vec<FrameStretch<'a>>,
        is_level: bool,
    ) -> Result<()> {
        let (count, closed) = (stretches.len(), self.curve.is_closed());
        let mut gaps = Vec::new();
        for next in usize::from(closed)..=count {
            let before = next.checked_sub(1).map(|before| &stretches[before]);
            let neighbours = [before, stretches.get(if closed { next % count } else { next })];
            let mut gap = self.gap(spans, neighbours, closed && next == count);
            if gap.is_empty() {
                continue;
            }
            let mut verticals = neighbours.into_iter().flatten().map(FrameStretch::vertical);
            let shared = verticals.next().filter(|&first| verticals.all(|other| other == first));
            match shared.flatten() {
                Some(up) if is_level || !has_steep_part(&gap, up) => {
                    gap.iter_mut().for_each(|stretch| stretch.reference = Reference::Level(up));
                }
                _ => {
                    let twist = self.bridge(&mut gap, neighbours)?;
                    spread(&mut gap, twist);
                }
            }
            gaps.append(&mut gap);
        }
        if !gaps.is_empty() {
            stretches.append(&mut gaps);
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
    ) -> Vec<FrameStretch<'a>> {
        let count = self.curve.segment_count();
        let (first, from) = before.map_or((0, 0.0), |one| (one.span.index, one.span.to));
        let (last, to) = after.map_or((count - 1, 1.0), |one| (one.span.index, one.span.from));
        let last = if wraps { last + count } else { last };
        let part = |place: usize| {
            let from = if place == first { from } else { 0.0 };
            let to = if place == last { to } else { 1.0 };
            let index = place % count;
            let segment = (from < to).then(|| self.curve.segment(index))?;
            let next = spans.get(spans.partition_point(|span| (span.index, span.to) < (index, to)));
            let clean = next.filter(|span| span.index == index && span.from <= from);
            let given = Span::whole(index, segment);
            (segment.size() >= TINY).then(|| self.level(clean.unwrap_or(&given), from, to))
        };
        (first..=last).filter_map(part).collect()
    }
}

fn has_steep_part(run: &[FrameStretch], up: DVec3) -> bool {
    let mut search = SlopeSearch::new(up);
    run.iter().any(|stretch| search.divide_span(&stretch.span).iter().any(|&(_, steep)| steep))
}

/// `attitude` at the start of a span: turned by the least rotation, or with its up kept if the span
/// reverses.
pub(super) fn entering(span: &Span, attitude: Attitude) -> Attitude {
    let tangent = span.tangent(span.from);
    Attitude::new(tangent, if span.reverses { attitude.up } else { attitude.swung(tangent).up })
}

pub(super) fn length(run: &[FrameStretch]) -> f64 {
    run.iter().map(FrameStretch::length).sum()
}

/// Gives each stretch of a run its part of `twist`. That can follow t only within one segment.
pub(super) fn spread(run: &mut [FrameStretch], twist: Twist) {
    let first = Place { t: run[0].span.from, distance: 0.0 };
    let whole = [first, Place { t: run[run.len() - 1].span.to, distance: length(run) }];
    let mut covered = 0.0;
    for stretch in run {
        let from = Place { t: stretch.span.from, distance: covered };
        covered += stretch.length();
        let to = Place { t: stretch.span.to, distance: covered };
        stretch.twist = twist.between([from.shares(whole), to.shares(whole)]);
    }
}
