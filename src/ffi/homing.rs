//! Projectiles that chase a moving target.

use bytemuck::{Pod, Zeroable};

use super::boundary::{answer, array, borrow, guard, input, null, point, points};
use super::status::ArcwayStatus;
use super::trajectory::{ArcwayLeg, ArcwayTrajectory};
use super::types::ArcwayVec3;
use crate::Homing;

/// A projectile in flight. It is plain data that the caller owns, so a rollback is a copy.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayHoming {
    /// Where it is. Move it at will: the flight goes on from there.
    pub position: ArcwayVec3,
    /// The unit tangent of its flight there.
    pub direction: ArcwayVec3,
    /// The direction and scale of its swing, as in an `ArcwayLeg`. It turns with the line to the
    /// target.
    pub offset: ArcwayVec3,
    /// How much of the trajectory is behind it, in 0..1.
    pub t: f64,
    /// 1 if its latest step ended exactly on the target, otherwise 0.
    pub arrived: u32,
    /// Zero.
    pub reserved: u32,
    /// The unit axis about which its swing turns, or zero if it does not turn. Do not change it.
    pub up: ArcwayVec3,
    /// The level unit vector along the line to the target, either way. Do not change it.
    pub heading: ArcwayVec3,
    /// From it to the target after its latest step. Do not change it.
    pub to_target: ArcwayVec3,
    /// Zero.
    pub reserved_1: f64,
    /// Zero.
    pub reserved_2: f64,
}

/// A projectile at the start of `leg`, facing the way that it will set off. As the line to the
/// target turns, its swing turns about `up`: a weave stays sideways, and a lob stays up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_launch_with_up(
    trajectory: *const ArcwayTrajectory,
    leg: *const ArcwayLeg,
    up: *const ArcwayVec3,
    out: *mut ArcwayHoming,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            borrow(trajectory)?
                .launch_with_up(input("leg", leg.cast())?, point("up", up)?)
                .map(bytemuck::cast)
        })
    }
}

/// `arcway_trajectory_launch_with_up`, with up inferred. A leg from `arcway_leg_sideways` with Y or
/// Z up turns about that axis. A lob keeps its offset, as does a leg whose offset is not at right
/// angles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_launch(
    trajectory: *const ArcwayTrajectory,
    leg: *const ArcwayLeg,
    out: *mut ArcwayHoming,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            borrow(trajectory)?.launch(input("leg", leg.cast())?).map(bytemuck::cast)
        })
    }
}

/// Moves a projectile `distance` (speed x time, not negative) in a straight line, to within 0.1%,
/// along what is left of the trajectory between it and `target`. If all that is left is nearer than
/// that, it lands exactly on the target and `arrived` is set. While the target stays at the leg's
/// end, every position is on the leg. When it moves, the swing turns with the line to it. On
/// failure `homing` is left as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_home(
    trajectory: *const ArcwayTrajectory,
    homing: *mut ArcwayHoming,
    target: *const ArcwayVec3,
    distance: f64,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (trajectory, target) = (borrow(trajectory)?, *input("target", target)?);
        let homing = homing.cast::<Homing>().as_mut().ok_or_else(|| null("homing"))?;
        trajectory.home(homing, target.into(), distance)
    })
}

/// `arcway_trajectory_home` for each projectile, with its own target and distance. A bad item is
/// left as it was and spoils no other; the failure names the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_home_batch(
    trajectory: *const ArcwayTrajectory,
    homings: *mut ArcwayHoming,
    targets: *const ArcwayVec3,
    distances: *const f64,
    count: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (trajectory, targets) = (borrow(trajectory)?, points("targets", targets, count)?);
        let homings = match array("homings", homings, count)?.len() {
            0 => &mut [],
            count => std::slice::from_raw_parts_mut(homings.cast(), count),
        };
        trajectory.home_batch(homings, targets, array("distances", distances, count)?)
    })
}
