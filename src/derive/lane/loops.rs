//! How far each loop of an untrimmed lane reaches.
//!
//! A loop is a run of backward edges, with the stretch on either side that is nearer to the parent
//! than its offset (the local invalid loop of Choi and Park, 1999). Only a crossing in it is
//! trimmed, so the lane of a figure of eight still crosses itself.

use std::ops::Range;

use glam::DVec3;

use super::polygon::{Place, Polygon, Vertex};
use super::untrimmed::{LEAST_LEVEL, Shape};
use crate::memory::{List, OutOfMemory};
use crate::numeric::{greater, held, lesser, norm, unit};

/// The most stretches of the parent that one vertex is compared with.
const MOST_COMPARED: usize = 512;
/// What a length from the parent's table is multiplied by, to cover that table's usual error.
const LENGTH_MARGIN: f64 = 1.0 + 1e-6;
/// The share of its offset by which a clear vertex may be too near the parent.
const ROUNDING: f64 = 1e-9;
/// The most vertices by which a loop's crossing is sought beyond it.
const MOST_MARGIN: isize = 64;
/// How often an edge is halved in search of a clear place.
const MOST_HALVINGS: u32 = 20;
/// Almost a half. With round numbers, an exact one often lands on the very limit of what is clear.
const UNEVEN: f64 = 0.472_136;

#[derive(Clone)]
pub(super) struct Loop {
    /// From its first backward edge to its last.
    pub backward: Range<isize>,
    /// Its vertices that are on a backward edge or too near the parent.
    pub first: isize,
    pub last: isize,
    /// The unit vector along which it is seen to cross itself.
    pub normal: DVec3,
    /// The longest arm in it.
    pub reach: f64,
}

impl Loop {
    /// A vector as seen along the normal.
    pub fn flat(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.normal)
    }

    /// How far a vertex stands beside the parent as seen along the normal, with the side as its sign.
    pub fn offset(&self, vertex: &Vertex) -> f64 {
        unit(self.normal.cross(vertex.tangent)).map_or(0.0, |side| side.dot(vertex.arm))
    }

    fn absorb(&mut self, other: &Self) {
        self.backward = self.backward.start.min(other.backward.start)
            ..self.backward.end.max(other.backward.end);
        (self.first, self.last) = (self.first.min(other.first), self.last.max(other.last));
        self.reach = greater(self.reach, other.reach);
    }
}

impl Polygon<'_> {
    /// The loops among `edges`, in order. These begin and end with a forward edge, or are one lap
    /// from a forward edge. A loop may pass them only on a closed lane, by less than a lap.
    pub fn loops(&self, edges: Range<isize>) -> Result<List<Loop>, OutOfMemory> {
        let spare = if self.is_closed() { self.edges() } else { 0 };
        let bounds = [edges.start - spare, edges.end + spare];
        let (mut loops, mut next) = (List::<Loop>::new(), edges.start);
        while let Some(start) = (next..edges.end).find(|&edge| self.is_backward(edge)) {
            let mut found = self.backward_run(start, bounds[1]);
            while found.last - found.first < self.edges() {
                if let Some(earlier) = loops.last().filter(|other| other.last + 1 >= found.first) {
                    found.absorb(earlier);
                    loops.pop();
                } else if found.last < bounds[1] && self.is_backward(found.last) {
                    found.absorb(&self.backward_run(found.last, bounds[1]));
                } else if found.first > bounds[0]
                    && self.is_in_loop(found.first - 1, &found, bounds)
                {
                    found.first -= 1;
                } else if found.last < bounds[1] && self.is_in_loop(found.last + 1, &found, bounds)
                {
                    found.last += 1;
                } else {
                    break;
                }
            }
            next = found.last;
            loops.push(found)?;
        }
        Ok(loops)
    }

    /// The vertices in which a loop's crossing is sought. A shallow overlap is hard to see, so they
    /// reach a little beyond it.
    pub fn with_margin(&self, found: &Loop, bounds: [isize; 2]) -> [isize; 2] {
        [(found.first, -1), (found.last, 1)].map(|(end, way)| {
            let further = (1..MOST_MARGIN).map(|step| end + way * step);
            // An arc round a corner covers none of the parent, so the lane's length counts too.
            let is_near = |&vertex: &isize| {
                (self.distance(vertex) - self.distance(end)).abs() < found.reach
                    && (self.along(vertex) - self.along(end)).abs() < found.reach
            };
            (end + way * (1 + further.take_while(is_near).count() as isize))
                .clamp(bounds[0], bounds[1])
        })
    }

    fn backward_run(&self, start: isize, limit: isize) -> Loop {
        let end = (start..limit).find(|&edge| !self.is_backward(edge)).unwrap_or(limit);
        let up = self.lane.up;
        let (mut axis, mut reach, mut whole, mut from_above) = (DVec3::ZERO, 0.0, 0.0, 0.0);
        for edge in start..end {
            let (from, to) = (self.vertex(edge), self.vertex(edge + 1));
            let (turn, arm) = (to.tangent - from.tangent, from.arm + to.arm);
            (axis, reach) = (axis + from.tangent.cross(to.tangent), greater(norm(from.arm), reach));
            whole += arm.dot(turn);
            if from.tangent.reject_from_normalized(up).length_squared() > LEAST_LEVEL {
                from_above += arm.dot(turn.reject_from_normalized(up));
            }
        }
        // A road's loop is seen from above. Any other is seen along the axis of its turn.
        let normal = unit(axis).filter(|_| from_above < 0.5 * whole).unwrap_or(up);
        Loop { backward: start..end, first: start, last: end, normal, reach }
    }

    /// Whether a vertex beside a loop is on a backward edge, or too near the parent thereabouts.
    fn is_in_loop(&self, vertex: isize, found: &Loop, bounds: [isize; 2]) -> bool {
        self.is_backward(vertex.min(bounds[1] - 1)) || self.is_too_near(vertex, found, bounds)
    }

    /// Whether a vertex is nearer than its offset to the parent in the loop, or on its far side.
    pub fn is_too_near(&self, vertex: isize, found: &Loop, bounds: [isize; 2]) -> bool {
        // The vertex may be a long edge away, and the loop would reach that far if it took it in.
        let (first, last) = (found.first.min(vertex), found.last.max(vertex));
        let (own, found) = (self.vertex(vertex), &Loop { first, last, ..found.clone() });
        let near = match vertex < found.backward.end {
            true => self.near_edge(own, found, found.backward.start.max(vertex), bounds[1]),
            false => self.near_edge(own, found, found.backward.end, bounds[0]),
        };
        near.is_some()
    }

    /// Whether a place among a loop's backward edges is no nearer to the parent than its offset.
    pub fn is_clear(&self, place: Place, found: &Loop, bounds: [isize; 2]) -> bool {
        self.obstacle(&self.vertex_at(place), place.edge, found, bounds).is_none()
    }

    /// An edge beside which the parent is nearer to a vertex on `edge` than its offset.
    fn obstacle(
        &self,
        own: &Vertex,
        edge: isize,
        found: &Loop,
        bounds: [isize; 2],
    ) -> Option<isize> {
        bounds.into_iter().find_map(|limit| self.near_edge(own, found, edge, limit))
    }

    /// To `point` from the nearest place on the parent, among the edges around `edge`. It is
    /// reversed if the point has passed through the parent.
    fn way_from_obstacle(
        &self,
        point: DVec3,
        edge: isize,
        found: &Loop,
        bounds: [isize; 2],
    ) -> DVec3 {
        let mut shortest = self.way_from_parent(point, edge, found).unwrap_or_default();
        for way in [-1, 1] {
            let others = (1..MOST_MARGIN).map(|step| edge + way * step);
            let others = others.take_while(|other| (bounds[0]..bounds[1]).contains(other));
            for away in others.filter_map(|other| self.way_from_parent(point, other, found)) {
                if norm(away) >= norm(shortest) {
                    break;
                }
                shortest = away;
            }
        }
        let arm = found.flat(self.vertex(edge).arm + self.vertex(edge + 1).arm);
        unit(shortest).map_or(arm, |away| away * away.dot(arm).signum())
    }

    /// A clear place on each edge in a loop that has one, though both its ends are too near the
    /// parent. Such a place is behind a narrow neck, or is all that is left in a thin triangle.
    pub fn clear_places(&self) -> Result<List<Place>, OutOfMemory> {
        let mut places = List::new();
        let Some([first, last]) = self.outer_forward_edges() else { return Ok(places) };
        let (end, spare) = match self.is_closed() {
            true => (first + self.edges(), self.edges()),
            false => (last + 1, 0),
        };
        let bounds = [first - spare, end + spare];
        for found in &self.loops(first..end)? {
            let edges = (found.first..found.last).filter(|&edge| self.is_forward(edge));
            places.extend(edges.filter_map(|edge| self.clear_place_on(edge, found, bounds)))?;
        }
        Ok(places)
    }

    /// Bisects an edge. The half that leads away from each obstacle is the one that may be clear.
    fn clear_place_on(&self, edge: isize, found: &Loop, bounds: [isize; 2]) -> Option<Place> {
        let is_behind = |share: f64| {
            // A place that only touches the limit of what is clear is no stretch of lane.
            let mut own = self.vertex_at(Place { edge, share });
            own.position += own.arm * (2.0 * ROUNDING);
            let other = self.obstacle(&own, edge, found, bounds)?;
            Some(self.way_from_obstacle(own.position, other, found, bounds).dot(own.tangent) > 0.0)
        };
        let (mut from, mut to) = (0.0, 1.0);
        if is_behind(to) == Some(true) || is_behind(from) == Some(false) {
            return None;
        }
        for _ in 0..MOST_HALVINGS {
            let place = Place { edge, share: from + UNEVEN * (to - from) };
            let Some(is_behind) = is_behind(place.share) else { return Some(place) };
            *(if is_behind { &mut from } else { &mut to }) = place.share;
        }
        None
    }

    /// Searches the parent from beside vertex `other` towards `limit`, as far as the loop could
    /// reach, for an edge beside which it is too near.
    fn near_edge(
        &self,
        own: &Vertex,
        found: &Loop,
        mut other: isize,
        limit: isize,
    ) -> Option<isize> {
        let range =
            2.0 * (self.distance(found.last) - self.distance(found.first)) + 4.0 * found.reach;
        let (distance, offset) = (self.distance(other), found.offset(own).abs());
        let rounding = ROUNDING * offset + 8.0 * f64::EPSILON * norm(own.position);
        let (way, mut stride) = ((limit - other).signum(), 1);
        for _ in 0..MOST_COMPARED {
            if other == limit || (self.distance(other) - distance).abs() > range {
                break;
            }
            stride = stride.min((limit - other).abs());
            let next = other + way * stride;
            if stride == 1 {
                let allowed = lesser(offset, found.offset(self.vertex(other)).abs()) - rounding;
                let away = self.way_from_parent(own.position, other.min(next), found);
                if away.is_some_and(|away| norm(away) < allowed) {
                    return Some(other.min(next));
                }
            } else if self.least_gap(own.position, [other, next], found) < offset - rounding {
                stride /= 2;
                continue;
            }
            (other, stride) = (next, 2 * stride);
        }
        None
    }

    /// A lower bound on the way from `point` to the parent between two vertices, as seen along a
    /// loop's normal. A curve lies in the ellipse that has its ends as foci and its length as major
    /// axis, so it is within half the minor axis of its chord.
    fn least_gap(&self, point: DVec3, ends: [isize; 2], found: &Loop) -> f64 {
        let [start, end] = ends.map(|end| self.vertex(end).position - self.vertex(end).arm);
        let length = (self.distance(ends[1]) - self.distance(ends[0])).abs() * LENGTH_MARGIN;
        let span = norm(end - start);
        let minor_axis = greater(length - span, 0.0).sqrt() * (length + span).sqrt();
        let (chord, away) = (found.flat(end - start), found.flat(point - start));
        let along = unit(chord).unwrap_or_default();
        norm(away - along * held(away.dot(along), 0.0, norm(chord))) - 0.5 * minor_axis
    }

    /// To `point` from the parent beside an edge, as seen along a loop's normal. It is never too short.
    fn way_from_parent(&self, point: DVec3, edge: isize, found: &Loop) -> Option<DVec3> {
        let (from, to) = (self.vertex(edge), self.vertex(edge + 1));
        let (Shape::Beside(span), false) =
            (self.lane.sections[from.section].shape, self.is_joint(edge))
        else {
            return None;
        };
        let (segment, mut t) = (&self.lane.span(span).segment, from.t.midpoint(to.t));
        let away = |t: f64| found.flat(point - segment.start - segment.offset(t));
        for _ in 0..3 {
            let [_, velocity, acceleration] = segment.derivatives(t).map(|own| found.flat(own));
            let Some(direction) = unit(velocity) else { break };
            // Without the bend, the steps fall short inside it and a narrow overlap goes unseen.
            let speed = norm(velocity);
            let rate = greater(speed - away(t).dot(acceleration / speed), 0.01 * speed);
            t = held(t + away(t).dot(direction) / rate, from.t, to.t);
        }
        Some(away(t))
    }
}
