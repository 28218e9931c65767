//! Speed profiles.

use bytemuck::{Pod, Zeroable};

use super::boundary::{self, Handle, answer, array, borrow, create, guard, null, strided};
use super::path::ArcwayPath;
use super::status::ArcwayStatus;
use crate::error::{check_finite, ensure, error};
use crate::{Profile, Result, RunEnds, SpeedLimits};

/// Maps time to distance, speed and acceleration, and distance to time. It keeps no hold on a path.
pub struct ArcwayProfile;

impl Handle for ArcwayProfile {
    type Target = Profile;
    const NAME: &str = "profile";
}

/// A run starts at `start_speed` and ends at `end_speed`.
pub const ARCWAY_RUN_ENDS_SPEEDS: u32 = 0;
/// A run starts at `start_speed` and finishes as fast as the limits allow.
pub const ARCWAY_RUN_ENDS_FREE_END: u32 = 1;
/// A run laps a closed path again and again, ending each lap at the speed it began with.
pub const ARCWAY_RUN_ENDS_FLYING_LAP: u32 = 2;

/// With u as the share of the time, the share of the distance is u.
pub const ARCWAY_EASING_LINEAR: u32 = 0;
/// u^2.
pub const ARCWAY_EASING_QUADRATIC_IN: u32 = 1;
/// 1 - (1 - u)^2.
pub const ARCWAY_EASING_QUADRATIC_OUT: u32 = 2;
/// 2u^2 up to half way, then its mirror image.
pub const ARCWAY_EASING_QUADRATIC_IN_OUT: u32 = 3;
/// u^3.
pub const ARCWAY_EASING_CUBIC_IN: u32 = 4;
/// 1 - (1 - u)^3.
pub const ARCWAY_EASING_CUBIC_OUT: u32 = 5;
/// 4u^3 up to half way, then its mirror image.
pub const ARCWAY_EASING_CUBIC_IN_OUT: u32 = 6;
/// 1 - cos(pi u / 2).
pub const ARCWAY_EASING_SINE_IN: u32 = 7;
/// sin(pi u / 2).
pub const ARCWAY_EASING_SINE_OUT: u32 = 8;
/// (1 - cos(pi u)) / 2.
pub const ARCWAY_EASING_SINE_IN_OUT: u32 = 9;
/// 3u^2 - 2u^3.
pub const ARCWAY_EASING_SMOOTHSTEP: u32 = 10;

/// What the fastest run must stay within, in the path's unit of distance and any one unit of time.
/// Each limit applies on its own: braking takes no grip from cornering.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwaySpeedLimits {
    /// `sizeof(ArcwaySpeedLimits)`.
    pub size: u32,
    /// `ARCWAY_RUN_ENDS_*`.
    pub ends: u32,
    /// The highest speed anywhere. Required.
    pub top_speed: f64,
    /// The highest rate of gaining speed. Required.
    pub acceleration: f64,
    /// The highest rate of losing speed, as a number above zero. Default: `acceleration`.
    pub braking: f64,
    /// The highest speed squared times curvature. Default: no limit.
    pub sideways_acceleration: f64,
    /// The run stops where the tangent jumps by more than this, in radians. With pi it never does.
    /// Default: 0.01.
    pub corner_angle: f64,
    /// The speed at distance 0, which may be above the limits. Zero for a flying lap.
    pub start_speed: f64,
    /// The speed at the path's length. Zero unless `ends` is `ARCWAY_RUN_ENDS_SPEEDS`.
    pub end_speed: f64,
    /// 1 if `speed_channel` is used.
    pub use_speed_channel: u32,
    /// One of the path's channels, which gives the highest speed at each distance.
    pub speed_channel: u32,
}

/// A mover at one time.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayProfileState {
    /// From the path's start. It keeps growing over flying laps, so it is also a follower's travel.
    pub distance: f64,
    /// Never negative.
    pub speed: f64,
    /// Along the path: negative when braking.
    pub acceleration: f64,
}

unsafe fn speed_limits(limits: *const ArcwaySpeedLimits) -> Result<SpeedLimits> {
    ensure!(!limits.is_null(), NullPointer, "limits is null");
    let given = unsafe { boundary::options("limits", limits) }?;
    let (start, end) = (given.start_speed, given.end_speed);
    let (ends, unused) = match given.ends {
        ARCWAY_RUN_ENDS_SPEEDS => (RunEnds::Speeds { start, end }, [0.0; 2]),
        ARCWAY_RUN_ENDS_FREE_END => (RunEnds::FreeEnd { start }, [0.0, end]),
        ARCWAY_RUN_ENDS_FLYING_LAP => (RunEnds::FlyingLap, [start, end]),
        other => {
            return Err(error!(
                InvalidArgument,
                "limits.ends is {other}, which is not a known value"
            ));
        }
    };
    for (name, speed) in ["start_speed", "end_speed"].into_iter().zip(unused) {
        ensure!(
            speed == 0.0,
            InvalidArgument,
            "limits.{name} is {speed}, but limits.ends leaves it free"
        );
    }
    let (used, channel) = (given.use_speed_channel != 0, given.speed_channel);
    ensure!(
        used || channel == 0,
        InvalidArgument,
        "limits.speed_channel is {channel}, but limits.use_speed_channel is 0"
    );
    let set = |value: f64| (value != 0.0).then_some(value);
    let defaults = SpeedLimits::new(given.top_speed, given.acceleration);
    Ok(SpeedLimits {
        braking: set(given.braking).unwrap_or(defaults.braking),
        sideways_acceleration: set(given.sideways_acceleration),
        speed_channel: used.then_some(channel as usize),
        corner_angle: set(given.corner_angle).unwrap_or(defaults.corner_angle),
        ends,
        ..defaults
    })
}

/// The fastest run along `path` within `limits`. It stops at corners and cusps. From a start that
/// is too fast for the other limits it brakes until it is within them, and they hold from then on.
/// A stop or an end speed that cannot be met gives `ARCWAY_STATUS_INFEASIBLE`, and a message that
/// names the cause and the distance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_fastest(
    path: *const ArcwayPath,
    limits: *const ArcwaySpeedLimits,
    out: *mut *mut ArcwayProfile,
) -> ArcwayStatus {
    unsafe { create(out, || Profile::fastest(borrow(path)?, &speed_limits(limits)?)) }
}

/// The highest `start_speed` that `arcway_profile_fastest` accepts: the one that can just brake for
/// the first stop, or for the end speed. The start speed in `limits` is ignored. With neither to
/// brake for, it is 1e150, the largest number that any call accepts. It fails if no start speed
/// would do, and for a flying lap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_highest_start_speed(
    path: *const ArcwayPath,
    limits: *const ArcwaySpeedLimits,
    out: *mut f64,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || Profile::highest_start_speed(borrow(path)?, &speed_limits(limits)?))
    }
}

/// Covers `length`, such as a path's, in exactly `duration`, with an `ARCWAY_EASING_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_eased(
    length: f64,
    duration: f64,
    easing: u32,
    out: *mut *mut ArcwayProfile,
) -> ArcwayStatus {
    unsafe { create(out, || Profile::eased(length, duration, easing.try_into()?)) }
}

/// Passes each of at least two distances at its time, with a continuous speed and never backwards.
/// `times` ascend from 0 or later. `distances` never descend, and a repeated one is a wait. An
/// end's speed can be at most three times the mean speed of the stage beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_timetable(
    times: *const f64,
    distances: *const f64,
    count: usize,
    start_speed: f64,
    end_speed: f64,
    out: *mut *mut ArcwayProfile,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            let (times, distances) =
                (array("times", times, count)?, array("distances", distances, count)?);
            Profile::timetable(times, distances, start_speed, end_speed)
        })
    }
}

/// Adds an owner, who must release it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_retain(profile: *mut ArcwayProfile) {
    unsafe { boundary::retain(profile) }
}

/// Gives up one owner's hold. The last one frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_release(profile: *mut ArcwayProfile) {
    unsafe { boundary::release(profile) }
}

/// The time from start to end, or of one flying lap. Null gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_duration(profile: *const ArcwayProfile) -> f64 {
    unsafe { borrow(profile) }.map_or(0.0, Profile::duration)
}

/// The distance at the end, or of one flying lap. Null gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_length(profile: *const ArcwayProfile) -> f64 {
    unsafe { borrow(profile) }.map_or(0.0, Profile::length)
}

/// Runs a query of one number. One that is not finite fails, but still gives the start or an end.
#[inline(always)]
unsafe fn query<T: Zeroable>(
    profile: *const ArcwayProfile,
    (name, number): (&str, f64),
    out: *mut T,
    query: impl Fn(&Profile, f64) -> T,
) -> ArcwayStatus {
    match unsafe { borrow(profile) } {
        Ok(profile) => guard(|| {
            if out.is_null() {
                return Err(null("out"));
            }
            unsafe { out.write_unaligned(query(profile, number)) };
            check_finite(name, number)
        }),
        Err(error) => unsafe { answer("out", out, || Err(error)) },
    }
}

/// The state at `time`. Outside 0..duration a flying lap repeats; any other profile keeps the
/// distance and speed of its nearer end, with no acceleration. A time that is not finite fails, and
/// gives the start or an end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_state(
    profile: *const ArcwayProfile,
    time: f64,
    out: *mut ArcwayProfileState,
) -> ArcwayStatus {
    unsafe { query(profile, ("time", time), out.cast(), Profile::state) }
}

/// The first time at which `distance` is reached. Outside 0..length a flying lap repeats, and any
/// other profile clamps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_time(
    profile: *const ArcwayProfile,
    distance: f64,
    out: *mut f64,
) -> ArcwayStatus {
    unsafe { query(profile, ("distance", distance), out, Profile::time) }
}

/// Writes the state at each time, `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_states(
    profile: *const ArcwayProfile,
    times: *const f64,
    count: usize,
    out: *mut ArcwayProfileState,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        borrow(profile)?
            .states(array("times", times, count)?, strided("out", out.cast(), stride, count)?)
    })
}

/// Writes the distance alone at each time, as doubles `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_distances(
    profile: *const ArcwayProfile,
    times: *const f64,
    count: usize,
    out: *mut f64,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (profile, out) = (borrow(profile)?, strided("out", out.cast(), stride, count)?);
        profile.distances(array("times", times, count)?, out)
    })
}

/// Writes the time at each distance, as doubles `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_profile_times(
    profile: *const ArcwayProfile,
    distances: *const f64,
    count: usize,
    out: *mut f64,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (profile, distances) = (borrow(profile)?, array("distances", distances, count)?);
        profile.times(distances, strided("out", out.cast(), stride, count)?)
    })
}
