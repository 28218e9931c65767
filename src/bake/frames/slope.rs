//! Finds where a curve is too steep for a level frame.

use std::ops::{Add, Mul};

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec3;

use crate::curve::{STILL, Span};
use crate::numeric::simd::dispatch;
use crate::numeric::{gain, halve, interpolate, perpendicular};
use crate::runtime::table::{Cell, Table};

/// tan 80°, under which a slope is level, and tan 80.01°, over which it is steep. Between them it
/// may be either, so the search ends even on a slope that holds at the limit.
const LEVEL_UNDER: f64 = 5.671_281_819_617_709;
const STEEP_OVER: f64 = 5.677_076;
/// Only a place where the curve stops is undecided in a share of it this small.
const NARROWEST: f64 = 1.0 / (1 << 24) as f64;

/// The Bezier control points of a velocity, whose hull holds all of its directions. Their size is
/// near 1, and their z is the world's up.
type Hull = [DVec3; 7];

/// A rise that is certainly level, as a share of distance: a fitted cell's speed is over a half.
const GENTLE: f64 = 0.49;

/// Whether no cell has a steep part. `axis` is the one that `up` lies along, if any.
pub(super) fn all_level(table: &Table, up: DVec3, axis: Option<usize>) -> bool {
    let (cells, fitted) = (table.cells(), !table.has_chords());
    let are_gentle = |cells: &[Cell]| match axis {
        Some(axis) => fitted && all_gentle(cells, axis),
        None => fitted && cells.iter().all(|cell| is_gentle(cell, up)),
    };
    are_gentle(cells) || {
        let mut search = SlopeSearch::new(up);
        let mut is_level = |cell: Cell| {
            are_gentle(std::slice::from_ref(cell)) || search.divide_cell(cell) == [(1.0, false)]
        };
        cells.iter().all(|cell| cell.width() == 0.0 || is_level(cell))
    }
}

/// Whether every cell [`is_gentle`], where up is along `axis`.
#[inline(never)]
fn all_gentle(cells: &[Cell], axis: usize) -> bool {
    dispatch!(simd => {
        for cell in cells {
            if controls_in_lanes(simd, cell, axis).abs().simd_gt(GENTLE * cell.width()).any_true() {
                return false;
            }
        }
        true
    })
}

/// One axis of a cell's [`velocity_controls`], with the last repeated.
#[inline(always)]
fn controls_in_lanes<S: Simd>(simd: S, cell: Cell, axis: usize) -> f64x8<S> {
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
fn is_gentle(cell: Cell, up: DVec3) -> bool {
    let rises = velocity_controls(|power| cell.term(power).dot(up));
    rises.iter().fold(true, |gentle, rise| gentle & (rise.abs() <= GENTLE * cell.width()))
}

/// Divides a velocity into level and steep parts, by halving its hull until each is one or the other.
pub(super) struct SlopeSearch {
    /// Two level directions, and then up.
    axes: [DVec3; 3],
    /// The hulls that are still to be classified, with the shares at their ends, the nearest last.
    pending: Vec<(Hull, [f64; 2])>,
    /// Where each part ends, and whether it is steep.
    parts: Vec<(f64, bool)>,
}

impl SlopeSearch {
    pub fn new(up: DVec3) -> Self {
        let east = perpendicular(up);
        Self { axes: [east, up.cross(east), up], pending: Vec::new(), parts: Vec::new() }
    }

    /// A span's parts in order, each as the t at which it ends and whether it is steep.
    pub fn divide_span(&mut self, span: &Span) -> &[(f64, bool)] {
        /// The Chebyshev-Lobatto points. Through them the velocity of a polynomial is exact, and
        /// that of half a circle is within 0.01°.
        const SHARES: [f64; 7] = [0.0, 0.066_987_298, 0.25, 0.5, 0.75, 0.933_012_702, 1.0];
        let Span { segment, from, to, .. } = *span;
        let t = |share: f64| if share < 1.0 { from + share * (to - from) } else { to };
        let gain = gain(segment.size());
        let terms = interpolate(SHARES, SHARES.map(|share| segment.velocity(t(share)) * gain));
        self.divide(|power| terms[power - 1] / power as f64);
        self.parts.iter_mut().for_each(|(end, _)| *end = t(*end));
        &self.parts
    }

    /// The same for a cell, by u.
    fn divide_cell(&mut self, cell: Cell) -> &[(f64, bool)] {
        let size = (1..8).fold(DVec3::ZERO, |size, power| size + cell.term(power).abs());
        let gain = gain(size.element_sum());
        self.divide(|power| cell.term(power) * gain);
        &self.parts
    }

    /// Finds the parts of the polynomial with each `term`. A place where it stops joins a neighbour.
    #[inline(always)]
    fn divide(&mut self, term: impl Fn(usize) -> DVec3) {
        let hull =
            velocity_controls(|power| DVec3::from(self.axes.map(|axis| axis.dot(term(power)))));
        self.parts.clear();
        let mut next = Some((hull, [0.0, 1.0]));
        while let Some((mut hull, [from, to])) = next.take().or_else(|| self.pending.pop()) {
            if hull.iter().all(is_still) {
                continue;
            }
            if let Some(steep) = classify(&hull) {
                self.parts.pop_if(|&mut (_, last)| last == steep);
                self.parts.push((to, steep));
            } else if to - from > NARROWEST {
                let (mut first, middle) = (hull, 0.5 * (from + to));
                halve(&mut first, &mut hull);
                self.pending.push((hull, [middle, to]));
                next = Some((first, [from, middle]));
            }
        }
        let steep = self.parts.pop().is_some_and(|(_, steep)| steep);
        self.parts.push((1.0, steep));
    }
}

/// The Bezier control points of the derivative of the polynomial with each `term`.
#[inline(always)]
fn velocity_controls<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(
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

impl Cell {
    /// One axis of [`Self::term`].
    #[inline(always)]
    fn coefficient(&self, power: usize, axis: usize) -> f64 {
        bytemuck::cast_ref::<Self, [[f64; 4]; 8]>(self)[power][axis % 4]
    }

    /// Whether it keeps to one value of `axis`.
    #[inline(always)]
    pub(super) fn keeps_to(&self, axis: usize) -> bool {
        (1..8).fold(0, |bits, power| bits | self.coefficient(power, axis).to_bits()) << 1 == 0
    }
}
