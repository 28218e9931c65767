//! Fits polynomials to a curve that is known only by its samples.

use std::array::from_fn;

use glam::{DVec3, DVec4};

use super::draft::Draft;
use crate::curve::{DEGREE, Form, Link, Segment};
use crate::error::Result;
use crate::memory::List;
use crate::numeric::polynomial::interpolate_hermite;
use crate::numeric::{angle_between, greater, held, lesser, norm, unit};

/// A fit passes through these, and matches the velocity at both ends. They nearly level the five
/// lobes of its miss.
const NODES: [f64; 6] = [0.0, 0.21, 0.4, 0.6, 0.79, 1.0];
/// Where it is checked: twice in each lobe.
const CHECKS: [f64; 10] = [0.085, 0.145, 0.275, 0.335, 0.467, 0.533, 0.665, 0.725, 0.855, 0.915];

/// The default miss, as a share of the source's scale. It is far below a path's own error, so
/// that tangents and curvature are as good as on an authored curve.
const DEFAULT_MISS: f64 = 1e-8;
/// The same beside a sample that leaves out a wiggle. It is still under a path's own error.
const CLEANED_MISS: f64 = 3e-7;
/// The largest miss over the largest one that was seen.
const SAFETY: f64 = 1.5;
/// How much looser the map to the parent may be, as its errors do not add up.
const MAP_SLACK: f64 = 16.0;
/// No stretch is narrower than this in t.
const NARROWEST: f64 = 1e-12;
/// Far more splits than a smooth stretch needs, so that one made of noise still ends soon.
const MOST_SPLITS: u32 = 1024;

/// The exact curve at one t.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Relative to the source's origin.
    pub point: DVec3,
    /// The derivative of the point by t.
    pub velocity: DVec3,
    /// The parent's distance there, and its derivative by t.
    pub distance: f64,
    pub speed: f64,
    /// What rounding may have done to the point.
    pub noise: f64,
    /// Whether its velocity leaves out a wiggle, so that a fit which ends here cannot be as close.
    pub is_cleaned: bool,
}

/// An exact curve that follows one segment of a parent.
pub(super) struct Source<'a> {
    pub origin: DVec3,
    /// About its length.
    pub scale: f64,
    pub parent: u32,
    /// How far the parent's distances may be from following the samples' speeds.
    pub map_noise: f64,
    pub sample: &'a dyn Fn(f64) -> Sample,
}

/// A stretch of t that is still to be fitted.
struct Pending {
    to: f64,
    /// How many times too far the stretch that it was split from missed.
    earlier_excess: f64,
}

impl Source<'_> {
    /// Adds segments from t = `from` to `to`, which may run backwards.
    pub fn fit(&self, draft: &mut Draft, mut from: f64, to: f64) -> Result<()> {
        let (mut first, mut splits) = ((self.sample)(from), 0);
        let mut pending = List::new();
        pending.push(Pending { to, earlier_excess: f64::INFINITY })?;
        while let Some(Pending { to, earlier_excess }) = pending.pop() {
            let last = (self.sample)(to);
            let fit = self.attempt([from, to], first, last);
            let share =
                if first.is_cleaned || last.is_cleaned { CLEANED_MISS } else { DEFAULT_MISS };
            let allowed = lesser(share * self.scale, draft.allowed) / SAFETY;
            let map_noise = fit.noise + self.map_noise + 8.0 * f64::EPSILON * last.distance.abs();
            let excess = greater(
                fit.miss / (allowed + fit.noise),
                fit.map_miss / (MAP_SLACK * allowed + map_noise),
            );
            // Splitting cures a true miss quickly, and does nothing for rounding.
            let stalled = excess > 0.5 * earlier_excess
                && fit.miss <= 1e3 * fit.noise
                && fit.map_miss <= 1e3 * map_noise;
            if excess > 1.0 && !stalled && (to - from).abs() > NARROWEST && splits < MOST_SPLITS {
                splits += 1;
                // The miss goes as the eighth power of the width.
                let count = held(1.0 + 1.1 * excess.sqrt().sqrt().sqrt(), 2.0, 4.0) as u32;
                pending.extend((0..count).map(|rest| Pending {
                    to: to - f64::from(rest) / f64::from(count) * (to - from),
                    earlier_excess: excess,
                }))?;
                continue;
            }
            self.keep(draft, &fit, first, last)?;
            (from, first) = (to, last);
        }
        Ok(())
    }

    fn attempt(&self, [from, to]: [f64; 2], first: Sample, last: Sample) -> Fit {
        let mut noise = greater(first.noise, last.noise);
        let relative =
            |sample: Sample| (sample.point - first.point).extend(sample.distance - first.distance);
        let mut value_at = |u: f64| {
            let sample = (self.sample)(from + u * (to - from));
            noise = greater(sample.noise, noise);
            relative(sample)
        };
        let chord = relative(last);
        let [leave, arrive] = [first, last].map(|end| end.velocity.extend(end.speed) * (to - from));
        // The fit is u chord + u (1 - u) bulge(u).
        let values = NODES.map(|u| if u > 0.0 && u < 1.0 { value_at(u) } else { chord });
        let bulge = interpolate_hermite(1.0, NODES, values, [leave, arrive]);
        let checks = CHECKS.map(&mut value_at);
        let term = |power: usize| match power {
            0 => leave,
            _ => bulge.get(power).copied().unwrap_or_default() - bulge[power - 1],
        };
        let mut terms: [DVec3; DEGREE] = from_fn(|power| term(power).truncate());

        // On a sliver the points are mostly rounding, and only the velocities tell how it bends.
        let mut parabola = [DVec3::ZERO; DEGREE];
        (parabola[0], parabola[1]) = (terms[0], 0.5 * (arrive - leave).truncate());
        let miss_of = |terms: &[DVec3; DEGREE]| {
            let places = CHECKS.into_iter().zip(checks).chain([(1.0, chord)]);
            let miss = |(u, value): (f64, DVec4)| {
                let fitted = terms.iter().rev().fold(DVec3::ZERO, |sum, &term| (sum + term) * u);
                norm(fitted - value.truncate())
            };
            places.map(miss).fold(0.0, greater)
        };
        let is_parabola = miss_of(&parabola) <= noise;
        if is_parabola {
            terms = parabola;
        }
        let map_bulge = bulge.map(|term| term.w);
        let map_miss = |(u, value): (f64, DVec4)| {
            let bulge = map_bulge.iter().rev().fold(0.0, |sum, term| sum * u + term);
            (u * (chord.w + (1.0 - u) * bulge) - value.w).abs()
        };
        let map_miss = CHECKS.into_iter().zip(checks).map(map_miss).fold(0.0, greater);
        Fit { terms, is_parabola, map_bulge, miss: miss_of(&terms), map_miss, noise }
    }

    fn keep(&self, draft: &mut Draft, fit: &Fit, first: Sample, last: Sample) -> Result<()> {
        let form = match fit.is_parabola {
            true => Form::Cubic([fit.terms[0], fit.terms[1], DVec3::ZERO]),
            false => Form::Polynomial(&fit.terms),
        };
        let (start, end) = (self.origin + first.point, self.origin + last.point);
        let segment = Segment { start, end, form };
        draft.missed_by(SAFETY * fit.miss + fit.noise);
        draft.drift += SAFETY * fit.miss * drift_per_miss(&segment, fit.miss);
        let (parent, from, to) = (self.parent, first.distance, last.distance);
        draft.push(segment, Link { parent, by_parameter: 1, from, to, bulge: fit.map_bulge })
    }
}

/// One attempt, and how far it missed.
struct Fit {
    /// The coefficients of u to u⁷.
    terms: [DVec3; DEGREE],
    is_parabola: bool,
    /// As [`Link::bulge`].
    map_bulge: [f64; DEGREE - 1],
    miss: f64,
    map_miss: f64,
    noise: f64,
}

/// How much a miss that vanishes at both ends can change a length. To first order that is the
/// angle turned; at most it is the miss's own way up and down between the nodes.
fn drift_per_miss(segment: &Segment, miss: f64) -> f64 {
    let mut tangents = CHECKS.into_iter().filter_map(|u| unit(segment.velocity(u)));
    let mut last = tangents.next().unwrap_or_default();
    let turning: f64 =
        tangents.map(|next| angle_between(std::mem::replace(&mut last, next), next)).sum();
    // The checks leave out a sixth of the stretch.
    let length = greater(segment.polygon_length(4), f64::MIN_POSITIVE);
    lesser(1.3 * turning + 200.0 * miss / length, 2.0 * DEGREE as f64)
}
