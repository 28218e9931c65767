//! New paths from old. Each is baked with its parent's options, and does not keep its parent alive.

use bytemuck::{Pod, Zeroable};
use glam::DAffine3;

use super::boundary::{self, answer, array, borrow, create, input};
use super::curve::ArcwayCurve;
use super::path::ArcwayPath;
use super::status::ArcwayStatus;
use super::trajectory::ArcwayTrajectory;
use super::types::ArcwayVec3;
use crate::error::{check_finite, check_limit, ensure, error};
use crate::memory::Collect;
use crate::{MAX_SEGMENTS, Offset, Path, Result};

/// Takes the point (x, y, z) to `x_axis` x + `y_axis` y + `z_axis` z + `origin`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayAffine {
    /// The image of +X.
    pub x_axis: ArcwayVec3,
    /// The image of +Y.
    pub y_axis: ArcwayVec3,
    /// The image of +Z.
    pub z_axis: ArcwayVec3,
    /// The translation.
    pub origin: ArcwayVec3,
}

/// Where a lane runs, in the points' unit.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayOffset {
    /// `sizeof(ArcwayOffset)`.
    pub size: u32,
    /// 1 to follow the normal in the XY plane, (-tangent.y, tangent.x), in place of the frame.
    pub planar: u32,
    /// Along forward x up, or along the 2D normal if `planar`.
    pub sideways: f64,
    /// Along the frame's up, or along +Z on a flat path if `planar`.
    pub up: f64,
    /// What the weave's k = 1 adds to `sideways`.
    pub weave_sideways: f64,
    /// What the weave's k = 1 adds to `up`.
    pub weave_up: f64,
}

/// A place on the path that another was made from.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayParentPlace {
    /// The distance along it.
    pub distance: f64,
    /// Which of a route's parts. It is 0 for any other derived path.
    pub parent: u32,
    /// Zero.
    pub reserved: u32,
}

unsafe fn affine(transform: *const ArcwayAffine) -> Result<DAffine3> {
    Ok(DAffine3::from_cols_array(bytemuck::cast_ref(unsafe { input("transform", transform) }?)))
}

/// The exact image of a curve, with the same t. It keeps its kind where that kind can hold the
/// image. Up vectors turn with it, rolls are mirrored with it, and channels keep their keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_transformed(
    curve: *const ArcwayCurve,
    transform: *const ArcwayAffine,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(curve)?.transformed(&affine(transform)?)) }
}

/// The path of the transformed curve, with the same options. Both share t, which maps distances
/// between them. Channels that are keyed by distance keep their places on the curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_transformed(
    path: *const ArcwayPath,
    transform: *const ArcwayAffine,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(path)?.transformed(&affine(transform)?)) }
}

/// The open path from distance `from` to `to`. On an open path both are clamped, and `to` may not
/// come first. On a closed one it runs forwards, across the seam if need be, for at most one lap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_slice(
    path: *const ArcwayPath,
    from: f64,
    to: f64,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(path)?.slice(from, to)) }
}

/// The same way, from end to start. A closed path keeps its seam.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_reversed(
    path: *const ArcwayPath,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(path)?.reversed()) }
}

/// A route along each of `parts` in turn, with the options of the first. A gap that rounding
/// explains is welded. A straight bridge crosses any other, and so closes the route if it is
/// `closed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_join(
    parts: *const *const ArcwayPath,
    count: usize,
    closed: u32,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { arcway_path_join_within(parts, count, closed, 0.0, out) }
}

/// As `arcway_path_join`, and each gap up to `distance` wide is welded too: the two ends are eased
/// together and keep their directions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_join_within(
    parts: *const *const ArcwayPath,
    count: usize,
    closed: u32,
    distance: f64,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            check_limit("parts", count, MAX_SEGMENTS)?;
            let part = |(index, &part)| {
                borrow(part).map_err(|_| error!(NullPointer, "parts[{index}] is null"))
            };
            let parts = array("parts", parts, count)?.iter().enumerate().map(part);
            Path::join_within(&parts.try_collect_list()?, closed != 0, distance)
        })
    }
}

/// The lane at `offset` from a path. It goes round the outside of a corner in an arc. Inside a
/// corner, or a bend tighter than the offset, it is trimmed where it crosses itself; if nothing is
/// left, the call fails with `ARCWAY_STATUS_INVALID_ARGUMENT`. `weave` may
/// be null; its k(t) is stretched over the path, with t as the share of that path's length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_offset(
    path: *const ArcwayPath,
    offset: *const ArcwayOffset,
    weave: *const ArcwayTrajectory,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            ensure!(!offset.is_null(), NullPointer, "offset is null");
            let ArcwayOffset { planar, sideways, up, weave_sideways, weave_up, .. } =
                boundary::options("offset", offset)?;
            let weave = if weave.is_null() { None } else { Some(borrow(weave)?.clone()) };
            let planar = planar != 0;
            borrow(path)?.offset(&Offset { sideways, up, planar, weave, weave_sideways, weave_up })
        })
    }
}

/// The place on its parent that `distance` along a lane, slice, reverse or route stands for.
/// Fails on any other path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_to_parent(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut ArcwayParentPlace,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            check_finite("distance", distance)?;
            let place = borrow(path)?.to_parent(distance)?;
            Ok(ArcwayParentPlace {
                distance: place.distance,
                parent: place.parent as u32,
                reserved: 0,
            })
        })
    }
}

/// The distance along a lane, slice, reverse or route for `distance` along a `parent`, which is 0
/// unless the path is a route. A place that the path leaves out gives its nearer end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_from_parent(
    path: *const ArcwayPath,
    parent: u32,
    distance: f64,
    out: *mut f64,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            check_finite("distance", distance)?;
            borrow(path)?.from_parent(parent as usize, distance)
        })
    }
}
