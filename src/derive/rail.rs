//! The exact lane beside one smooth stretch of its parent.
//!
//! A path's frames lean with its table's tangent, which is far too rough to fit a curve to. So
//! the tangent comes from the parent's curve, and the frame only says which way is up.

use std::iter::successors;

use glam::{DMat3, DVec3, dvec3};

use super::fit::Sample;
use super::offset::Lane;
use crate::curve::{DEGREE, Form, STILL, Segment, Side};
use crate::math::{greater, held, lesser, norm, perpendicular, unit};
use crate::path::Path;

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
    /// At each end where the parent stops, the little velocity that it still has.
    stops: [Option<DVec3>; 2],
    /// The distances between which the parent's frames are surely this stretch's own.
    own: [f64; 2],
    guide: Guide,
}

/// Where up comes from.
enum Guide {
    /// The normal in the XY plane.
    Plane,
    /// The world's up.
    Level(DVec3),
    /// The parent's frames, plus a blend of what makes each end meet a level neighbour exactly.
    Frames([DVec3; 2]),
}

impl<'a> Rail<'a> {
    pub fn new(lane: &'a Lane, index: usize, from: f64, to: f64) -> Self {
        let (parent, span) = (lane.parent, [from, to]);
        let segment = parent.curve().segment(index);
        let stops = span.map(|t| stops_at(&segment, t).then(|| segment.velocity(t)));
        let mut rail =
            Self { lane, index, segment, span, stops, own: [0.0; 2], guide: Guide::Plane };
        if lane.offset.planar {
            return rail;
        }
        // A corner's distance has the next segment's frame, and the table's cusps are a hair off.
        let [start, end] = parent.segment_ends(index);
        let hair = if is_fitted(&segment) { 1e-5 } else { 1e-11 } * (end - start)
            + 8.0 * f64::EPSILON * end;
        let margins = span.map(|t| if is_slow(&segment, t, FITTED_STILL) { hair } else { 0.0 });
        let last = lesser(rail.distance(to) - margins[1], end.next_down());
        rail.own = [rail.distance(from) + margins[0], greater(last, start)];
        let correction = |t: f64| {
            let (forward, distance) = (rail.forward(t), rail.frame_distance(rail.distance(t)));
            match is_level(parent, distance, 1e-9) {
                true => {
                    square(world_up(parent), forward) - square(parent.frame(distance).up, forward)
                }
                false => DVec3::ZERO,
            }
        };
        rail.guide = match is_level_between(parent, rail.own[0], rail.own[1]) {
            true => Guide::Level(world_up(parent)),
            false => Guide::Frames(span.map(correction)),
        };
        rail
    }

    pub fn station(&self, t: f64) -> Station {
        let Lane { parent, offset, .. } = self.lane;
        let (forward, distance) = (self.forward(t), self.distance(t));
        let up = match self.guide {
            Guide::Plane => forward.cross(square(dvec3(-forward.y, forward.x, 0.0), forward)),
            Guide::Level(up) => square(up, forward),
            Guide::Frames([entry, exit]) => {
                let up = square(parent.frame(self.frame_distance(distance)).up, forward);
                square(up + entry + (exit - entry) * self.share(t), forward)
            }
        };
        let right = forward.cross(up);
        let shift = offset.at(held(distance / parent.length(), 0.0, 1.0));
        Station {
            centre: self.segment.position(t),
            distance,
            axes: DMat3::from_cols(forward, up, right),
            arm: right * if offset.planar { -shift.x } else { shift.x } + up * shift.y,
        }
    }

    pub fn sample(&self, t: f64) -> Sample {
        let Station { distance, arm, .. } = self.station(t);
        // The slower the parent, the more its direction is rounding, until a limit takes over.
        let size = self.segment.size();
        let slowness =
            self.velocity(t).map_or(1.0, |velocity| held(size / norm(velocity), 1.0, 1e12));
        let mut doubt = 8.0 * f64::EPSILON * slowness;
        if let Guide::Frames(_) = self.guide {
            // Frames are read by distance, whose rounding grows along the path.
            let up = |share: f64| self.lane.parent.frame(self.frame_distance(share * distance)).up;
            doubt += norm(up(1.0 + 2.0 * f64::EPSILON) - up(1.0 - 2.0 * f64::EPSILON));
        }
        let noise = 8.0 * f64::EPSILON * size + self.lane.reach * doubt;
        Sample { point: self.segment.offset(t) + arm, distance, noise }
    }

    /// As [`Self::sample`], with an arm that does not turn.
    pub fn sample_with_arm(&self, t: f64, arm: DVec3) -> Sample {
        let noise = 8.0 * f64::EPSILON * (self.segment.size() + self.lane.reach);
        Sample { point: self.segment.offset(t) + arm, distance: self.distance(t), noise }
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
        (!stopped).then(|| self.segment.velocity(t) - rest)
    }

    fn forward(&self, t: f64) -> DVec3 {
        let (side, sign) =
            if t < self.span[1] { (Side::Leaving, 1.0) } else { (Side::Arriving, -1.0) };
        let direction = match self.velocity(t) {
            Some(velocity) => unit(velocity),
            None if is_slow(&self.segment, t, STILL) => None,
            None => unit(self.segment.derivatives(t)[2] * sign),
        };
        direction.or_else(|| self.segment.direction(t, side)).unwrap_or(DVec3::X)
    }

    fn distance(&self, t: f64) -> f64 {
        self.lane.parent.table().distance_in(self.lane.parent.curve(), self.index, t)
    }

    fn frame_distance(&self, distance: f64) -> f64 {
        held(distance, self.own[0], self.own[1])
    }
}

/// Adds each t between `from` and `to` where a segment stops, or so nearly that its hairpin could
/// pass unseen between a fit's samples.
pub(super) fn push_cusps(segment: &Segment, from: f64, to: f64, cuts: &mut Vec<f64>) {
    let later = |&t: &f64| segment.slow_point(t, to);
    cuts.extend(
        successors(later(&from), later).take(DEGREE).filter(|&t| is_slow(segment, t, 0.01)),
    );
    // That search passes over the very ends, where a tiny backward handle puts a cusp.
    let margin = 2e-6 * (to - from);
    for (end, [from, to]) in [(from, [from, from + margin]), (to, [to - margin, to])] {
        if is_slow(segment, end, 0.01) && !stops_at(segment, end) {
            cuts.extend(segment.slow_point(from, to));
        }
    }
}

fn is_fitted(segment: &Segment) -> bool {
    matches!(segment.form, Form::Polynomial(_))
}

fn stops_at(segment: &Segment, t: f64) -> bool {
    is_slow(segment, t, if is_fitted(segment) { FITTED_STILL } else { STILL })
}

/// Whether t is so near a stop that a distance cannot say which side of it is meant.
pub(super) fn is_near_stop(segment: &Segment, t: f64) -> bool {
    is_slow(segment, t, if is_fitted(segment) { 1e-2 } else { 1e-4 })
}

/// Whether the speed at t is within `share` of the segment's size.
fn is_slow(segment: &Segment, t: f64, share: f64) -> bool {
    segment.velocity(t).abs().max_element() <= share * segment.size()
}

/// The distances at which a path's up vector may not be smooth, in no order.
pub(super) fn frame_breaks(path: &Path) -> impl Iterator<Item = f64> {
    let cells = path.table().starts().windows(2);
    let leaning = cells.filter(|ends| !is_level_between(path, ends[0], ends[1])).flatten();
    leaning.copied().chain(path.frame_breaks())
}

fn world_up(path: &Path) -> DVec3 {
    unit(path.options().up).unwrap_or(DVec3::Y)
}

fn is_level(path: &Path, distance: f64, within: f64) -> bool {
    let (frame, up) = (path.frame(distance), world_up(path));
    frame.right().dot(up).abs() < within && frame.up.dot(up) > 0.1
}

/// It looks in two places, as a roll may pass through level at one.
fn is_level_between(path: &Path, from: f64, to: f64) -> bool {
    [0.31, 0.77].into_iter().all(|share| is_level(path, from + share * (to - from), 1e-13))
}

/// The unit vector nearest to `vector` at right angles to `forward`.
fn square(vector: DVec3, forward: DVec3) -> DVec3 {
    unit(vector.reject_from_normalized(forward)).unwrap_or_else(|| perpendicular(forward))
}
