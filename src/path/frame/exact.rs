//! The exact attitudes along a planned step, at the places that a piece is fitted to.

use std::f64::consts::FRAC_1_PI;

use glam::DVec3;

use super::block::Vectors;
use super::nodes::{NODES, derivatives, directions, integrated, places};
use super::plan::{Planner, Step};
use super::transport::{Attitude, Sweep};
use crate::math::{cos_pi, gain, greater, held, sin_pi};
use crate::simd::dispatch;

/// How far a roll may be out, in radians, for want of the exact t.
const ROLL_ERROR: f64 = 1e-6;

impl Planner<'_> {
    /// The tangents and ups over a part of a step, which starts with the up `carried`. That is
    /// moved on to the part's end.
    #[inline(always)]
    pub fn attitudes(
        &self,
        step: &Step,
        [from, to]: [f64; 2],
        carried: &mut Option<DVec3>,
    ) -> [Vectors<8>; 2] {
        let whole = from == step.from && to == step.to;
        let sweep = if whole { &step.sweep } else { &Sweep::new(self.cell(step), from, to) };
        let twists = if carried.is_some() { &sweep.twists } else { &[0.0; 8] };
        let parameters =
            if step.roll[1] == 0.0 { [0.0; 8] } else { self.parameters(step, from, to) };

        let ([first, last], [a, b, c]) = (step.shares, step.twist);
        let share = |u: f64| first + (last - first) * ((u - step.from) / (step.to - step.from));
        let (first, last) = (share(from), share(to));
        let mut angles = [0.0; 8];
        for node in 0..8 {
            let x = first + (last - first) * NODES[node];
            let roll = x * (a + x * (b + x * c)) + step.roll[0] + step.roll[1] * parameters[node];
            angles[node] = twists[node] + roll;
        }
        let ups = rolled_ups(
            &sweep.tangents,
            carried.map(|_| sweep.tangent(0)),
            carried.unwrap_or(self.up),
            &angles,
        );
        if let Some(up) = carried.as_mut().filter(|_| to < step.to) {
            *up = sweep.carry(*up).up;
        }
        [sweep.tangents, ups]
    }

    /// The segment's own t at each of the [`places`]. Its rate by distance is one over the speed,
    /// so unless the curve nearly stops, a few rounds of integrating that settle them all.
    #[inline(never)]
    fn parameters(&self, step: &Step, from: f64, to: f64) -> [f64; 8] {
        let (first, last) = (self.parameter(step, from), self.parameter(step, to));
        let mut parameters = places(first, last);
        if self.table.fitted().chords {
            return parameters;
        }
        let (cell, allowed) = (self.cell(step), ROLL_ERROR / step.roll[1].abs());
        let (segment, gain) = (self.curve.segment(cell.segment()), gain(cell.width));
        let width = (to - from) * cell.width * gain;
        for _ in 0..6 {
            let covered = integrated(directions(&derivatives(&segment, gain, &parameters)[1]).1);
            let (scale, mut change) = ((last - first) / covered[7], 0.0);
            for (t, covered) in parameters.iter_mut().zip(covered) {
                let next = first + covered * scale;
                (*t, change) = (next, greater((next - *t).abs(), change));
            }
            // Each round leaves far less than a fifth of what it changed.
            if greater(change, (covered[7] * width - (last - first)).abs()) < 5.0 * allowed {
                return parameters;
            }
        }
        parameters = places(from, to);
        parameters.iter_mut().for_each(|place| *place = self.parameter(step, *place));
        parameters
    }

    #[inline(never)]
    fn parameter(&self, step: &Step, u: f64) -> f64 {
        let (segment, from, to) = self.table.stretch(step.cell);
        if u == 0.0 || u == 1.0 {
            return if u == 0.0 { from } else { to };
        }
        let distance = held(self.distance(step, u), 0.0, self.table.length());
        held(self.table.parameter(self.curve, distance) - segment as f64, from, to)
    }
}

/// `up` made perpendicular to each tangent, and then rolled. If it is carried from a `start`
/// tangent, it is reflected along the sum of the two; if not, it loses its part along the tangent.
#[inline(never)]
pub(crate) fn rolled_ups(
    tangents: &Vectors<8>,
    start: Option<DVec3>,
    up: DVec3,
    angles: &[f64; 8],
) -> Vectors<8> {
    let (start, times) = start.map_or((DVec3::ZERO, 1.0), |start| (start, 2.0));
    dispatch!(_ => {
        let mut ups = Vectors::ZERO;
        for (node, angle) in angles.iter().enumerate() {
            let (tangent, turns) = (tangents.get(node), angle * FRAC_1_PI);
            let normal = tangent + start;
            let up = up * greater(normal.length_squared(), 1e-10) - normal * (times * up.dot(normal));
            let up = up * (1.0 / greater(up.length(), 1e-100));
            ups.set(node, Attitude { tangent, up }.rolled_up(sin_pi(turns), cos_pi(turns)));
        }
        ups
    })
}
