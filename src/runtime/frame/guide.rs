//! The stored form of a path's frames: the guide vector, as polynomials over parts of cells.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f64x8, prelude::*};
use glam::{DVec3, DVec4};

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
        Self { constant, from, linear, rate: 1.0 / (to - from), higher }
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
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    /// The world's up, as a unit vector: the guide in a cell that has no pieces.
    pub(crate) up: DVec3,
    /// Each cell's first piece, then the number of pieces. Empty if there are none.
    pub firsts: Box<[u32]>,
    pub pieces: Box<[Piece]>,
}

impl Frames {
    /// The guide, if it is the same everywhere.
    #[inline(always)]
    pub(crate) fn constant_guide(&self) -> Option<DVec3> {
        self.firsts.is_empty().then_some(self.up)
    }

    #[inline(always)]
    pub(crate) fn guide<S: Simd>(&self, simd: S, cell: usize, u: f64) -> DVec3 {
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

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.firsts) + size_of_val(&*self.pieces)
    }
}
