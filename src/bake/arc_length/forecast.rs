//! Predicts how many cells a cubic needs, to save a fit that would fail. A wrong prediction costs
//! time or a cell, and never accuracy.

use std::array::from_fn;
use std::ops::Mul;

use fearless_simd::{Simd, prelude::*};

use super::estimate::{DEFAULT_FIT, FIT_ROUNDING, Precision, parts_for};
use super::input::{Input, Inputs};
use crate::numeric::lanes::{LANES, Lanes, Numbers, Part, Vectors, greater};
use crate::numeric::polynomial::Coefficient;
use crate::numeric::simd::dispatch;

/// The constants of [`Shape::squared_error`], and then the error's scale. To fit them again, run
/// `cargo test --lib forecast -- --nocapture`.
const MODEL: [f64; 6] = [2.09, 0.857, 0.325, 1.28, 0.398, 0.0106];
/// The share of the predicted error that is used, as a needless cell costs more than a failed fit.
const BIAS: f64 = 0.65;

/// For each of up to eight segments, the number of equal spans to try first. Sets cubics' lengths.
#[inline(never)]
pub(super) fn forecast(inputs: &mut [Input], precision: Precision) -> Lanes {
    let lanes: [&Input; LANES] = from_fn(|lane| &inputs[lane.min(inputs.len() - 1)]);
    let [mut lengths, mut parts] = [[0.0; LANES]; 2];
    dispatch!(simd => for part in Part::all(simd, inputs.len()) {
        let found = in_lanes(Inputs::new(part, &lanes), precision);
        part.store(found[0], &mut lengths);
        part.store(found[1], &mut parts);
    });
    inputs.iter_mut().zip(lengths).for_each(|(input, length)| input.length = length);
    parts
}

/// The coefficients of a cubic's velocity, times `gain`, in an x that runs from -1 to 1.
#[inline(always)]
fn centred_velocity<S: Simd>([a, b, c]: [Vectors<S>; 3], gain: Numbers<S>) -> [Vectors<S>; 3] {
    let (b, square) = (b * gain, c * (gain * 0.75));
    [a * gain + b + square, b + square * 2.0, square]
}

/// The linear and square terms of a [`centred_velocity`], relative to its constant term: their parts
/// along that, and the squares of their parts across it.
#[derive(Clone, Copy)]
struct Shape<T> {
    along: [T; 2],
    across: [T; 2],
}

#[inline(always)]
fn shape<S: Simd>([middle, linear, square]: [Vectors<S>; 3]) -> Shape<Numbers<S>> {
    let per_square = middle.dot(middle).recip();
    let along = [linear.dot(middle) * per_square, square.dot(middle) * per_square];
    let (linear, square) = (linear - middle * along[0], square - middle * along[1]);
    Shape { along, across: [linear.dot(linear) * per_square, square.dot(square) * per_square] }
}

impl<T: Coefficient + Mul<Output = T>> Shape<T> {
    /// The square of the linear term.
    #[inline(always)]
    fn variation(self) -> T {
        self.along[0] * self.along[0] + self.across[0]
    }

    /// The square of one cell's error over its length, up to a scale. The error comes from the
    /// seventh derivative of the tangent, so it has the form of a bend times the cube of a squared
    /// frequency.
    #[inline(always)]
    fn squared_error(self, model: &[f64; 6]) -> T {
        let (Self { along, across }, variation) = (self, self.variation());
        let uneven = along[1] - along[0] * along[0] * model[0] + across[0] * model[1];
        let frequency = uneven * uneven + across[1] * model[2] + variation * variation * model[3];
        (across[0] * model[4] + across[1]) * frequency * frequency * frequency
    }
}

#[inline(always)]
fn in_lanes<S: Simd>(inputs: Inputs<S>, precision: Precision) -> [Numbers<S>; 2] {
    let velocity @ [middle, linear, square] = centred_velocity(inputs.cubic, inputs.gain);
    // The length of a polygon of four sides. The mean of x² over each is its middle's plus 1 / 48.
    let mut length = inputs.length;
    for x in [0.25, 0.75] {
        let (even, odd) = (middle + square * (x * x + 1.0 / 48.0), linear * x);
        length += ((even - odd).length() + (even + odd).length()) * 0.25;
    }
    let shape @ Shape { along, .. } = shape(velocity);
    let error = shape.squared_error(&MODEL).sqrt() * length * (MODEL[5] * BIAS);

    let allowed = match precision.fit {
        Some(fit) => inputs.gain * fit,
        None => length * DEFAULT_FIT,
    };
    let allowed = greater(allowed, inputs.size * inputs.gain * (4.0 * FIT_ROUNDING));
    // One whose speed falls to a quarter, or doubles, is better split where it is slowest. Other
    // forms give NaN, which fails.
    let is_steady =
        (along[1] - along[0].abs()).simd_gt(-0.75) & (along[1] + shape.variation()).simd_lt(3.0);
    let parts = (is_steady & error.simd_gt(allowed))
        .select(parts_for::<S>(error / allowed), inputs.stretches);
    [length, parts]
}

/// Fits [`MODEL`] by least squares, to the logarithm of the error of one cell on each of many cubics.
#[cfg(test)]
mod calibration {
    use glam::DVec3;

    use super::*;
    use crate::bake::arc_length::sampler::PLACES;
    use crate::curve::{Form, Segment};
    use crate::numeric::polynomial::{interpolate_hermite, value};
    use crate::numeric::quadrature::{LOBATTO, NODES};
    use crate::numeric::simd::baseline;

    /// Segments of Catmull-Rom splines, from nearly straight and evenly spaced to neither. Two in
    /// three are nearly flat, as roads are.
    fn cubics() -> impl Iterator<Item = Segment<'static>> {
        (0..4000u32).map(|index| {
            let random = |draw: u32| {
                let bits = xxhash_rust::xxh3::xxh3_64(&(16 * index + draw).to_le_bytes());
                bits as f64 / 2f64.powi(63) - 1.0
            };
            let (turn, spacing) = (0.4 * 4f64.powf(random(0)), 0.25 * 4f64.powf(random(1)));
            let climb = if index % 3 == 0 { 1.0 } else { 0.05 };
            let side = |draw: u32| {
                let (yaw, pitch) = (turn * random(draw), turn * climb * random(draw + 1));
                DVec3::new(yaw.cos() * pitch.cos(), yaw.sin() * pitch.cos(), pitch.sin())
                    * (spacing * random(draw + 2)).exp()
            };
            let [leave, arrive] = [2, 5].map(|draw| 0.5 * (DVec3::X + side(draw)));
            Segment::hermite(DVec3::ZERO, DVec3::X, leave, arrive)
        })
    }

    /// The largest error of one cell over the whole of `segment`, as a share of its length.
    fn measured_error(segment: &Segment) -> f64 {
        let speeds = segment.speeds(NODES, 1.0);
        let distance = |t: f64| -> f64 {
            LOBATTO.partial_weights(t).iter().zip(speeds).map(|(a, b)| a * b).sum()
        };
        let (length, chord) = (distance(1.0), segment.offset(1.0));
        let places = [0.0, PLACES[0], PLACES[1], 1.0 - PLACES[1], 1.0 - PLACES[0], 1.0];
        let slopes = [0.0, 1.0].map(|t| segment.velocity(t).normalize() * length);
        let nodes = places.map(|t| distance(t) / length);
        let q = interpolate_hermite(1.0, nodes, places.map(|t| segment.offset(t)), slopes);
        let error = |t: f64| {
            let u = distance(t) / length;
            segment.offset(t).distance(u * chord + u * (1.0 - u) * value(&q, u))
        };
        (1..32).map(|step| error(f64::from(step) / 32.0)).fold(0.0, f64::max) / length
    }

    fn shape_of<S: Simd>(simd: S, segment: &Segment) -> Shape<f64> {
        let Form::Cubic(terms) = segment.form else { unreachable!() };
        let splat = |number| Numbers::<S>::splat(simd, number);
        let terms = terms.map(|term| Vectors::<S>(term.to_array().map(splat)));
        let Shape { along, across } = shape(centred_velocity(terms, splat(1.0)));
        Shape { along: along.map(|lanes| lanes[0]), across: across.map(|lanes| lanes[0]) }
    }

    #[test]
    fn the_model_is_the_least_squares_fit() {
        let samples: Vec<_> = cubics()
            .map(|cubic| (baseline!(simd => shape_of(simd, &cubic)), measured_error(&cubic)))
            // No usual tolerance splits a segment with less error.
            .filter(|&(_, error)| error > 1e-9)
            .collect();
        // The factor by which a typical prediction is out.
        let misfit = |model: &[f64; 6]| {
            let squares = samples.iter().map(|(shape, error)| {
                (shape.squared_error(model).sqrt() * model[5] / error).ln().powi(2)
            });
            (squares.sum::<f64>() / samples.len() as f64).sqrt().exp()
        };
        // Compass search: scale each constant in turn, by ever smaller steps.
        let (mut model, mut step) = ([1.0; 6], 2.0f64);
        let mut least = misfit(&model);
        while step > 1.001 {
            let before = least;
            for (index, factor) in (0..6).flat_map(|index| [(index, step), (index, 1.0 / step)]) {
                let mut trial = model;
                trial[index] *= factor;
                if misfit(&trial) < least {
                    (model, least) = (trial, misfit(&trial));
                }
            }
            step = if least < before { step } else { step.sqrt() };
        }
        println!(
            "{model:.4?} is out by a factor of {least:.3}, and MODEL by {:.3}",
            misfit(&MODEL)
        );
        assert!(misfit(&MODEL) < 1.01 * least);
    }
}
