//! Puts together what trimming has left of a lane, and fits it.

use std::f64::consts::PI;

use super::polygon::{Place, Polygon};
use super::trim::Kept;
use super::untrimmed::{Joint, LanePoint, Part, Shape, Untrimmed, filler};
use crate::curve::{CORNER_ANGLE, Link, Segment, extent};
use crate::derive::draft::Draft;
use crate::derive::fit::Source;
use crate::derive::weld::{Gap, Lengths, Shift, Welds};
use crate::error::Result;
use crate::numeric::{angle_between, cos_pi, greater, held, lesser, norm};

/// A gap at a corner is welded over this many arms' lengths on each side.
const SPREAD: f64 = 4.0;

pub(super) struct Trimmed<'a> {
    lane: &'a Untrimmed<'a>,
    parts: Vec<Part>,
    /// The parent's length beside each part, or a filler's own.
    lengths: Vec<f64>,
    welds: Welds,
}

impl<'a> Trimmed<'a> {
    pub fn new(lane: &'a Untrimmed<'a>) -> Self {
        let mut polygon = Polygon::new(lane);
        let kept = polygon.trim();
        let parts = without_slivers(lane, kept_parts(&polygon, &kept));
        let ends: Vec<_> = parts.iter().map(|part| ends(lane, part)).collect();
        let length = |(part, [start, end]): (&Part, &[LanePoint; 2])| match part.shape {
            Shape::Beside(_) => end.sample.distance - start.sample.distance,
            Shape::Filler { segment, .. } => extent(&segment) * (part.to - part.from),
        };
        let all: Vec<_> = parts.iter().zip(&ends).map(length).collect();
        let lengths = Lengths { all: &all, closed: lane.parent.is_closed() };
        let gap = |place: usize| {
            let before = place.checked_sub(1).or(lengths.closed.then(|| parts.len() - 1))?;
            let (end, start) = (&ends[before][1], &ends[place][0]);
            let step = end.step_to(start);
            let size = greater(norm(step), norm(end.arm));
            // With no corner to slow a run, a weld is spread too thinly to be felt.
            let spread = match parts[place].joint.kink < CORNER_ANGLE {
                true => lengths.adjoining(place).map(|length| greater(length, SPREAD * size)),
                false => [SPREAD * size; 2],
            };
            let rounding = end.sample.noise + start.sample.noise;
            let negligible =
                lane.negligible(end.origin, lesser(all[before], all[place])) + 4.0 * rounding;
            (norm(step) > negligible).then_some(Gap { step, spread })
        };
        let welds = Welds::new(lengths, &(0..parts.len()).map(gap).collect::<Vec<_>>());
        Self { lane, parts, lengths: all, welds }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn add_to(&self, draft: &mut Draft) -> Result<()> {
        for (place, (part, &length)) in self.parts.iter().zip(&self.lengths).enumerate() {
            draft.next_kink = part.joint.kink;
            self.add_part(draft, part, length, self.welds.of(place))?;
        }
        let ([start, _], [_, end]) =
            (ends(self.lane, &self.parts[0]), ends(self.lane, &self.parts[self.parts.len() - 1]));
        draft.end_leans = [start, end].map(|end| angle_between(end.direction(), end.tangent));
        Ok(())
    }

    fn add_part(&self, draft: &mut Draft, part: &Part, length: f64, shift: Shift) -> Result<()> {
        let (lane, parent, width) = (self.lane, self.lane.parent, part.to - part.from);
        let start = lane.point(part, part.from);
        let first_distance = start.sample.distance;
        let (span, scale, map_noise) = match part.shape {
            Shape::Filler { segment, centre, distance } if shift.is_none() => {
                let placed =
                    Segment { start: centre + segment.start, end: centre + segment.end, ..segment };
                return draft.push_exact(
                    placed,
                    [part.from, part.to],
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
            let point = lane.point(part, t);
            let is_end = t == part.from || t == part.to;
            let sample = if is_end { point.sample_without_wiggle() } else { point.sample };
            match span {
                Some(_) => shift.apply(sample, sample.distance - first_distance, sample.speed),
                None => shift.apply(sample, (t - part.from) / width * length, length / width),
            }
        };
        let parameter = |along: f64| match span {
            Some(span) => parent.parameter(first_distance + along) - span.index as f64,
            None => part.from + along / length * width,
        };
        let source = Source { origin: start.origin, scale, parent: 0, map_noise, sample: &sample };
        let mut from = part.from;
        for to in shift.breaks(length).into_iter().map(parameter).chain([part.to]) {
            let to = held(to, from, part.to);
            if to > from {
                source.fit(draft, std::mem::replace(&mut from, to), to)?;
            }
        }
        Ok(())
    }
}

fn ends(lane: &Untrimmed, part: &Part) -> [LanePoint; 2] {
    [part.from, part.to].map(|t| lane.point(part, t))
}

/// The kept stretches as parts. A closed lane's start at the first that is past the parent's seam.
fn kept_parts(polygon: &Polygon, kept: &[Kept]) -> Vec<Part> {
    let (lane, mut parts) = (polygon.lane, Vec::<(isize, Part)>::new());
    for (place, own) in kept.iter().enumerate() {
        let [(first, from), (last, to)] = [own.from, own.to].map(|place| polygon.locate(place));
        let mut joint = Joint::default();
        if let Some(before) = place.checked_sub(1).map(|before| kept[before].to) {
            match own.is_apart {
                true => {
                    parts.push((polygon.lap(before.edge), way_round(polygon, before, own.from)))
                }
                false => joint.kink = trimmed_kink(polygon, before, own.from),
            }
        }
        for vertex in
            (first..=last).filter(|&vertex| vertex == first || polygon.is_joint(vertex - 1))
        {
            let part = lane.parts[polygon.vertex(vertex).part];
            parts.push((
                polygon.lap(vertex),
                if vertex == first { Part { from, joint, ..part } } else { part },
            ));
        }
        if let Some((_, part)) = parts.last_mut() {
            part.to = to;
        }
    }
    if polygon.is_closed() && parts.len() > 1 {
        // The walk began inside a part, whose two halves are put back together.
        let (_, first) = parts.remove(0);
        let (first_lap, last) = (polygon.lap(polygon.locate(kept[0].from).0), parts.len() - 1);
        parts[last].1.to = first.to;
        let seam = parts.partition_point(|&(lap, _)| lap == first_lap);
        parts.rotate_left(seam);
    }
    parts.into_iter().map(|(_, part)| part).collect()
}

/// The turn that trimming leaves between two places, less what only offsetting adds to it.
fn trimmed_kink(polygon: &Polygon, exit: Place, entry: Place) -> f64 {
    let turn = |edge: isize| match polygon.is_joint(edge) {
        true => polygon.lane.parts[polygon.vertex(edge + 1).part].joint.kink,
        false if polygon.is_backward(edge) => PI,
        false => 0.0,
    };
    let [leaving, arriving] = [exit, entry].map(|place| polygon.point(place).tangent);
    lesser(angle_between(leaving, arriving), (exit.edge..=entry.edge).map(turn).sum())
}

/// A cubic from one end of a loop that never crosses to its other end. It is close to an arc.
fn way_round(polygon: &Polygon, exit: Place, entry: Place) -> Part {
    let [leaving, arriving] = [exit, entry].map(|place| polygon.point(place));
    let (step, angle) =
        (leaving.step_to(&arriving), angle_between(leaving.direction(), arriving.direction()));
    let cosine = cos_pi(0.25 * angle / PI);
    let [leave, arrive] =
        [leaving, arriving].map(|end| end.direction() * (norm(step) / (cosine * cosine)));
    let form = Segment::hermite(leaving.arm, leaving.arm + step, leave, arrive).form;
    filler(&leaving, leaving.arm, form, Joint::default())
}

/// Leaves out each part that is too short to have a direction. Its kink passes to the next.
fn without_slivers(lane: &Untrimmed, mut parts: Vec<Part>) -> Vec<Part> {
    let mut kink = 0.0;
    parts.retain_mut(|part| {
        let [start, end] = ends(lane, part);
        let middle = lane.point(part, part.from.midpoint(part.to));
        let length = norm(start.step_to(&middle)) + norm(middle.step_to(&end));
        let is_kept = length > start.sample.noise + end.sample.noise;
        part.joint.kink = greater(part.joint.kink, kink);
        kink = if is_kept { 0.0 } else { part.joint.kink };
        is_kept
    });
    if let Some(first) = parts.first_mut() {
        first.joint.kink = greater(first.joint.kink, kink);
    }
    parts
}
