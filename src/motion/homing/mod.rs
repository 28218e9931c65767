//! Homing: flying a trajectory at a steady speed towards a target that moves, with no bake.

mod batch;
mod step;
mod swing;

use std::fmt::Display;

use glam::DVec3;

use crate::error::{Result, check_number, check_point, ensure, error};
use crate::numeric::unit;
use crate::trajectory::{Leg, Trajectory};
use step::Step;

/// How many shares the usual step tries.
const TRIES: usize = 2;
/// A smaller square is too near to underflow to divide by.
const LEAST_SQUARE: f64 = 1e-280;

/// A projectile in flight. It is plain data, so a rollback is a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Homing {
    /// Where it is. Move it at will: the flight goes on from there.
    pub position: DVec3,
    /// The unit tangent of its flight there.
    pub direction: DVec3,
    /// The direction and scale of its swing, as in a [`Leg`]. It turns with the line to the target.
    pub offset: DVec3,
    /// How much of the trajectory is behind it, in `0..=1`.
    pub t: f64,
    arrived: u32,
    /// Room for flags, such as one to fly on past the target.
    reserved: u32,
    /// The unit axis about which its swing turns, or zero if it does not turn.
    up: DVec3,
    /// The level unit vector along the line to the target, either way, that `offset` is set for.
    heading: DVec3,
    /// From it to the target after its latest step, to tell whether either has been moved since.
    to_target: DVec3,
    /// Room for a least turning radius, and for the state of a turn after a miss.
    reserved_numbers: [f64; 2],
}

impl Homing {
    /// Whether its latest step ended exactly on the target.
    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.arrived != 0
    }

    /// Whether the room kept for later versions is all zero bits.
    #[inline(always)]
    fn is_reserved_zero(&self) -> bool {
        let [first, second] = self.reserved_numbers.map(f64::to_bits);
        u64::from(self.reserved) | first | second == 0
    }

    /// Takes from `moved` all that the usual step changes.
    #[inline(always)]
    fn update(&mut self, moved: &Self) {
        let Self { position, direction, offset, t, arrived, heading, to_target, .. } = *moved;
        *self = Self { position, direction, offset, t, arrived, heading, to_target, ..*self };
    }

    /// `names` are its own, the target's and the distance's.
    fn check(&self, target: DVec3, distance: f64, names: [&dyn Display; 3]) -> Result<()> {
        let ([name, target_name, distance_name], t) = (names, self.t);
        check_point(format_args!("{name}.position"), self.position)?;
        check_point(format_args!("{name}.offset"), self.offset)?;
        check_point(format_args!("{name}.up"), self.up)?;
        check_point(format_args!("{name}.heading"), self.heading)?;
        ensure!(self.is_reserved_zero(), InvalidArgument, "{name}'s reserved fields must be zero");
        check_number(format_args!("{name}.t"), t)?;
        ensure!((0.0..=1.0).contains(&t), InvalidArgument, "{name}.t is {t}, outside 0 to 1");
        check_point(target_name, target)?;
        check_number(distance_name, distance)?;
        ensure!(distance >= 0.0, InvalidArgument, "{distance_name} is negative: {distance}");
        Ok(())
    }
}

impl Trajectory {
    /// A projectile at the start of `leg`, facing the way that it will set off. As the line to
    /// the target turns, its swing turns about `up`: a weave stays sideways, and a lob stays up.
    pub fn launch_with_up(&self, leg: &Leg, up: DVec3) -> Result<Homing> {
        leg.check("leg")?;
        check_point("up", up)?;
        let up = unit(up).ok_or_else(|| error!(InvalidArgument, "up has no length"))?;
        Ok(self.at_start(leg, up))
    }

    /// [`Self::launch_with_up`], with up inferred. A leg from [`Leg::sideways`] with Y or Z up
    /// turns about that axis. A lob keeps its offset, as does a leg whose offset is not at right
    /// angles.
    pub fn launch(&self, leg: &Leg) -> Result<Homing> {
        leg.check("leg")?;
        Ok(self.at_start(leg, self.inferred_up(leg).unwrap_or(DVec3::ZERO)))
    }

    fn at_start(&self, leg: &Leg, up: DVec3) -> Homing {
        let direction = unit(self.velocity(leg, 0.0)).unwrap_or(DVec3::X);
        Homing {
            position: leg.from,
            direction,
            offset: leg.offset,
            up,
            heading: swing::heading(leg, up),
            to_target: leg.to - leg.from,
            ..Homing::default()
        }
    }

    /// Moves a projectile `distance` in a straight line, to within 0.1%, along what is left of
    /// this trajectory between it and `target`. If all that is left is nearer than that, it lands
    /// exactly on the target and [has arrived](Homing::has_arrived).
    ///
    /// While the target stays at the leg's end, every position is on the leg. When it moves, the
    /// swing turns with the line to it. Once the trajectory is used up, the chase is straight. On
    /// failure `homing` is left as it was.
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
        let step = Step { homing: *homing, target, distance, k: swing[0] }.turned();
        let mut share = step.guess(swing);
        for _ in 0..TRIES {
            let [k, slope, _] = self.derivatives(step.t_at(share));
            if let (moved, true) = step.cruise(share, k, slope, self.stretches())
                && homing.is_reserved_zero()
            {
                homing.update(&moved);
                return Ok(());
            }
            share = step.corrected(share, k, slope);
        }
        *homing = step.manoeuvre(self, share, *names)?;
        Ok(())
    }
}
