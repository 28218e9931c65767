//! Lengths and directions at any scale, and arrays of vectors.

use glam::DVec3;

use super::scalar::gain;

/// The length of a vector of any scale.
#[inline]
pub(crate) fn norm(vector: DVec3) -> f64 {
    let squared = vector.length_squared();
    if squared > 1e-280 && squared < 1e280 { squared.sqrt() } else { rescaled_norm(vector) }
}

#[cold]
#[inline(never)]
fn rescaled_norm(vector: DVec3) -> f64 {
    let gain = gain(vector.abs().max_element());
    (vector * gain).length() / gain
}

/// The direction of a vector of any scale, unless it is zero.
#[inline]
pub(crate) fn unit(vector: DVec3) -> Option<DVec3> {
    let scaled = vector * gain(vector.abs().max_element());
    let length = scaled.length();
    (length > 0.0).then(|| scaled / length)
}

/// The angle between two unit vectors, precise near 0 and π too (Kahan, 2006).
pub(crate) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    2.0 * libm::atan2((a - b).length(), (a + b).length())
}

/// A fixed unit vector at right angles to the unit vector `direction`.
pub(crate) fn perpendicular(direction: DVec3) -> DVec3 {
    let axis = if direction.x.abs() < 0.9 { DVec3::X } else { DVec3::Z };
    axis.reject_from_normalized(direction).normalize()
}

/// One vector for each item, by axis, so that a loop over them vectorises.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn norm_and_unit_hold_at_any_scale() {
        for scale in [1e-300, 1e-160, 1.0, 1e160, 1e300] {
            let vector = DVec3::new(3.0, 0.0, -4.0) * scale;
            assert!((norm(vector) / scale - 5.0).abs() < 1e-14);
            assert!(unit(vector).unwrap().distance(DVec3::new(0.6, 0.0, -0.8)) < 1e-15);
        }
        assert_eq!(unit(DVec3::ZERO), None);
    }
}
