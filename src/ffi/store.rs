//! Saving, loading and auditing.

use bytemuck::{Pod, Zeroable};

use super::boundary::{Handle, answer, answer_sized, array, borrow, create, guard};
use super::curve::ArcwayCurve;
use super::path::ArcwayPath;
use super::status::{ARCWAY_STATUS_OK, ArcwayStatus};
use super::trajectory::ArcwayTrajectory;
use crate::{Audit, Curve, Path, Result, Trajectory};

/// What an audit found.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayAudit {
    /// `sizeof(ArcwayAudit)`, set by the caller.
    pub size: u32,
    /// 1 if `error` is within the path's reported `max_error`, allowing for the audit's rounding.
    pub passed: u32,
    /// The largest gap found between a position and the curve's exact point at that distance.
    pub error: f64,
    /// The distance at which it was found.
    pub distance: f64,
}

unsafe fn save<H: Handle>(
    handle: *const H,
    buffer: *mut u8,
    capacity: usize,
    size: *mut usize,
    saved_size: fn(&H::Target) -> usize,
    save_into: fn(&H::Target, &mut [u8]) -> Result<usize>,
) -> ArcwayStatus {
    let status = unsafe { answer("size", size, || borrow(handle).map(saved_size)) };
    if status != ARCWAY_STATUS_OK || buffer.is_null() {
        return status;
    }
    guard(|| unsafe {
        let buffer = std::slice::from_raw_parts_mut(buffer, capacity.min(size.read_unaligned()));
        save_into(borrow(handle)?, buffer).map(drop)
    })
}

/// Writes the path's file: its curve, options, table and report. Always sets `*size`. With a null
/// buffer it does nothing else, and succeeds; with too small a one it fails, and writes no byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_save(
    path: *const ArcwayPath,
    buffer: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> ArcwayStatus {
    unsafe { save(path, buffer, capacity, size, Path::saved_size, Path::save_into) }
}

/// Validates a saved path, which then gives the same bits as the one that was saved. One from an
/// older baker is baked again. The bytes need no alignment and are not kept. Bad ones fail with
/// `ARCWAY_STATUS_INVALID_DATA` or `ARCWAY_STATUS_NEWER_VERSION`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_load(
    bytes: *const u8,
    size: usize,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || Path::load(array("bytes", bytes, size)?)) }
}

/// As `arcway_path_load`, with the same checks, but it reads the bytes where they lie. They are
/// aligned to 64, and the caller keeps them unchanged until the path is released, by any slot that
/// holds it too. A file of an older format or baker is loaded instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_view(
    bytes: *const u8,
    size: usize,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || Path::view_borrowed(array("bytes", bytes, size)?)) }
}

/// As `arcway_path_save`, for a curve and its annotations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_save(
    curve: *const ArcwayCurve,
    buffer: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> ArcwayStatus {
    unsafe { save(curve, buffer, capacity, size, Curve::saved_size, Curve::save_into) }
}

/// As `arcway_path_load`, for a saved curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_load(
    bytes: *const u8,
    size: usize,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { create(out, || Curve::load(array("bytes", bytes, size)?)) }
}

/// As `arcway_path_save`, for a trajectory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_save(
    trajectory: *const ArcwayTrajectory,
    buffer: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> ArcwayStatus {
    unsafe {
        save(trajectory, buffer, capacity, size, Trajectory::saved_size, Trajectory::save_into)
    }
}

/// As `arcway_path_load`, for a saved trajectory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_trajectory_load(
    bytes: *const u8,
    size: usize,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    unsafe { create(out, || Trajectory::load(array("bytes", bytes, size)?)) }
}

/// Measures the path's error against its own curve, trusting nothing in its table. It is slow, and
/// meant for asset pipelines. A path that does not pass is not a failure of the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_audit(
    path: *const ArcwayPath,
    out: *mut ArcwayAudit,
) -> ArcwayStatus {
    let convert = |Audit { error, distance, passed }| ArcwayAudit {
        size: 0,
        passed: passed.into(),
        error,
        distance,
    };
    unsafe { answer_sized(out, || borrow(path)?.audit().map(convert)) }
}
