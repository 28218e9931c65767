//! Evaluates eight spans at once, at the places that the kernel needs.

mod cubics;
mod others;

use bytemuck::Zeroable;
use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::job::{Jobs, Spans};
use crate::curve::{Form, Side};
use crate::numeric::lanes::{Lanes, Numbers, Part, Vectors};
use crate::numeric::quadrature::COUNT;
use cubics::sample_cubics;
use others::{sample_arcs, sample_one_by_one, sample_polynomials};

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
    /// Whether the segments were fitted to another curve, as a lane's are.
    pub is_fitted: bool,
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
        (out.count, out.is_fitted) = (spans.count, matches!(self, Self::Polynomial));
        match self {
            Self::Cubic => sample_cubics(spans, out),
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
    /// At one of the quadrature's nodes, and at its mirror image.
    fn velocities(&self, node: usize) -> [Vectors<S>; 2];
    /// The same for [`PLACES`].
    fn offsets(&self, place: usize) -> [Vectors<S>; 2];
    fn chord(&self) -> Vectors<S>;
}

/// An end whose speed is under the share `still` of its segment's size counts as a stop.
#[inline(always)]
fn sample<S: Simd>(part: Part<S>, sampler: &impl Sampler<S>, still: f64, out: &mut Samples) {
    let still = part.load(&out.width) * (4.0 * still);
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
