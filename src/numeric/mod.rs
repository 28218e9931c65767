//! Numerical tools that give the same bits on every platform. They know nothing of curves, and
//! never allocate.

pub(crate) mod bernstein;
pub(crate) mod lanes;
pub(crate) mod nodes;
pub(crate) mod polynomial;
pub(crate) mod quadrature;
pub(crate) mod roots;
mod scalar;
pub(crate) mod simd;
mod trigonometry;
pub(crate) mod vectors;
mod wrap;

pub(crate) use polynomial::interpolate;
pub(crate) use roots::root;
pub use scalar::MAX_COORDINATE;
pub(crate) use scalar::{
    ROUNDER, Sum, all_finite, all_usable, gain, greater, held, lesser, power_of_two,
};
pub(crate) use trigonometry::{cos_pi, sin_pi};
pub(crate) use vectors::{angle_between, norm, perpendicular, unit};
pub(crate) use wrap::{all_within, within};
