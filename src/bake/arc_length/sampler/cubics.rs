//! Samples cubics, which nearly every curve is made of.

use fearless_simd::Simd;

use super::{PLACES, Sampler, Samples, Window, sample};
use crate::bake::arc_length::job::Spans;
use crate::curve::STILL;
use crate::numeric::lanes::{Part, Vectors};
use crate::numeric::quadrature::NODES;
use crate::numeric::simd::dispatch;

#[inline(always)]
pub(super) fn sample_cubics(spans: &Spans, out: &mut Samples) {
    dispatch!(simd => for part in Part::all(simd, spans.count) {
        sample(part, &Cubics::new(&Window::new(part, spans, out)), STILL, out);
    });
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
