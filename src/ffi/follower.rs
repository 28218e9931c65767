//! Followers and the markers that they cross.

use bytemuck::{Pod, Zeroable};

use super::boundary::{answer, array, borrow, input, list, point};
use super::path::ArcwayPath;
use super::proximity::ArcwayClosest;
use super::status::ArcwayStatus;
use super::types::ArcwayVec3;

/// Loops a closed path and clamps an open one.
pub const ARCWAY_WRAP_AUTO: u32 = 0;
/// Stops at either end.
pub const ARCWAY_WRAP_CLAMP: u32 = 1;
/// Goes on from the other end.
pub const ARCWAY_WRAP_LOOP: u32 = 2;
/// Turns back at either end. Each way is one lap.
pub const ARCWAY_WRAP_PING_PONG: u32 = 3;

/// Where a travel puts a follower. A clamped one is at an end when `travel` is 0 or the length.
/// A mover faces tangent x heading x the sign of its speed.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayProgress {
    /// 0..length. A loop is at 0 after a whole number of laps.
    pub distance: f64,
    /// What the follower keeps: as given, but held to 0..length when clamping.
    pub travel: f64,
    /// Given minus kept: how far into the next path, or back into the last.
    pub overshoot: f64,
    /// -1 on a ping-pong's odd laps, otherwise 1.
    pub heading: f64,
    /// The last k with k * length <= travel, in doubles. It is 0 when clamping.
    pub lap: i64,
}

/// One pass of one marker.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayCrossing {
    /// The travel at which the marker stands on this pass.
    pub travel: f64,
    /// Its index among the markers.
    pub marker: u32,
    /// The sign of `to - from` times the heading just below `travel`, so undoing a step gives the
    /// same crossings in reverse order with opposite signs.
    pub direction: i32,
}

/// Where `travel` puts a follower under an `ARCWAY_WRAP_*`. A follower is that one number, which
/// grows without wrapping. NaN fails, and so does travel beyond 2^52 lengths unless clamping. On a
/// path of no length every mode clamps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_wrap(
    path: *const ArcwayPath,
    wrap: u32,
    travel: f64,
    out: *mut ArcwayProgress,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || borrow(path)?.wrap(wrap.try_into()?, travel).map(bytemuck::cast))
    }
}

/// Moves a follower at `travel` to the place closest to `target`, at most `reach` along the path
/// either way; INFINITY searches it all. `out->travel` is the follower's new travel. A loop goes the
/// short way over its seam, so laps are counted, and a ping-pong turns only at an end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_track(
    path: *const ArcwayPath,
    wrap: u32,
    travel: f64,
    target: *const ArcwayVec3,
    reach: f64,
    out: *mut ArcwayClosest,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            let (path, target) = (borrow(path)?, point("target", target)?);
            path.track(wrap.try_into()?, travel, target, reach).map(bytemuck::cast)
        })
    }
}

/// Carries a follower at `travel` on `path` over to `new_path`, on the same lap and with the same
/// heading. `keep` is an `ARCWAY_KEEP_*`. `out->travel` is the follower's new travel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_map_travel(
    path: *const ArcwayPath,
    new_path: *const ArcwayPath,
    wrap: u32,
    travel: f64,
    keep: u32,
    out: *mut ArcwayProgress,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            let (path, new) = (borrow(path)?, input("new_path", new_path.cast())?);
            path.map_travel(new, wrap.try_into()?, travel, keep.try_into()?).map(bytemuck::cast)
        })
    }
}

/// The markers crossed between travel `from` and travel `to`, in the order met. `*total` is how
/// many there were, up to SIZE_MAX; the first `capacity` are written. Laps are counted, not walked.
/// - Markers are distances that never descend. One outside 0..length stands at the nearer end.
///   Equal ones each fire, and on a loop one at the length fires just before one at 0.
/// - A marker x into lap k stands at travel m = min(k * length + x, (k + 1) * length), or exactly
///   the latter if x is the length: one m, not two, at a turning point.
/// - It is crossed when `travel >= m` changes. A follower exactly on a marker is past it.
/// - When clamping, the rule for a marker at 0 is `travel > 0`: it fires on setting off and on
///   coming home, and a follower held at either end fires nothing.
/// - On a path of no length nothing is ever crossed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_crossings(
    path: *const ArcwayPath,
    wrap: u32,
    from: f64,
    to: f64,
    markers: *const f64,
    marker_count: usize,
    out: *mut ArcwayCrossing,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe {
        list(out.cast(), capacity, total, || {
            let (path, markers) = (borrow(path)?, array("markers", markers, marker_count)?);
            path.crossings(wrap.try_into()?, from, to, markers)
        })
    }
}

/// As `arcway_path_crossings`, for the markers stored with the path, as `arcway_path_markers` lists
/// them. They need no checking, so the cost grows only with the logarithm of their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_stored_crossings(
    path: *const ArcwayPath,
    wrap: u32,
    from: f64,
    to: f64,
    out: *mut ArcwayCrossing,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe {
        list(out.cast(), capacity, total, || {
            borrow(path)?.stored_crossings(wrap.try_into()?, from, to)
        })
    }
}
