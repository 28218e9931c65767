//! A segment's speed and arc length, for converting between distance and t within one cell.

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use crate::curve::{Form, Segment, Turn};
use crate::numeric::gain;
use crate::numeric::quadrature::{NODES, WEIGHTS};
use crate::numeric::simd::dispatch;

/// A segment multiplied by its gain, so that its squares stay in range.
pub(super) trait ScaledSegment {
    /// The first and second derivatives by t.
    fn derivatives(&self, t: f64) -> [DVec3; 2];

    /// The third derivative, if it is constant.
    fn jerk(&self) -> Option<DVec3>;

    /// The length between two values of t. It is only as good as the baker's within one cell.
    fn length(&self, from: f64, to: f64) -> f64;

    #[inline(always)]
    fn at(&self, t: f64) -> SpeedSeries {
        let [velocity, acceleration] = self.derivatives(t);
        let (squared, speed) = (velocity.length_squared(), velocity.length());
        let per_square = 1.0 / squared;
        let turning = acceleration.length_squared() * per_square;
        // The series of the squared speed, as a share of itself, gives that of its root.
        let jerk = self.jerk().unwrap_or(DVec3::ZERO);
        let first = velocity.dot(acceleration) * per_square;
        let second = 0.5 * (turning + velocity.dot(jerk) * per_square - first * first);
        let third = 0.5 * acceleration.dot(jerk) * per_square - first * second;
        let inverse_speed = per_square * speed;
        // Where the curve nearly stops, the jerk can matter though the acceleration does not.
        let turning = turning + jerk.abs().element_sum() * inverse_speed;
        SpeedSeries { speed, inverse_speed, growth: [first, second, third], turning }
    }
}

/// The Taylor series of the speed at one t.
#[derive(Clone, Copy)]
pub(super) struct SpeedSeries {
    pub speed: f64,
    /// One over the speed.
    pub inverse_speed: f64,
    /// The Taylor coefficients of speed, as shares of it. The last two need [`ScaledSegment::jerk`].
    pub growth: [f64; 3],
    /// The square of the rate at which velocity changes, as a share of itself.
    pub turning: f64,
}

impl SpeedSeries {
    /// The trapezoid rule with Euler and Maclaurin's end correction. Its error goes as `step`⁵.
    #[inline(always)]
    pub fn length_to(self, other: Self, step: f64) -> f64 {
        let correction = self.growth[0] * self.speed - other.growth[0] * other.speed;
        step * (0.5 * (self.speed + other.speed) + step * (1.0 / 12.0) * correction)
    }

    /// The change in t that covers what a change of `even` would at a constant speed: the reversion
    /// of the length's series (Abramowitz and Stegun, 3.6.25).
    #[inline(always)]
    pub fn step(self, even: f64) -> f64 {
        let (a, b, c) = (0.5 * self.growth[0], self.growth[1] * (1.0 / 3.0), 0.25 * self.growth[2]);
        let (square, third, fourth) = (even * even, 2.0 * a * a - b, 5.0 * a * (b - a * a) - c);
        even + square * ((third * even - a) + fourth * square)
    }
}

/// A cubic, whose quadrature runs in vector lanes.
struct ScaledCubic<S> {
    simd: S,
    /// The velocity's coefficients.
    terms: [DVec3; 3],
}

impl<S: Simd> ScaledCubic<S> {
    #[inline(always)]
    fn new(simd: S, [a, b, c]: [DVec3; 3], gain: f64) -> Self {
        Self { simd, terms: [a * gain, b * (2.0 * gain), c * (3.0 * gain)] }
    }

    #[inline(always)]
    fn weighted_speeds(&self, half: usize, from: f64, width: f64) -> f64x8<S> {
        let [a, b, c] = self.terms;
        let t = f64x8::from_slice(self.simd, &NODES[8 * half..][..8]) * width + from;
        let (x, y, z) =
            ((t * c.x + b.x) * t + a.x, (t * c.y + b.y) * t + a.y, (t * c.z + b.z) * t + a.z);
        (x * x + y * y + z * z).sqrt() * f64x8::from_slice(self.simd, &WEIGHTS[8 * half..][..8])
    }
}

impl<S: Simd> ScaledSegment for ScaledCubic<S> {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [DVec3; 2] {
        let [a, b, c] = self.terms;
        let inner = b + t * c;
        [a + t * inner, inner + t * c]
    }

    #[inline(always)]
    fn jerk(&self) -> Option<DVec3> {
        Some(2.0 * self.terms[2])
    }

    #[inline(always)]
    fn length(&self, from: f64, to: f64) -> f64 {
        let width = to - from;
        // A fixed tree of additions, which any vector width can follow.
        let (low, high) =
            (self.weighted_speeds(0, from, width) + self.weighted_speeds(1, from, width)).split();
        let (low, high) = (low + high).split();
        let pair = low + high;
        (pair[0] + pair[1]) * width
    }
}

/// Any form of segment.
struct ScaledGeneral<'a> {
    segment: &'a Segment<'a>,
    gain: f64,
}

impl ScaledSegment for ScaledGeneral<'_> {
    #[inline(never)]
    fn derivatives(&self, t: f64) -> [DVec3; 2] {
        let [_, velocity, acceleration] = self.segment.derivatives(t);
        [velocity * self.gain, acceleration * self.gain]
    }

    fn jerk(&self) -> Option<DVec3> {
        None
    }

    fn length(&self, from: f64, to: f64) -> f64 {
        let speeds = self.segment.speeds(NODES.map(|node| from + node * (to - from)), self.gain);
        speeds.iter().zip(WEIGHTS).map(|(speed, weight)| speed * weight).sum::<f64>() * (to - from)
    }
}

/// A conversion between distance and t, within one cell.
pub(super) trait Conversion: Copy {
    /// The result where t is linear in distance across the cell.
    fn on_line(self) -> f64;
    /// A power of two that brings the speeds that matter to about 1.
    fn gain(self, segment: &Segment) -> f64;
    /// The result elsewhere. `scaled` is the segment times [`Self::gain`].
    fn on_curve(self, segment: &Segment, scaled: &impl ScaledSegment) -> f64;
}

/// Converts with the quickest [`ScaledSegment`] for `segment`.
#[inline(always)]
pub(super) fn convert(segment: &Segment, conversion: impl Conversion) -> f64 {
    #[inline(never)]
    fn on_any(segment: &Segment, conversion: impl Conversion) -> f64 {
        match segment.form {
            Form::Arc(turn) if is_circular(turn) => conversion.on_line(),
            _ => conversion
                .on_curve(segment, &ScaledGeneral { segment, gain: conversion.gain(segment) }),
        }
    }
    match &segment.form {
        Form::Line => conversion.on_line(),
        Form::Cubic(terms) => dispatch!(simd => {
            // Made anew, so that the compiler knows its form.
            let segment = &Segment { form: Form::Cubic(*terms), ..*segment };
            conversion.on_curve(segment, &ScaledCubic::new(simd, *terms, conversion.gain(segment)))
        }),
        _ => on_any(segment, conversion),
    }
}

/// Whether an arc's speed is even, to within rounding.
fn is_circular(Turn { leave, bend, angle }: Turn) -> bool {
    let gain = gain(leave.abs().max_element());
    let (leave, across) = (leave * gain, bend * gain / angle);
    let unevenness = leave.dot(across).abs() + (leave - across).dot(leave + across).abs();
    unevenness <= 16.0 * f64::EPSILON * leave.length_squared()
}
