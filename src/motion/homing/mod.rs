//! Homing: flying a trajectory at a steady speed towards a target that moves, with no bake.

mod step;

use std::fmt::Display;

use fearless_simd::{Level, dispatch};
use glam::DVec3;

use crate::error::{Item, Result, check_count, check_number, check_point, ensure};
use crate::math::{MAX_COORDINATE, all_usable, held, unit};
use crate::trajectory::{Leg, Trajectory};
use step::Step;

const BLOCK: usize = 32;

/// A projectile in flight. It is plain data, so a rollback is a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Homing {
    /// Where it is. Move it at will: the flight goes on from there.
    pub position: DVec3,
    /// The unit tangent of its flight there.
    pub direction: DVec3,
    /// The direction and scale of its swing, as in a [`Leg`].
    pub offset: DVec3,
    /// How much of the trajectory is behind it, in `0..=1`.
    pub t: f64,
    arrived: u32,
    reserved: u32,
}

impl Homing {
    /// Whether its latest step ended exactly on the target.
    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.arrived != 0
    }

    #[inline(always)]
    fn can_step(&self, target: DVec3, distance: f64) -> bool {
        all_usable(bytemuck::cast_slice(&[self.position, self.direction, self.offset, target]))
            & (0.0..=1.0).contains(&self.t)
            & (0.0..=MAX_COORDINATE).contains(&distance)
    }

    /// Says why it cannot step. `names` are its own, the target's and the distance's.
    #[cold]
    fn explain(&self, target: DVec3, distance: f64, names: [impl Display; 3]) -> Result<()> {
        let [name, target_name, distance_name] = names;
        check_point(format_args!("{name}.position"), self.position)?;
        check_point(format_args!("{name}.direction"), self.direction)?;
        check_point(format_args!("{name}.offset"), self.offset)?;
        let t = self.t;
        check_number(format_args!("{name}.t"), t)?;
        ensure!((0.0..=1.0).contains(&t), InvalidArgument, "{name}.t is {t}, outside 0 to 1");
        check_point(target_name, target)?;
        check_number(&distance_name, distance)?;
        ensure!(distance >= 0.0, InvalidArgument, "{distance_name} is negative: {distance}");
        Ok(())
    }
}

impl Trajectory {
    /// A projectile at the start of `leg`, facing the way that it will set off.
    pub fn launch(&self, leg: &Leg) -> Result<Homing> {
        leg.check("leg")?;
        let direction = unit(self.velocity(leg, 0.0)).unwrap_or(DVec3::X);
        Ok(Homing { position: leg.from, direction, offset: leg.offset, ..Homing::default() })
    }

    /// Moves a projectile `distance` in a straight line, to within 0.1%, along what is left of
    /// this trajectory between it and `target`. If all that is left is nearer than that, it lands
    /// exactly on the target and [has arrived](Homing::has_arrived).
    ///
    /// While the target stays at the leg's end, every position is on the leg. Once the trajectory
    /// is used up, the chase is straight. On failure `homing` is left as it was.
    pub fn home(&self, homing: &mut Homing, target: DVec3, distance: f64) -> Result<()> {
        if !homing.can_step(target, distance) {
            return homing.explain(target, distance, ["homing", "target", "distance"]);
        }
        let swing = self.derivatives(homing.t);
        let step = Step::new(homing, target, distance, swing[0]);
        let share = step.guess(swing, self.stretches());
        let [k, slope, _] = self.derivatives(step.t_at(share));
        step.finish(self, step.probe(share, k, slope), homing);
        Ok(())
    }

    /// [`Self::home`] for each projectile, with its own target and distance. A bad item is left as
    /// it was and spoils no other; the error names the first.
    pub fn home_all(
        &self,
        homings: &mut [Homing],
        targets: &[DVec3],
        distances: &[f64],
    ) -> Result<()> {
        check_count("targets", targets.len(), homings.len())?;
        check_count("distances", distances.len(), homings.len())?;
        let mut outcome = Ok(());
        for first in (0..homings.len()).step_by(BLOCK) {
            let block = first..homings.len().min(first + BLOCK);
            let (homings, targets) = (&mut homings[block.clone()], &targets[block.clone()]);
            let distances = &distances[block];
            if let (Some(bad), Ok(())) = (self.home_block(homings, targets, distances), &outcome) {
                let names = ["homings", "targets", "distances"].map(|name| Item(name, first + bad));
                outcome = homings[bad].explain(targets[bad], distances[bad], names);
            }
        }
        outcome
    }

    /// One step is a long chain of dependent operations. Taking a block through each stage in turn
    /// lets the chains overlap. Returns the first item that could not step.
    fn home_block(
        &self,
        homings: &mut [Homing],
        targets: &[DVec3],
        distances: &[f64],
    ) -> Option<usize> {
        let (count, stretches) = (homings.len(), self.stretches());
        let (mut times, mut shares) = ([0.0; BLOCK], [0.0; BLOCK]);
        for (t, homing) in times.iter_mut().zip(&*homings) {
            *t = homing.t;
        }
        let here = self.swings(&times[..count]);
        let step =
            |homing: &Homing, i: usize| Step::new(homing, targets[i], distances[i], here[0][i]);
        for (i, homing) in homings.iter().enumerate() {
            let step = step(homing, i);
            shares[i] = step.guess([here[0][i], here[1][i], here[2][i]], stretches);
            times[i] = step.t_at(shares[i]);
        }
        let (there, mut first_bad) = (self.swings(&times[..count]), None);
        for (i, homing) in homings.iter_mut().enumerate() {
            if homing.can_step(targets[i], distances[i]) {
                let step = step(homing, i);
                step.finish(self, step.probe(shares[i], there[0][i], there[1][i]), homing);
            } else {
                first_bad = first_bad.or(Some(i));
            }
        }
        first_bad
    }

    /// k and its first two derivatives at each of a block's times.
    #[inline(never)]
    fn swings(&self, times: &[f64]) -> [[f64; BLOCK]; 3] {
        let mut swings = [[0.0; BLOCK]; 3];
        dispatch!(Level::new(), _ => {
            for (i, &t) in times.iter().enumerate().take(BLOCK) {
                [swings[0][i], swings[1][i], swings[2][i]] = self.derivatives(held(t, 0.0, 1.0));
            }
        });
        swings
    }
}
