//! Finds where a cell is too steep for a level frame.

use std::ops::{Add, Mul};

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use crate::math::{self, gain};
use crate::simd::dispatch;
use crate::table::Cell;

/// tan 80°, under which a slope is level, and tan 80.01°, over which it is steep. Between them it
/// may be either, so the search ends even on a slope that holds at the limit.
const LEVEL_UNDER: f64 = 5.671_281_819_617_709;
const STEEP_OVER: f64 = 5.677_076;
/// Only a place where the curve stops is undecided in a share of a cell this small.
pub(super) const NARROWEST: f64 = 1.0 / (1 << 24) as f64;

/// The Bezier control points of a cell's velocity, whose hull holds all of its directions. Their
/// z is the world's up.
type Hull = [DVec3; 7];

/// A rise that is certainly level, as a share of distance: a fitted cell's speed is over a half.
const GENTLE: f64 = 0.49;

/// Whether every cell [`is_gentle`], where up is along `axis`.
#[inline(never)]
pub(super) fn all_gentle(cells: &[Cell], axis: usize) -> bool {
    dispatch!(simd => {
        for cell in cells {
            if controls_in_lanes(simd, cell, axis).abs().simd_gt(GENTLE * cell.width).any_true() {
                return false;
            }
        }
        true
    })
}

/// One axis of a cell's [`velocity_controls`], with the last repeated.
#[inline(always)]
pub(super) fn controls_in_lanes<S: Simd>(simd: S, cell: &Cell, axis: usize) -> f64x8<S> {
    /// What the square's coefficient and each higher one add to each control point.
    const SHARES: [[f64; 8]; 6] = {
        let (mut shares, mut index) = ([[0.0; 8]; 6], 0);
        while index < 48 {
            let (row, lane) = (index / 8, index % 8);
            let point = if lane < 7 { lane } else { 6 };
            let lower = if row == 0 { 1.0 } else { shares[row - 1][lane] / (row + 1) as f64 };
            shares[row][lane] =
                lower * ((row + 2) * point.saturating_sub(row)) as f64 / (6 - row) as f64;
            index += 1;
        }
        shares
    };
    let mut sum = f64x8::splat(simd, cell.coefficient(1, axis));
    for (row, &shares) in SHARES.iter().enumerate() {
        sum += f64x8::simd_from(simd, shares) * cell.coefficient(row + 2, axis);
    }
    sum
}

/// A quick test that passes most fitted cells.
#[inline(never)]
pub(super) fn is_gentle(cell: &Cell, up: DVec3) -> bool {
    let rises = velocity_controls(|power| cell.term(power).dot(up));
    rises.iter().fold(true, |gentle, rise| gentle & (rise.abs() <= GENTLE * cell.width))
}

/// Appends the cell's stretches in order, each as the u at which it ends and whether it is steep.
/// `axes` are two level directions and then up.
pub(super) fn divide(cell: &Cell, axes: [DVec3; 3], stretches: &mut Vec<(f64, bool)>) {
    let size = (1..8).fold(DVec3::ZERO, |size, power| size + cell.term(power).abs());
    let gain = gain(size.element_sum());
    let hull = velocity_controls(|power| {
        let term = cell.term(power) * gain;
        DVec3::new(term.dot(axes[0]), term.dot(axes[1]), term.dot(axes[2]))
    });
    search(hull, 0.0, 1.0, stretches);
}

/// The Bezier control points of the derivative of the polynomial with each `term`.
#[inline(always)]
pub(super) fn velocity_controls<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(
    term: impl Fn(usize) -> T,
) -> [T; 7] {
    // Each power over its binomial coefficient.
    const WEIGHTS: [f64; 7] = [1.0, 2.0 / 6.0, 3.0 / 15.0, 4.0 / 20.0, 5.0 / 15.0, 1.0, 7.0];
    let mut controls = [term(1); 7];
    for k in 1..7 {
        controls[k] = term(k + 1) * WEIGHTS[k];
    }
    for round in 1..7 {
        for k in (round..7).rev() {
            controls[k] = controls[k] + controls[k - 1];
        }
    }
    controls
}

/// Returns the first half of a hull, and leaves the second in place.
#[inline(always)]
pub(super) fn halve<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(hull: &mut [T; 7]) -> [T; 7] {
    let mut first = *hull;
    math::halve(&mut first, hull);
    first
}

fn search(mut hull: Hull, from: f64, to: f64, stretches: &mut Vec<(f64, bool)>) {
    let last = stretches.last().map(|&(_, steep)| steep);
    match judge(&hull).or((to - from <= NARROWEST).then_some(last == Some(true))) {
        Some(steep) => {
            stretches.pop_if(|_| last == Some(steep));
            stretches.push((to, steep));
        }
        None => {
            let middle = 0.5 * (from + to);
            search(halve(&mut hull), from, middle, stretches);
            search(hull, middle, to, stretches);
        }
    }
}

/// Whether it is all steep or all level, if the hull lies in a convex cone of either kind.
fn judge(hull: &Hull) -> Option<bool> {
    let mean = hull[0] + hull[3] + hull[6];
    let (ahead, mut level, mut steep) = (mean.truncate(), true, true);
    let reach = ahead.length();
    for point in hull {
        let (rise, run) = (point.z, point.truncate());
        level &= rise.abs() * reach < STEEP_OVER * run.dot(ahead) || *point == DVec3::ZERO;
        steep &= (rise * mean.z >= 0.0)
            & (rise * rise >= LEVEL_UNDER * LEVEL_UNDER * run.length_squared());
    }
    (level | steep).then_some(!level)
}

impl Cell {
    /// One axis of [`Self::term`].
    #[inline(always)]
    pub(super) fn coefficient(&self, power: usize, axis: usize) -> f64 {
        bytemuck::cast_ref::<Self, [[f64; 4]; 8]>(self)[power][axis % 4]
    }

    /// Whether it keeps to one value of `axis`.
    #[inline(always)]
    pub(super) fn keeps_to(&self, axis: usize) -> bool {
        (1..8).fold(0, |bits, power| bits | self.coefficient(power, axis).to_bits()) << 1 == 0
    }
}
