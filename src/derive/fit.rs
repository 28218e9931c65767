//! Fits polynomials to a curve that is known only by its points.

use std::array::from_fn;

use glam::{DVec3, DVec4};

use super::draft::Draft;
use crate::curve::{DEGREE, Form, Link, Segment};
use crate::error::Result;
use crate::math::{gain, greater, held, interpolate, lesser, norm};
use crate::path::nodes::{Vectors, directions};

/// A fit passes through the first eight, the Chebyshev-Lobatto points, and is checked at the rest:
/// the peaks of its miss between those, the middle one twice.
#[rustfmt::skip]
pub(super) const NODES: [[f64; 8]; 2] = [
    [0.0, 0.049_515_566, 0.188_255_1, 0.388_739_5, 0.611_260_5, 0.811_744_9, 0.950_484_434, 1.0],
    [0.017, 0.113, 0.286, 0.48, 0.52, 0.714, 0.887, 0.983],
];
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

/// The exact curve at eight places. Points and distances are as in a [`Sample`].
pub(super) struct Samples {
    pub points: Vectors<8>,
    pub distances: [f64; 8],
    pub noise: f64,
}

/// A quicker way to the samples at the [`NODES`] between two others. False if there is none.
type Between<'a> = &'a dyn Fn([(f64, Sample); 2], &mut [Samples; 2]) -> bool;

/// An exact curve that follows one segment of a parent.
pub(super) struct Source<'a> {
    pub origin: DVec3,
    /// About its length.
    pub scale: f64,
    pub parent: u32,
    pub sample: &'a dyn Fn(f64) -> Sample,
    pub between: Between<'a>,
}

impl Source<'_> {
    /// Adds segments from t = `from` to `to`, which may run backwards.
    pub fn fit(&self, draft: &mut Draft, from: f64, to: f64) -> Result<()> {
        self.fit_between(draft, [from, to].map(|t| (t, (self.sample)(t))))
    }

    /// As [`Self::fit`], given the t and the sample at each end.
    pub fn fit_between(&self, draft: &mut Draft, ends: [(f64, Sample); 2]) -> Result<()> {
        self.fit_span(draft, ends, f64::INFINITY, &mut 0)
    }

    /// `earlier` is the excess of the span that this one was split from.
    fn fit_span(
        &self,
        draft: &mut Draft,
        ends @ [(from, first), (to, last)]: [(f64, Sample); 2],
        earlier: f64,
        splits: &mut u32,
    ) -> Result<()> {
        let samples = &self.samples(ends);
        let value = |node: usize| {
            let Samples { points, distances, .. } = &samples[0];
            (points.get(node) - first.point).extend(distances[node] - first.distance)
        };
        let noise = greater(samples[0].noise, samples[1].noise);
        let map_noise = noise + 8.0 * f64::EPSILON * last.distance.abs();
        let gain = gain(self.scale + norm(value(DEGREE).truncate()));

        let mut terms = [DVec4::ZERO; DEGREE];
        terms[0] = value(DEGREE);
        let misses = |terms: &[DVec4; DEGREE]| misses(terms, first, gain, samples);
        let bulge = (value(3) - terms[0] * NODES[0][3]).truncate().abs().max_element();
        let [mut miss, mut map_miss] = if bulge <= noise { misses(&terms) } else { [bulge; 2] };
        let straight = miss <= noise && map_miss <= map_noise;
        if !straight {
            let [_, through @ ..] = interpolate(NODES[0], from_fn(value));
            terms = through;
            [miss, map_miss] = misses(&terms);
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
            let mut start = ends[0];
            for part in 1..=parts {
                let t = from + f64::from(part) / f64::from(parts) * (to - from);
                let end = if part < parts { (t, (self.sample)(t)) } else { ends[1] };
                self.fit_span(draft, [start, end], excess, splits)?;
                start = end;
            }
            return Ok(());
        }

        draft.missed_by(SAFETY * miss + noise);
        draft.drift += SAFETY * miss * drift_per_miss(&samples[0].points, gain, miss);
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

    #[inline(always)]
    fn samples(&self, ends @ [(from, first), (to, last)]: [(f64, Sample); 2]) -> [Samples; 2] {
        let mut samples =
            [const { Samples { points: Vectors::ZERO, distances: [0.0; 8], noise: 0.0 } }; 2];
        if !(self.between)(ends, &mut samples) {
            for node in (1..16).filter(|&node| node != DEGREE) {
                let t = from + NODES.as_flattened()[node] * (to - from);
                samples[node / 8].set(node % 8, (self.sample)(t));
            }
        }
        samples[0].set(0, first);
        samples[0].set(DEGREE, last);
        samples
    }
}

impl Samples {
    fn set(&mut self, node: usize, Sample { point, distance, noise }: Sample) {
        self.points.set(node, point);
        (self.distances[node], self.noise) = (distance, greater(noise, self.noise));
    }
}

/// The largest miss of any sample: of its point, and of its distance. `gain` keeps squares in range.
#[inline(never)]
fn misses(terms: &[DVec4; DEGREE], first: Sample, gain: f64, samples: &[Samples; 2]) -> [f64; 2] {
    let (mut squares, mut gaps) = ([0.0; 8], [0.0; 8]);
    for (samples, nodes) in samples.iter().zip(&NODES) {
        for node in 0..8 {
            let fitted =
                terms.iter().rev().fold(DVec4::ZERO, |sum, &term| (sum + term) * nodes[node]);
            let miss = (fitted.truncate() - (samples.points.get(node) - first.point)) * gain;
            let gap = fitted.w - (samples.distances[node] - first.distance);
            squares[node] = greater(miss.length_squared(), squares[node]);
            gaps[node] = greater(gap.abs(), gaps[node]);
        }
    }
    let [square, gap] = [squares, gaps].map(|all| all.into_iter().fold(0.0, greater));
    [square.sqrt() / gain, gap]
}

/// How much a miss that vanishes at both ends can change a length. To first order that is the
/// angle turned; at most it is the miss's own way up and down between the nodes.
#[inline(never)]
fn drift_per_miss(points: &Vectors<8>, gain: f64, miss: f64) -> f64 {
    let mut chords = Vectors::ZERO;
    for node in 0..8 {
        let end = DEGREE.min(node + 1);
        chords.set(node, (points.get(end) - points.get(end - 1)) * gain);
    }
    let (headings, scales) = &directions(&chords);
    let (mut turning, mut length) = (0.0, 0.0);
    for (node, scale) in scales[..DEGREE].iter().enumerate() {
        turning += headings.get(node).distance(headings.get(node + 1));
        length += 1.0 / scale;
    }
    // The chords leave out a little of the turn at each end.
    lesser(1.1 * turning + 200.0 * miss * gain / length, 2.0 * DEGREE as f64)
}
