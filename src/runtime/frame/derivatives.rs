//! Curvature, and the velocity and acceleration that follow from it.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::batch::{CHUNK, Chunk, FEW, Vectors};
use super::each_chunk;
use crate::error::{Result, check_count, check_number, check_numbers};
use crate::numeric::simd::dispatch;
use crate::numeric::{greater, held};
use crate::runtime::{Path, each_distance};
use crate::strided::{Point, Strided};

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
        curvature(cell.velocity(u), cell.bend(u), cell.rate())
    }

    /// [`Self::curvature`] at each distance. Bad items are as in [`Self::positions`].
    pub fn curvatures<'a, P: Point>(
        &self,
        distances: &[f64],
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        if distances.len() <= FEW {
            return each_distance(distances, out.into(), |_, at| P::from_exact(self.curvature(at)));
        }
        let mut chunk = Vectors::ZERO;
        each_chunk(distances, out.into(), |distances, _, mut out| {
            self.fill_curvatures(distances, &mut chunk);
            (0..distances.len()).for_each(|index| out.set(index, P::from_exact(chunk.get(index))));
        })
    }

    /// The derivatives are found an item at a time, and combined with one item in each lane.
    #[inline(never)]
    fn fill_curvatures(&self, distances: &[f64], out: &mut Vectors) {
        let mut found = [(self.table.cells().get(0), 0.0); CHUNK];
        for (found, &distance) in found.iter_mut().zip(distances) {
            let (_, cell, u) = self.table.locate(distance);
            *found = (cell, u);
        }
        let mut samples = [[[0.0; 4]; 2]; CHUNK];
        dispatch!(simd => {
            for (sample, &(cell, u)) in samples.iter_mut().zip(&found[..distances.len()]) {
                *sample = [cell.velocity_lanes(simd, u).into(), cell.bend_lanes(simd, u).into()];
            }
        });
        for (index, ([velocity, bend], (cell, _))) in
            samples.iter().zip(found).enumerate().take(distances.len())
        {
            out.set(
                index,
                curvature(DVec3::from_slice(velocity), DVec3::from_slice(bend), cell.rate()),
            );
        }
    }

    /// The motion of something at `distance` whose `speed` along the path changes at the rate
    /// `speed_change`. Either may be negative.
    pub fn kinematics(&self, distance: f64, speed: f64, speed_change: f64) -> Result<Kinematics> {
        check_number("speed", speed)?;
        check_number("speed_change", speed_change)?;
        Ok(moving(self.derivatives(distance), speed, speed_change))
    }

    /// The position, tangent and curvature.
    #[inline(always)]
    fn derivatives(&self, distance: f64) -> [DVec3; 3] {
        [self.position(distance), self.tangent(distance), self.curvature(distance)]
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
        let item = |index: usize, derivatives| {
            moving(derivatives, speeds[index], speed_changes.get(index).copied().unwrap_or(0.0))
        };
        if distances.len() <= FEW {
            return each_distance(distances, out.into(), |index, at| {
                item(index, self.derivatives(at))
            });
        }
        let (mut chunk, mut curvatures) = (Chunk::new(), Vectors::<CHUNK>::ZERO);
        each_chunk(distances, out.into(), |distances, first, mut out| {
            chunk.fill(self, distances, false);
            self.fill_curvatures(distances, &mut curvatures);
            for index in 0..distances.len() {
                let place =
                    [chunk.position.get(index), chunk.forward.get(index), curvatures.get(index)];
                out.set(index, item(first + index, place));
            }
        })
    }
}

#[inline(always)]
fn moving([position, tangent, curvature]: [DVec3; 3], speed: f64, change: f64) -> Kinematics {
    let acceleration = finite(tangent * change + curvature * speed * speed);
    Kinematics { position, velocity: tangent * speed, acceleration }
}

/// Exact for a cell's polynomial at whatever pace it runs, which a chord table's needs.
#[inline(always)]
fn curvature(velocity: DVec3, bend: DVec3, rate: f64) -> DVec3 {
    let squared = velocity.length_squared();
    let per_square = 1.0 / greater(squared, 1e-18);
    let sideways = bend * squared - velocity * bend.dot(velocity);
    finite(sideways * (per_square * per_square) * rate)
}

#[inline(always)]
fn finite(vector: DVec3) -> DVec3 {
    vector.map(|component| held(component, f64::MIN, f64::MAX))
}
