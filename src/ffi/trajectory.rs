//! Trajectories and legs.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};

use super::boundary::{
    self, Handle, answer, array, borrow, borrow_if_any, create, guard, input, list, with_format,
};
use super::status::{ARCWAY_STATUS_OK, ArcwayStatus};
use super::types::ArcwayVec3;
use super::unguarded::{OnePoint, are_ordinary, is_share, only, ordinary_origin};
use crate::error::check_finite;
use crate::{Leg, Result, Trajectory};

/// An offset k(t) with k(0) = k(1) = 0, usable on any leg.
pub struct ArcwayTrajectory;

impl Handle for ArcwayTrajectory {
    type Target = Trajectory;
    const NAME: &str = "trajectory";
}

/// No parameters.
pub const ARCWAY_TRAJECTORY_KIND_LINEAR: u32 = 0;
/// The parameters are waves, amplitude, enveloped (0 or 1) and arch.
pub const ARCWAY_TRAJECTORY_KIND_SINE: u32 = 1;
/// The parameters are the coefficients a2 to an.
pub const ARCWAY_TRAJECTORY_KIND_POLYNOMIAL: u32 = 2;
/// The parameters are the offsets, whether given or drawn.
pub const ARCWAY_TRAJECTORY_KIND_SPLINE: u32 = 3;

/// position(t) = from + (to - from) t + offset k(t), with t clamped to 0..1.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayLeg {
    /// The position at t = 0.
    pub from: ArcwayVec3,
    /// The position at t = 1.
    pub to: ArcwayVec3,
    /// Used as given: point it up for a lob, scale it for a wider swing, keep it while the target
    /// moves.
    pub offset: ArcwayVec3,
}

#[inline(always)]
pub(super) unsafe fn checked_leg<'a>(leg: *const ArcwayLeg) -> Result<&'a Leg> {
    let leg: &Leg = unsafe { input("leg", leg.cast()) }?;
    leg.check("leg").map(|()| leg)
}

/// The leg that swings sideways: offset = normalize(up x (to - from)). With up = +Z that is the
/// plane's normal. A leg along `up`, or of no length, gets a fixed perpendicular.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_leg_sideways(
    from: *const ArcwayVec3,
    to: *const ArcwayVec3,
    up: *const ArcwayVec3,
    out: *mut ArcwayLeg,
) -> ArcwayStatus {
    use boundary::point;
    unsafe {
        answer("out", out, || {
            Leg::sideways(point("from", from)?, point("to", to)?, point("up", up)?)
                .map(bytemuck::cast)
        })
    }
}

/// The straight line: k = 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_linear(out: *mut *mut ArcwayTrajectory) -> ArcwayStatus {
    unsafe { create(out, || Ok(Trajectory::linear())) }
}

/// k = amplitude sin(2 pi waves t), times sin(pi t) if `enveloped`, plus arch sin(pi t). Where
/// that does not end at zero, t k(1) is subtracted. Fails beyond 10,000 waves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_sine(
    waves: f64,
    amplitude: f64,
    enveloped: u32,
    arch: f64,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    unsafe { create(out, || Trajectory::sine(waves, amplitude, enveloped != 0, arch)) }
}

/// The polynomial with up to 64 `coefficients` a2..an; a0 = 0 and a1 = -(a2 + ... + an).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_polynomial(
    coefficients: *const f64,
    count: usize,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    unsafe { create(out, || Trajectory::polynomial(array("coefficients", coefficients, count)?)) }
}

/// Catmull-Rom through `offsets[i]` at t = (i + 1) / (count + 1), and through 0 at each end, where
/// it mirrors its neighbour. The easiest kind to shape by eye.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_spline(
    offsets: *const f64,
    count: usize,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    unsafe { create(out, || Trajectory::spline(array("offsets", offsets, count)?)) }
}

/// A spline through `count` offsets drawn evenly from -amplitude..amplitude. A seed gives the same
/// offsets on every machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_random_spline(
    seed: u64,
    count: usize,
    amplitude: f64,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    unsafe { create(out, || Trajectory::random_spline(seed, count, amplitude)) }
}

/// A trajectory from an `ARCWAY_TRAJECTORY_KIND_*` and its parameters, as they are read back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_new(
    kind: u32,
    parameters: *const f64,
    count: usize,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    unsafe {
        create(out, || Trajectory::new(kind.try_into()?, array("parameters", parameters, count)?))
    }
}

/// Its `ARCWAY_TRAJECTORY_KIND_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_kind(
    trajectory: *const ArcwayTrajectory,
    kind: *mut u32,
) -> ArcwayStatus {
    unsafe { answer("kind", kind, || Ok(borrow(trajectory)?.kind() as u32)) }
}

/// The numbers that define it. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_parameters(
    trajectory: *const ArcwayTrajectory,
    out: *mut f64,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(borrow(trajectory)?.parameters().iter().copied())) }
}

/// The place on `leg` at t: exactly `from` at 0 and `to` at 1. The leg may change between calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_position(
    trajectory: *const ArcwayTrajectory,
    leg: *const ArcwayLeg,
    t: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe { fly(trajectory, leg, t, out, Trajectory::position) }
}

/// The derivative of position by t. Divide it by the flight's duration for a velocity in time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_velocity(
    trajectory: *const ArcwayTrajectory,
    leg: *const ArcwayLeg,
    t: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe { fly(trajectory, leg, t, out, Trajectory::velocity) }
}

#[inline(always)]
unsafe fn fly(
    trajectory: *const ArcwayTrajectory,
    leg: *const ArcwayLeg,
    t: f64,
    out: *mut ArcwayVec3,
    query: impl Fn(&Trajectory, &Leg, f64) -> glam::DVec3,
) -> ArcwayStatus {
    if let Some((trajectory, leg, t)) = unsafe { only_flight(trajectory, leg, &t, 1) }
        && !out.is_null()
    {
        unsafe { out.write_unaligned(query(trajectory, leg, t).into()) };
        return ARCWAY_STATUS_OK;
    }
    unsafe {
        answer("out", out, move || {
            let (trajectory, leg) = (borrow(trajectory)?, checked_leg(leg)?);
            check_finite("t", t).map(|()| query(trajectory, leg, t).into())
        })
    }
}

/// The arguments of one flight, if they are ordinary enough to answer unguarded.
#[inline(always)]
unsafe fn only_flight<'a>(
    trajectory: *const ArcwayTrajectory,
    legs: *const ArcwayLeg,
    times: *const f64,
    count: usize,
) -> Option<(&'a Trajectory, &'a Leg, f64)> {
    let (leg, t) = unsafe { (only(legs.cast::<Leg>(), count)?, *only(times, count)?) };
    let ordinary = is_share(t) && are_ordinary::<9>(bytemuck::cast_ref(leg));
    ordinary.then_some((unsafe { borrow_if_any(trajectory) }?, leg, t))
}

/// The position on each leg at its own time, relative to `origin` (null: zero), written `stride`
/// bytes apart in an `ARCWAY_FORMAT_*`. A bad leg or time spoils no other item: all are written,
/// and the failure names the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_positions(
    trajectory: *const ArcwayTrajectory,
    legs: *const ArcwayLeg,
    times: *const f64,
    count: usize,
    origin: *const ArcwayVec3,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    if let Some((trajectory, leg, t)) = unsafe { only_flight(trajectory, legs, times, count) }
        && let Some(origin) = unsafe { ordinary_origin(origin) }
        && let Some(out) = OnePoint::new(format, out, stride)
    {
        return unsafe { out.write(trajectory.position(leg, t) - origin) };
    }
    guard(move || unsafe {
        let (trajectory, origin) = (borrow(trajectory)?, boundary::origin(origin));
        let (legs, times) = (array("legs", legs.cast(), count)?, array("times", times, count)?);
        with_format!(format, out, stride, count, trajectory.positions(legs, times, origin, out))
    })
}

/// The velocity on each leg at its own time, written as by `arcway_trajectory_positions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_velocities(
    trajectory: *const ArcwayTrajectory,
    legs: *const ArcwayLeg,
    times: *const f64,
    count: usize,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    if let Some((trajectory, leg, t)) = unsafe { only_flight(trajectory, legs, times, count) }
        && let Some(out) = OnePoint::new(format, out, stride)
    {
        return unsafe { out.write(trajectory.velocity(leg, t)) };
    }
    guard(move || unsafe {
        let trajectory = borrow(trajectory)?;
        let (legs, times) = (array("legs", legs.cast(), count)?, array("times", times, count)?);
        with_format!(format, out, stride, count, trajectory.velocities(legs, times, out))
    })
}

/// Adds an owner, who must release it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_retain(trajectory: *mut ArcwayTrajectory) {
    unsafe { boundary::retain(trajectory) }
}

/// Gives up one owner's hold. The last one frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_release(trajectory: *mut ArcwayTrajectory) {
    unsafe { boundary::release(trajectory) }
}
