//! Closest points, ranges, bounds and outlines.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable, cast};

use super::boundary::{self, answer, array, borrow, guard, input, packed, strided, with_format};
use super::path::ArcwayPath;
use super::status::ArcwayStatus;
use super::types::ArcwayVec3;

/// A place on a path, as found from a point.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayClosest {
    /// The point on the path.
    pub position: ArcwayVec3,
    /// Its distance along the path, in 0..length.
    pub distance: f64,
    /// The same place, on the window's lap; without a window, `distance`.
    pub travel: f64,
    /// From the query point to `position`, in a straight line.
    pub gap: f64,
}

/// A part of a path, by travel. On a closed path it may be on any lap and cross the seam.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayStretch {
    /// Where it begins.
    pub from: f64,
    /// Where it ends, which is not before `from`.
    pub to: f64,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayBounds {
    /// Its lowest corner.
    pub low: ArcwayVec3,
    /// Its highest corner.
    pub high: ArcwayVec3,
}

/// The place on the whole path that is closest to `point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_closest(
    path: *const ArcwayPath,
    point: *const ArcwayVec3,
    out: *mut ArcwayClosest,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || borrow(path)?.closest((*input("point", point)?).into()).map(cast))
    }
}

/// The closest place in the window `from <= to`, which keeps a mover on its own branch at a
/// crossing. An open path clamps the window. On a closed one it may be on any lap and cross the
/// seam; if it is longer than a lap, `travel` is the one nearest its middle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_closest_within(
    path: *const ArcwayPath,
    point: *const ArcwayVec3,
    from: f64,
    to: f64,
    out: *mut ArcwayClosest,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            borrow(path)?.closest_within((*input("point", point)?).into(), from, to).map(cast)
        })
    }
}

/// Writes `arcway_path_closest` of each point, `stride` bytes apart. A bad point gets zeros and
/// spoils no other item; the failure names the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_closest_batch(
    path: *const ArcwayPath,
    points: *const ArcwayVec3,
    count: usize,
    out: *mut ArcwayClosest,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, points) = (borrow(path)?, boundary::points("points", points, count)?);
        path.closest_batch(points, strided("out", out.cast(), stride, count)?)
    })
}

/// As `arcway_path_closest_batch`, with a window for each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_closest_within_batch(
    path: *const ArcwayPath,
    points: *const ArcwayVec3,
    windows: *const ArcwayStretch,
    count: usize,
    out: *mut ArcwayClosest,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, points) = (borrow(path)?, boundary::points("points", points, count)?);
        let windows = array("windows", windows.cast(), count)?;
        path.closest_within_batch(points, windows, strided("out", out.cast(), stride, count)?)
    })
}

/// The first place after `travel` that is at least `reach` from `point` in a straight line. A null
/// point means the path's own at `travel`, and a negative reach looks behind. If the path never
/// gets that far away, it gives the end, or the place one lap on, with a gap below the reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_ahead(
    path: *const ArcwayPath,
    point: *const ArcwayVec3,
    travel: f64,
    reach: f64,
    out: *mut ArcwayClosest,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || match point.as_ref() {
            Some(&point) => borrow(path)?.ahead_of(point.into(), travel, reach).map(cast),
            None => borrow(path)?.ahead(travel, reach).map(cast),
        })
    }
}

/// The stretches within `radius` of `point`, in order. One across a closed path's seam is given
/// whole and last, with `to` past the length. `*total` is how many there are; the first `capacity`
/// are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_stretches_within(
    path: *const ArcwayPath,
    point: *const ArcwayVec3,
    radius: f64,
    out: *mut ArcwayStretch,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe {
        answer("total", total, || {
            let (path, point) = (borrow(path)?, (*input("point", point)?).into());
            path.stretches_within(point, radius, packed("out", out.cast(), capacity)?)
        })
    }
}

/// The smallest box that holds the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_bounds(
    path: *const ArcwayPath,
    out: *mut ArcwayBounds,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            let (low, high) = borrow(path)?.bounds();
            Ok(ArcwayBounds { low: low.into(), high: high.into() })
        })
    }
}

/// Points on the path whose polyline stays within `tolerance` of it, written as
/// `arcway_path_positions_as` does. Both ends are given, so a closed path repeats its start.
/// `*total` is how many there are; the first `capacity` are written. Fails if the tolerance calls
/// for more than 2^24 points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_polyline(
    path: *const ArcwayPath,
    tolerance: f64,
    origin: *const ArcwayVec3,
    format: u32,
    out: *mut c_void,
    stride: usize,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe {
        answer("total", total, || {
            let (path, origin) = (borrow(path)?, boundary::origin(origin));
            with_format!(format, out, stride, capacity, path.polyline(tolerance, origin, out))
        })
    }
}
