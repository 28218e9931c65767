//! Parallel transport along a span, which gives a rotation-minimising frame (Bishop, "There is more
//! than one way to frame a curve", 1975).
//!
//! Over a short step, the frame is the least rotation from the first tangent to the last, and
//! then a roll. By the Gauss-Bonnet theorem that roll is the solid angle which the tangent sweeps
//! about the first, and that is integrated by Gauss-Legendre quadrature.

use std::ops::Range;

use glam::DVec3;

use super::derivatives::derivatives;
use crate::curve::{STILL, Span};
use crate::error::Result;
use crate::memory::List;
use crate::numeric::nodes::{directions, gauss_places, integrated};
use crate::numeric::vectors::Vectors;
use crate::numeric::{gain, greater};
use crate::runtime::frame::attitude::Attitude;

/// How far a step may differ from its two halves, in radians. The halves are kept, and as the
/// rule has order 16, they are about 2¹⁶ times closer.
const STEP_TOLERANCE: f64 = 1e-9;
/// The cosine of the most that the tangent turns in a step: about 45°.
pub(super) const MIN_TURN_COSINE: f64 = 0.7;
/// Only at a cusp does the tangent still turn in so little of t.
const NARROWEST: f64 = 1e-12;
/// Far more than any span needs, so that halving ends even where rounding dominates.
const MOST_HALVINGS: u32 = 256;

/// Rotation-minimising frames, as the t at which each step starts and the attitude there.
#[derive(Default)]
pub(super) struct TransportSteps {
    starts: List<(f64, Attitude)>,
    /// The ends of the steps that are still to be taken, the nearest last.
    pending: List<f64>,
}

impl TransportSteps {
    /// Transports `start` along the whole of a span. Returns its steps and the last attitude.
    pub fn add(&mut self, span: &Span, start: Attitude) -> Result<(Range<usize>, Attitude)> {
        let (first, mut spare_halvings) = (self.starts.len(), MOST_HALVINGS);
        let (mut from, mut attitude, mut known) = (span.from, start, None);
        self.pending.push(span.to)?;
        while let Some(&to) = self.pending.last() {
            let middle = 0.5 * (from + to);
            let whole = known.take().unwrap_or_else(|| transported(span, attitude, from, to).0);
            let (halfway, first_rounding) = transported(span, attitude, from, middle);
            let (end, second_rounding) = transported(span, halfway, middle, to);
            let turns = [attitude, end]
                .iter()
                .any(|end| end.tangent.dot(halfway.tangent) < MIN_TURN_COSINE);
            let differs =
                end.up.distance(whole.up) > STEP_TOLERANCE + first_rounding + second_rounding;
            if (turns || differs) && to - from > NARROWEST && spare_halvings > 0 {
                (spare_halvings, known) = (spare_halvings - 1, Some(halfway));
                self.pending.push(middle)?;
                continue;
            }
            self.starts.extend([(from, attitude), (middle, halfway)])?;
            self.pending.pop();
            (from, attitude) = (to, end);
        }
        Ok((first..self.starts.len(), attitude))
    }

    /// The attitude at t, in a span that was given these `steps`.
    pub fn attitude(&self, span: &Span, steps: Range<usize>, t: f64) -> Attitude {
        let starts = &self.starts[steps];
        let (from, start) = starts[starts[1..].partition_point(|&(from, _)| from <= t)];
        if from == t { start } else { transported(span, start, from, t).0 }
    }
}

/// `start` transported over one step, and what rounding may have done to its roll.
fn transported(span: &Span, start: Attitude, from: f64, to: f64) -> (Attitude, f64) {
    let (angles, rounding) = solid_angles(span, start.tangent, from, to);
    (start.swung(span.tangent(to)).rolled(angles[7]), rounding)
}

/// The solid angle that the tangent has swept about `first`, at each of a step's
/// [`places`](crate::numeric::nodes::places), and what rounding may have done to it.
#[inline(never)]
pub(super) fn solid_angles(span: &Span, first: DVec3, from: f64, to: f64) -> ([f64; 8], f64) {
    if span.straight.is_some() {
        return ([0.0; 8], 0.0);
    }
    let segment = &span.segment;
    let [velocities, accelerations] =
        &derivatives(segment, gain(segment.size()), &gauss_places(from, to));
    let (tangents, inverse_speeds) = &directions(velocities);
    let most_inverse_speed = inverse_speeds.iter().fold(1.0, |most, &one| greater(one, most));
    // So near a stop the direction is rounding, and the step is too short to sweep anything.
    if most_inverse_speed * STILL >= 1.0 {
        return ([0.0; 8], 4.0 * f64::EPSILON / STILL);
    }
    let rates = solid_angle_rates(first, tangents, accelerations, inverse_speeds);
    (integrated(rates.map(|rate| rate * (to - from))), 4.0 * f64::EPSILON * most_inverse_speed)
}

/// The rate at which each tangent sweeps a solid angle about `first`. For a tangent T that is
/// first · (T × T') / (1 + first · T), the area element of a sphere in polar coordinates.
#[inline]
fn solid_angle_rates(
    first: DVec3,
    tangents: &Vectors<8>,
    accelerations: &Vectors<8>,
    inverse_speeds: &[f64; 8],
) -> [f64; 8] {
    let mut rates = [0.0; 8];
    for (node, rate) in rates.iter_mut().enumerate() {
        let (tangent, acceleration) = (tangents.get(node), accelerations.get(node));
        *rate = first.dot(tangent.cross(acceleration)) * inverse_speeds[node]
            / greater(1.0 + first.dot(tangent), 1.0);
    }
    rates
}
