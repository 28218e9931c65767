//! Finds where a curve is too steep for a level frame, from the convex hull of its velocity's
//! Bernstein coefficients. Nothing here allocates.

use glam::DVec3;

use crate::curve::{STILL, Span};
use crate::numeric::bernstein::{self, Interval, subdivide};
use crate::numeric::polynomial::differentiate;
use crate::numeric::{gain, interpolate, norm, perpendicular};
use crate::runtime::table::{Cell, Table};

/// tan 80°, under which a slope is level, and tan 80.01°, over which it is steep. Between them it
/// may be either, so the search ends even on a slope that holds at the limit.
const LEVEL_UNDER: f64 = 5.671_281_819_617_709;
const STEEP_OVER: f64 = 5.677_076;
/// Only a place where the curve stops is still undecided after this many halvings.
const MOST_HALVINGS: usize = 24;

/// The Bezier control points of a velocity, whose hull holds all of its directions. Their size is
/// near 1, and their z is the world's up.
type Hull = [DVec3; 7];

/// A rise that is certainly level, as a share of distance: a fitted cell's speed is over a half,
/// and half of sin 80° is 0.492.
const GENTLE: f64 = 0.49;

/// Whether no cell has a steep part.
pub(super) fn all_level(table: &Table, up: DVec3) -> bool {
    let (cells, boxes) = (table.cells(), table.boxes());
    // A cell ends only this near to where the next starts.
    let rounding = 4.0 * f64::EPSILON * (norm(cells.joint(0)) + table.length());
    cells.iter().enumerate().all(|(index, cell)| {
        // A cell's velocity by u differs from its chord by at most four times what its position does.
        let chord = cells.joint(index + 1) - cells.joint(index);
        let rise = chord.dot(up).abs() + 4.0 * boxes.stray(index) + rounding;
        let is_gentle = !table.has_chords() && rise * cell.rate() <= GENTLE;
        is_gentle || cell.rate() == 0.0 || is_cell_level(cell, up)
    })
}

/// The full test, for a cell that is not gentle.
#[inline(never)]
fn is_cell_level(cell: Cell, up: DVec3) -> bool {
    let size = (1..8).fold(DVec3::ZERO, |size, power| size + cell.term(power).abs());
    let gain = gain(size.element_sum());
    divide(differentiate(|power| cell.term(power) * gain), up, stop_if_steep).is_ok()
}

pub(super) fn has_steep_part(span: &Span, up: DVec3) -> bool {
    divide_span(span, up, stop_if_steep).is_err()
}

fn stop_if_steep(_: f64, is_steep: bool) -> Result<(), ()> {
    if is_steep { Err(()) } else { Ok(()) }
}

/// Gives `found` a span's parts in order, each as the t at which it ends and whether it is steep.
pub(super) fn divide_span<E>(
    span: &Span,
    up: DVec3,
    mut found: impl FnMut(f64, bool) -> Result<(), E>,
) -> Result<(), E> {
    /// The Chebyshev-Lobatto points. Through them the velocity of a polynomial is exact, and that
    /// of half a circle is within 0.01°.
    const SHARES: [f64; 7] = [0.0, 0.066_987_298, 0.25, 0.5, 0.75, 0.933_012_702, 1.0];
    let Span { segment, from, to, .. } = *span;
    let t = |share: f64| if share < 1.0 { from + share * (to - from) } else { to };
    let gain = gain(segment.size());
    let velocity = interpolate(SHARES, SHARES.map(|share| segment.velocity(t(share)) * gain));
    divide(velocity, up, |end, is_steep| found(t(end), is_steep))
}

/// The same for a `velocity` in the power basis on 0..=1, by halving its hull until each part is
/// level or steep. A place where it stops joins a neighbour.
#[inline(never)]
fn divide<E>(
    velocity: [DVec3; 7],
    up: DVec3,
    mut found: impl FnMut(f64, bool) -> Result<(), E>,
) -> Result<(), E> {
    let east = perpendicular(up);
    let axes = [east, up.cross(east), up];
    let hull = bernstein::from_powers(velocity.map(|term| axes.map(|axis| axis.dot(term)).into()));
    // The part that is still growing.
    let mut last = None;
    subdivide::<_, _, 7, MOST_HALVINGS>(hull, |interval: &Interval<DVec3, 7>| {
        if interval.coefficients.iter().all(is_still) {
            return Ok(false);
        }
        let Some(is_steep) = classify(&interval.coefficients) else { return Ok(true) };
        if let Some((end, was_steep)) = last.replace((interval.to, is_steep))
            && was_steep != is_steep
        {
            found(end, was_steep)?;
        }
        Ok(false)
    })?;
    found(1.0, last.is_some_and(|(_, is_steep)| is_steep))
}

/// Whether a control point is only rounding, and has no direction.
fn is_still(point: &DVec3) -> bool {
    point.length_squared() < STILL * STILL
}

/// Whether it is all steep or all level, if the hull lies in a convex cone of either kind.
fn classify(hull: &Hull) -> Option<bool> {
    let mean = hull[0] + hull[3] + hull[6];
    let (ahead, mut level, mut steep) = (mean.truncate(), true, true);
    let reach = ahead.length();
    for point in hull.iter().filter(|point| !is_still(point)) {
        let (rise, run) = (point.z, point.truncate());
        level &= rise.abs() * reach < STEEP_OVER * run.dot(ahead);
        steep &= (rise * mean.z >= 0.0)
            & (rise * rise >= LEVEL_UNDER * LEVEL_UNDER * run.length_squared());
    }
    (level | steep).then_some(!level)
}
