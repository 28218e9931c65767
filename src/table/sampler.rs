//! Evaluates eight spans at once, by their own parameter, relative to their starts and multiplied
//! by their gains. Samples come in mirrored pairs: at x, and at 1 - x.

use std::array::from_fn;

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use super::lanes::{LANES, Vectors};
use crate::curve::{Form, Segment, Side};

/// A stretch of one segment's t.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub segment: &'a Segment<'a>,
    /// A power of two that brings the segment's size to about 1.
    pub gain: f64,
    pub from: f64,
    pub to: f64,
}

pub(super) trait Sampler<S: Simd> {
    fn velocities(&self, x: f64) -> [Vectors<S>; 2];
    fn offsets(&self, x: f64) -> [Vectors<S>; 2];
    /// The offset of the span's end.
    fn chord(&self) -> Vectors<S>;
}

/// Cubics, as the coefficients of a polynomial about each span's middle, so that a mirrored pair
/// shares its even and its odd part.
pub(super) struct Cubics<S: Simd>([Vectors<S>; 4]);

impl<S: Simd> Cubics<S> {
    #[inline(always)]
    pub fn new(simd: S, spans: &[Span; LANES]) -> Self {
        let mut cubics = [&[DVec3::ZERO; 3]; LANES];
        for (cubic, span) in cubics.iter_mut().zip(spans) {
            if let Form::Cubic(terms) = &span.segment.form {
                *cubic = terms;
            }
        }
        let gain = f64x8::from_fn(simd, |lane| spans[lane].gain);
        let from = f64x8::from_fn(simd, |lane| spans[lane].from);
        let width = f64x8::from_fn(simd, |lane| spans[lane].to) - from;
        let middle = from + width * 0.5;
        let a = Vectors::gather(simd, &cubics.map(|cubic| cubic[0])) * gain;
        let b = Vectors::gather(simd, &cubics.map(|cubic| cubic[1])) * gain;
        let c = Vectors::gather(simd, &cubics.map(|cubic| cubic[2])) * gain;
        let shifted = b + c * (middle * 3.0);
        let (a, b, c) = (
            (a + (b + shifted) * middle) * width,
            shifted * (width * width),
            c * (width * width * width),
        );
        Self([a * 0.5 - b * 0.25 + c * 0.125, a, b, c])
    }
}

impl<S: Simd> Sampler<S> for Cubics<S> {
    #[inline(always)]
    fn velocities(&self, x: f64) -> [Vectors<S>; 2] {
        let ([_, a, b, c], y) = (self.0, 0.5 - x);
        let (even, odd) = (a + c * (3.0 * y * y), b * (2.0 * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn offsets(&self, x: f64) -> [Vectors<S>; 2] {
        let ([middle, a, b, c], y) = (self.0, 0.5 - x);
        let (even, odd) = (middle + b * (y * y), a * y + c * (y * y * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn chord(&self) -> Vectors<S> {
        self.0[1] + self.0[3] * 0.25
    }
}

/// Any form, one lane at a time.
pub(super) struct Others<'a, S> {
    simd: S,
    spans: &'a [Span<'a>],
    starts: [DVec3; LANES],
}

impl<'a, S: Simd> Others<'a, S> {
    pub fn new(simd: S, spans: &'a [Span]) -> Self {
        Self { simd, spans, starts: each(spans, |span, _| span.segment.offset(span.from)) }
    }

    #[inline(never)]
    fn velocity(&self, x: f64) -> Vectors<S> {
        let velocity = |&Span { segment, gain, from, to }: &Span, _| {
            segment.velocity(from + x * (to - from)) * gain * (to - from)
        };
        Vectors::gather(self.simd, &each(self.spans, velocity))
    }

    #[inline(never)]
    fn offset(&self, x: f64) -> Vectors<S> {
        let offset = |&Span { segment, gain, from, to }: &Span, lane: usize| {
            (segment.offset(from + x * (to - from)) - self.starts[lane]) * gain
        };
        Vectors::gather(self.simd, &each(self.spans, offset))
    }
}

impl<S: Simd> Sampler<S> for Others<'_, S> {
    fn velocities(&self, x: f64) -> [Vectors<S>; 2] {
        [self.velocity(x), self.velocity(1.0 - x)]
    }

    fn offsets(&self, x: f64) -> [Vectors<S>; 2] {
        [self.offset(x), self.offset(1.0 - x)]
    }

    fn chord(&self) -> Vectors<S> {
        self.offset(1.0)
    }
}

/// The limit of the tangent at one end of each span that is `still` there.
#[cold]
pub(super) fn directions(spans: &[Span], still: [f64; LANES], side: Side) -> [DVec3; LANES] {
    each(spans, |span, lane| {
        let t = if side == Side::Leaving { span.from } else { span.to };
        (still[lane] > 0.0)
            .then(|| span.segment.direction(t, side))
            .flatten()
            .unwrap_or(DVec3::ZERO)
    })
}

fn each(spans: &[Span], sample: impl Fn(&Span, usize) -> DVec3) -> [DVec3; LANES] {
    from_fn(|lane| spans.get(lane).map_or(DVec3::ZERO, |span| sample(span, lane)))
}
