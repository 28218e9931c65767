//! Samples cubics, which nearly every curve is made of.

use fearless_simd::{Simd, prelude::*};

use super::samples::{PLACES, Samples, Window, stop_speed};
use crate::bake::arc_length::input::Spans;
use crate::curve::STILL;
use crate::numeric::lanes::{Part, Vectors};
use crate::numeric::quadrature::NODES;
use crate::numeric::simd::dispatch;

#[inline(always)]
pub(super) fn sample_cubics(spans: &Spans, out: &mut Samples) {
    dispatch!(simd => for part in Part::all(simd, spans.count) {
        Cubics::new(&Window::new(part, spans, out)).sample(part, out);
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
    fn new(&Window { ref inputs, from, width }: &Window<S>) -> Self {
        let ([a, b, c], middle) = (inputs.cubic, from + width * 0.5);
        let anchor = inputs.start + (a + (b + c * from) * from) * from;
        let (a, b, c) = (a * inputs.gain, b * inputs.gain, c * inputs.gain);
        let shifted = b + c * (middle * 3.0);
        let (a, b, c) = (
            (a + (b + shifted) * middle) * width,
            shifted * (width * width),
            c * (width * width * width),
        );
        Self { anchor, terms: [a * 0.5 - b * 0.25 + c * 0.125, a, b, c] }
    }

    /// At one of the quadrature's nodes, and at its mirror image.
    #[inline(always)]
    fn velocities(&self, node: usize) -> [Vectors<S>; 2] {
        let ([_, a, b, c], y) = (self.terms, 0.5 - NODES[node]);
        let (even, odd) = (a + c * (3.0 * y * y), b * (2.0 * y));
        [even - odd, even + odd]
    }

    /// The same for [`PLACES`].
    #[inline(always)]
    fn offsets(&self, place: usize) -> [Vectors<S>; 2] {
        let ([middle, a, b, c], y) = (self.terms, 0.5 - PLACES[place]);
        let (even, odd) = (middle + b * (y * y), a * y + c * (y * y * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn sample(&self, part: Part<S>, out: &mut Samples) {
        let still = stop_speed(part.load(&out.width), STILL);
        for (end, velocity) in self.velocities(0).into_iter().enumerate() {
            let speed = velocity.length();
            part.store(speed, &mut out.speeds[0][end]);
            part.store_vectors(velocity * speed.recip(), &mut out.tangents[end]);
            part.store_mask(speed.simd_lt(still), &mut out.stops[end]);
        }
        // Square roots are slow, so each pair of them has other work beside it.
        for place in 0..PLACES.len() {
            let (velocities, offsets) = (self.velocities(place + 1), self.offsets(place));
            for side in 0..2 {
                part.store(velocities[side].length(), &mut out.speeds[place + 1][side]);
                part.store_vectors(offsets[side], &mut out.offsets[place][side]);
            }
        }
        part.store_vectors(self.anchor, &mut out.anchor);
        part.store_vectors(self.terms[1] + self.terms[3] * 0.25, &mut out.chord);
    }
}
