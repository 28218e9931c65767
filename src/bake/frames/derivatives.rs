//! A segment's derivatives at eight places at once, one in each vector lane.

use fearless_simd::{f64x8, prelude::*};
use glam::DVec3;

use crate::curve::{DEGREE, Form, Segment};
use crate::numeric::polynomial;
use crate::numeric::simd::dispatch;
use crate::numeric::vectors::Vectors;

/// The velocity and the acceleration at each place, times `gain`.
#[inline(never)]
pub(super) fn derivatives(segment: &Segment, gain: f64, places: &[f64; 8]) -> [Vectors<8>; 2] {
    match segment.form {
        Form::Cubic(terms) => in_lanes::<4>(&terms, gain, places),
        Form::Polynomial(terms) => in_lanes::<{ DEGREE + 1 }>(terms, gain, places),
        _ => {
            let mut all = [Vectors::ZERO; 2];
            for (node, &t) in places.iter().enumerate() {
                let [_, velocity, acceleration] = segment.derivatives(t);
                all[0].set(node, velocity * gain);
                all[1].set(node, acceleration * gain);
            }
            all
        }
    }
}

/// For a polynomial of `N` terms. `terms` leaves out the constant, which is zero.
#[inline(always)]
fn in_lanes<const N: usize>(terms: &[DVec3], gain: f64, places: &[f64; 8]) -> [Vectors<8>; 2] {
    let mut all = [Vectors::ZERO; 2];
    dispatch!(simd => for axis in 0..3 {
        let mut scaled = [f64x8::splat(simd, 0.0); N];
        for (scaled, term) in scaled[1..].iter_mut().zip(terms) {
            *scaled = f64x8::splat(simd, term[axis] * gain);
        }
        let t = f64x8::simd_from(simd, *places);
        let [_, velocity, acceleration] = polynomial::derivatives(&scaled, t);
        (all[0].0[axis], all[1].0[axis]) = (velocity.into(), acceleration.into());
    });
    all
}
