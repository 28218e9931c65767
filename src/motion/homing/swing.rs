//! Turning the swing about the world's up, as the line to the target turns.
//!
//! The offset's part along up never changes, so a lob stays up. Its level part keeps its angle to
//! the line's heading, so a weave stays sideways and level. With one fixed axis, no roll builds up.

use glam::{BVec3, DVec3};

use super::state::Homing;
use super::step::{LEAST_SQUARE, Step};
use crate::motion::divisor::nonzero;
use crate::numeric::{gain, greater, unit};
use crate::trajectory::{Leg, Trajectory};

/// Directions within this many radians are the same: it allows for the rounding of floats.
const SAME_DIRECTION: f64 = 1e-6;

impl Step {
    /// The step with its offset and heading turned to the target. It has no branches, so that a
    /// batch vectorises, and it turns nothing if given a NaN or no distance.
    ///
    /// The line starts at the projectile less its swing, so turning the swing moves the line. The
    /// heading that allows for this is a tangent from the target to the level circle about the
    /// projectile whose radius is the sideways swing. Of the two tangents, it takes the nearer.
    #[inline(always)]
    pub fn turned(self) -> Self {
        let Self { homing, target, distance, k } = self;
        let Homing { position, offset, up, heading, .. } = homing;
        let (to_target, side) = (target - position, up.cross(heading));
        let (forwards, sideways) = (offset.dot(heading), offset.dot(side));

        let (x, y, swing) = (to_target.dot(heading), to_target.dot(side), sideways * k);
        let gain = gain(x.abs() + y.abs() + swing.abs());
        let (x, y, swing) = (x * gain, y * gain, swing * gain);
        let (squared_range, squared_swing) = (x * x + y * y, swing * swing);
        // A target inside the circle has no tangent. The nearest thing is to have it directly to one side.
        let ahead = greater(squared_range - squared_swing, 0.0).sqrt().copysign(x);

        // The turn takes (ahead, -swing) to the direction of (x, y).
        let squared_lengths = squared_range * greater(squared_range, squared_swing);
        let per_lengths = 1.0 / nonzero(squared_lengths).sqrt();
        let cos = (x * ahead - y * swing) * per_lengths;
        let sin = (x * swing + y * ahead) * per_lengths;
        let heading_change = heading * (cos - 1.0) + side * sin;
        let side_change = side * (cos - 1.0) - heading * sin;

        // For a still target the turn is only rounding, but near the circle a root magnifies that.
        let has_moved = to_target.cmpne(homing.to_target).any();
        let turns = has_moved & (distance > 0.0) & (squared_lengths > LEAST_SQUARE);
        let choose = |new, old| DVec3::select(BVec3::splat(turns), new, old);
        let offset = choose(offset + heading_change * forwards + side_change * sideways, offset);
        // One step of Newton's method restores its unit length. An error there would scale the
        // offset at every later turn.
        let turned = heading + heading_change;
        let heading = choose(turned * (1.5 - 0.5 * turned.length_squared()), heading);
        Self { homing: Homing { offset, heading, ..homing }, ..self }
    }
}

/// The level direction of `leg`. A vertical leg gets the one that its offset is sideways to, and
/// zero if that is vertical too, since then there is nothing to turn.
pub(super) fn heading(leg: &Leg, up: DVec3) -> DVec3 {
    let across = |vector| Some(unit(vector)?.cross(up)).filter(|way| way.length() > SAME_DIRECTION);
    let level_line = across(leg.to - leg.from).map(|way| up.cross(way));
    level_line.or_else(|| across(leg.offset)).and_then(unit).unwrap_or(DVec3::ZERO)
}

impl Trajectory {
    /// The up from which [`Leg::sideways`] would have made `leg`: Y or Z if either will do. There
    /// is none for a lob, or for any other offset that is not at right angles to the leg.
    pub(super) fn inferred_up(&self, leg: &Leg) -> Option<DVec3> {
        let (line, offset) = (unit(leg.to - leg.from)?, unit(leg.offset)?);
        let is_across = |way: &DVec3| offset.dot(*way).abs() < SAME_DIRECTION;
        // Where a leg is more level than steep, the axis that it is less along is up.
        let axes =
            if line.y.abs() <= line.z.abs() { [DVec3::Y, DVec3::Z] } else { [DVec3::Z, DVec3::Y] };
        // One world's up is another's sideways, so only the trajectory tells these apart.
        let may_be_lob = axes.iter().any(|axis| offset.distance(*axis) < SAME_DIRECTION);
        if !is_across(&line) || (may_be_lob && self.is_mostly_on_one_side()) {
            return None;
        }
        axes.into_iter().find(is_across).or_else(|| unit(line.cross(offset)))
    }

    /// Whether over three quarters of the area under k has one sign.
    fn is_mostly_on_one_side(&self) -> bool {
        const SAMPLES: u32 = 16;
        let offsets = (0..SAMPLES).map(|i| self.offset((f64::from(i) + 0.5) / f64::from(SAMPLES)));
        let (net, total) = offsets.fold((0.0, 0.0), |(net, total), k| (net + k, total + k.abs()));
        f64::abs(net) > 0.5 * total
    }
}
