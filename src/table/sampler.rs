//! Evaluates eight spans at once, at the places that the kernel needs.

use std::array::from_fn;

use bytemuck::Zeroable;
use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::job::{Jobs, Spans};
use super::lanes::{LANES, Lanes, Numbers, Part, Vectors};
use super::quadrature::{COUNT, NODES};
use crate::curve::{DEGREE, Form, STILL, Side};
use crate::simd::{baseline, dispatch};

pub(super) const HALF: usize = COUNT / 2;

/// Where position is sampled in the first half of a span. The first two are interpolated, and
/// nearly level the error's five lobes. The rest check each lobe twice.
pub(super) const PLACES: [f64; 7] = [0.21, 0.40, 0.085, 0.145, 0.275, 0.335, 0.467];
pub(super) const FITTED_PLACES: usize = 2;

/// Samples by each span's own parameter x, from 0 to 1. They are relative to its anchor, are
/// multiplied by its gain, and come in mirrored pairs: at x, and at 1 - x.
#[derive(Zeroable)]
#[repr(align(64))]
pub(super) struct Samples {
    pub anchor: [Lanes; 3],
    /// At the quadrature's nodes.
    pub speeds: [[Lanes; 2]; HALF],
    /// The unit tangents at the ends.
    pub tangents: [[Lanes; 3]; 2],
    /// At [`PLACES`].
    pub offsets: [[[Lanes; 3]; 2]; PLACES.len()],
    pub chord: [Lanes; 3],
    /// These four are the job's.
    pub size: Lanes,
    pub gain: Lanes,
    pub length: Lanes,
    pub stretches: Lanes,
    /// The segment, and the stretch of its t.
    pub segment: Lanes,
    pub from: Lanes,
    pub width: Lanes,
    /// For each end, a bit for each span that stops there.
    pub stops: [u8; 2],
    /// The number of lanes in use.
    pub count: usize,
}

/// Each way to sample. The spans of one call all take the same way.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Cubic,
    Polynomial,
    Arc,
    OneByOne,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Cubic, Self::Polynomial, Self::Arc, Self::OneByOne];

    #[inline(always)]
    pub fn of(form: &Form) -> Self {
        match form {
            Form::Cubic(_) => Self::Cubic,
            Form::Polynomial(_) => Self::Polynomial,
            Form::Arc(_) => Self::Arc,
            _ => Self::OneByOne,
        }
    }

    #[inline(never)]
    pub fn sample(self, spans: &Spans, out: &mut Samples) {
        out.count = spans.count;
        match self {
            Self::Cubic => dispatch!(simd => for part in Part::all(simd, spans.count) {
                sample(part, &Cubics::new(&Window::new(part, spans, out)), out);
            }),
            Self::Polynomial => sample_polynomials(spans, out),
            Self::Arc => sample_arcs(spans, out),
            Self::OneByOne => sample_one_by_one(spans, out),
        }
        if out.stops != [0; 2] {
            take_limits(spans, out);
        }
    }
}

/// Where a span stops, its tangent is a limit.
#[cold]
fn take_limits(spans: &Spans, out: &mut Samples) {
    for (end, side) in [Side::Leaving, Side::Arriving].into_iter().enumerate() {
        for lane in (0..spans.count).filter(|lane| out.stops[end] >> lane & 1 == 1) {
            let t = [spans.spans[lane].from, spans.spans[lane].to][end];
            let limit = spans.segment(lane).direction(t, side).unwrap_or(DVec3::ZERO);
            (0..3).for_each(|axis| out.tangents[end][axis][lane] = limit[axis]);
        }
    }
}

/// The jobs, and the stretch of t in each.
struct Window<S: Simd> {
    jobs: Jobs<S>,
    from: Numbers<S>,
    width: Numbers<S>,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    fn new(part: Part<S>, spans: &Spans, out: &mut Samples) -> Self {
        let jobs = Jobs::new(part, &spans.jobs);
        let from = part.collect(|lane| spans.spans[lane].from);
        let width = part.collect(|lane| spans.spans[lane].to) - from;
        let segment = |lane: usize| f64::from(spans.first as i32 + spans.spans[lane].job as i32);
        part.store(part.collect(segment), &mut out.segment);
        part.store(jobs.size, &mut out.size);
        part.store(jobs.gain, &mut out.gain);
        part.store(jobs.length, &mut out.length);
        part.store(jobs.stretches, &mut out.stretches);
        part.store(from, &mut out.from);
        part.store(width, &mut out.width);
        Self { jobs, from, width }
    }
}

trait Sampler<S: Simd> {
    fn anchor(&self) -> Vectors<S>;
    /// At one of [`NODES`], and at its mirror image.
    fn velocities(&self, node: usize) -> [Vectors<S>; 2];
    /// The same for [`PLACES`].
    fn offsets(&self, place: usize) -> [Vectors<S>; 2];
    fn chord(&self) -> Vectors<S>;
}

#[inline(always)]
fn sample<S: Simd>(part: Part<S>, sampler: &impl Sampler<S>, out: &mut Samples) {
    let still = part.load(&out.width) * (4.0 * STILL);
    for (end, velocity) in sampler.velocities(0).into_iter().enumerate() {
        let speed = velocity.length();
        part.store(speed, &mut out.speeds[0][end]);
        part.store_vectors(velocity * speed.recip(), &mut out.tangents[end]);
        part.store_mask(speed.simd_lt(still), &mut out.stops[end]);
    }
    // Square roots are slow, so each pair of them has other work beside it.
    for place in 0..PLACES.len() {
        let (velocities, offsets) = (sampler.velocities(place + 1), sampler.offsets(place));
        for side in 0..2 {
            part.store(velocities[side].length(), &mut out.speeds[place + 1][side]);
            part.store_vectors(offsets[side], &mut out.offsets[place][side]);
        }
    }
    part.store_vectors(sampler.anchor(), &mut out.anchor);
    part.store_vectors(sampler.chord(), &mut out.chord);
}

/// Cubics, as polynomials about each span's middle, so that a mirrored pair shares its even and
/// its odd part.
struct Cubics<S: Simd> {
    anchor: Vectors<S>,
    terms: [Vectors<S>; 4],
}

impl<S: Simd> Cubics<S> {
    #[inline(always)]
    fn new(&Window { ref jobs, from, width }: &Window<S>) -> Self {
        let ([a, b, c], middle) = (jobs.cubic, from + width * 0.5);
        let anchor = jobs.start + (a + (b + c * from) * from) * from;
        let (a, b, c) = (a * jobs.gain, b * jobs.gain, c * jobs.gain);
        let shifted = b + c * (middle * 3.0);
        let (a, b, c) = (
            (a + (b + shifted) * middle) * width,
            shifted * (width * width),
            c * (width * width * width),
        );
        Self { anchor, terms: [a * 0.5 - b * 0.25 + c * 0.125, a, b, c] }
    }
}

impl<S: Simd> Sampler<S> for Cubics<S> {
    #[inline(always)]
    fn anchor(&self) -> Vectors<S> {
        self.anchor
    }

    #[inline(always)]
    fn velocities(&self, node: usize) -> [Vectors<S>; 2] {
        let ([_, a, b, c], y) = (self.terms, 0.5 - NODES[node]);
        let (even, odd) = (a + c * (3.0 * y * y), b * (2.0 * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn offsets(&self, place: usize) -> [Vectors<S>; 2] {
        let ([middle, a, b, c], y) = (self.terms, 0.5 - PLACES[place]);
        let (even, odd) = (middle + b * (y * y), a * y + c * (y * y * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn chord(&self) -> Vectors<S> {
        self.terms[1] + self.terms[3] * 0.25
    }
}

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
fn sample_by_t(spans: &Spans, evaluate: ByT, out: &mut Samples) {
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
        sample(part, &Others { part, window, found: &found }, out);
    });
}

#[inline(always)]
fn set(axes: &mut [Lanes; 3], lane: usize, vector: DVec3) {
    [axes[0][lane], axes[1][lane], axes[2][lane]] = vector.to_array();
}

fn sample_one_by_one(spans: &Spans, out: &mut Samples) {
    let evaluate = |derivative: usize, times: &[Lanes], found: &mut [[Lanes; 3]]| {
        for lane in 0..spans.count {
            let segment = spans.segment(lane);
            for (t, axes) in times.iter().zip(&mut *found) {
                set(axes, lane, segment.derivatives(t[lane])[derivative]);
            }
        }
    };
    sample_by_t(spans, &evaluate, out);
}

fn sample_arcs(spans: &Spans, out: &mut Samples) {
    let evaluate = |derivative: usize, times: &[Lanes], found: &mut [[Lanes; 3]]| {
        for lane in 0..spans.count {
            let Form::Arc(turn) = spans.segment(lane).form else { continue };
            let mut weights = [[0.0; COUNT]; 3];
            for (t, times) in weights[0].iter_mut().zip(times) {
                *t = times[lane];
            }
            dispatch!(_ => for index in 0..times.len().min(COUNT) {
                [weights[0][index], weights[1][index], weights[2][index]] = turn.weights(weights[0][index]);
            });
            for (index, axes) in found.iter_mut().enumerate().take(COUNT) {
                set(
                    axes,
                    lane,
                    turn.leave * weights[1 + derivative][index]
                        + turn.bend * weights[derivative][index],
                );
            }
        }
    };
    sample_by_t(spans, &evaluate, out);
}

fn sample_polynomials(spans: &Spans, out: &mut Samples) {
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
    sample_by_t(spans, &evaluate, out);
}
