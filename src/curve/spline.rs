//! Cubic splines with continuous curvature: through their points, or guided by them.

use glam::DVec3;

use super::catmull_rom::spacing;
use super::{Form, Segment};
use crate::error::Result;
use crate::memory::{Collect, List};

/// A knot's pull on another at least halves with each knot between them. So a closed spline is an
/// open one that runs on for this many knots each way, to within rounding.
const OVERLAP: usize = 64;

/// For each segment of the spline through `points`, its velocity on leaving and on arriving.
/// Segments between repeated points get none. Open ends have no curvature.
pub(super) fn velocities(points: &[DVec3], closed: bool, alpha: f64) -> Result<List<[DVec3; 2]>> {
    let mut velocities = List::filled([DVec3::ZERO; 2], points.len() - usize::from(!closed))?;
    let spans: List<(usize, DVec3, f64)> = super::chords(points, closed)
        .map(|(index, chord)| (index, chord, spacing(chord, alpha)))
        .map(|(index, chord, width)| (index, chord / width, width))
        .collect_list()?;
    if spans.is_empty() {
        return Ok(velocities);
    }
    let overlap = if closed { OVERLAP } else { 0 };
    let count = spans.len() + 2 * overlap;
    let span = |place: usize| spans[(place + spans.len() * overlap - overlap) % spans.len()];

    // The Thomas algorithm. Each row becomes: slope + factor * next slope = value.
    let mut rows: List<(f64, DVec3)> = List::with_capacity(count + 1)?;
    for knot in 0..=count {
        let (_, before, width_before) = span(knot.saturating_sub(1));
        let (_, after, width_after) = span(knot.min(count - 1));
        let (lower, upper) = match knot {
            0 => (0.0, 1.0),
            _ if knot == count => (1.0, 0.0),
            _ => [width_after, width_before].map(|own| own / (width_before + width_after)).into(),
        };
        let (factor, value) = rows.last().copied().unwrap_or_default();
        let pivot = 2.0 - lower * factor;
        let target = 3.0 * (lower * before + upper * after);
        rows.push((upper / pivot, (target - lower * value) / pivot))?;
    }
    for knot in (0..count).rev() {
        rows[knot].1 = rows[knot].1 - rows[knot].0 * rows[knot + 1].1;
    }
    for (place, &(index, _, width)) in spans.iter().enumerate() {
        let next = if closed { (place + 1) % spans.len() } else { place + 1 };
        velocities[index] = [place, next].map(|knot| rows[overlap + knot].1 * width);
    }
    Ok(velocities)
}

/// The segment of a uniform B-spline that four points in a row give.
pub(super) fn b_spline_segment([first, second, third, fourth]: [DVec3; 4]) -> Segment<'static> {
    let (before, own, after) = (second - first, third - second, fourth - third);
    let (entry, exit) = (own - before, after - own);
    let form = Form::Cubic([0.5 * (before + own), 0.5 * entry, (exit - entry) / 6.0]);
    Segment { start: second + entry / 6.0, end: third + exit / 6.0, form }
}
