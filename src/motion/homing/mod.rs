//! Homing: flying a trajectory at a steady speed towards a target that moves, with no bake.

mod batch;
mod search;
mod state;
mod step;
mod swing;

use std::fmt::Display;

use glam::DVec3;

use crate::error::Result;
use crate::numeric::unit;
use crate::trajectory::{Leg, Trajectory, unit_up};
pub use state::Homing;
use step::{Step, TRIES};

impl Trajectory {
    /// A projectile at the start of `leg`, facing the way that it will set off. As the line to
    /// the target turns, its swing turns about `up`: a weave stays sideways, and a lob stays up.
    pub fn launch_with_up(&self, leg: &Leg, up: DVec3) -> Result<Homing> {
        leg.check("leg")?;
        Ok(self.at_start(leg, unit_up(up)?))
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
        self.home_named(homing, target, distance, &[&"homing", &"target", &"distance"])
    }

    /// `names` are for errors.
    #[inline(never)]
    fn home_named(
        &self,
        homing: &mut Homing,
        target: DVec3,
        distance: f64,
        names: &[&dyn Display; 3],
    ) -> Result<()> {
        let series = self.series(homing.t);
        let step = Step { homing: *homing, target, distance, k: series[0] }.turned();
        let mut share = step.guess(series);
        for _ in 0..TRIES {
            let [k, slope, _] = self.derivatives(step.t_at(share));
            if let (moved, true) = step.try_share(share, k, slope, self.stretches())
                && homing.is_reserved_zero()
            {
                homing.update(&moved);
                return Ok(());
            }
            share = step.corrected(share, k, slope);
        }
        *homing = step.finish_by_search(self, share, *names)?;
        Ok(())
    }
}
