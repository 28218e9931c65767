//! Evaluates eight spans at once, at the places that the kernel needs.

mod cubics;
mod general;
mod samples;

use glam::DVec3;

use super::input::Spans;
use crate::curve::{Form, STILL, Side};
use cubics::sample_cubics;
use general::sample_one_by_one;
pub(super) use samples::{FITTED_PLACES, HALF, PLACES, Samples};

/// [`STILL`] for a lane's segment. Where its parent stops, a lane keeps a little speed from the turn
/// of its arm. Taking that as a stop gives it the curvature that the parent's own cells have there.
const FITTED_STILL: f64 = 1e-3;

/// The kinds of segment that are sampled differently. The spans of one call are all of one kind.
#[derive(Clone, Copy)]
pub(super) enum Sampler {
    Cubic,
    /// Fitted to another curve, as a lane's segments are.
    Fitted,
    Other,
}

impl Sampler {
    pub const ALL: [Self; 3] = [Self::Cubic, Self::Fitted, Self::Other];

    #[inline(always)]
    pub fn of(form: &Form) -> Self {
        match form {
            Form::Cubic(_) => Self::Cubic,
            Form::Polynomial(_) => Self::Fitted,
            _ => Self::Other,
        }
    }

    #[inline(never)]
    pub fn sample(self, spans: &Spans, out: &mut Samples) {
        (out.count, out.is_fitted) = (spans.count, matches!(self, Self::Fitted));
        match self {
            Self::Cubic => sample_cubics(spans, out),
            Self::Fitted => sample_one_by_one(spans, FITTED_STILL, out),
            Self::Other => sample_one_by_one(spans, STILL, out),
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
