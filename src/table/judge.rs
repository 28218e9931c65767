//! Decides whether a fitted span is good enough. `docs/accuracy.md` explains the rules.

use glam::DVec3;

use super::SegmentError;
use super::kernel::{Fits, STOPS_AT_END, STOPS_AT_START};
use crate::curve::{Segment, Side};
use crate::math::{greater, lesser, unit};

/// The default error of a fit, as a share of its segment's length. It is under a millionth to
/// leave room for the length being an estimate, and for the other sources of error.
const DEFAULT_FIT: f64 = 0.9e-6;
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

/// A segment that is being fitted.
pub(super) struct Job<'a> {
    pub segment: Segment<'a>,
    pub size: f64,
    pub stretches: f64,
    pub gain: f64,
    /// One over the gain.
    pub loss: f64,
    /// An estimate from the first attempts, times the gain.
    pub length: f64,
    pub error: SegmentError,
}

impl<'a> Job<'a> {
    /// With nothing measured yet.
    #[inline(always)]
    pub fn new(segment: Segment<'a>) -> Self {
        let error = SegmentError::default();
        Self { segment, size: 0.0, stretches: 1.0, gain: 1.0, loss: 1.0, length: 0.0, error }
    }
}

pub(super) enum Verdict {
    Keep(SegmentError),
    /// Too short to matter, however it bends.
    Straighten,
    Split(u32),
    SplitAt(f64),
    /// Halve it, then the half at this end, and so on, this many times.
    CloseIn(Side, u32),
}

/// What rounding may do to a segment's length, and to distances as large as that.
#[inline(always)]
pub(super) fn least_drift(size: f64, stretches: usize) -> f64 {
    f64::EPSILON * size * (3.0 + stretches as u32 as f64)
}

/// Decides what becomes of one attempt. Every length here is multiplied by the job's gain.
#[inline(always)]
pub(super) fn judge(
    job: &Job,
    from: f64,
    to: f64,
    precision: Precision,
    fits: &Fits,
    lane: usize,
) -> Verdict {
    let (length, tail, width) = (fits.length[lane], fits.tail[lane], to - from);
    let noise = FIT_NOISE * job.size * job.gain;
    // Near a cusp the error cannot fall in step with the width, so narrow spans get a fixed share.
    let stretches = job.stretches;
    let allowed_drift = precision.drift * job.length * greater(width, 1.0 / (256.0 * stretches));
    if length <= greater(allowed_drift, noise / 64.0) || width < NARROWEST {
        return Verdict::Straighten;
    }

    // Where speed varies little it has no near singularity, and its series goes on falling as it
    // has begun. Where it nearly vanishes, nothing is assumed beyond the last terms.
    let spread = 1.0 - fits.slowest[lane] / fits.fastest[lane];
    let stalls = spread > 0.75;
    if stalls && let Some(t) = job.segment.slow_point(from, to) {
        return Verdict::SplitAt(t);
    }
    let fourth = (spread * spread) * (spread * spread);
    let drift =
        tail * if stalls { 2.0 } else { 0.02 * fourth * fourth * fourth + 30.0 * tail / length };
    let is_noise = tail <= 4.0 * noise * width * stretches;

    let safety = if stalls { 2.5 } else { 1.25 + 0.75 * spread * spread };
    let error = safety * fits.gap[lane] + if is_noise { 0.0 } else { tail / 8.0 };
    let allowed = match precision.fit {
        Some(fit) => fit * job.gain,
        None => default_allowance(job.length, fits, lane),
    };
    let allowed = greater(allowed, 4.0 * noise);

    // An end that points backwards shows a reversal too small for the samples to see.
    let backs_up = || fits.stops[lane] > 0.0 && creeps_backwards(job, from, to);
    let advances = || length <= 64.0 * noise || (fits.advance[lane] > 0.25 * length && !backs_up());
    if error <= allowed && (drift <= allowed_drift || is_noise) && advances() {
        return Verdict::Keep(SegmentError { fit: error, drift });
    }
    let excess = error / allowed;
    let passed =
        |limits: &[f64]| limits.iter().map(|&limit| u32::from(excess > limit)).sum::<u32>();
    if !stalls {
        // A cell's error goes as the eighth power of its width.
        let limits = [256.0, 6561.0, 65_536.0, 390_625.0, 1_679_616.0, 5_764_801.0];
        return Verdict::Split(2 + passed(&limits.map(|power| 0.75 * power)));
    }
    // Beside a stop it goes as the cube. Counting on the fourth power skips only doomed attempts.
    let halvings = 1 + passed(&[16.0, 256.0, 4096.0, 65_536.0]);
    match fits.stops[lane] {
        STOPS_AT_START => Verdict::CloseIn(Side::Leaving, halvings),
        STOPS_AT_END => Verdict::CloseIn(Side::Arriving, halvings),
        _ => Verdict::Split(2),
    }
}

/// Whether either end sets off backwards, too slowly for its tangent to show it.
#[cold]
fn creeps_backwards(job: &Job, from: f64, to: f64) -> bool {
    let (first, last) = (job.segment.derivatives(from), job.segment.derivatives(to));
    let ahead = unit(last[0] - first[0]).unwrap_or(DVec3::ZERO);
    // Below these rates a reversal is shorter than the segment's rounding.
    [(first[1], first[2]), (last[1], -last[2])].iter().any(|(velocity, gathering)| {
        let (speed, gathering) = (velocity.dot(ahead) / job.size, gathering.dot(ahead) / job.size);
        speed < -1e-12 || (speed < 1e-8 && gathering < -1e-6)
    })
}

/// The error that keeps position, tangent and curvature within the default's promises.
#[inline(always)]
fn default_allowance(segment_length: f64, fits: &Fits, lane: usize) -> f64 {
    let (length, position) = (fits.length[lane], DEFAULT_FIT * segment_length);
    // Where a bent curve stops, its curvature is unbounded and its tangent is slow to settle.
    let stops = fits.stops[lane] > 0.0;
    if stops && length <= position {
        return position;
    }
    let tangent = TANGENT_ERROR / SLOPE_PER_ERROR * length;
    let curvature = match stops {
        true => f64::INFINITY,
        false => {
            CURVATURE_ERROR / BEND_PER_ERROR * (fits.bend[lane] + length * length / segment_length)
        }
    };
    lesser(position, lesser(tangent, curvature))
}
