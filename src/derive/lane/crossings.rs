//! Finds where a lane leaves one loop, and where it carries on.

use std::iter::successors;

use glam::DVec3;

use super::loops::Loop;
use super::polygon::{Place, Polygon};
use super::untrimmed::LanePoint;
use crate::curve::CORNER_ANGLE;
use crate::numeric::{gain, greater, held, lesser, norm, root, unit};

/// Two ends that do not cross are mitred if the cosine between them is above this.
const MITRED: f64 = 0.5;
/// The most crossings of the polygon that are tried on the exact lane, for one loop.
const MOST_CANDIDATES: usize = 4;
/// Two ends point the same way if the cosine between them is above this.
const PARALLEL: f64 = 0.9;
/// The widest miss that is welded, as a share of the offset and of the tolerance.
const WIDEST_MISS: [f64; 2] = [1e-5, 0.01];

pub(super) struct Crossings<'a> {
    polygon: &'a Polygon<'a>,
    found: &'a Loop,
    /// The first and last vertices that are near enough to the loop to count.
    bounds: [isize; 2],
}

impl<'a> Crossings<'a> {
    /// `bounds` are the lane's first and last vertices.
    pub fn new(polygon: &'a Polygon<'a>, found: &'a Loop, bounds: [isize; 2]) -> Self {
        Self { polygon, found, bounds: polygon.with_margin(found, bounds) }
    }

    /// Where the forward edges that lead on from `from` cross the lane beyond the backward edge `cusp`.
    pub fn crossing(&self, from: Place, cusp: isize) -> Option<[Place; 2]> {
        let first = self.first_crossing(from, cusp)?;
        // Edges are chords, so they may cross a stretch that the exact lane only passes close to,
        // and miss the later one that it does cross.
        let next = |&[exit, entry]: &[Place; 2]| {
            let cusp = (entry.edge..self.bounds[1]).find(|&edge| self.polygon.is_backward(edge))?;
            self.first_crossing(from, cusp).or_else(|| Some([exit, self.after(cusp)?]))
        };
        let mut candidates = successors(Some(first), next).take(MOST_CANDIDATES);
        Some(
            candidates
                .find_map(|ends| self.crossing_near(ends))
                .unwrap_or_else(|| self.mitre(first)),
        )
    }

    /// Where an open lane starts (0) or ends (1), if the loop swallows that one of its `ends`. Such
    /// a loop has no crossing, so the lane ends where it comes within its offset of the parent's end.
    pub fn open_end(&self, ends: [isize; 2], end: usize) -> Option<Place> {
        let (polygon, found, vertex) = (self.polygon, self.found, self.polygon.vertex(ends[end]));
        if !(found.first..=found.last).contains(&ends[end])
            || !polygon.is_too_near(ends[end], found, ends)
        {
            return None;
        }
        let past_cap = |point: &LanePoint| {
            let away = found.flat(point.relative_to(vertex.position - vertex.arm));
            (norm(away) - found.offset(vertex).abs(), unit(away).unwrap_or_default())
        };
        let (way, near) = [(1, 0.0), (-1, 1.0)][end];
        let (outer, inner) = [
            (found.backward.start, found.backward.end),
            (found.backward.end - 1, found.backward.start - 1),
        ][end];
        let is_in_cap =
            |edge: isize, share: f64| past_cap(&polygon.point(Place { edge, share })).0 < 0.0;
        let edges = successors(Some(outer), |edge| Some(edge + way));
        let exits = edges
            .take_while(|edge| (self.bounds[0]..self.bounds[1]).contains(edge))
            .filter(|&edge| {
                !polygon.is_backward(edge) && is_in_cap(edge, near) && !is_in_cap(edge, 1.0 - near)
            });
        let slide = |edge: isize| self.slide(Place { edge, share: near }, way, past_cap);
        let mut exits = exits.map(slide);
        Some(
            exits
                .find(|&place| polygon.is_clear(place, found, ends))
                .unwrap_or_else(|| slide(inner)),
        )
    }

    /// Where the forward edges from `from` first cross one in the loop that is beyond `cusp`.
    fn first_crossing(&self, from: Place, cusp: isize) -> Option<[Place; 2]> {
        let polygon = self.polygon;
        let [first, last] = self.bounds;
        let (side, gain) =
            (self.found.offset(polygon.vertex(cusp)).signum(), gain(self.found.reach));
        let cross = |a: DVec3, b: DVec3| (a * gain).cross(b * gain).dot(self.found.normal) * side;
        let chord = |edge: isize| polygon.vertex(edge + 1).position - polygon.vertex(edge).position;
        let mut edges = (first.max(from.edge)..cusp).take_while(|&edge| !polygon.is_backward(edge));
        edges.find_map(|edge| {
            let (start, own) = (polygon.vertex(edge).position, chord(edge));
            let least = if edge == from.edge { from.share - 1e-6 } else { 0.0 };
            let (mut best, mut other) = (None::<[Place; 2]>, cusp + 1);
            // A lap on, the lane comes back to this edge's start, which is no crossing.
            let last =
                if polygon.is_closed() { last.min(edge + polygon.edges() - 2) } else { last };
            while other < last {
                let apart = polygon.vertex(other).position - start;
                // Only a crossing that turns towards the lane's own side leads out of the loop.
                let area = cross(own, chord(other));
                if area > 0.0 && !polygon.is_backward(other) {
                    let (share, other_share) =
                        (cross(apart, chord(other)) / area, cross(apart, own) / area);
                    let most = best.map_or(1.0, |[best, _]| best.share);
                    if (least..=most).contains(&share) && (0.0..=1.0).contains(&other_share) {
                        let share = held(share, 0.0, 1.0);
                        best = Some([
                            Place { edge, share },
                            Place { edge: other, share: other_share },
                        ]);
                    }
                }
                let clearance = norm(self.found.flat(apart)) - norm(own);
                other = polygon.skip(other, last, clearance, |vertex| polygon.along(vertex));
            }
            best
        })
    }

    /// The exit and the entry of a loop whose edges do not cross, and whether they stay apart. A
    /// thin loop does cross, unseen. A turn of half a circle or more may not.
    pub fn without_crossing(&self, cusp: isize) -> ([Place; 2], bool) {
        let polygon = self.polygon;
        let next = self.after(cusp).unwrap_or(Place::start_of(self.bounds[1]));
        let cusps = [Place::end_of(cusp - 1), next];
        let mitre = self.mitre(cusps);
        let [leaving, arriving] = cusps.map(|place| polygon.point(place));
        // The ends of a thin loop overlap. Those of a loop of almost a full circle fall short.
        let step = self.found.flat(leaving.step_to(&arriving));
        let falls_short = norm(step) > CORNER_ANGLE * self.found.reach
            && [leaving, arriving].iter().all(|end| step.dot(end.tangent) > MITRED * norm(step));
        let is_mitred = leaving.tangent.dot(arriving.tangent) > MITRED && !falls_short;
        match self.exact_crossing(mitre).or(is_mitred.then_some(mitre)) {
            Some(meeting) => (meeting, false),
            None => (cusps, true),
        }
    }

    /// Where the lane next goes forwards after the backward edge `cusp`.
    fn after(&self, cusp: isize) -> Option<Place> {
        (cusp..self.bounds[1]).find(|&edge| !self.polygon.is_backward(edge)).map(Place::start_of)
    }

    /// Where two ends that nearly meet cross, or else their mitre.
    pub fn meeting(&self, ends: [Place; 2]) -> [Place; 2] {
        self.crossing_near(ends).unwrap_or_else(|| self.mitre(ends))
    }

    fn crossing_near(&self, ends: [Place; 2]) -> Option<[Place; 2]> {
        self.exact_crossing(self.mitre(ends)).or_else(|| self.exact_crossing(ends))
    }

    /// How far a weld of two ends would move the lane off its line. What `docs/derived.md` calls a
    /// blend or a mitre does not count, as those are part of the exact lane.
    pub fn miss(&self, ends: [Place; 2]) -> f64 {
        let [leaving, arriving] = ends.map(|place| self.polygon.point(place));
        let (step, reach) = (leaving.step_to(&arriving), self.found.reach);
        let gap = norm(self.found.flat(step));
        if self.polygon.turn_between(ends) < CORNER_ANGLE {
            0.0
        } else if self.found.normal == self.polygon.lane.up {
            if gap > leaving.sample.noise + arriving.sample.noise { gap } else { 0.0 }
        } else {
            // Any other loop is twisted in space, and need not cross in any view.
            if gap > CORNER_ANGLE * reach || norm(step) > reach { norm(step) } else { 0.0 }
        }
    }

    /// Whether two ends are too far apart to be welded.
    pub fn is_wide(&self, ends: [Place; 2]) -> bool {
        let tolerance = self.polygon.lane.parent.options().tolerance.unwrap_or(f64::INFINITY);
        self.miss(ends) > lesser(WIDEST_MISS[0] * self.found.reach, WIDEST_MISS[1] * tolerance)
    }

    /// Cuts back two ends that point the same way, until a curve between them runs forwards. An S
    /// that is g wide and the root of g r long bends about as tightly as a radius of r / 6.
    pub fn opened(&self, ends: [Place; 2]) -> [Place; 2] {
        let [leaving, arriving] = ends.map(|place| self.polygon.point(place).tangent);
        if leaving.dot(arriving) <= PARALLEL {
            return ends;
        }
        let gap = self.miss(ends);
        self.cut_back(ends, greater(gap, gap.sqrt() * self.found.reach.sqrt()))
    }

    /// Cuts two overlapping ends back to the plane that bisects them.
    fn mitre(&self, ends: [Place; 2]) -> [Place; 2] {
        self.cut_back(ends, 0.0)
    }

    /// Cuts two ends back alike, until the second is at least `room` ahead of the first.
    fn cut_back(&self, ends: [Place; 2], room: f64) -> [Place; 2] {
        let [leaving, arriving] = ends.map(|place| self.polygon.point(place));
        let Some(ahead) = unit(self.found.flat(leaving.tangent + arriving.tangent)) else {
            return ends;
        };
        let step = leaving.step_to(&arriving).dot(ahead);
        if step >= room {
            return ends;
        }
        [(ends[0], step - room), (ends[1], step + room)]
            .map(|(place, twice)| self.slide_to_plane(place, &leaving, ahead, 0.5 * twice))
    }

    /// The next edge in a direction that has a t of its own, unless the way there is not forwards.
    fn neighbour(&self, mut edge: isize, way: isize) -> Option<isize> {
        loop {
            edge += way;
            if !(self.bounds[0]..self.bounds[1]).contains(&edge) || self.polygon.is_backward(edge) {
                return None;
            }
            if !self.polygon.is_joint(edge) {
                return Some(edge);
            }
        }
    }

    /// Moves a place along forward edges for as long as `excess` is below zero. That gives a value
    /// and its gradient by position.
    fn slide(
        &self,
        mut place: Place,
        way: isize,
        excess: impl Fn(&LanePoint) -> (f64, DVec3),
    ) -> Place {
        let (polygon, far) = (self.polygon, f64::from(way > 0));
        let goes_on = |place: Place| excess(&polygon.point(place)).0 < 0.0;
        if !goes_on(place) {
            return place;
        }
        while polygon.is_joint(place.edge) || goes_on(Place { share: far, ..place }) {
            let Some(edge) = self.neighbour(place.edge, way) else {
                return Place { share: far, ..place };
            };
            place = Place { edge, share: 1.0 - far };
            if !goes_on(place) {
                return place;
            }
        }
        let width = polygon.vertex(place.edge + 1).t - polygon.vertex(place.edge).t;
        let share = root(place.share, far, place.share, |share| {
            let point = polygon.point(Place { share, ..place });
            let (value, gradient) = excess(&point);
            (value, gradient.dot(point.sample.velocity) * width)
        });
        Place { share, ..place }
    }

    /// Moves a place to the plane that is `distance` from `from` along the unit vector `ahead`.
    fn slide_to_plane(&self, place: Place, from: &LanePoint, ahead: DVec3, distance: f64) -> Place {
        let past = |point: &LanePoint| from.step_to(point).dot(ahead) - distance;
        let sign = if past(&self.polygon.point(place)) < 0.0 { 1.0 } else { -1.0 };
        self.slide(place, sign as isize, |point| (sign * past(point), ahead * sign))
    }

    /// The crossing of the exact lane, from two places near it. Each step of Newton's method goes to
    /// where the two tangents meet. It is taken in space and not in t, which a cusp would upset.
    fn exact_crossing(&self, mut places: [Place; 2]) -> Option<[Place; 2]> {
        for _ in 0..16 {
            let points @ [leaving, arriving] = places.map(|place| self.polygon.point(place));
            let gap = self.found.flat(leaving.step_to(&arriving));
            if norm(gap) <= leaving.sample.noise + arriving.sample.noise {
                return Some(places);
            }
            let direction = |point: &LanePoint| {
                let (own, parents) =
                    (self.found.flat(point.sample.velocity), self.found.flat(point.tangent));
                unit(own)
                    .filter(|_| {
                        own.dot(parents) > 1e-6 * norm(point.sample.velocity) + point.sample.noise
                    })
                    .or(unit(parents))
            };
            let ways @ [first, second] = [direction(&leaving)?, direction(&arriving)?];
            let cross = |a: DVec3, b: DVec3| a.cross(b).dot(self.found.normal);
            let sine = cross(first, second);
            if norm(gap) >= sine.abs() * (self.found.reach + norm(gap)) * 1e3 {
                return None;
            }
            let steps = [cross(gap, second) / sine, cross(gap, first) / sine];
            let next = [0, 1]
                .map(|end| self.slide_to_plane(places[end], &points[end], ways[end], steps[end]));
            if std::mem::replace(&mut places, next) == next {
                return None;
            }
        }
        None
    }
}
