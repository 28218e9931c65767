//! The state of a projectile, which the caller owns.

use std::fmt::Display;

use glam::DVec3;

use crate::error::{Result, check_number, check_point, ensure};

/// A projectile in flight. It is plain data, so a rollback is a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Homing {
    /// Where it is. Move it at will: the flight goes on from there.
    pub position: DVec3,
    /// The unit tangent of its flight there.
    pub direction: DVec3,
    /// The direction and scale of its swing, as in a [`Leg`](crate::Leg). It turns with the line to the target.
    pub offset: DVec3,
    /// How much of the trajectory is behind it, in `0..=1`.
    pub t: f64,
    pub(super) arrived: u32,
    /// Room for flags, such as one to fly on past the target.
    pub(super) reserved: u32,
    /// The unit axis about which its swing turns, or zero if it does not turn.
    pub(super) up: DVec3,
    /// The level unit vector along the line to the target, either way, that `offset` is set for.
    pub(super) heading: DVec3,
    /// From it to the target after its latest step, to tell whether either has been moved since.
    pub(super) to_target: DVec3,
    /// Room for a least turning radius, and for the state of a turn after a miss.
    pub(super) reserved_numbers: [f64; 2],
}

impl Homing {
    /// Whether its latest step ended exactly on the target.
    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.arrived != 0
    }

    /// Whether the room kept for later versions is all zero bits.
    #[inline(always)]
    pub(super) fn is_reserved_zero(&self) -> bool {
        let [first, second] = self.reserved_numbers.map(f64::to_bits);
        u64::from(self.reserved) | first | second == 0
    }

    /// Takes from `moved` all that the usual step changes.
    #[inline(always)]
    pub(super) fn update(&mut self, moved: &Self) {
        let Self { position, direction, offset, t, arrived, heading, to_target, .. } = *moved;
        *self = Self { position, direction, offset, t, arrived, heading, to_target, ..*self };
    }

    /// `names` are its own, the target's and the distance's.
    pub(super) fn check(
        &self,
        target: DVec3,
        distance: f64,
        names: [&dyn Display; 3],
    ) -> Result<()> {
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
