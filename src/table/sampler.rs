//! Evaluates eight spans at once, at the places that the kernel needs.

use std::array::from_fn;

use bytemuck::Zeroable;
use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use super::job::{Jobs, Spans};
use super::lanes::{LANES, Lanes, Vectors, by_axis};
use super::quadrature::{COUNT, NODES};
use crate::curve::{DEGREE, Form, STILL, Segment, Side};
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
}

/// Each way to sample. The spans of one call all take the same way.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Cubic,
    Polynomial,
    OneByOne,
}

impl Way {
    pub const ALL: [Self; 3] = [Self::Cubic, Self::Polynomial, Self::OneByOne];

    #[inline(always)]
    pub fn of(form: &Form) -> Self {
        match form {
            Form::Cubic(_) => Self::Cubic,
            Form::Polynomial(_) => Self::Polynomial,
            _ => Self::OneByOne,
        }
    }

    #[inline(never)]
    pub fn sample(self, spans: &Spans, out: &mut Samples) {
        match self {
            Self::Cubic => {
                dispatch!(simd => sample(&Cubics::new(&Window::new(simd, spans, out)), out));
            }
            Self::Polynomial => sample_polynomials(spans, out),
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
    from: f64x8<S>,
    width: f64x8<S>,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    fn new(simd: S, spans: &Spans, out: &mut Samples) -> Self {
        let jobs = Jobs::new(simd, &spans.jobs);
        let from = f64x8::from_fn(simd, |lane| spans.spans[lane].from);
        let width = f64x8::from_fn(simd, |lane| spans.spans[lane].to) - from;
        let first = spans.first as i32;
        out.segment = from_fn(|lane| f64::from(first + spans.spans[lane].job as i32));
        (out.size, out.gain) = (jobs.size.into(), jobs.gain.into());
        (out.length, out.stretches) = (jobs.length.into(), jobs.stretches.into());
        (out.from, out.width) = (from.into(), width.into());
        Self { jobs, from, width }
    }
}

trait Sampler<S: Simd> {
    fn anchor(&self) -> Vectors<S>;
    fn velocities(&self, x: f64) -> [Vectors<S>; 2];
    fn offsets(&self, x: f64) -> [Vectors<S>; 2];
    fn chord(&self) -> Vectors<S>;
}

#[inline(always)]
fn sample<S: Simd>(sampler: &impl Sampler<S>, out: &mut Samples) {
    // Square roots are slow, so each pair of them has other work beside it.
    for node in 0..HALF {
        let velocities = sampler.velocities(NODES[node]);
        let speeds = [velocities[0].length(), velocities[1].length()];
        out.speeds[node] = [speeds[0].into(), speeds[1].into()];
        if node == 0 {
            let simd = speeds[0].simd;
            let still = f64x8::simd_from(simd, out.width) * (4.0 * STILL);
            for end in 0..2 {
                out.tangents[end] =
                    (velocities[end] * (f64x8::splat(simd, 1.0) / speeds[end])).store();
                out.stops[end] = speeds[end].simd_lt(still).to_bitmask() as u8;
            }
        } else {
            let [own, mirrored] = sampler.offsets(PLACES[node - 1]);
            out.offsets[node - 1] = [own.store(), mirrored.store()];
        }
    }
    (out.anchor, out.chord) = (sampler.anchor().store(), sampler.chord().store());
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
    fn velocities(&self, x: f64) -> [Vectors<S>; 2] {
        let ([_, a, b, c], y) = (self.terms, 0.5 - x);
        let (even, odd) = (a + c * (3.0 * y * y), b * (2.0 * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn offsets(&self, x: f64) -> [Vectors<S>; 2] {
        let ([middle, a, b, c], y) = (self.terms, 0.5 - x);
        let (even, odd) = (middle + b * (y * y), a * y + c * (y * y * y));
        [even - odd, even + odd]
    }

    #[inline(always)]
    fn chord(&self) -> Vectors<S> {
        self.terms[1] + self.terms[3] * 0.25
    }
}

/// A vector for each lane's t.
type ByT<'a> = &'a dyn Fn(&Lanes) -> [Lanes; 3];

/// Any form, from its offset and its velocity by t.
struct Others<'a, S: Simd> {
    window: Window<S>,
    offset: ByT<'a>,
    velocity: ByT<'a>,
    first: Vectors<S>,
}

impl<S: Simd> Others<'_, S> {
    #[inline(never)]
    fn at(&self, function: ByT, x: f64) -> Vectors<S> {
        let Window { from, width, .. } = self.window;
        Vectors::load(from.simd, &function(&(from + width * x).into()))
    }

    #[inline(never)]
    fn velocity(&self, x: f64) -> Vectors<S> {
        self.at(self.velocity, x) * self.window.jobs.gain * self.window.width
    }

    #[inline(never)]
    fn offset(&self, x: f64) -> Vectors<S> {
        (self.at(self.offset, x) - self.first) * self.window.jobs.gain
    }
}

impl<S: Simd> Sampler<S> for Others<'_, S> {
    fn anchor(&self) -> Vectors<S> {
        self.window.jobs.start + self.first
    }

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

#[inline(never)]
fn sample_by_t(spans: &Spans, offset: ByT, velocity: ByT, out: &mut Samples) {
    baseline!(simd => {
        let window = Window::new(simd, spans, out);
        let first = Vectors::load(simd, &offset(&out.from));
        sample(&Others { window, offset, velocity, first }, out);
    });
}

fn sample_one_by_one(spans: &Spans, out: &mut Samples) {
    let segments: [Segment; LANES] = from_fn(|lane| spans.segment(lane));
    let each = |derivative: usize, t: &Lanes| {
        let used = |lane: usize| (lane < spans.count).then(|| segments[lane].derivatives(t[lane]));
        by_axis(&from_fn(|lane| used(lane).map_or(DVec3::ZERO, |all| all[derivative])))
    };
    sample_by_t(spans, &|t| each(0, t), &|t| each(1, t), out);
}

fn sample_polynomials(spans: &Spans, out: &mut Samples) {
    // The coefficients of t⁰ to t⁷.
    let [mut offset, mut velocity] = [[[[0.0; LANES]; 3]; DEGREE + 1]; 2];
    for lane in 0..spans.count {
        let Form::Polynomial(terms) = spans.segment(lane).form else { continue };
        for (power, term) in (1u32..).zip(terms) {
            for (axis, number) in term.to_array().into_iter().enumerate() {
                offset[power as usize][axis][lane] = number;
                velocity[power as usize - 1][axis][lane] = number * f64::from(power);
            }
        }
    }
    sample_by_t(spans, &|t| horner(&offset, t), &|t| horner(&velocity[..DEGREE], t), out);
}

#[inline(never)]
fn horner(terms: &[[Lanes; 3]], t: &Lanes) -> [Lanes; 3] {
    dispatch!(simd => {
        let (mut sum, t) = (Vectors::load(simd, &[[0.0; LANES]; 3]), f64x8::simd_from(simd, *t));
        for term in terms.iter().rev() {
            sum = sum * t + Vectors::load(simd, term);
        }
        sum.store()
    })
}
