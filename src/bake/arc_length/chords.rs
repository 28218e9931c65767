//! The classic table: equal steps of t, summed chords, and t linear in distance between them.

use glam::DVec3;

use crate::curve::{Curve, Form, Segment};
use crate::error::{Result, check_limit, error};
use crate::memory::List;
use crate::numeric::{greater, lesser, norm};
use crate::runtime::table::{FullCell, Table};

/// The most chords of one table, over all its segments.
pub const MAX_CHORDS: usize = 1 << 24;
/// A chord shorter than this share of its segment's size has no length. Across a loop that nearly
/// closes, derivatives by distance would otherwise overflow.
pub(crate) const SHORTEST_CHORD: f64 = 1e-30;

/// The cells of `chords` steps in each segment.
pub(crate) fn chord_cells(curve: &Curve, chords: u32) -> Result<List<FullCell>> {
    let count = curve.segment_count().saturating_mul(chords as usize);
    check_limit("chords over all segments", count, MAX_CHORDS)?;
    let mut cells = List::with_capacity(count)?;
    for place in 0..curve.segment_count() {
        let segment = curve.segment(place);
        let [a, b, c] = match segment.form {
            Form::Line => [segment.end - segment.start, DVec3::ZERO, DVec3::ZERO],
            Form::Cubic(terms) => terms,
            _ => {
                return Err(error!(
                    InvalidArgument,
                    "chords is set, but the curve is not made of cubics or lines"
                ));
            }
        };
        let (step, shortest) = (1.0 / f64::from(chords), SHORTEST_CHORD * segment.size());
        for from in (0..chords).map(|chord| f64::from(chord) / f64::from(chords)) {
            let shifted = b + 3.0 * from * c;
            let [a, b, c] = [
                (a + (b + shifted) * from) * step,
                shifted * (step * step),
                c * (step * step * step),
            ];
            let width = Some(norm(a + b + c)).filter(|&width| width >= shortest).unwrap_or(0.0);
            cells.push(
                FullCell::new([segment.position(from), a, b, c], width).placed(place, from),
            )?;
        }
    }
    Ok(cells)
}

/// Bounds the gap to the exact point from samples. The gap is no more than the distance along the
/// curve between the two, whose bend between samples is known; and it changes no faster than the
/// two points move. The first bound is close for many chords, and the second for few.
pub(crate) fn chord_error(table: &Table, exact: &Table, chords: u32) -> f64 {
    let curve = table.curve();
    let samples = (256 / chords).max(4);
    let mut worst = 0.0;
    for (index, (cell, &start)) in table.cells().iter().zip(table.starts()).enumerate() {
        let (place, from, to) = table.stretch(index);
        let step = (to - from) / f64::from(samples);
        let (mut along, mut across) = (0.0, 0.0);
        for u in (0..=samples).map(|sample| f64::from(sample) / f64::from(samples)) {
            let (distance, t) = (start + u * cell.width(), from + u * (to - from));
            along = greater(along, (exact.distance_in(curve, place, t) - distance).abs());
            across =
                greater(across, norm(cell.position(u) - exact.with_position(distance, |at| at)));
        }
        let (speed, acceleration) = peaks(&curve.segment(place), from, to);
        along += acceleration * step * step / 8.0;
        across += exact.max_error() + 0.5 * (speed * step + cell.width() / f64::from(samples));
        worst = greater(worst, lesser(along, across));
    }
    // The table's last point is the curve's, however far short its length falls.
    let shortfall = (exact.length() - table.length()).abs();
    let worst = if table.length() > 0.0 { greater(worst, shortfall) } else { worst };
    worst + 3.0 * exact.drift() + curve.fit_error() + super::builder::position_rounding(curve)
}

/// Bounds on a cubic's speed and its rate of change between two values of t.
fn peaks(segment: &Segment, from: f64, to: f64) -> (f64, f64) {
    let (first, last) = (segment.derivatives(from), segment.derivatives(to));
    let acceleration = greater(norm(first[2]), norm(last[2]));
    let (speed, change) = (norm(first[1]), acceleration * (to - from));
    // Only the part along the tangent changes the speed, and the tangent turns no faster than this.
    let (tangent, turn) = (first[1] / speed, 2.0 * change / speed);
    let along = greater(tangent.dot(first[2]).abs(), tangent.dot(last[2]).abs());
    (
        greater(speed, norm(last[1])) + 0.5 * change,
        lesser(along + turn * acceleration, acceleration),
    )
}
