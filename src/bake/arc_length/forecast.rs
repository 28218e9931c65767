//! Guesses how many cells a cubic needs, to save an attempt that would fail. A wrong guess costs
//! time or a cell, and never accuracy.

use std::array::from_fn;

use fearless_simd::{Simd, prelude::*};

use super::job::{Job, Jobs};
use super::judge::{DEFAULT_FIT, FIT_NOISE, Precision, parts_for};
use crate::numeric::lanes::{LANES, Lanes, Numbers, Part, greater};
use crate::numeric::simd::dispatch;

/// For each of up to eight jobs, the number of equal stretches to try first. Sets cubics' lengths.
#[inline(never)]
pub(super) fn forecast(jobs: &mut [Job], precision: Precision) -> Lanes {
    let lanes: [&Job; LANES] = from_fn(|lane| &jobs[lane.min(jobs.len() - 1)]);
    let [mut lengths, mut parts] = [[0.0; LANES]; 2];
    dispatch!(simd => for part in Part::all(simd, jobs.len()) {
        let found = in_lanes(Jobs::new(part, &lanes), precision);
        part.store(found[0], &mut lengths);
        part.store(found[1], &mut parts);
    });
    jobs.iter_mut().zip(lengths).for_each(|(job, length)| job.length = length);
    parts
}

#[inline(always)]
fn in_lanes<S: Simd>(jobs: Jobs<S>, precision: Precision) -> [Numbers<S>; 2] {
    // The velocity is middle + x slope + x² bow, for x from -1 to 1.
    let [a, b, c] = jobs.cubic;
    let (b, bow) = (b * jobs.gain, c * (jobs.gain * 0.75));
    let (middle, slope) = (a * jobs.gain + b + bow, b + bow * 2.0);

    let mut length = jobs.length;
    for x in [0.25, 0.75] {
        let (even, odd) = (middle + bow * (x * x + 1.0 / 48.0), slope * x);
        length += ((even - odd).length() + (even + odd).length()) * 0.25;
    }

    // The parts of both along the middle velocity, and the squares of the rest, relative to it.
    let per_square = middle.dot(middle).recip();
    let (slope_along, bow_along) = (slope.dot(middle) * per_square, bow.dot(middle) * per_square);
    let (slope, bow) = (slope - middle * slope_along, bow - middle * bow_along);
    let (slope_across, bow_across) = (slope.dot(slope) * per_square, bow.dot(bow) * per_square);

    // A least-squares fit to one cell's error on roads, splines and circuits, where it is mostly
    // within a factor of 2.5. It is halved, as a needless cell costs more than a failed attempt.
    let along = slope_along * slope_along;
    let (uneven, steep) = (bow_along - along * 2.8 + slope_across * 0.5, along + slope_across);
    let wave = uneven * uneven + bow_across * 0.28 + steep * steep * 0.17;
    let error = ((slope_across * 0.4 + bow_across) * wave * wave * wave).sqrt() * length * 0.0075;

    let allowed = match precision.fit {
        Some(fit) => jobs.gain * fit,
        None => length * DEFAULT_FIT,
    };
    let allowed = greater(allowed, jobs.size * jobs.gain * (4.0 * FIT_NOISE));
    // One that nearly stops is better split where it does. Other forms give NaN, which fails.
    let flows = (bow_along - slope_along.abs()).simd_gt(-0.75) & (bow_along + steep).simd_lt(3.0);
    let parts =
        (flows & error.simd_gt(allowed)).select(parts_for::<S>(error / allowed), jobs.stretches);
    [length, parts]
}
