//! Editing: new points, a quick rebake, and distances carried across.

use super::boundary::{self, Handle, answer, borrow, create, input, null};
use super::curve::ArcwayCurve;
use super::path::ArcwayPath;
use super::status::{ARCWAY_STATUS_OK, ArcwayStatus, record};
use super::types::ArcwayVec3;
use crate::error::check_finite;
use crate::{Path, Result};

/// A follower keeps its place on the curve: it stays put unless its own part was edited.
pub const ARCWAY_KEEP_PLACE: u32 = 0;
/// A follower keeps its distance from the start, held to the new length.
pub const ARCWAY_KEEP_DISTANCE: u32 = 1;
/// A follower keeps its share of the whole length.
pub const ARCWAY_KEEP_FRACTION: u32 = 2;

/// As [`create`], but a failure leaves `out` alone, since it may hold the handle being edited.
unsafe fn create_edited<H: Handle>(
    out: *mut *mut H,
    body: impl FnOnce() -> Result<H::Target>,
) -> ArcwayStatus {
    if out.is_null() {
        return record(null("out"));
    }
    let mut edited = std::ptr::null_mut();
    let status = unsafe { create(&raw mut edited, body) };
    if status == ARCWAY_STATUS_OK {
        unsafe { out.write_unaligned(edited) };
    }
    status
}

/// A new curve of the same kind, with other points and the same annotations. Values of t, such as
/// markers, are not renumbered. Fails if the annotations no longer fit; any failure leaves `*out`
/// as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_with_points(
    curve: *const ArcwayCurve,
    points: *const ArcwayVec3,
    count: usize,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create_edited(out, || {
            borrow(curve)?.with_points(boundary::points("points", points, count)?)
        })
    }
}

/// A new path from `curve` and the options of `path`, copying the cells of every segment that the
/// two share. It is bit for bit a fresh bake. The caller still owns `path`, and a failure leaves
/// `*out` as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_rebake(
    path: *const ArcwayPath,
    curve: *const ArcwayCurve,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create_edited(out, || borrow(path)?.rebake(borrow(curve)?)) }
}

/// The distance on `edited`, from 0 to its length, that stands for `distance` on `path`. `keep` is
/// an `ARCWAY_KEEP_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_map_distance(
    path: *const ArcwayPath,
    edited: *const ArcwayPath,
    distance: f64,
    keep: u32,
    out: *mut f64,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            let (path, edited) = (borrow(path)?, input::<Path>("edited", edited.cast())?);
            check_finite("distance", distance)?;
            Ok(path.map_distance(edited, distance, keep.try_into()?))
        })
    }
}
