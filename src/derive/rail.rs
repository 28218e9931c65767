//! The exact lane beside one smooth stretch of its parent.
//!
//! A path's frames lean with its table's tangent, which is far too rough to fit a curve to. So
//! both the tangent and the roll come from the parent's curve, wherever a rule gives them.

use glam::{DMat3, DVec2, DVec3, dvec3};

use super::bank::Roll;
use super::fit::{NODES, Sample, Samples};
use super::offset::Lane;
use super::stops::{FITTED_STILL, ROUNDING, is_fitted, is_slow, motion, position, stop_at};
use crate::curve::{DEGREE, STILL, Segment, Side};
use crate::math::{gain, greater, held, lesser, norm, unit};
use crate::path::nodes::{Vectors, derivatives, directions, integrals, weighted};
use crate::path::{Attitude, rolled_ups, solid_angle_rates as twist_rates};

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
        let (frame, up) = (parent.any_frame(distance), parent.world_up().0);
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
                let up = square(parent.any_frame(held(distance, first, last)).up).up;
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
            centre: position(&self.segment, t),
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
            let up =
                |share: f64| self.lane.parent.any_frame(held(share * distance, first, last)).up;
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
            self.stops.iter().flatten().any(|rest| rest.abs().max_element() > ROUNDING * self.size);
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
            let mut steep = false;
            for (node, shift) in shifts.iter().enumerate() {
                let (forward, up) = (tangents.get(node), ups.get(node));
                points.set(
                    node,
                    points.get(node) * gain.recip() + (forward.cross(up) * shift.x + up * shift.y),
                );
                steep |= forward.dot(world_up).abs() > 0.99;
            }
            if steep && carried.is_none() {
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
