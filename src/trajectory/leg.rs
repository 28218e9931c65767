//! The two ends of a flight, and the direction of its swing.

use glam::DVec3;

use crate::error::{Result, check_point, error};
use crate::numeric::{all_usable, perpendicular, unit};

/// Where a trajectory is flown: position(t) = `from` + (`to` - `from`) t + `offset` k(t).
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Leg {
    /// The position at t = 0.
    pub from: DVec3,
    /// The position at t = 1.
    pub to: DVec3,
    /// Used as given: point it up for a lob, or scale it for a wider swing.
    pub offset: DVec3,
}

/// The direction of a caller's `up`, which is checked.
pub(crate) fn unit_up(up: DVec3) -> Result<DVec3> {
    check_point("up", up)?;
    unit(up).ok_or_else(|| error!(InvalidArgument, "up has no length"))
}

impl Leg {
    /// The leg that swings sideways: `offset` is the unit vector along `up` × (`to` - `from`).
    /// A leg along `up`, or of no length, gets a fixed perpendicular to `up`.
    pub fn sideways(from: DVec3, to: DVec3, up: DVec3) -> Result<Self> {
        check_point("from", from)?;
        check_point("to", to)?;
        let up = unit_up(up)?;
        let side = unit(to - from).map_or(DVec3::ZERO, |direction| up.cross(direction));
        // Below this the cross product is rounding noise, and need not be perpendicular.
        let offset = if side.length() > 1e-12 { side.normalize() } else { perpendicular(up) };
        Ok(Self { from, to, offset })
    }

    #[inline(always)]
    pub(crate) fn is_usable(&self) -> bool {
        all_usable(bytemuck::cast_ref::<Self, [f64; 9]>(self))
    }

    #[inline]
    pub(crate) fn check(&self, name: impl std::fmt::Display) -> Result<()> {
        if self.is_usable() {
            return Ok(());
        }
        check_point(format_args!("{name}.from"), self.from)?;
        check_point(format_args!("{name}.to"), self.to)?;
        check_point(format_args!("{name}.offset"), self.offset)
    }

    #[inline(always)]
    pub(crate) fn position(&self, t: f64, k: f64) -> DVec3 {
        if t < 1.0 { self.from + ((self.to - self.from) * t + self.offset * k) } else { self.to }
    }

    #[inline(always)]
    pub(crate) fn velocity(&self, slope: f64) -> DVec3 {
        (self.to - self.from) + self.offset * slope
    }
}
