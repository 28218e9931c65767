//! What the kernel needs to know of eight spans.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::bake::arc_length::input::{Inputs, Spans};
use crate::numeric::lanes::{Lanes, Numbers, Part};
use crate::numeric::quadrature::COUNT;

pub(crate) const HALF: usize = COUNT / 2;

/// Where position is sampled in the first half of a span. The first two are interpolated, and
/// nearly level the error's five lobes. The rest check each lobe twice.
pub(crate) const PLACES: [f64; 7] = [0.21, 0.40, 0.085, 0.145, 0.275, 0.335, 0.467];
pub(crate) const FITTED_PLACES: usize = 2;

/// Samples by each span's own parameter x, from 0 to 1. They are relative to its anchor, are
/// multiplied by its gain, and come in mirrored pairs: at x, and at 1 - x.
#[derive(Zeroable)]
#[repr(align(64))]
pub(crate) struct Samples {
    pub anchor: [Lanes; 3],
    /// At the quadrature's nodes.
    pub speeds: [[Lanes; 2]; HALF],
    /// The unit tangents at the ends.
    pub tangents: [[Lanes; 3]; 2],
    /// At [`PLACES`].
    pub offsets: [[[Lanes; 3]; 2]; PLACES.len()],
    pub chord: [Lanes; 3],
    /// These four are the whole segment's.
    pub size: Lanes,
    pub gain: Lanes,
    pub length: Lanes,
    pub stretches: Lanes,
    /// The segment, and the interval of its t.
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

/// The segments, and the interval of t in each.
pub(super) struct Window<S: Simd> {
    pub inputs: Inputs<S>,
    pub from: Numbers<S>,
    pub width: Numbers<S>,
}

impl<S: Simd> Window<S> {
    /// Also copies them to `out`.
    #[inline(always)]
    pub fn new(part: Part<S>, spans: &Spans, out: &mut Samples) -> Self {
        let inputs = Inputs::new(part, &spans.inputs);
        let from = part.collect(|lane| spans.spans[lane].from);
        let width = part.collect(|lane| spans.spans[lane].to) - from;
        let segment = |lane: usize| f64::from(spans.first as i32 + spans.spans[lane].input as i32);
        part.store(part.collect(segment), &mut out.segment);
        part.store(inputs.size, &mut out.size);
        part.store(inputs.gain, &mut out.gain);
        part.store(inputs.length, &mut out.length);
        part.store(inputs.stretches, &mut out.stretches);
        part.store(from, &mut out.from);
        part.store(width, &mut out.width);
        Self { inputs, from, width }
    }
}

/// The speed, by a span's own x, under which its end counts as a stop. `still` is a share of the
/// segment's size, which the gain brings under 2; that is doubled, as size is taken on one axis.
#[inline(always)]
pub(super) fn stop_speed<T: std::ops::Mul<f64>>(width: T, still: f64) -> T::Output {
    width * (4.0 * still)
}
