//! The stored form of a path's frames: the guide vector, as polynomials over parts of cells.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f64x8, prelude::*};
use glam::{DVec3, DVec4};

use super::block::Vectors;
use super::nodes::{NODES, fits, weighted};
use super::plan::{Planner, Step};
use super::planar::Bridges;
use super::slope::all_gentle;
use crate::curve::Curve;
use crate::error::{Result, check_limit};
use crate::math::unit;
use crate::path::{BakeOptions, FrameMode};
use crate::table::Table;

/// How far a fitted up vector may be rolled from the exact one, in radians.
const TOLERANCE: f64 = 1e-5;
/// Which of the [`NODES`] a piece is checked at, and does not pass through: where it misses most.
const CHECKS: [usize; 2] = [2, 5];
/// No piece is narrower than this share of the distance at its end, whose rounding it would see.
const NARROWEST: f64 = 1e-10;

/// The guide over part of a cell, as a quintic in the share of that part.
/// Each pair of coefficients fills a vector, with the rest in the spare lanes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Piece {
    constant: DVec3,
    /// The u at which it starts.
    from: f64,
    linear: DVec3,
    /// One over its width in u.
    rate: f64,
    higher: [DVec4; 4],
}

impl Piece {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, u: f64) -> DVec3 {
        let (rows, x): (&[[f64; 8]; 3], _) =
            (bytemuck::cast_ref(self), (u - self.from) * self.rate);
        let (row, square) = (|k: usize| f64x8::simd_from(simd, rows[k]), x * x);
        let (even, odd) = (row(0) + (row(1) + row(2) * square) * square).split();
        DVec3::from_slice((even + odd * x).as_slice())
    }
}

/// All that a path keeps for its frames.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    /// The world's up, as a unit vector: the guide in a cell that has no pieces.
    pub(super) up: DVec3,
    /// Each cell's first piece, then the number of pieces. Empty if there are none.
    firsts: Box<[u32]>,
    pieces: Box<[Piece]>,
    /// A path has these or pieces, never both.
    pub(super) bridges: Bridges,
}

impl Frames {
    pub fn new(curve: &Curve, options: &BakeOptions, table: &Table) -> Result<Self> {
        let up = unit(options.up).unwrap_or(DVec3::Y);
        let planner = Planner { curve, table, up };
        let level =
            Self { up, firsts: Box::new([]), pieces: Box::new([]), bridges: Bridges::default() };
        let rolled = curve.annotations().rolls.iter().any(|&roll| roll != 0.0);
        if let Some(axis) = planner.up_axis().filter(|_| !rolled && options.chords == 0) {
            let (cells, mode) = (table.cells(), options.frame_mode);
            if mode == FrameMode::Upright && all_gentle(cells, axis)
                || mode == FrameMode::Transported && cells.iter().all(|cell| cell.keeps_to(axis))
            {
                return Ok(level);
            }
            if mode == FrameMode::Upright
                && let Some(bridges) = Bridges::new(&planner)
            {
                return Ok(Self { bridges, ..level });
            }
        }
        level.fitted(&planner, &planner.plan(options, rolled)?)
    }

    #[inline(never)]
    fn fitted(self, planner: &Planner, steps: &[Step]) -> Result<Self> {
        let (mut firsts, mut pieces) = (Vec::new(), Vec::new());
        pieces.try_reserve(2 * steps.len())?;
        for steps in steps.chunk_by(|a, b| a.cell == b.cell) {
            if !steps.iter().all(Step::is_plain) {
                firsts.resize(steps[0].cell + 1, pieces.len() as u32);
                for step in steps {
                    // Far more than any step needs, so that one made of noise still ends soon.
                    let mut halvings = 256 + 8 * step.roll[1].abs() as usize;
                    let (part, carried) = ([step.from, step.to], step.carried);
                    fit(planner, step, part, carried, &mut halvings, &mut pieces)?;
                }
                check_limit("pieces of frames", pieces.len(), u32::MAX as usize)?;
            }
        }
        if !pieces.is_empty() {
            firsts.resize(planner.table.cells().len() + 1, pieces.len() as u32);
        }
        Ok(Self { firsts: firsts.into(), pieces: pieces.into(), ..self })
    }

    /// The guide off any bridge, if it is the same everywhere.
    #[inline(always)]
    pub(super) fn constant_guide(&self) -> Option<DVec3> {
        self.firsts.is_empty().then_some(self.up)
    }

    #[inline(always)]
    pub(super) fn guide<S: Simd>(&self, simd: S, cell: usize, u: f64) -> DVec3 {
        let Some(&[first, end]) = self.firsts.get(cell..cell + 2) else { return self.up };
        let piece = match &self.pieces[first as usize..end as usize] {
            [] => return self.up,
            // Most cells have one or two, and which it is cannot be predicted.
            pieces if pieces.len() <= 2 => {
                let last = &pieces[pieces.len() - 1];
                std::hint::select_unpredictable(last.from <= u, last, &pieces[0])
            }
            pieces => &pieces[pieces[1..].partition_point(|piece| piece.from <= u)],
        };
        piece.at(simd, u)
    }

    /// The cell and u at which each piece starts, unless its cell starts there too.
    pub(super) fn breaks(&self) -> impl Iterator<Item = (usize, f64)> {
        self.firsts.windows(2).enumerate().flat_map(|(cell, ends)| {
            let pieces = &self.pieces[ends[0] as usize..ends[1] as usize];
            pieces.iter().skip(1).map(move |piece| (cell, piece.from))
        })
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.firsts) + size_of_val(&*self.pieces) + self.bridges.heap_bytes()
    }
}

/// Appends pieces for a part of a step, halving them until they are within the tolerance. It takes
/// and returns the up that the step carries.
fn fit(
    planner: &Planner,
    step: &Step,
    [from, to]: [f64; 2],
    carried: Option<DVec3>,
    spare_halvings: &mut usize,
    pieces: &mut Vec<Piece>,
) -> Result<Option<DVec3>> {
    let mut onward = carried;
    let [tangents, ups] = planner.attitudes(step, [from, to], &mut onward);
    let mut fitted = Vectors::<8>::ZERO;
    for (fitted, ups) in fitted.0.iter_mut().zip(&ups.0).filter(|_| !step.is_plain()) {
        *fitted = weighted(&const { fits(NODES, &CHECKS) }, ups);
    }
    let misses = |check: usize| {
        let right = tangents.get(CHECKS[check]).cross(ups.get(CHECKS[check]));
        let miss = fitted.get(6 + check);
        miss.dot(right).abs() > TOLERANCE || miss.length_squared() > 1e-4
    };
    let width = (to - from) * planner.cell(step).width;
    let can_halve = *spare_halvings > 0 && width > NARROWEST * planner.distance(step, 1.0);
    if can_halve && (0..CHECKS.len()).any(misses) {
        *spare_halvings -= 1;
        let middle = 0.5 * (from + to);
        let carried = fit(planner, step, [from, middle], carried, spare_halvings, pieces)?;
        return fit(planner, step, [middle, to], carried, spare_halvings, pieces);
    }
    pieces.try_reserve(1)?;
    pieces.extend(std::iter::once_with(|| Piece {
        constant: if step.is_plain() { planner.up } else { fitted.get(0) },
        from,
        linear: fitted.get(1),
        rate: 1.0 / (to - from),
        higher: std::array::from_fn(|k| fitted.get(k + 2).extend(0.0)),
    }));
    Ok(onward)
}
