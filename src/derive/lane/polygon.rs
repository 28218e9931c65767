//! A polygon drawn along the untrimmed lane, with a vertex wherever that turns backwards.

use std::f64::consts::PI;

use glam::DVec3;

use super::untrimmed::{LanePoint, Section, Shape, Untrimmed};
use crate::curve::CORNER_ANGLE;
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::{angle_between, norm};

/// An advance that is not above this is rounding, and the lane there does not go forwards.
const LEAST_ADVANCE: f64 = 1e-9;
/// The most that the parent's tangent turns along an edge, in radians.
const MOST_TURN: f64 = 0.1;
/// The edges that a curved section starts with: enough to see each bend of a polynomial.
const FIRST_EDGES: u32 = 8;
/// No edge is halved below this share of its section.
const NARROWEST: f64 = 1e-9;
/// A local least of the advance is sought between vertices if it is seen to be under this.
const TIGHT: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub section: usize,
    pub t: f64,
    pub position: DVec3,
    pub arm: DVec3,
    pub tangent: DVec3,
    /// The parent's distance.
    pub distance: f64,
    /// The polygon's own length up to here.
    pub along: f64,
    /// Whether the edge from here to the next vertex runs backwards.
    pub backward: bool,
}

/// A share of the way along one edge.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Place {
    pub edge: isize,
    pub share: f64,
}

impl Place {
    pub fn start_of(edge: isize) -> Self {
        Self { edge, share: 0.0 }
    }

    pub fn end_of(edge: isize) -> Self {
        Self { edge, share: 1.0 }
    }
}

/// Edge i runs from vertex i to the next. An edge between two sections has no t of its own. On a
/// closed lane, numbers run on past the seam in both directions.
pub(super) struct Polygon<'a> {
    pub lane: &'a Untrimmed<'a>,
    vertices: List<Vertex>,
    /// Its length in one lap.
    perimeter: f64,
}

impl<'a> Polygon<'a> {
    pub fn new(lane: &'a Untrimmed<'a>) -> Result<Self, OutOfMemory> {
        let (mut vertices, mut samples) = (List::<Vertex>::new(), List::new());
        for (number, section) in lane.sections.iter().enumerate() {
            sample_section(lane, section, &mut samples)?;
            let next_joint = lane.sections[(number + 1) % lane.sections.len()].joint;
            for (place, (t, point)) in samples.iter().enumerate() {
                let position = point.relative_to(DVec3::ZERO);
                let along =
                    vertices.last().map_or(0.0, |last| last.along + norm(position - last.position));
                let backward = match samples.get(place + 1) {
                    Some((_, next)) => is_backward(point) || is_backward(next),
                    None => next_joint.overlaps,
                };
                let LanePoint { arm, tangent, sample, .. } = *point;
                let (section, t, distance) = (number, *t, sample.distance);
                vertices.push(Vertex {
                    section,
                    t,
                    position,
                    arm,
                    tangent,
                    distance,
                    along,
                    backward,
                })?;
            }
        }
        mark_connections(lane, &mut vertices);
        let count = vertices.len();
        let (first, last) = (vertices[0], vertices[count - 1]);
        Ok(Self { lane, vertices, perimeter: last.along + norm(first.position - last.position) })
    }

    pub fn is_closed(&self) -> bool {
        self.lane.parent.is_closed()
    }

    /// The number of edges in one lap.
    pub fn edges(&self) -> isize {
        self.vertices.len() as isize - isize::from(!self.is_closed())
    }

    pub fn lap(&self, index: isize) -> isize {
        index.div_euclid(self.vertices.len() as isize)
    }

    pub fn vertex(&self, index: isize) -> &Vertex {
        &self.vertices[index.rem_euclid(self.vertices.len() as isize) as usize]
    }

    pub fn is_backward(&self, edge: isize) -> bool {
        self.vertex(edge).backward
    }

    /// Whether an edge runs forwards, and has a t of its own.
    pub fn is_forward(&self, edge: isize) -> bool {
        !self.is_backward(edge) && !self.is_joint(edge)
    }

    /// The first and last edges that run forwards.
    pub fn outer_forward_edges(&self) -> Option<[isize; 2]> {
        let forward = |&edge: &isize| self.is_forward(edge);
        Some([(0..self.edges()).find(forward)?, (0..self.edges()).rfind(forward)?])
    }

    pub fn is_joint(&self, edge: isize) -> bool {
        self.vertex(edge).section != self.vertex(edge + 1).section
            || self.lap(edge) != self.lap(edge + 1)
    }

    /// The kinks between two places, added up. A bend that runs backwards counts as half a circle.
    pub fn turn_between(&self, [from, to]: [Place; 2]) -> f64 {
        let turn = |edge: isize| match self.is_joint(edge) {
            true => self.lane.sections[self.vertex(edge + 1).section].joint.kink,
            false if self.is_backward(edge) => PI,
            false => 0.0,
        };
        (from.edge..=to.edge).map(turn).sum()
    }

    /// The parent's distance at a vertex, counting laps.
    pub fn distance(&self, index: isize) -> f64 {
        self.vertex(index).distance + self.lap(index) as f64 * self.lane.parent.length()
    }

    /// The polygon's length up to a vertex, counting laps.
    pub fn along(&self, index: isize) -> f64 {
        self.vertex(index).along + self.lap(index) as f64 * self.perimeter
    }

    /// The vertex whose section a place is in, and its t there.
    pub fn locate(&self, Place { edge, share }: Place) -> (isize, f64) {
        let (from, to) = (self.vertex(edge).t, self.vertex(edge + 1).t);
        match (self.is_joint(edge), share < 1.0) {
            (_, false) => (edge + 1, to),
            (true, true) => (edge, from),
            (false, true) => (edge, from + share * (to - from)),
        }
    }

    /// The exact lane at a place.
    pub fn point(&self, place: Place) -> LanePoint {
        let (vertex, t) = self.locate(place);
        self.lane.point(&self.lane.sections[self.vertex(vertex).section], t)
    }

    /// The vertex that the polygon would have at a place.
    pub fn vertex_at(&self, place: Place) -> Vertex {
        let (point, start) = (self.point(place), self.vertex(place.edge));
        let (position, t) = (point.relative_to(DVec3::ZERO), self.locate(place).1);
        let along = start.along + norm(position - start.position);
        let LanePoint { arm, tangent, sample, .. } = point;
        Vertex { t, position, arm, tangent, distance: sample.distance, along, ..*start }
    }

    /// Adds a vertex at each place, but only one to an edge. Those edges have a t of their own.
    pub fn split(&mut self, places: &mut [Place]) -> Result<(), OutOfMemory> {
        let count = self.vertices.len();
        places.iter_mut().for_each(|place| place.edge = place.edge.rem_euclid(count as isize));
        places.sort_unstable_by_key(|place| (place.edge, place.share.to_bits()));
        let (mut vertices, mut copied) = (List::with_capacity(count + places.len())?, 0);
        for on_edge in places.chunk_by(|a, b| a.edge == b.edge) {
            let end = on_edge[0].edge as usize + 1;
            vertices.extend_from_slice(&self.vertices[std::mem::replace(&mut copied, end)..end])?;
            vertices.push(self.vertex_at(on_edge[0]))?;
        }
        vertices.extend_from_slice(&self.vertices[copied..])?;
        self.vertices = vertices;
        Ok(())
    }

    /// The vertex furthest from `from`, towards `limit`, whose `measure` is within `gap` of its own.
    /// It moves at least one, and by powers of two.
    pub fn skip(
        &self,
        from: isize,
        limit: isize,
        gap: f64,
        measure: impl Fn(isize) -> f64,
    ) -> isize {
        let (mut stride, start) = (if limit < from { -1_isize } else { 1 }, measure(from));
        while (2 * stride).abs() <= (limit - from).abs()
            && (measure(from + 2 * stride) - start).abs() < gap
        {
            stride *= 2;
        }
        from + stride
    }
}

/// A joint is no way forwards if it leads to or from a backward edge, nor is a mitre between two.
fn mark_connections(lane: &Untrimmed, vertices: &mut [Vertex]) {
    let count = vertices.len();
    let is_beside =
        |vertex: &Vertex| matches!(lane.sections[vertex.section].shape, Shape::Beside(_));
    for first in 2..count {
        if is_beside(&vertices[first]) || !is_beside(&vertices[first - 1]) {
            continue;
        }
        let end = (first..count).find(|&next| is_beside(&vertices[next])).unwrap_or(count);
        let turn = angle_between(vertices[first - 1].tangent, vertices[end % count].tangent);
        if turn < CORNER_ANGLE && vertices[first - 2].backward && vertices[end % count].backward {
            vertices[first..end].iter_mut().for_each(|vertex| vertex.backward = true);
        }
    }
    for edge in 0..count {
        let [before, after] = [edge + count - 1, edge + 1].map(|other| vertices[other % count]);
        let is_joint = after.section != vertices[edge].section || edge + 1 == count;
        vertices[edge].backward |= is_joint && (before.backward || after.backward);
    }
}

fn is_backward(point: &LanePoint) -> bool {
    point.advance <= LEAST_ADVANCE
}

/// Sets `samples` to the section's vertices, as their t and their point.
fn sample_section(
    lane: &Untrimmed,
    section: &Section,
    samples: &mut List<(f64, LanePoint)>,
) -> Result<(), OutOfMemory> {
    let (at, width) = (|t: f64| (t, lane.point(section, t)), section.to - section.from);
    let edges = match section.shape {
        Shape::Beside(span) if lane.span(span).straight.is_none() => FIRST_EDGES,
        _ => 2,
    };
    samples.clear();
    samples.push(at(section.from))?;
    let mut ahead = (0..edges)
        .map(|rest| at(section.to - width * f64::from(rest) / f64::from(edges)))
        .collect_list()?;
    while let Some(&next @ (to, ref point)) = ahead.last() {
        let (from, last) = &samples[samples.len() - 1];
        if last.tangent.distance(point.tangent) > MOST_TURN && to - from > NARROWEST * width {
            ahead.push(at(from.midpoint(to)))?;
        } else {
            samples.push(next)?;
            ahead.pop();
        }
    }

    // A bend may be too tight only between two samples.
    let count = samples.len();
    for place in 0..count {
        let [before, own, after] =
            [place.saturating_sub(1), place, (place + 1).min(count - 1)].map(|near| samples[near]);
        let advance = own.1.advance;
        let is_least = advance <= before.1.advance && advance <= after.1.advance;
        if is_least && advance < TIGHT && !is_backward(&own.1) {
            samples.extend(backward_between(before.0, after.0, at))?;
        }
    }
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

    for place in 1..samples.len() {
        let [mut backward, mut forward] = [samples[place - 1], samples[place]];
        if is_backward(&backward.1) == is_backward(&forward.1) {
            continue;
        }
        if is_backward(&forward.1) {
            (backward, forward) = (forward, backward);
        }
        while (backward.0 - forward.0).abs() > f64::EPSILON {
            let middle = at(backward.0.midpoint(forward.0));
            *(if is_backward(&middle.1) { &mut backward } else { &mut forward }) = middle;
        }
        samples.push(forward)?;
    }
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    samples.dedup_by(|later, earlier| later.0 == earlier.0);
    Ok(())
}

/// A backward sample at the one least advance between two values of t, by golden-section search.
fn backward_between(
    mut from: f64,
    mut to: f64,
    at: impl Fn(f64) -> (f64, LanePoint),
) -> Option<(f64, LanePoint)> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let mut inner = at(from + GOLDEN * (to - from));
    for _ in 0..32 {
        if is_backward(&inner.1) {
            return Some(inner);
        }
        // The ends swap so that the inner sample is always nearer to `to`.
        let other = at(to + GOLDEN * (from - to));
        if other.1.advance < inner.1.advance {
            (to, inner) = (inner.0, other);
        } else {
            (from, to) = (to, other.0);
        }
    }
    None
}
