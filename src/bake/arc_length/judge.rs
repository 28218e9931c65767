//! Decides whether a fitted span is good enough. `docs/accuracy.md` explains the rules.

use bytemuck::Zeroable;
use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::SegmentError;
use super::sampler::Samples;
use crate::curve::{Segment, Side};
use crate::numeric::lanes::{Lanes, Numbers, Part, Vectors, greater, lesser};
use crate::numeric::unit;
use crate::runtime::table::cell::TERMS;

/// The default error of a fit, as a share of its segment's length. It is under a millionth to
/// leave room for the other sources of error.
pub(super) const DEFAULT_FIT: f64 = 0.9e-6;
/// What rounding may add to a fit, as a share of its segment's size.
pub(super) const FIT_NOISE: f64 = 8.0 * f64::EPSILON;
/// The largest first and second derivatives of a cell's error by u, over its largest value.
const SLOPE_PER_ERROR: f64 = 20.0;
const BEND_PER_ERROR: f64 = 750.0;
/// What the default allows: radians of tangent, and the share of curvature.
const TANGENT_ERROR: f64 = 2.5e-4;
const CURVATURE_ERROR: f64 = 0.008;
/// No span is narrower than this in t.
const NARROWEST: f64 = 64.0 * f64::EPSILON;

/// How closely to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Precision {
    /// The largest error of a cell, or `None` for the default rules.
    pub fit: Option<f64>,
    /// The error of a length, as a share of it.
    pub drift: f64,
}

/// What the kernel measured in each span. Lengths are multiplied by its gain, and speeds are by
/// its own parameter.
pub(super) struct Measures<S: Simd> {
    pub length: Numbers<S>,
    /// The largest gap at a check.
    pub gap: Numbers<S>,
    /// The size of the speed's last two Legendre coefficients.
    pub tail: Numbers<S>,
    pub slowest: Numbers<S>,
    pub fastest: Numbers<S>,
    /// The smaller of the two end tangents' dot products with the chord.
    pub advance: Numbers<S>,
    /// One over the gain.
    pub loss: Numbers<S>,
}

/// What the measures say of each span. A `u8` has a bit for each.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Findings {
    fit: Lanes,
    drift: Lanes,
    /// The error over what is allowed.
    excess: Lanes,
    parts: Lanes,
    stops: [u8; 2],
    negligible: u8,
    stalls: u8,
    passes: u8,
    may_back_up: u8,
    plainly_good: u8,
}

pub(super) enum Verdict {
    Keep,
    /// Too short to matter, however it bends.
    Straighten,
    Split(u32),
    SplitAt(f64),
    /// Halve it, then the half at this end, and so on, this many times.
    CloseIn(Side, u32),
}

/// What rounding may do to a segment's length, and to distances as large as that.
#[inline(always)]
pub(super) fn least_drift(size: f64, stretches: f64) -> f64 {
    f64::EPSILON * size * (3.0 + stretches)
}

/// `terms` are each cell's coefficients of u to u⁷, times the gain.
#[inline(always)]
pub(super) fn assess<S: Simd>(
    part: Part<S>,
    measures: &Measures<S>,
    terms: &[Vectors<S>; TERMS - 1],
    samples: &Samples,
    precision: Precision,
    findings: &mut Findings,
) {
    let &Measures { length, gap, tail, slowest, fastest, advance, loss } = measures;
    let (splat, load) = (|number| part.splat(number), |lanes| part.load(lanes));
    let (gain, whole, stretches) =
        (load(&samples.gain), load(&samples.length), load(&samples.stretches));
    let (width, noise) = (load(&samples.width), load(&samples.size) * gain * FIT_NOISE);
    // Near a cusp the error cannot fall in step with the width, so narrow spans get a fixed share.
    let allowed_drift = whole * precision.drift * greater(width, splat(1.0 / 256.0) / stretches);
    let negligible =
        length.simd_le(greater(allowed_drift, noise * (1.0 / 64.0))) | width.simd_lt(NARROWEST);

    // Where speed varies little it has no near singularity, and its series goes on falling as it
    // has begun. Where it nearly vanishes, nothing is assumed beyond the last terms.
    let spread = splat(1.0) - slowest / fastest;
    let (stalls, fourth) = (spread.simd_gt(0.75), (spread * spread) * (spread * spread));
    let falling = fourth * fourth * fourth * 0.02 + tail * 30.0 / length;
    let drift = tail * stalls.select(splat(2.0), falling);
    let is_noise = tail.simd_le(noise * 4.0 * width * stretches);

    let safety = stalls.select(splat(2.5), spread * spread * 0.75 + 1.25);
    let error = safety * gap + is_noise.select(splat(0.0), tail * 0.125);
    let stopped = part.mask(samples.stops[0] | samples.stops[1]);
    let allowed = match precision.fit {
        Some(fit) if !samples.is_fitted => gain * fit,
        fit => {
            let default = default_allowance::<S>(whole, length, least_bend(terms), stopped);
            match fit {
                // A tolerance alone would leave a lane's short segments bends that are not there.
                Some(fit) => stopped.select(gain * fit, lesser(gain * fit, default)),
                None => default,
            }
        }
    };
    let allowed = greater(allowed, noise * 4.0);

    // An end that points backwards shows a reversal too small for the samples to see.
    let speck = length.simd_le(noise * 64.0);
    let advances = speck | advance.simd_gt(length * 0.25);
    let passes = error.simd_le(allowed) & (drift.simd_le(allowed_drift) | is_noise) & advances;
    let (excess, may_back_up) = (error / allowed, stopped & !speck);
    part.store((error + noise) * loss, &mut findings.fit);
    part.store(drift * loss, &mut findings.drift);
    part.store(excess, &mut findings.excess);
    part.store(parts_for::<S>(excess), &mut findings.parts);
    findings.stops = samples.stops;
    part.store_mask(negligible, &mut findings.negligible);
    part.store_mask(stalls, &mut findings.stalls);
    part.store_mask(passes, &mut findings.passes);
    part.store_mask(may_back_up, &mut findings.may_back_up);
    part.store_mask(passes & !(negligible | stalls | may_back_up), &mut findings.plainly_good);
}

/// How many equal parts to make of a smooth span whose error is `excess` times too large.
#[inline(always)]
pub(super) fn parts_for<S: Simd>(excess: Numbers<S>) -> Numbers<S> {
    // A cell's error goes as the eighth power of its width.
    let mut parts = Numbers::<S>::splat(excess.token(), 2.0);
    for power in [256.0, 6561.0, 65_536.0, 390_625.0, 1_679_616.0, 5_764_801.0] {
        parts = excess.simd_gt(0.75 * power).select(parts + 1.0, parts);
    }
    parts
}

impl Findings {
    /// Whether the attempt in `lane` can be kept with no need for [`Self::verdict`].
    #[inline(always)]
    pub fn is_plainly_good(&self, lane: usize) -> bool {
        self.plainly_good >> lane & 1 == 1
    }

    #[inline(always)]
    pub fn error(&self, lane: usize) -> SegmentError {
        SegmentError { fit: self.fit[lane], drift: self.drift[lane] }
    }

    /// Decides what becomes of the attempt in `lane`.
    #[inline(always)]
    pub fn verdict<'a>(
        &self,
        lane: usize,
        segment: impl Fn() -> Segment<'a>,
        from: f64,
        to: f64,
    ) -> Verdict {
        let holds = |bits: u8| bits >> lane & 1 == 1;
        if holds(self.negligible) {
            return Verdict::Straighten;
        }
        if holds(self.stalls)
            && let Some(t) = segment().slow_point(from, to)
        {
            return Verdict::SplitAt(t);
        }
        if holds(self.passes)
            && !(holds(self.may_back_up) && creeps_backwards(&segment(), from, to))
        {
            return Verdict::Keep;
        }
        if !holds(self.stalls) {
            return Verdict::Split(self.parts[lane] as u32);
        }
        // Beside a stop the error goes as the cube of the width. Counting on the fourth power
        // skips only doomed attempts.
        let passed =
            [16.0, 256.0, 4096.0, 65_536.0].map(|limit| u32::from(self.excess[lane] > limit));
        let halvings = 1 + passed.iter().sum::<u32>();
        match self.stops.map(holds) {
            [true, false] => Verdict::CloseIn(Side::Leaving, halvings),
            [false, true] => Verdict::CloseIn(Side::Arriving, halvings),
            _ => Verdict::Split(2),
        }
    }
}

/// Whether either end sets off backwards, too slowly for its tangent to show it.
#[cold]
fn creeps_backwards(segment: &Segment, from: f64, to: f64) -> bool {
    let (first, last) = (segment.derivatives(from), segment.derivatives(to));
    let size = segment.size();
    let ahead = unit(last[0] - first[0]).unwrap_or(DVec3::ZERO);
    // Below these rates a reversal is shorter than the segment's rounding.
    [(first[1], first[2]), (last[1], -last[2])].iter().any(|(velocity, gathering)| {
        let (speed, gathering) = (velocity.dot(ahead) / size, gathering.dot(ahead) / size);
        speed < -1e-12 || (speed < 1e-8 && gathering < -1e-6)
    })
}

/// The least second derivative by u, judged from the two ends.
#[inline(always)]
fn least_bend<S: Simd>(terms: &[Vectors<S>; TERMS - 1]) -> Numbers<S> {
    let (first, mut last) = (terms[1] * 2.0, terms[1] * 2.0);
    for power in 3..TERMS {
        last = last + terms[power - 1] * (power * (power - 1)) as f64;
    }
    let least = lesser(lesser(first.dot(first), last.dot(last)), first.dot(last));
    greater(least, Numbers::<S>::splat(least.token(), 0.0)).sqrt()
}

/// The error that keeps position, tangent and curvature within the default's promises.
#[inline(always)]
fn default_allowance<S: Simd>(
    segment_length: Numbers<S>,
    length: Numbers<S>,
    bend: Numbers<S>,
    stopped: S::mask64s,
) -> Numbers<S> {
    let position = segment_length * DEFAULT_FIT;
    let tangent = lesser(position, length * (TANGENT_ERROR / SLOPE_PER_ERROR));
    let curvature = (bend + length * length / segment_length) * (CURVATURE_ERROR / BEND_PER_ERROR);
    // Where a bent curve stops, its curvature is unbounded and its tangent is slow to settle.
    stopped.select(length.simd_le(position).select(position, tangent), lesser(tangent, curvature))
}
