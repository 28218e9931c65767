//! Homing: flying a trajectory at a steady speed towards a target that moves, with no bake.

mod batch;
mod step;

use std::fmt::Display;

use glam::DVec3;

use crate::error::{Result, check_number, check_point, ensure};
use crate::math::unit;
use crate::trajectory::{Leg, Trajectory};
use step::Step;

/// How many shares the usual step tries.
const TRIES: usize = 2;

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

    /// `names` are its own, the target's and the distance's.
    fn check(&self, target: DVec3, distance: f64, names: [&dyn Display; 3]) -> Result<()> {
        let ([name, target_name, distance_name], t) = (names, self.t);
        check_point(format_args!("{name}.position"), self.position)?;
        check_point(format_args!("{name}.offset"), self.offset)?;
        check_number(format_args!("{name}.t"), t)?;
        ensure!((0.0..=1.0).contains(&t), InvalidArgument, "{name}.t is {t}, outside 0 to 1");
        check_point(target_name, target)?;
        check_number(distance_name, distance)?;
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
    #[inline]
    pub fn home(&self, homing: &mut Homing, target: DVec3, distance: f64) -> Result<()> {
        self.steer(homing, target, distance, &[&"homing", &"target", &"distance"])
    }

    /// `names` are for errors.
    #[inline(never)]
    fn steer(
        &self,
        homing: &mut Homing,
        target: DVec3,
        distance: f64,
        names: &[&dyn Display; 3],
    ) -> Result<()> {
        let swing = self.series(homing.t);
        let step = Step { homing: *homing, target, distance, k: swing[0] };
        let mut share = step.guess(swing);
        for _ in 0..TRIES {
            let [k, slope, _] = self.derivatives(step.t_at(share));
            if let (moved, true) = step.cruise(share, k, slope, self.stretches()) {
                (homing.position, homing.direction) = (moved.position, moved.direction);
                (homing.t, homing.arrived) = (moved.t, 0);
                return Ok(());
            }
            share = step.corrected(share, k, slope);
        }
        *homing = Step { homing: *homing, ..step }.manoeuvre(self, share, *names)?;
        Ok(())
    }
}
