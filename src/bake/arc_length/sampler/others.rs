//! Samples the other forms, each of which only has to say where it is at some values of t.

use std::array::from_fn;

use fearless_simd::Simd;
use glam::DVec3;

use super::{HALF, PLACES, Sampler, Samples, Window, sample};
use crate::bake::arc_length::job::Spans;
use crate::curve::{DEGREE, Form, STILL};
use crate::numeric::lanes::{LANES, Lanes, Part, Vectors};
use crate::numeric::quadrature::{COUNT, NODES};
use crate::numeric::simd::{baseline, dispatch};

/// [`STILL`] for a lane's segment. Where its parent stops, a lane keeps a little speed from the turn
/// of its arm. Taking that as a stop gives it the curvature that the parent's own cells have there.
const FITTED_STILL: f64 = 1e-3;

/// At each of some values of t in each lane, the offset (0) or the velocity (1).
type ByT<'a> = &'a dyn Fn(usize, &[Lanes], &mut [[Lanes; 3]]);

/// Any form, from its offsets and velocities by t.
struct Others<'a, S: Simd> {
    part: Part<S>,
    window: Window<S>,
    /// In mirrored pairs: at [`PLACES`] and then at the ends, and at the [`NODES`].
    found: &'a [[[Lanes; 3]; COUNT]; 2],
}

impl<S: Simd> Others<'_, S> {
    const FIRST: usize = 2 * PLACES.len();

    #[inline(always)]
    fn velocity(&self, index: usize) -> Vectors<S> {
        self.part.vectors(&self.found[1][index]) * self.window.jobs.gain * self.window.width
    }

    #[inline(always)]
    fn offset(&self, index: usize) -> Vectors<S> {
        let (part, found) = (self.part, &self.found[0]);
        (part.vectors(&found[index]) - part.vectors(&found[Self::FIRST])) * self.window.jobs.gain
    }
}

impl<S: Simd> Sampler<S> for Others<'_, S> {
    #[inline(always)]
    fn anchor(&self) -> Vectors<S> {
        self.window.jobs.start + self.part.vectors(&self.found[0][Self::FIRST])
    }

    #[inline(always)]
    fn velocities(&self, node: usize) -> [Vectors<S>; 2] {
        [self.velocity(2 * node), self.velocity(2 * node + 1)]
    }

    #[inline(always)]
    fn offsets(&self, place: usize) -> [Vectors<S>; 2] {
        [self.offset(2 * place), self.offset(2 * place + 1)]
    }

    #[inline(always)]
    fn chord(&self) -> Vectors<S> {
        self.offset(Self::FIRST + 1)
    }
}

#[inline(never)]
fn sample_by_t(spans: &Spans, evaluate: ByT, still: f64, out: &mut Samples) {
    let (from, to): (Lanes, Lanes) =
        (spans.spans.map(|one| one.from), spans.spans.map(|one| one.to));
    let mut found = [[[[0.0; LANES]; 3]; COUNT]; 2];
    for (derivative, places) in [&PLACES[..], &NODES[..HALF]].into_iter().enumerate() {
        let mut times = [from; COUNT];
        for (index, t) in times.iter_mut().enumerate() {
            let x = places.get(index / 2).copied().unwrap_or(0.0);
            let x = if index % 2 == 0 { x } else { 1.0 - x };
            *t = from_fn(|lane| from[lane] + (to[lane] - from[lane]) * x);
        }
        evaluate(derivative, &times, &mut found[derivative]);
    }
    baseline!(simd => for part in Part::all(simd, spans.count) {
        let window = Window::new(part, spans, out);
        sample(part, &Others { part, window, found: &found }, still, out);
    });
}

#[inline(always)]
fn set(axes: &mut [Lanes; 3], lane: usize, vector: DVec3) {
    [axes[0][lane], axes[1][lane], axes[2][lane]] = vector.to_array();
}

pub(super) fn sample_one_by_one(spans: &Spans, out: &mut Samples) {
    let evaluate = |derivative: usize, times: &[Lanes], found: &mut [[Lanes; 3]]| {
        for lane in 0..spans.count {
            let segment = spans.segment(lane);
            for (t, axes) in times.iter().zip(&mut *found) {
                set(axes, lane, segment.derivatives(t[lane])[derivative]);
            }
        }
    };
    sample_by_t(spans, &evaluate, STILL, out);
}

pub(super) fn sample_arcs(spans: &Spans, out: &mut Samples) {
    let evaluate = |derivative: usize, times: &[Lanes], found: &mut [[Lanes; 3]]| {
        for lane in 0..spans.count {
            let Form::Arc(turn) = spans.segment(lane).form else { continue };
            let (t, mut rows): ([f64; COUNT], _) = (from_fn(|i| times[i][lane]), [[0.0; COUNT]; 3]);
            dispatch!(_ => for (i, &t) in t.iter().enumerate().take(times.len()) {
                [rows[0][i], rows[1][i], rows[2][i]] = turn.weights(t);
            });
            let weights = rows[derivative].iter().zip(&rows[derivative + 1]);
            for (axes, (&aside, &along)) in found.iter_mut().zip(weights) {
                set(axes, lane, turn.leave * along + turn.bend * aside);
            }
        }
    };
    sample_by_t(spans, &evaluate, STILL, out);
}

pub(super) fn sample_polynomials(spans: &Spans, out: &mut Samples) {
    // The coefficients of t⁰ to t⁷ in the offset, and in the velocity.
    let mut terms = [[[[0.0; LANES]; 3]; DEGREE + 1]; 2];
    for lane in 0..spans.count {
        let Form::Polynomial(own) = spans.segment(lane).form else { continue };
        for (power, &term) in (1u32..).zip(own) {
            set(&mut terms[0][power as usize], lane, term);
            set(&mut terms[1][power as usize - 1], lane, term * f64::from(power));
        }
    }
    let evaluate = |derivative: usize, times: &[Lanes], found: &mut [[Lanes; 3]]| {
        let [lower @ .., highest] = &terms[derivative][..=DEGREE - derivative] else { return };
        dispatch!(simd => for part in Part::all(simd, spans.count) {
            for (t, axes) in times.iter().zip(&mut *found) {
                let (mut sum, t) = (part.vectors(highest), part.load(t));
                for term in lower.iter().rev() {
                    sum = sum * t + part.vectors(term);
                }
                part.store_vectors(sum, axes);
            }
        });
    };
    sample_by_t(spans, &evaluate, FITTED_STILL, out);
}
