//! The stored form of a path's frames: the guide vector, as polynomials over parts of cells.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f64x8, prelude::*};
use glam::{DVec3, DVec4};

use crate::block::{Block, Section};
use crate::numeric::lesser;
use crate::runtime::Path;

/// It keeps a piece finite across its whole cell. A narrower piece shows only its start.
const LARGEST_RATE: f64 = 1e20;

/// The guide over part of a cell, as a quintic in the share of that part.
/// Each pair of coefficients fills a vector, with the rest in the spare lanes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Piece {
    constant: DVec3,
    /// The u at which it starts.
    from: f64,
    linear: DVec3,
    /// One over its width in u.
    rate: f64,
    higher: [DVec4; 4],
}

impl Piece {
    /// From its coefficients, the constant first, and the u at its ends.
    pub fn new([constant, linear, higher @ ..]: [DVec3; 6], from: f64, to: f64) -> Self {
        let higher = higher.map(|term| term.extend(0.0));
        Self { constant, from, linear, rate: lesser(1.0 / (to - from), LARGEST_RATE), higher }
    }

    /// Whether it is finite at every u in its cell. Real terms stay far below their limit.
    fn is_sound(&self) -> bool {
        let numbers: &[f64; 24] = bytemuck::cast_ref(self);
        let is_small = |(place, number): (usize, &f64)| {
            number.abs() <= if place == 7 { LARGEST_RATE } else { 1e30 }
        };
        (0.0..=1.0).contains(&self.from) && numbers.iter().enumerate().all(is_small)
    }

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
#[derive(Clone, Copy)]
pub(crate) struct Frames<'a>(&'a Block);

impl Path {
    #[inline(always)]
    pub(crate) fn stored_frames(&self) -> Frames<'_> {
        Frames(self.table.block())
    }
}

impl<'a> Frames<'a> {
    /// The world's up, as a unit vector: the guide in a cell that has no pieces.
    #[inline(always)]
    pub fn up(self) -> DVec3 {
        self.0.header().up
    }

    /// Each cell's first piece, then the number of pieces. Empty if there are none.
    #[inline(always)]
    fn firsts(self) -> &'a [u32] {
        self.0.items(Section::GuideFirsts)
    }

    /// Whether a saved block has pieces for this many cells, and they give finite guides.
    pub fn is_sound(self, cells: usize) -> bool {
        let (firsts, pieces) = (self.firsts(), self.0.items::<Piece>(Section::GuidePieces));
        let is_listed = firsts.len() == cells + 1
            && firsts.is_sorted()
            && firsts[cells] as usize == pieces.len();
        (is_listed || firsts.is_empty() && pieces.is_empty()) && pieces.iter().all(Piece::is_sound)
    }

    /// The guide, if it is the same everywhere.
    #[inline(always)]
    pub(crate) fn constant_guide(&self) -> Option<DVec3> {
        self.firsts().is_empty().then_some(self.up())
    }

    #[inline(always)]
    pub(crate) fn guide<S: Simd>(&self, simd: S, cell: usize, u: f64) -> DVec3 {
        let Some(&[first, end]) = self.firsts().get(cell..cell + 2) else { return self.up() };
        let piece = match &self.0.items::<Piece>(Section::GuidePieces)[first as usize..end as usize]
        {
            [] => return self.up(),
            // Most cells have one or two, and which it is cannot be predicted.
            pieces if pieces.len() <= 2 => {
                let last = &pieces[pieces.len() - 1];
                std::hint::select_unpredictable(last.from <= u, last, &pieces[0])
            }
            pieces => &pieces[pieces[1..].partition_point(|piece| piece.from <= u)],
        };
        piece.at(simd, u)
    }
}
