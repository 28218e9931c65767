//! Paths: baking, and queries by distance.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::boundary::{
    self, Handle, answer, answer_sized, array, borrow, borrow_if_any, catch, create, guard, list,
    null_output, with_format,
};
use super::curve::ArcwayCurve;
use super::float_mode::with_default_mode;
use super::status::{ARCWAY_STATUS_OK, ArcwayStatus};
use super::types::{ARCWAY_FORMAT_FLOAT3, ArcwayVec3};
use super::unguarded::{OnePoint, only, ordinary_origin};
use crate::error::check_finite;
use crate::{BakeOptions, Path, Result};

/// A curve, its arc-length table and its error report, made together.
pub struct ArcwayPath;

impl Handle for ArcwayPath {
    type Target = Path;
    const NAME: &str = "path";
}

/// Authored if the curve has ups, and otherwise upright.
pub const ARCWAY_FRAME_MODE_AUTOMATIC: u32 = 0;
/// With the least twist, for coasters and loops.
pub const ARCWAY_FRAME_MODE_TRANSPORTED: u32 = 1;
/// From the curve's up vector at each knot.
pub const ARCWAY_FRAME_MODE_AUTHORED: u32 = 2;
/// Level and head up, for cars and cameras.
pub const ARCWAY_FRAME_MODE_UPRIGHT: u32 = 3;

/// Rolls and ups blend by distance, with a continuous rate.
pub const ARCWAY_BLEND_SMOOTH: u32 = 0;
/// Rolls and ups are linear in distance between knots.
pub const ARCWAY_BLEND_EVEN: u32 = 1;
/// Rolls and ups are linear in t between knots, as in Godot and Unity.
pub const ARCWAY_BLEND_PARAMETER: u32 = 2;

/// How a path is baked. Zero is the default for every field but `size`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayBakeOptions {
    /// `sizeof(ArcwayBakeOptions)`.
    pub size: u32,
    /// n > 0: the classic table of n equal-t chords a segment. Default: adaptive.
    pub chords: u32,
    /// The largest position error. Default: each segment is fitted to a millionth of its length,
    /// or as closely as doubles allow there.
    pub tolerance: f64,
    /// The world's up. Default: +Y.
    pub up: ArcwayVec3,
    /// `ARCWAY_FRAME_MODE_*`.
    pub frame_mode: u32,
    /// `ARCWAY_BLEND_*`.
    pub blend: u32,
}

/// What baking achieved, and what it costs.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayPathReport {
    /// `sizeof(ArcwayPathReport)`, set by the caller.
    pub size: u32,
    /// The number of intervals in the table.
    pub cells: u32,
    /// No position is further from the true one: it covers fit, summed lengths and rounding.
    pub max_error: f64,
    /// All the memory that the path keeps alive.
    pub bytes: u64,
    /// A hash of the content, which is the same on every platform.
    pub version: u64,
}

/// One boundary between the cells of a path's table.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayEntry {
    /// The curve's parameter there.
    pub t: f64,
    /// The distance from the start.
    pub distance: f64,
}

pub(super) unsafe fn bake_options(options: *const ArcwayBakeOptions) -> Result<BakeOptions> {
    let options = unsafe { boundary::options("options", options) }?;
    Ok(BakeOptions {
        tolerance: Some(options.tolerance).filter(|&tolerance| tolerance != 0.0),
        chords: options.chords,
        up: Some(options.up.into()).filter(|&up| up != DVec3::ZERO).unwrap_or(DVec3::Y),
        frame_mode: options.frame_mode.try_into()?,
        blend: options.blend.try_into()?,
    })
}

/// Runs a query by distance. One that is not finite fails, but still gives a place on the path.
/// Mark a small `query` `#[inline(always)]`, and the usual case then makes no call at all.
#[inline(always)]
pub(super) unsafe fn at_distance<T: Zeroable>(
    path: *const ArcwayPath,
    distance: f64,
    name: &str,
    out: *mut T,
    query: impl Fn(&Path, f64) -> T + Copy,
) -> ArcwayStatus {
    with_default_mode(
        #[inline(always)]
        move || unsafe { at_distance_unguarded(path, distance, name, out, query) },
    )
}

/// As [`at_distance`], but a distance on the path is answered in the host's floating-point mode.
#[inline(always)]
unsafe fn at_distance_unguarded<T: Zeroable>(
    path: *const ArcwayPath,
    distance: f64,
    name: &str,
    out: *mut T,
    query: impl Fn(&Path, f64) -> T + Copy,
) -> ArcwayStatus {
    match unsafe { path.cast::<Path>().as_ref() } {
        _ if out.is_null() => null_output(name),
        Some(path) if path.table().is_quick(distance) => catch(
            #[inline(always)]
            move || {
                unsafe { out.write_unaligned(query(path, distance)) };
                Ok(())
            },
        ),
        _ => unsafe { at_unusual_distance(path, distance, out, query) },
    }
}

/// The path and the distance of a batch of one, if the single call would answer it unguarded.
#[inline(always)]
unsafe fn only_distance<'a>(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
) -> Option<(&'a Path, f64)> {
    let (path, distance) = unsafe { (borrow_if_any(path)?, *only(distances, count)?) };
    path.table().is_quick(distance).then_some((path, distance))
}

/// Being `extern "C"`, it cannot unwind, so its caller can jump here and keep no stack frame.
#[inline(never)]
unsafe extern "C" fn at_unusual_distance<T: Zeroable>(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut T,
    query: impl Fn(&Path, f64) -> T,
) -> ArcwayStatus {
    guard(|| unsafe {
        let path = borrow(path).inspect_err(|_| out.write_unaligned(T::zeroed()))?;
        out.write_unaligned(query(path, distance));
        check_finite("distance", distance)
    })
}

/// Builds the table for `curve`. Fails if a tolerance was set and cannot be met; with the default,
/// every curve bakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_bake(
    curve: *const ArcwayCurve,
    options: *const ArcwayBakeOptions,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || Path::bake(borrow(curve)?, &bake_options(options)?)) }
}

/// Adds an owner, who must release it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_retain(path: *mut ArcwayPath) {
    unsafe { boundary::retain(path) }
}

/// Gives up one owner's hold. The last one frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_release(path: *mut ArcwayPath) {
    unsafe { boundary::release(path) }
}

/// The distance from start to end, or of one lap. Null gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_length(path: *const ArcwayPath) -> f64 {
    unsafe { borrow(path) }.map_or(0.0, Path::length)
}

/// Its error bound, size and content version.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_report(
    path: *const ArcwayPath,
    out: *mut ArcwayPathReport,
) -> ArcwayStatus {
    let convert = |crate::PathReport { cells, max_error, bytes, version }| ArcwayPathReport {
        size: 0,
        cells: cells as u32,
        max_error,
        bytes: bytes as u64,
        version,
    };
    unsafe { answer_sized(out, || Ok(convert(borrow(path)?.report()))) }
}

/// A copy of the curve that it was baked from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_curve(
    path: *const ArcwayPath,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(path)?.curve().detached()) }
}

/// The options that it was baked with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_options(
    path: *const ArcwayPath,
    out: *mut ArcwayBakeOptions,
) -> ArcwayStatus {
    let convert = |options: BakeOptions| ArcwayBakeOptions {
        chords: options.chords,
        tolerance: options.tolerance.unwrap_or(0.0),
        up: options.up.into(),
        frame_mode: options.frame_mode as u32,
        blend: options.blend as u32,
        ..Default::default()
    };
    unsafe { answer_sized(out, || Ok(convert(borrow(path)?.options()))) }
}

/// The point at `distance`. In every query by distance, outside 0..length an open path clamps and
/// a closed one wraps; a distance that is not finite fails, and gives the start or an end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_position(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    // As `at_distance`, but the vector code writes the answer itself, which saves a copy.
    let write = move |position: DVec3| {
        unsafe { out.write_unaligned(position.into()) };
        ARCWAY_STATUS_OK
    };
    match unsafe { path.cast::<Path>().as_ref() }.map(Path::table) {
        _ if out.is_null() => null_output("out"),
        Some(table) if table.is_quick(distance) => table.with_position(distance, write),
        _ => unsafe {
            at_unusual_distance(path, distance, out, |path, distance| {
                path.position(distance).into()
            })
        },
    }
}

/// The unit tangent at `distance`. At a corner it is the one leaving; with no length it is +X.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_tangent(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe {
        at_distance_unguarded(
            path,
            distance,
            "out",
            out,
            #[inline(always)]
            |path, distance| path.tangent(distance).into(),
        )
    }
}

/// The curve's t at `distance`. It never decreases along the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_parameter(
    path: *const ArcwayPath,
    distance: f64,
    t: *mut f64,
) -> ArcwayStatus {
    unsafe { at_distance(path, distance, "t", t, Path::parameter) }
}

/// The distance at the curve's t, which clamps or wraps as a distance does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_distance(
    path: *const ArcwayPath,
    t: f64,
    distance: *mut f64,
) -> ArcwayStatus {
    unsafe {
        answer("distance", distance, || {
            let path = borrow(path)?;
            check_finite("t", t).map(|()| path.distance(t))
        })
    }
}

/// Writes three floats for each distance, `stride` bytes apart, relative to `origin` (null: zero).
/// In every batch, a distance that is not finite spoils no other item: all are written, and the
/// failure names the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_positions(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    origin: *const ArcwayVec3,
    out: *mut f32,
    stride: usize,
) -> ArcwayStatus {
    unsafe {
        arcway_path_positions_as(
            path,
            distances,
            count,
            origin,
            ARCWAY_FORMAT_FLOAT3,
            out.cast(),
            stride,
        )
    }
}

/// As `arcway_path_positions`, in any `ARCWAY_FORMAT_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_positions_as(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    origin: *const ArcwayVec3,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    if let Some((path, distance)) = unsafe { only_distance(path, distances, count) }
        && let Some(origin) = unsafe { ordinary_origin(origin) }
        && let Some(out) = OnePoint::new(format, out, stride)
    {
        return unsafe { out.write(path.position(distance) - origin) };
    }
    guard(move || unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        let origin = boundary::origin(origin);
        with_format!(format, out, stride, count, path.positions(distances, origin, out))
    })
}

/// Writes the unit tangent at each distance, `stride` bytes apart, in an `ARCWAY_FORMAT_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_tangents(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    if let Some((path, distance)) = unsafe { only_distance(path, distances, count) }
        && let Some(out) = OnePoint::new(format, out, stride)
    {
        return unsafe { out.write(path.tangent(distance)) };
    }
    guard(move || unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        with_format!(format, out, stride, count, path.tangents(distances, out))
    })
}

/// Writes `count` points at equal distances, as `arcway_path_positions_as` does. An open path
/// gives both its ends; a closed one does not repeat its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_even_points(
    path: *const ArcwayPath,
    count: usize,
    origin: *const ArcwayVec3,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, origin) = (borrow(path)?, boundary::origin(origin));
        with_format!(format, out, stride, count, path.even_points(origin, out))
    })
}

/// The table's entries: one where each cell starts, and one at the end. `*total` is how many there
/// are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_entries(
    path: *const ArcwayPath,
    out: *mut ArcwayEntry,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe {
        list(out, capacity, total, || {
            Ok(borrow(path)?.entries().map(|(t, distance)| ArcwayEntry { t, distance }))
        })
    }
}
