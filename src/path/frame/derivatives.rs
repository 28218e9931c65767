//! Curvature, and the velocity and acceleration that follow from it.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use crate::error::{Result, check_count, check_number, check_numbers};
use crate::math::{greater, held};
use crate::path::{Path, each_distance};
use crate::strided::{Point, Strided};
use crate::table::Cell;

/// Where a mover is and how it moves, in the units of its speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Kinematics {
    /// The point on the path.
    pub position: DVec3,
    /// The tangent times the speed.
    pub velocity: DVec3,
    /// The tangent times the rate of change of speed, plus the curvature times the speed squared.
    pub acceleration: DVec3,
}

impl Path {
    /// The second derivative of position by distance. It points into the bend, and its length is
    /// one over the radius. At a corner it is the one leaving; at a cusp it is large but finite.
    #[inline]
    pub fn curvature(&self, distance: f64) -> DVec3 {
        let (_, cell, u) = self.table.locate(distance);
        curvature(cell, u)
    }

    /// [`Self::curvature`] at each distance. Bad items are as in [`Self::positions`].
    pub fn curvatures<'a, P: Point>(
        &self,
        distances: &[f64],
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        each_distance(distances, out.into(), |distance| P::from_exact(self.curvature(distance)))
    }

    /// The motion of something at `distance` whose `speed` along the path changes at the rate
    /// `speed_change`. Either may be negative.
    pub fn kinematics(&self, distance: f64, speed: f64, speed_change: f64) -> Result<Kinematics> {
        check_number("speed", speed)?;
        check_number("speed_change", speed_change)?;
        Ok(self.moving(distance, speed, speed_change))
    }

    /// [`Self::kinematics`] for each distance and speed. `speed_changes` is empty if they are all
    /// zero. Bad distances are as in [`Self::positions`]; after a bad speed nothing is written.
    pub fn kinematics_batch<'a>(
        &self,
        distances: &[f64],
        speeds: &[f64],
        speed_changes: &[f64],
        out: impl Into<Strided<'a, Kinematics>>,
    ) -> Result<()> {
        check_count("speeds", speeds.len(), distances.len())?;
        if !speed_changes.is_empty() {
            check_count("speed_changes", speed_changes.len(), distances.len())?;
        }
        check_numbers("speeds", speeds)?;
        check_numbers("speed_changes", speed_changes)?;
        let next = std::cell::Cell::new(0);
        each_distance(distances, out.into(), |distance| {
            let index = next.replace(next.get() + 1);
            self.moving(distance, speeds[index], speed_changes.get(index).copied().unwrap_or(0.0))
        })
    }

    fn moving(&self, distance: f64, speed: f64, speed_change: f64) -> Kinematics {
        let (_, cell, u) = self.table.locate(distance);
        let tangent = cell.tangent(u);
        Kinematics {
            position: self.position(distance),
            velocity: tangent * speed,
            acceleration: finite(tangent * speed_change + curvature(cell, u) * speed * speed),
        }
    }
}

/// Exact for the cell's polynomial at whatever pace it runs, which a chord table's needs.
#[inline(always)]
fn curvature(cell: &Cell, u: f64) -> DVec3 {
    let (velocity, bend) = (cell.velocity(u), cell.bend(u));
    let squared = velocity.length_squared();
    let per_square = 1.0 / greater(squared, 1e-18);
    let sideways = bend * squared - velocity * bend.dot(velocity);
    finite(sideways * (per_square * per_square) * cell.rate)
}

#[inline(always)]
fn finite(vector: DVec3) -> DVec3 {
    vector.map(|component| held(component, f64::MIN, f64::MAX))
}
