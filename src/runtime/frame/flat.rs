//! Headings and normals in the XY plane.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use glam::{DVec2, DVec3};

use super::batch::{CHUNK, Chunk, FEW, Vectors};
use super::{Frame, each_chunk, orient};
use crate::error::Result;
use crate::numeric::{greater, lesser, unit};
use crate::runtime::{Path, each_distance};
use crate::strided::{Point, Strided};

impl Path {
    /// The angle of the tangent in the XY plane, from +X towards +Y, in -π..=π.
    #[inline]
    pub fn heading(&self, distance: f64) -> f64 {
        heading(self.flat_tangent(distance))
    }

    /// The unit normal in the XY plane: the tangent turned a quarter from +X towards +Y.
    #[inline]
    pub fn normal(&self, distance: f64) -> DVec2 {
        self.flat_tangent(distance).truncate().perp()
    }

    /// [`Self::heading`] at each distance. Bad items are as in [`Self::positions`].
    pub fn headings<'a>(&self, distances: &[f64], out: impl Into<Strided<'a, f64>>) -> Result<()> {
        if distances.len() <= FEW {
            return each_distance(distances, out.into(), |_, distance| self.heading(distance));
        }
        let (mut chunk, mut angles) = (Chunk::new(), [0.0; CHUNK]);
        each_chunk(distances, out.into(), |distances, _, mut out| {
            chunk.fill(self, distances, true);
            headings(&chunk.forward, 1.0, &mut angles[..distances.len()]);
            (0..distances.len()).for_each(|index| out.set(index, angles[index]));
        })
    }

    /// [`Self::normal`] at each distance. Bad items are as in [`Self::positions`].
    pub fn normals<'a, P: Point>(
        &self,
        distances: &[f64],
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        if distances.len() <= FEW {
            let normal = |_, distance| P::from_exact(self.normal(distance).extend(0.0));
            return each_distance(distances, out.into(), normal);
        }
        let mut chunk = Chunk::new();
        each_chunk(distances, out.into(), |distances, _, mut out| {
            chunk.fill(self, distances, true);
            for index in 0..distances.len() {
                out.set(
                    index,
                    P::from_exact(chunk.forward.get(index).truncate().perp().extend(0.0)),
                );
            }
        })
    }

    /// The frame that faces along the path's shadow on the XY plane, with +Z up.
    pub(super) fn flat_frame(&self, distance: f64) -> Frame {
        Frame {
            position: self.position(distance),
            forward: self.flat_tangent(distance),
            up: DVec3::Z,
        }
    }

    /// The unit tangent of the path's shadow on the XY plane, or +X where it has none.
    pub(super) fn flat_tangent(&self, distance: f64) -> DVec3 {
        let (_, cell, u) = self.table.locate(distance);
        match orient(cell.velocity(u).with_z(0.0), DVec3::Z) {
            (forward, _, true) => forward,
            _ => unit(cell.tangent(u).with_z(0.0)).unwrap_or(DVec3::X),
        }
    }
}

/// The [`heading`] of each of the first few `directions`, times `sign`.
#[inline(never)]
pub(super) fn headings(directions: &Vectors, sign: f64, angles: &mut [f64]) {
    for (angle, index) in angles.iter_mut().zip(0..CHUNK) {
        *angle = heading(directions.get(index) * sign);
    }
}

/// `atan2` for a unit vector, in which -X is always +π. It has no branches, so a loop over it
/// vectorises, which `libm::atan2` does not.
#[inline(always)]
pub(super) fn heading(forward: DVec3) -> f64 {
    /// (atan r - r) / r³ as a polynomial in r², to rounding for r up to tan 22.5°.
    const SERIES: [f64; 11] = [
        -0.3333333333333333,
        0.1999999999999548,
        -0.14285714284657894,
        0.11111111014561013,
        -0.09090904549884611,
        0.07692182535116648,
        -0.06664502215671447,
        0.058580687568615106,
        -0.05085030492810941,
        0.03921955253255129,
        -0.01916206891590257,
    ];
    let (x, y) = (forward.x.abs(), forward.y.abs());
    let (low, high) = (lesser(x, y), greater(x, y));
    // The angle from the nearest axis, or from the diagonal if that is nearer.
    let diagonal = f64::from(low > (SQRT_2 - 1.0) * high);
    let r = (low - diagonal * high) / (high + diagonal * low);
    let series = SERIES[..10].iter().rev().fold(SERIES[10], |sum, term| sum * (r * r) + term);
    let angle = diagonal * FRAC_PI_4 + (r + r * (r * r) * series);
    let angle = (f64::from(y > x) * FRAC_PI_2 - angle).abs();
    // Adding zero turns -0 into +0.
    (f64::from(forward.x < 0.0) * PI - angle).abs().copysign(forward.y + 0.0)
}
