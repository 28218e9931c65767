//! A segment that is being fitted, and eight stretches of such segments.

use bytemuck::{Pod, Zeroable, cast_ref};
use fearless_simd::Simd;
use glam::DVec3;

use crate::curve::{Curve, Form, Segment};
use crate::numeric::lanes::{LANES, Numbers, Part, Quad, Vectors};
use crate::numeric::{gain, norm};
use crate::runtime::table::FullCell;

/// What the kernels need of a segment. Each vector has a number beside it, to load as one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Input {
    start: DVec3,
    pub size: f64,
    /// The coefficients of t, t² and t³, in a cubic or a straight segment.
    linear: DVec3,
    /// A power of two that brings the size to about 1.
    gain: f64,
    square: DVec3,
    /// The length of a polygon drawn in the segment, times the gain: a little under its own.
    pub length: f64,
    cube: DVec3,
    pub stretches: f64,
}

impl Input {
    /// A cubic's length is left to its forecast.
    #[inline(always)]
    pub fn new(segment: &Segment, size: f64) -> Self {
        let (start, gain) = (segment.start, gain(size));
        let ([linear, square, cube], stretches, length) = match segment.form {
            Form::Cubic(terms) => (terms, 1.0, 0.0),
            _ => {
                let stretches = segment.stretches() as u32;
                ([DVec3::ZERO; 3], stretches.into(), segment.polygon_length(4 * stretches) * gain)
            }
        };
        Self { start, size, linear, gain, square, length, cube, stretches }
    }

    /// One that is never attempted, as its chord will do.
    #[inline(always)]
    pub fn straight(segment: &Segment) -> Self {
        let linear = match segment.form {
            Form::Cubic([a, b, c]) => a + b + c,
            _ => segment.end - segment.start,
        };
        Self { start: segment.start, linear, stretches: 1.0, ..Self::zeroed() }
    }

    #[inline(always)]
    pub fn chord(&self) -> FullCell {
        FullCell::new([self.start, self.linear], norm(self.linear))
    }
}

/// One [`Input`] in each lane.
pub(super) struct Inputs<S: Simd> {
    pub start: Vectors<S>,
    pub cubic: [Vectors<S>; 3],
    pub size: Numbers<S>,
    pub gain: Numbers<S>,
    pub length: Numbers<S>,
    pub stretches: Numbers<S>,
}

impl<S: Simd> Inputs<S> {
    #[inline(always)]
    pub fn new(part: Part<S>, inputs: &[&Input; LANES]) -> Self {
        let row = |row: usize| move |lane: usize| cast_ref::<Input, [Quad; 4]>(inputs[lane])[row];
        let ((start, size), (a, gain)) = (part.load_quads(row(0)), part.load_quads(row(1)));
        let ((b, length), (c, stretches)) = (part.load_quads(row(2)), part.load_quads(row(3)));
        Self { start, cubic: [a, b, c], size, gain, length, stretches }
    }
}

/// A stretch of one input's t. The parts of a span that was split are linked in order.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
    pub input: u32,
    pub next: u32,
    /// The span that waits behind it for an attempt.
    pub queued_next: u32,
}

/// Eight spans and their inputs. Lanes past `count` repeat the last.
pub(super) struct Spans<'a> {
    pub curve: &'a Curve,
    /// The segment of input 0.
    pub first: usize,
    pub count: usize,
    pub spans: [&'a Span; LANES],
    pub inputs: [&'a Input; LANES],
}

impl<'a> Spans<'a> {
    pub fn segment(&self, lane: usize) -> Segment<'a> {
        self.curve.segment(self.first + self.spans[lane].input as usize)
    }
}
