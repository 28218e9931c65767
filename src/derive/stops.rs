//! Where a parent's segment stops or is not smooth, which no fit may cross.

use std::collections::BinaryHeap;
use std::iter::successors;

use bytemuck::cast_vec;
use glam::DVec3;

use crate::curve::{DEGREE, Form, STILL, Segment};
use crate::math::gain;

/// [`STILL`] for a fitted segment, in which a true cusp has become a tiny hairpin.
pub(super) const FITTED_STILL: f64 = 1e-5;
/// The most speed that rounding leaves at a true stop, as a share of the segment's size.
pub(super) const ROUNDING: f64 = 1e-14;

/// The pieces of t from `from` to `to`, in either order, within which a segment is smooth.
pub(super) fn smooth_spans(
    segment: &Segment,
    from: f64,
    to: f64,
) -> impl Iterator<Item = [f64; 2]> + use<> {
    let count = if matches!(segment.form, Form::Swing { .. }) { segment.stretches() } else { 1 };
    let cuts = (1..count).map(|cut| cut as f64 / count as f64);
    let mut ends: Vec<f64> = cuts.filter(|&cut| (cut - from) * (to - cut) > 0.0).collect();
    if to < from {
        ends.reverse();
    }
    ends.into_iter().chain([to]).scan(from, |start, end| Some([std::mem::replace(start, end), end]))
}

/// Sets `ends` to the t at which each of a segment's smooth stretches ends, ascending.
#[inline(never)]
pub(super) fn smooth_ends(segment: &Segment, ends: &mut Vec<f64>) {
    ends.clear();
    for [from, to] in smooth_spans(segment, 0.0, 1.0) {
        ends.push(to);
        if !is_brisk(segment) {
            push_cusps(segment, from, to, ends);
        }
    }
    ascend(ends);
}

/// Sorts, and drops repeats. None is negative, so their bits are in the same order, and a heap
/// sorts them in far less code than `sort` does.
#[inline(never)]
pub(super) fn ascend(numbers: &mut Vec<f64>) {
    let mut bits = BinaryHeap::<u64>::from(cast_vec(std::mem::take(numbers))).into_sorted_vec();
    bits.dedup();
    *numbers = cast_vec(bits);
}

/// A quick test that a segment is nowhere slow: its velocity's hull is well along its chord.
fn is_brisk(segment: &Segment) -> bool {
    let Form::Cubic([a, b, c]) = segment.form else { return matches!(segment.form, Form::Line) };
    let ahead = (a + b + c) * gain(segment.size());
    let least = 0.01 * segment.size() * ahead.abs().element_sum();
    [a, a + b, a + 2.0 * b + 3.0 * c].iter().all(|control| control.dot(ahead) > least)
}

/// Adds each t between `from` and `to` where a segment stops, or so nearly that its hairpin could
/// pass unseen between a fit's samples.
fn push_cusps(segment: &Segment, from: f64, to: f64, cuts: &mut Vec<f64>) {
    let later = |&t: &f64| segment.slow_point(t, to);
    cuts.extend(
        successors(later(&from), later).take(DEGREE).filter(|&t| is_slow(segment, t, 0.01)),
    );
    // That search passes over the very ends, where a tiny backward handle puts a cusp.
    let margin = 2e-6 * (to - from);
    for (end, [from, to]) in [(from, [from, from + margin]), (to, [to - margin, to])] {
        if is_slow(segment, end, 0.01) && stop_at(segment, end).is_none() {
            cuts.extend(segment.slow_point(from, to));
        }
    }
}

pub(super) fn is_fitted(segment: &Segment) -> bool {
    matches!(segment.form, Form::Polynomial(_))
}

/// The little velocity that is left at t, if the segment stops there.
pub(super) fn stop_at(segment: &Segment, t: f64) -> Option<DVec3> {
    let still = if is_fitted(segment) { FITTED_STILL } else { STILL };
    is_slow(segment, t, still).then(|| motion(segment, t)[1])
}

/// Whether t is so near a stop that a distance cannot say which side of it is meant.
pub(super) fn is_near_stop(segment: &Segment, t: f64) -> bool {
    is_slow(segment, t, if is_fitted(segment) { 1e-2 } else { 1e-4 })
}

/// Whether the speed at t is within `share` of the segment's size.
#[inline(never)]
pub(super) fn is_slow(segment: &Segment, t: f64, share: f64) -> bool {
    motion(segment, t)[1].abs().max_element() <= share * segment.size()
}

/// One copy of [`Segment::derivatives`], which is otherwise inlined.
#[inline(never)]
pub(super) fn motion(segment: &Segment, t: f64) -> [DVec3; 3] {
    segment.derivatives(t)
}

/// As [`Segment::position`], through [`motion`].
pub(super) fn position(segment: &Segment, t: f64) -> DVec3 {
    if t < 1.0 { segment.start + motion(segment, t)[0] } else { segment.end }
}
