//! Fits polynomials to a curve that is known only by its points.

use std::array::from_fn;

use glam::{DVec3, DVec4};

use super::draft::Draft;
use crate::curve::{DEGREE, Form, Link, Segment};
use crate::error::Result;
use crate::math::{greater, held, interpolate, lesser, norm, sin_pi, unit};

/// Chebyshev-Lobatto points. A fit passes through the even ones and is checked at the odd ones.
const SAMPLES: usize = 2 * DEGREE + 1;
/// The default miss, as a share of the source's scale. It is far below a path's own error, so
/// that tangents and curvature are as good as on an authored curve.
const DEFAULT_MISS: f64 = 1e-8;
/// The largest miss over the largest one that was seen.
const SAFETY: f64 = 1.5;
/// How much looser the map to the parent may be, as its errors do not add up.
const MAP_SLACK: f64 = 16.0;
/// No span is narrower than this in t.
const NARROWEST: f64 = 1e-12;
/// Far more splits than a smooth stretch needs, so that one made of noise still ends soon.
const MOST_SPLITS: u32 = 1024;

/// One point of the exact curve.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Relative to the source's origin.
    pub point: DVec3,
    /// The parent's distance there.
    pub distance: f64,
    /// What rounding may have done to the point.
    pub noise: f64,
}

/// An exact curve that follows one segment of a parent.
pub(super) struct Source<'a> {
    pub origin: DVec3,
    /// About its length.
    pub scale: f64,
    pub parent: u32,
    pub sample: &'a dyn Fn(f64) -> Sample,
}

impl Source<'_> {
    /// Adds segments from t = `from` to `to`, which may run backwards.
    #[inline(never)]
    pub fn fit(&self, draft: &mut Draft, from: f64, to: f64) -> Result<()> {
        let nodes: [f64; SAMPLES] = from_fn(|node| {
            let sine = sin_pi(node as f64 / (4 * DEGREE) as f64);
            if node + 1 < SAMPLES { sine * sine } else { 1.0 }
        });
        self.fit_span(draft, &nodes, [from, to], f64::INFINITY, &mut 0)
    }

    /// `earlier` is the excess of the span that this one was split from.
    fn fit_span(
        &self,
        draft: &mut Draft,
        nodes: &[f64; SAMPLES],
        [from, to]: [f64; 2],
        earlier: f64,
        splits: &mut u32,
    ) -> Result<()> {
        let at = |share: f64| if share < 1.0 { from + share * (to - from) } else { to };
        let samples = nodes.map(|node| (self.sample)(at(node)));
        let (first, last) = (samples[0], samples[SAMPLES - 1]);
        let values =
            samples.map(|one| (one.point - first.point).extend(one.distance - first.distance));
        let noise = samples.iter().fold(0.0, |noise, sample| greater(sample.noise, noise));
        let map_noise = noise + 8.0 * f64::EPSILON * last.distance.abs();

        let mut terms = [DVec4::ZERO; DEGREE];
        terms[0] = values[SAMPLES - 1];
        let [mut miss, mut map_miss] = misses(&terms, nodes, &values);
        let straight = miss <= noise && map_miss <= map_noise;
        if !straight {
            let [_, through @ ..] = interpolate::<_, { DEGREE + 1 }>(
                from_fn(|node| nodes[2 * node]),
                from_fn(|node| values[2 * node]),
            );
            terms = through;
            [miss, map_miss] = misses(&terms, nodes, &values);
        }

        let allowed = lesser(DEFAULT_MISS * self.scale, draft.allowed) / SAFETY;
        let excess =
            greater(miss / (allowed + noise), map_miss / (MAP_SLACK * allowed + map_noise));
        // Splitting cures a true miss quickly, and does nothing for rounding.
        let stalled = excess > 0.5 * earlier && miss <= 1e3 * noise && map_miss <= 1e3 * map_noise;
        if excess > 1.0 && !stalled && (to - from).abs() > NARROWEST && *splits < MOST_SPLITS {
            *splits += 1;
            // The miss goes as the eighth power of the width.
            let parts = held(1.0 + 1.1 * excess.sqrt().sqrt().sqrt(), 2.0, 4.0) as u32;
            return (0..parts).try_for_each(|part| {
                let span = [part, part + 1].map(|end| at(f64::from(end) / f64::from(parts)));
                self.fit_span(draft, nodes, span, excess, splits)
            });
        }

        draft.missed_by(SAFETY * miss + noise);
        draft.drift += SAFETY * miss * drift_per_miss(&values, miss);
        let spatial = terms.map(DVec4::truncate);
        let form = match straight {
            true => Form::Cubic([spatial[0], DVec3::ZERO, DVec3::ZERO]),
            false => Form::Polynomial(&spatial),
        };
        let link = Link {
            parent: self.parent,
            by_parameter: 1,
            from: first.distance,
            to: last.distance,
            bulge: from_fn(|k| -terms[k + 1..].iter().map(|term| term.w).sum::<f64>()),
        };
        let (start, end) = (self.origin + first.point, self.origin + last.point);
        draft.push(Segment { start, end, form }, link)
    }
}

/// The largest miss of any sample: of its point, and of its distance.
fn misses(terms: &[DVec4; DEGREE], nodes: &[f64; SAMPLES], values: &[DVec4; SAMPLES]) -> [f64; 2] {
    nodes.iter().zip(values).fold([0.0; 2], |[point, distance], (&t, &value)| {
        let miss = terms.iter().rev().fold(DVec4::ZERO, |sum, &term| (sum + term) * t) - value;
        [greater(norm(miss.truncate()), point), greater(miss.w.abs(), distance)]
    })
}

/// How much a miss that vanishes at both ends can change a length. To first order that is the
/// angle turned; at most it is the miss's own way up and down between the nodes.
fn drift_per_miss(values: &[DVec4; SAMPLES], miss: f64) -> f64 {
    let (mut turning, mut length, mut heading) = (0.0, 0.0, None);
    for pair in values.windows(2) {
        let chord = (pair[1] - pair[0]).truncate();
        let direction = unit(chord);
        turning += direction.zip(heading).map_or(0.0, |(now, before)| now.distance(before));
        (length, heading) = (length + norm(chord), direction);
    }
    lesser(turning + 200.0 * miss / length, 2.0 * DEGREE as f64)
}
