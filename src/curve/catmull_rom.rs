//! The segments of a Catmull-Rom curve, with knots spaced as Barry and Goldman (1988) allow.

use glam::DVec3;

use super::{Form, Segment};
use crate::numeric::norm;

/// The stretch of an even parameter that a chord takes.
#[inline(always)]
pub(super) fn spacing(chord: DVec3, alpha: f64) -> f64 {
    match alpha {
        0.0 => 1.0,
        0.5 => norm(chord).sqrt(),
        1.0 => norm(chord),
        _ => libm::pow(norm(chord), alpha),
    }
}

/// One segment. That between repeated points stands still, and is passed over as a neighbour.
#[inline(always)]
pub(super) fn segment(
    points: &[DVec3],
    closed: bool,
    alpha: f64,
    index: usize,
) -> Segment<'static> {
    let next = if index + 1 < points.len() { index + 1 } else { 0 };
    let (start, end) = (points[index], points[next]);
    let chord = end - start;
    if chord == DVec3::ZERO || points.len() == 2 && !closed {
        return Segment { start, end, form: Form::Line };
    }
    // A closed curve looks on round its seam. An open end mirrors its neighbour.
    let beyond = if closed { points } else { &[] };
    let before = match points[..index].last() {
        Some(&point) if point != start => Some(point),
        _ => first_other(points[..index].iter().rev().chain(beyond.iter().rev()), start),
    };
    let after = match points.get(next + 1) {
        Some(&point) if point != end => Some(point),
        _ => first_other(points[next..].iter().chain(beyond), end),
    };
    let own = spacing(chord, alpha);
    let leave = velocity(chord, own, before.map_or(chord, |point| start - point), alpha);
    let arrive = velocity(chord, own, after.map_or(chord, |point| point - end), alpha);
    Segment::hermite(start, end, leave, arrive)
}

/// A segment's velocity at the knot where its `chord`, of `own` spacing, meets another.
#[inline(always)]
fn velocity(chord: DVec3, own: f64, other_chord: DVec3, alpha: f64) -> DVec3 {
    let other = spacing(other_chord, alpha);
    other_chord / other * (own * (own / (own + other))) + chord * (other / (own + other))
}

#[inline(never)]
fn first_other<'a>(mut points: impl Iterator<Item = &'a DVec3>, own: DVec3) -> Option<DVec3> {
    points.find(|&&point| point != own).copied()
}
