//! Arrays of vectors, laid out so that a loop over them vectorises.

use glam::DVec3;

/// One vector for each item, by axis.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
#[repr(align(16))]
pub(crate) struct Vectors<const N: usize>(pub [[f64; N]; 3]);

impl<const N: usize> Vectors<N> {
    pub const ZERO: Self = Self([[0.0; N]; 3]);

    #[inline(always)]
    pub fn get(&self, index: usize) -> DVec3 {
        DVec3::new(self.0[0][index], self.0[1][index], self.0[2][index])
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, vector: DVec3) {
        (self.0[0][index], self.0[1][index], self.0[2][index]) = vector.into();
    }
}
