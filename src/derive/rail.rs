//! The exact lane beside one smooth stretch of its parent.
//!
//! A path's frames lean with its table's tangent, which is far too rough to fit a curve to. So
//! both the tangent and the roll come from the parent's curve, wherever a rule gives them.

use std::collections::BinaryHeap;
use std::iter::successors;

use bytemuck::cast_vec;
use glam::{DMat3, DVec2, DVec3, dvec3};

use super::bank::Roll;
use super::fit::{NODES, Sample, Samples};
use super::offset::Lane;
use super::route::smooth_spans;
use crate::curve::{DEGREE, Form, STILL, Segment, Side};
use crate::math::{gain, greater, held, lesser, norm, unit};
use crate::path::nodes::{Vectors, derivatives, directions, integrals, weighted};
use crate::path::{Attitude, rolled_ups, twist_rates};

/// [`STILL`] for a fitted segment, in which a true cusp has become a tiny hairpin.
const FITTED_STILL: f64 = 1e-5;

/// The parent at one place, and the lane beside it.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub centre: DVec3,
    pub distance: f64,
    /// Forward, up and their cross product.
    pub axes: DMat3,
    /// From the centre to the lane.
    pub arm: DVec3,
}

pub(super) struct Rail<'a> {
    lane: &'a Lane<'a>,
    index: usize,
    segment: Segment<'a>,
    /// The segment's own t at each end.
    span: [f64; 2],
    /// The segment's [`Segment::size`].
    size: f64,
    /// At each end where the parent stops, the little velocity that it still has.
    stops: [Option<DVec3>; 2],
    guide: Guide,
    roll: Roll,
}

/// Where up comes from, before any roll.
#[derive(Clone, Copy)]
enum Guide {
    /// The normal in the XY plane.
    Plane,
    /// The world's up.
    Level,
    /// The lane's [`Bank`](super::bank::Bank).
    Carried,
    /// The parent's frames, between two distances where they are surely this stretch's own, plus
    /// a blend of what makes each end meet a level neighbour exactly. They hold their own roll.
    Frames([f64; 2], [DVec3; 2]),
}

impl<'a> Rail<'a> {
    #[inline(never)]
    pub fn new(lane: &'a Lane, index: usize, from: f64, to: f64) -> Self {
        let (segment, span) = (lane.parent.curve().segment(index), [from, to]);
        let stops = [stop_at(&segment, from), stop_at(&segment, to)];
        let (guide, roll) =
            (if lane.offset.planar { Guide::Plane } else { Guide::Level }, Roll::default());
        let mut rail =
            Self { lane, index, segment, span, size: segment.size(), stops, guide, roll };
        if !lane.level {
            rail.lean();
        }
        rail
    }

    /// Chooses the guide and the roll, where the parent's frames are not all level.
    #[inline(never)]
    fn lean(&mut self) {
        let (Lane { parent, bank, .. }, [from, to]) = (self.lane, self.span);
        let (first, last) = (self.distance(from), self.distance(to));
        let roll = match bank {
            Some(bank) => bank.roll(self.index),
            // It looks in two places, as the slope may only touch the limit at one.
            None => Some(Roll::of(parent, self.index)).filter(|_| {
                ![0.31, 0.77]
                    .iter()
                    .any(|share| self.lane.is_steep(first + share * (last - first), 0.0))
            }),
        };
        if let Some(roll) = roll {
            (self.guide, self.roll) =
                (if bank.is_some() { Guide::Carried } else { Guide::Level }, roll);
            return;
        }
        // A corner's distance has the next segment's frame, and the table's cusps are a hair off.
        let [start, end] = parent.segment_ends(self.index);
        let hair = if is_fitted(&self.segment) { 1e-5 } else { 1e-11 } * (end - start)
            + 8.0 * f64::EPSILON * end;
        let margin = |t: f64| if is_slow(&self.segment, t, FITTED_STILL) { hair } else { 0.0 };
        let own =
            [first + margin(from), greater(lesser(last - margin(to), end.next_down()), start)];
        let correction = |t, distance| self.correction(t, held(distance, own[0], own[1]));
        self.guide = Guide::Frames(own, [correction(from, first), correction(to, last)]);
    }

    /// What takes the parent's up to the exact one, if it is a level frame's.
    #[inline(never)]
    fn correction(&self, t: f64, distance: f64) -> DVec3 {
        let (parent, forward) = (self.lane.parent, self.forward(t));
        let (frame, up) = (parent.frame(distance), parent.world_up().0);
        let level =
            |forward| Attitude::new(forward, up).rolled(Roll::of(parent, self.index).at(t, 0.0)).up;
        match level(frame.forward).distance(frame.up) < 1e-7 && frame.forward.dot(up).abs() < 0.995
        {
            true => level(forward) - Attitude::new(forward, frame.up).up,
            false => DVec3::ZERO,
        }
    }

    /// The point that samples are relative to.
    pub fn origin(&self) -> DVec3 {
        self.segment.start
    }

    #[inline(never)]
    pub fn station(&self, t: f64) -> Station {
        let (Lane { parent, bank, .. }, forward) = (self.lane, self.forward(t));
        let (distance, square) = (self.distance(t), |up| Attitude::new(forward, up));
        let attitude = match (self.guide, bank) {
            (Guide::Plane, _) => {
                let normal = square(dvec3(-forward.y, forward.x, 0.0));
                Attitude { up: forward.cross(normal.up), ..normal }
            }
            (Guide::Frames([first, last], [entry, exit]), _) => {
                let up = square(parent.frame(held(distance, first, last)).up).up;
                square(up + entry + (exit - entry) * self.share(t))
            }
            (Guide::Carried, Some(bank)) => {
                bank.attitude(self.index, &self.segment, t, self.side(t)).swung(forward)
            }
            _ => square(parent.world_up().0),
        };
        let angle = self.roll.at(t, distance);
        let up = if angle == 0.0 { attitude.up } else { attitude.rolled(angle).up };
        let (right, shift) = (forward.cross(up), self.shift(distance));
        Station {
            centre: if t < 1.0 { self.segment.start + self.motion(t)[0] } else { self.segment.end },
            distance,
            axes: DMat3::from_cols(forward, up, right),
            arm: right * shift.x + up * shift.y,
        }
    }

    /// The sample for the station at t.
    #[inline(never)]
    pub fn sample(&self, t: f64, &Station { distance, arm, .. }: &Station) -> Sample {
        let slowness = self.velocity(t).map_or(1.0, |velocity| self.size / norm(velocity));
        let mut noise = self.noise(slowness);
        if let Guide::Frames([first, last], _) = self.guide {
            // Frames are read by distance, whose rounding grows along the path.
            let up = |share: f64| self.lane.parent.frame(held(share * distance, first, last)).up;
            noise +=
                self.lane.reach * norm(up(1.0 + 2.0 * f64::EPSILON) - up(1.0 - 2.0 * f64::EPSILON));
        }
        Sample { point: self.motion(t)[0] + arm, distance, noise }
    }

    /// The samples between two others, all at once, unless they need special care. Distances and
    /// twists are integrated from their rates, whose errors a fit then sees as its own.
    #[inline(never)]
    pub fn sample_between(&self, ends: [(f64, Sample); 2], samples: &mut [Samples; 2]) -> bool {
        let ([(from, first), (to, last)], gain) = (ends, gain(self.size));
        let eased =
            self.stops.iter().flatten().any(|rest| rest.abs().max_element() > 1e-14 * self.size);
        let carried = match (self.guide, &self.lane.bank) {
            _ if eased => return false,
            (Guide::Frames(..), _) => return false,
            (Guide::Carried, Some(bank)) => {
                Some(bank.attitude(self.index, &self.segment, from, Side::Leaving))
            }
            _ => None,
        };
        let world_up =
            if self.lane.offset.planar { DVec3::Z } else { self.lane.parent.world_up().0 };
        let places = NODES.map(|nodes| nodes.map(|node| from + node * (to - from)));
        let (mut tangents, mut speeds, mut rates) =
            ([Vectors::ZERO; 2], [[0.0; 8]; 2], [[0.0; 8]; 2]);
        for half in 0..2 {
            let [offsets, velocities, bends] = &derivatives(&self.segment, gain, &places[half]);
            let slowness;
            (tangents[half], slowness) = directions(velocities);
            (samples[half].points, speeds[half]) = (*offsets, slowness.map(f64::recip));
            if let Some(start) = carried {
                rates[half] = twist_rates(start.tangent, &tangents[half], bends, &slowness);
            }
        }
        let slowest = inner(&speeds).into_iter().fold(f64::INFINITY, lesser);
        if slowest < 1e-9 {
            return false;
        }
        let covered = integrated(&speeds);
        let twists = if carried.is_some() { integrated(&rates) } else { rates };
        let stretch = (last.distance - first.distance) / covered[0][DEGREE];
        for (half, Samples { points, distances, noise }) in samples.iter_mut().enumerate() {
            *distances = covered[half].map(|covered| first.distance + covered * stretch);
            let angles = std::array::from_fn(|node| {
                twists[half][node] * (to - from) + self.roll.at(places[half][node], distances[node])
            });
            let tangents = &tangents[half];
            let ups = match carried {
                Some(start) => rolled_ups(tangents, Some(start.tangent), start.up, &angles),
                None => rolled_ups(tangents, None, world_up, &angles),
            };
            let mut shifts = [self.shift(first.distance); 8];
            if self.lane.offset.weave.is_some() {
                shifts.iter_mut().zip(&*distances).for_each(|(shift, &at)| *shift = self.shift(at));
            }
            let mut upright = true;
            for (node, shift) in shifts.iter().enumerate() {
                let (forward, up) = (tangents.get(node), ups.get(node));
                points.set(
                    node,
                    points.get(node) * gain.recip() + (forward.cross(up) * shift.x + up * shift.y),
                );
                upright &= !(forward.dot(world_up).abs() > 0.99);
            }
            if !upright && carried.is_none() {
                return false;
            }
            *noise = self.noise(self.size * gain / slowest);
        }
        true
    }

    /// As [`Self::sample`], with an arm that does not turn.
    pub fn sample_with_arm(&self, t: f64, arm: DVec3) -> Sample {
        Sample {
            point: self.motion(t)[0] + arm,
            distance: self.distance(t),
            noise: self.noise(1.0),
        }
    }

    /// The slower the parent, the more its direction is rounding, until a limit takes over.
    fn noise(&self, slowness: f64) -> f64 {
        8.0 * f64::EPSILON * (self.size + self.lane.reach * held(slowness, 1.0, 1e12))
    }

    /// Along the right and the up. With +Z up, the normal in the plane points left.
    #[inline(never)]
    fn shift(&self, distance: f64) -> DVec2 {
        let Lane { parent, offset, .. } = self.lane;
        let shift = offset.at(held(distance / parent.length(), 0.0, 1.0));
        if offset.planar { shift.with_x(-shift.x) } else { shift }
    }

    fn motion(&self, t: f64) -> [DVec3; 3] {
        motion(&self.segment, t)
    }

    fn side(&self, t: f64) -> Side {
        if t < self.span[1] { Side::Leaving } else { Side::Arriving }
    }

    fn share(&self, t: f64) -> f64 {
        (t - self.span[0]) / (self.span[1] - self.span[0])
    }

    /// The velocity, unless the parent stops at t. What is left of it at a stop is eased out, so
    /// that the direction runs smoothly into its limit there.
    fn velocity(&self, t: f64) -> Option<DVec3> {
        let stopped = (0..2).any(|end| t == self.span[end] && self.stops[end].is_some());
        let ([entry, exit], u) = (self.stops.map(Option::unwrap_or_default), self.share(t));
        let rest = entry + (exit - entry) * (u * u * (3.0 - 2.0 * u));
        (!stopped).then(|| self.motion(t)[1] - rest)
    }

    #[inline(never)]
    fn forward(&self, t: f64) -> DVec3 {
        let side = self.side(t);
        let sign = if side == Side::Leaving { 1.0 } else { -1.0 };
        let direction = match self.velocity(t) {
            Some(velocity) => velocity,
            None if is_slow(&self.segment, t, STILL) => DVec3::ZERO,
            None => self.motion(t)[2] * sign,
        };
        unit(direction).or_else(|| self.segment.direction(t, side)).unwrap_or(DVec3::X)
    }

    fn distance(&self, t: f64) -> f64 {
        self.lane.parent.table().distance_in(self.lane.parent.curve(), self.index, t)
    }
}

/// The values at all the [`NODES`] but the two ends, where a curve may stop.
const fn inner([through, checks]: &[[f64; 8]; 2]) -> [f64; 14] {
    let ([_, a, b, c, d, e, f, _], [g, h, i, j, k, l, m, n]) = (*through, *checks);
    [a, b, c, d, e, f, g, h, i, j, k, l, m, n]
}

/// The integral from 0 to each of the [`NODES`], given the values there.
fn integrated(values: &[[f64; 8]; 2]) -> [[f64; 8]; 2] {
    static TABLES: [[[f64; 8]; 14]; 2] =
        [integrals(inner(&NODES), NODES[0]), integrals(inner(&NODES), NODES[1])];
    [weighted(&TABLES[0], &inner(values)), weighted(&TABLES[1], &inner(values))]
}

/// Sets `ends` to the t at which each of a segment's smooth stretches ends, ascending.
#[inline(never)]
pub(super) fn smooth_ends(segment: &Segment, ends: &mut Vec<f64>) {
    ends.clear();
    for [from, to] in smooth_spans(segment, 0.0, 1.0) {
        ends.push(to);
        if !is_brisk(segment) {
            push_cusps(segment, from, to, ends);
        }
    }
    ascend(ends);
}

/// Sorts, and drops repeats. None is negative, so their bits are in the same order, and a heap
/// sorts them in far less code than `sort` does.
#[inline(never)]
pub(super) fn ascend(numbers: &mut Vec<f64>) {
    let mut bits = BinaryHeap::<u64>::from(cast_vec(std::mem::take(numbers))).into_sorted_vec();
    bits.dedup();
    *numbers = cast_vec(bits);
}

/// A quick test that a segment is nowhere slow: its velocity's hull is well along its chord.
fn is_brisk(segment: &Segment) -> bool {
    let Form::Cubic([a, b, c]) = segment.form else { return segment.form == Form::Line };
    let ahead = (a + b + c) * gain(segment.size());
    let least = 0.01 * segment.size() * ahead.abs().element_sum();
    [a, a + b, a + 2.0 * b + 3.0 * c].iter().all(|control| control.dot(ahead) > least)
}

/// Adds each t between `from` and `to` where a segment stops, or so nearly that its hairpin could
/// pass unseen between a fit's samples.
fn push_cusps(segment: &Segment, from: f64, to: f64, cuts: &mut Vec<f64>) {
    let later = |&t: &f64| segment.slow_point(t, to);
    cuts.extend(
        successors(later(&from), later).take(DEGREE).filter(|&t| is_slow(segment, t, 0.01)),
    );
    // That search passes over the very ends, where a tiny backward handle puts a cusp.
    let margin = 2e-6 * (to - from);
    for (end, [from, to]) in [(from, [from, from + margin]), (to, [to - margin, to])] {
        if is_slow(segment, end, 0.01) && stop_at(segment, end).is_none() {
            cuts.extend(segment.slow_point(from, to));
        }
    }
}

fn is_fitted(segment: &Segment) -> bool {
    matches!(segment.form, Form::Polynomial(_))
}

/// The little velocity that is left at t, if the segment stops there.
fn stop_at(segment: &Segment, t: f64) -> Option<DVec3> {
    let still = if is_fitted(segment) { FITTED_STILL } else { STILL };
    is_slow(segment, t, still).then(|| motion(segment, t)[1])
}

/// Whether t is so near a stop that a distance cannot say which side of it is meant.
pub(super) fn is_near_stop(segment: &Segment, t: f64) -> bool {
    is_slow(segment, t, if is_fitted(segment) { 1e-2 } else { 1e-4 })
}

/// Whether the speed at t is within `share` of the segment's size.
#[inline(never)]
fn is_slow(segment: &Segment, t: f64, share: f64) -> bool {
    motion(segment, t)[1].abs().max_element() <= share * segment.size()
}

/// One copy of [`Segment::derivatives`], which is otherwise inlined.
#[inline(never)]
pub(super) fn motion(segment: &Segment, t: f64) -> [DVec3; 3] {
    segment.derivatives(t)
}
