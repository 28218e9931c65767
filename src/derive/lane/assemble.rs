//! Puts together what trimming has left of a lane, and fits it.

use std::f64::consts::PI;

use super::polygon::{Place, Polygon};
use super::trim::Kept;
use super::untrimmed::{Joint, LanePoint, Section, Shape, Untrimmed, filler};
use crate::curve::{CORNER_ANGLE, Link, Segment, extent};
use crate::derive::draft::Draft;
use crate::derive::fit::Source;
use crate::derive::weld::{Gap, Lengths, Shift, Welds};
use crate::error::Result;
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::{angle_between, cos_pi, greater, held, lesser, norm};

/// A gap at a corner is welded over this many arms' lengths on each side.
const SPREAD: f64 = 4.0;

pub(super) struct Trimmed<'a> {
    lane: &'a Untrimmed<'a>,
    sections: List<Section>,
    /// The parent's length beside each section, or a filler's own.
    lengths: List<f64>,
    welds: Welds,
    /// The sum of [`Kept::miss`].
    miss: f64,
}

impl<'a> Trimmed<'a> {
    pub fn new(lane: &'a Untrimmed<'a>) -> Result<Self, OutOfMemory> {
        let mut polygon = Polygon::new(lane)?;
        let kept = polygon.trim()?;
        let sections = without_slivers(lane, kept_sections(&polygon, &kept)?);
        let ends = sections.iter().map(|section| ends(lane, section)).collect_list()?;
        let length = |(section, [start, end]): (&Section, &[LanePoint; 2])| match section.shape {
            Shape::Beside(_) => end.sample.distance - start.sample.distance,
            Shape::Filler { segment, .. } => extent(&segment) * (section.to - section.from),
        };
        let all = sections.iter().zip(&ends).map(length).collect_list()?;
        let lengths = Lengths { all: &all, closed: lane.parent.is_closed() };
        let gap = |place: usize| {
            let before = place.checked_sub(1).or(lengths.closed.then(|| sections.len() - 1))?;
            let (end, start) = (&ends[before][1], &ends[place][0]);
            let step = end.step_to(start);
            let size = greater(norm(step), norm(end.arm));
            // With no corner to slow a run, a weld is spread too thinly to be felt.
            let spread = match sections[place].joint.kink < CORNER_ANGLE {
                true => lengths.adjoining(place).map(|length| greater(length, SPREAD * size)),
                false => [SPREAD * size; 2],
            };
            let rounding = end.sample.noise + start.sample.noise;
            let negligible =
                lane.negligible(end.origin, lesser(all[before], all[place])) + 4.0 * rounding;
            (norm(step) > negligible).then_some(Gap { step, spread })
        };
        let welds = Welds::new(lengths, &(0..sections.len()).map(gap).collect_list()?)?;
        let miss = kept.iter().map(|stretch| stretch.miss).sum();
        Ok(Self { lane, sections, lengths: all, welds, miss })
    }

    /// Rounding in an offset opens a lane that has just vanished by the root of that rounding.
    pub fn is_empty(&self) -> bool {
        let parent = self.lane.parent;
        let least =
            if parent.is_closed() { 4.0 * f64::EPSILON.sqrt() * parent.length() } else { 0.0 };
        self.sections.is_empty() || self.lengths.iter().sum::<f64>() < least
    }

    pub fn add_to(&self, draft: &mut Draft) -> Result<()> {
        for (place, (section, &length)) in self.sections.iter().zip(&self.lengths).enumerate() {
            draft.next_kink = section.joint.kink;
            self.add_section(draft, section, length, self.welds.of(place))?;
        }
        let ([start, _], [_, end]) = (
            ends(self.lane, &self.sections[0]),
            ends(self.lane, &self.sections[self.sections.len() - 1]),
        );
        // A weld moves a point by at most its gap, and changes the length by no more.
        draft.drift += 2.0 * self.miss;
        draft.end_leans = [start, end].map(|end| angle_between(end.direction(), end.tangent));
        Ok(())
    }

    fn add_section(
        &self,
        draft: &mut Draft,
        section: &Section,
        length: f64,
        shift: Shift,
    ) -> Result<()> {
        let (lane, parent, width) = (self.lane, self.lane.parent, section.to - section.from);
        let start = lane.point(section, section.from);
        let first_distance = start.sample.distance;
        let (span, scale, map_noise) = match section.shape {
            Shape::Filler { segment, centre, distance } if shift.is_none() => {
                let placed =
                    Segment { start: centre + segment.start, end: centre + segment.end, ..segment };
                return draft.push_exact(
                    placed,
                    [section.from, section.to],
                    Link::even(0, distance, distance),
                );
            }
            Shape::Filler { .. } => (None, length + norm(start.arm), 0.0),
            Shape::Beside(span) => {
                let span = lane.span(span);
                let given = parent.curve().segment(span.index);
                let cleaned = |t: f64| norm(given.velocity(t) - span.segment.velocity(t));
                (Some(span), extent(&span.segment) + norm(start.arm), cleaned(0.0) + cleaned(1.0))
            }
        };
        let sample = |t: f64| {
            let point = lane.point(section, t);
            let is_end = t == section.from || t == section.to;
            let sample = if is_end { point.sample_without_wiggle() } else { point.sample };
            match span {
                Some(_) => shift.apply(sample, sample.distance - first_distance, sample.speed),
                None => shift.apply(sample, (t - section.from) / width * length, length / width),
            }
        };
        let parameter = |along: f64| match span {
            Some(span) => parent.parameter(first_distance + along) - span.index as f64,
            None => section.from + along / length * width,
        };
        let source = Source { origin: start.origin, scale, parent: 0, map_noise, sample: &sample };
        let mut from = section.from;
        for to in shift.breaks(length)?.into_iter().map(parameter).chain([section.to]) {
            let to = held(to, from, section.to);
            if to > from {
                source.fit(draft, std::mem::replace(&mut from, to), to)?;
            }
        }
        Ok(())
    }
}

fn ends(lane: &Untrimmed, section: &Section) -> [LanePoint; 2] {
    [section.from, section.to].map(|t| lane.point(section, t))
}

/// The kept stretches as sections. A closed lane's start at the first that is past the parent's seam.
fn kept_sections(polygon: &Polygon, kept: &[Kept]) -> Result<List<Section>, OutOfMemory> {
    let (lane, mut sections) = (polygon.lane, List::<(isize, Section)>::new());
    for (place, own) in kept.iter().enumerate() {
        let [(first, from), (last, to)] = [own.from, own.to].map(|place| polygon.locate(place));
        let mut joint = Joint::default();
        if let Some(before) = place.checked_sub(1).map(|before| kept[before].to) {
            match own.is_apart {
                true => sections
                    .push((polygon.lap(before.edge), round_join(polygon, before, own.from)))?,
                false => joint.kink = trimmed_kink(polygon, before, own.from),
            }
        }
        for vertex in
            (first..=last).filter(|&vertex| vertex == first || polygon.is_joint(vertex - 1))
        {
            let section = lane.sections[polygon.vertex(vertex).section];
            sections.push((
                polygon.lap(vertex),
                if vertex == first { Section { from, joint, ..section } } else { section },
            ))?;
        }
        if let Some((_, section)) = sections.last_mut() {
            section.to = to;
        }
    }
    if polygon.is_closed() && sections.len() > 1 {
        // The walk began inside a section, whose two halves are put back together.
        sections.rotate_left(1);
        let (first, last) = (sections[sections.len() - 1].1, sections.len() - 2);
        sections.pop();
        let first_lap = polygon.lap(polygon.locate(kept[0].from).0);
        sections[last].1.to = first.to;
        let seam = sections.partition_point(|&(lap, _)| lap == first_lap);
        sections.rotate_left(seam);
    }
    sections.into_iter().map(|(_, section)| section).collect_list()
}

/// The turn that trimming leaves between two places, less what only offsetting adds to it.
fn trimmed_kink(polygon: &Polygon, exit: Place, entry: Place) -> f64 {
    let [leaving, arriving] = [exit, entry].map(|place| polygon.point(place).tangent);
    lesser(angle_between(leaving, arriving), polygon.turn_between([exit, entry]))
}

/// A cubic from one end of a loop that never crosses to its other end. It is close to an arc.
fn round_join(polygon: &Polygon, exit: Place, entry: Place) -> Section {
    let [leaving, arriving] = [exit, entry].map(|place| polygon.point(place));
    let (step, angle) =
        (leaving.step_to(&arriving), angle_between(leaving.direction(), arriving.direction()));
    let cosine = cos_pi(0.25 * angle / PI);
    let [leave, arrive] =
        [leaving, arriving].map(|end| end.direction() * (norm(step) / (cosine * cosine)));
    let form = Segment::hermite(leaving.arm, leaving.arm + step, leave, arrive).form;
    filler(&leaving, leaving.arm, form, Joint::default())
}

/// Leaves out each section that is too short to have a direction. Its kink passes to the next.
fn without_slivers(lane: &Untrimmed, mut sections: List<Section>) -> List<Section> {
    let (mut kink, mut kept) = (0.0, 0);
    for index in 0..sections.len() {
        let mut section = sections[index];
        let [start, end] = ends(lane, &section);
        let middle = lane.point(&section, section.from.midpoint(section.to));
        let length = norm(start.step_to(&middle)) + norm(middle.step_to(&end));
        let is_kept = length > start.sample.noise + end.sample.noise;
        section.joint.kink = greater(section.joint.kink, kink);
        kink = if is_kept { 0.0 } else { section.joint.kink };
        sections[kept] = section;
        kept += usize::from(is_kept);
    }
    sections.truncate(kept);
    if let Some(first) = sections.first_mut() {
        first.joint.kink = greater(first.joint.kink, kink);
    }
    sections
}
