//! Finds where a cell is too steep for a level frame.

use std::array::from_fn;

use glam::DVec3;

use crate::math::{gain, greater, unit};
use crate::table::Cell;

/// tan 80°, under which a slope is level, and tan 80.01°, over which it is steep. Between them it
/// may be either, so the search ends even on a slope that holds at the limit.
const LEVEL_UNDER: f64 = 5.671_281_819_617_709;
const STEEP_OVER: f64 = 5.677_076;
/// Only a place where the curve stops is undecided in a share of a cell this small.
const NARROWEST: f64 = 1.0 / (1 << 24) as f64;

/// The Bezier control points of a cell's velocity, whose hull holds all of its directions.
type Hull = [DVec3; 7];

/// A quick test that passes most cells. It relies on a fitted cell's speed being over a half.
#[inline(always)]
pub(super) fn is_gentle(cell: &Cell, up: DVec3) -> bool {
    let rise = |power: usize| cell.terms[power].dot(up).abs() * power as f64;
    (rise(1) + rise(2)) + (rise(3) + rise(4)) + (rise(5) + rise(6) + rise(7)) <= 0.49 * cell.width
}

/// Appends the cell's stretches in order, each as the u at which it ends and whether it is steep.
pub(super) fn divide(cell: &Cell, up: DVec3, stretches: &mut Vec<(f64, bool)>) {
    const BINOMIALS: [f64; 7] = [1.0, 6.0, 15.0, 20.0, 15.0, 6.0, 1.0];
    let size =
        cell.terms[1..].iter().fold(0.0, |size, term| greater(term.abs().max_element(), size));
    let mut hull: Hull =
        from_fn(|k| cell.terms[k + 1] * gain(size) * ((k + 1) as f64 / BINOMIALS[k]));
    for round in 1..7 {
        for k in (round..7).rev() {
            hull[k] += hull[k - 1];
        }
    }
    search(hull, up, 0.0, 1.0, stretches);
}

fn search(mut hull: Hull, up: DVec3, from: f64, to: f64, stretches: &mut Vec<(f64, bool)>) {
    let last = stretches.last().map(|&(_, steep)| steep);
    match judge(&hull, up).or((to - from <= NARROWEST).then_some(last == Some(true))) {
        Some(steep) => {
            stretches.pop_if(|_| last == Some(steep));
            stretches.push((to, steep));
        }
        None => {
            // De Casteljau's halving leaves the second half in place.
            let mut first = hull;
            for (round, point) in first.iter_mut().enumerate().skip(1) {
                for k in 0..7 - round {
                    hull[k] = 0.5 * (hull[k] + hull[k + 1]);
                }
                *point = hull[0];
            }
            let middle = 0.5 * (from + to);
            search(first, up, from, middle, stretches);
            search(hull, up, middle, to, stretches);
        }
    }
}

/// Whether it is all steep or all level, if the hull lies in a convex cone of either kind.
fn judge(hull: &Hull, up: DVec3) -> Option<bool> {
    let mean = hull[0] + hull[3] + hull[6];
    let ahead = unit(mean.reject_from_normalized(up)).unwrap_or(DVec3::ZERO);
    let is_level = |point: &DVec3| {
        point.dot(up).abs() <= STEEP_OVER * point.reject_from_normalized(up).dot(ahead)
    };
    let is_steep = |point: &DVec3| {
        let (rise, run) = (point.dot(up), point.reject_from_normalized(up));
        rise * mean.dot(up) >= 0.0
            && rise * rise >= LEVEL_UNDER * LEVEL_UNDER * run.length_squared()
    };
    if hull.iter().all(is_level) { Some(false) } else { hull.iter().all(is_steep).then_some(true) }
}
