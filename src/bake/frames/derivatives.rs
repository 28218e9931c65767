//! A segment's derivatives at eight places at once, one in each vector lane.

use bytemuck::cast_slice;
use fearless_simd::{f64x8, prelude::*};
use glam::DVec3;

use crate::curve::{Form, Segment};
use crate::numeric::simd::dispatch;
use crate::numeric::vectors::Vectors;

/// The velocity and the acceleration at each place, times `gain`.
#[inline(never)]
pub(super) fn derivatives(segment: &Segment, gain: f64, places: &[f64; 8]) -> [Vectors<8>; 2] {
    let mut all = [Vectors::ZERO; 2];
    let terms: &[DVec3] = match &segment.form {
        Form::Line => &[segment.end - segment.start],
        Form::Cubic(terms) => terms,
        Form::Polynomial(terms) => *terms,
        _ => {
            for (node, &t) in places.iter().enumerate() {
                let [_, velocity, acceleration] = segment.derivatives(t);
                all[0].set(node, velocity * gain);
                all[1].set(node, acceleration * gain);
            }
            return all;
        }
    };
    dispatch!(simd => {
        let t = f64x8::simd_from(simd, *places);
        for axis in 0..3 {
            // Horner's rule, on terms that start at the first power.
            let [mut value, mut first, mut half_second] = [f64x8::splat(simd, 0.0); 3];
            for term in cast_slice::<_, [f64; 3]>(terms).iter().rev() {
                value += term[axis] * gain;
                (value, first, half_second) = (value * t, first * t + value, half_second * t + first);
            }
            all[0].0[axis] = first.into();
            all[1].0[axis] = (half_second + half_second).into();
        }
    });
    all
}
