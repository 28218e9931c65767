//! Derivatives, frames and transforms.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable, cast};

use super::boundary::{self, answer, array, borrow, guard, input, packed, strided, with_format};
use super::path::{ArcwayPath, at_distance};
use super::status::ArcwayStatus;
use super::types::ArcwayVec3;
use super::unguarded::{are_ordinary, has_room, only};
use crate::error::{Error, check_finite, check_point, ensure, error};
use crate::strided::AnyStrided;
use crate::{Axes, Axis, Frame, Path, Placement, Result};

/// A place on a path and the way to face there. The two directions are unit and perpendicular.
/// Its right is forward x up, which in left-handed axes is to the left.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayFrame {
    /// The point on the path.
    pub position: ArcwayVec3,
    /// The tangent.
    pub forward: ArcwayVec3,
    /// As the path's frame mode and rolls choose it.
    pub up: ArcwayVec3,
}

/// Where a mover is and how it moves, in the units of its speed.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayKinematics {
    /// The point on the path.
    pub position: ArcwayVec3,
    /// The tangent times the speed.
    pub velocity: ArcwayVec3,
    /// The tangent times the rate of change of speed, plus the curvature times the speed squared.
    pub acceleration: ArcwayVec3,
}

/// A unit quaternion.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "components")]
pub struct ArcwayQuat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// As a model's forward axis, -Z. As its up axis, +Y, or +Z if it faces along Y.
pub const ARCWAY_AXIS_DEFAULT: u32 = 0;
/// The model's +X.
pub const ARCWAY_AXIS_X: u32 = 1;
/// The model's +Y.
pub const ARCWAY_AXIS_Y: u32 = 2;
/// The model's +Z.
pub const ARCWAY_AXIS_Z: u32 = 3;
/// The model's -X.
pub const ARCWAY_AXIS_NEG_X: u32 = 4;
/// The model's -Y.
pub const ARCWAY_AXIS_NEG_Y: u32 = 5;
/// The model's -Z.
pub const ARCWAY_AXIS_NEG_Z: u32 = 6;

/// 12 floats by rows, `Xx Yx Zx Px  Xy Yy Zy Py  Xz Yz Zz Pz`, where X, Y and Z are the model's
/// axes and P is its position. Godot's MultiMesh in 3D.
pub const ARCWAY_LAYOUT_ROWS_3X4: u32 = 0;
/// 12 floats by columns: X, Y, Z, P. Unity's float3x4.
pub const ARCWAY_LAYOUT_COLUMNS_3X4: u32 = 1;
/// 16 floats by columns: X 0, Y 0, Z 0, P 1. OpenGL, GLM and Unity's Matrix4x4.
pub const ARCWAY_LAYOUT_COLUMNS_4X4: u32 = 2;
/// 3 floats: P.
pub const ARCWAY_LAYOUT_POSITION: u32 = 3;
/// 4 floats: a quaternion's x, y, z and w.
pub const ARCWAY_LAYOUT_ROTATION: u32 = 4;
/// 7 floats: P, then the quaternion.
pub const ARCWAY_LAYOUT_POSE: u32 = 5;
/// 2D, 8 floats by rows: `Xx Yx 0 Px  Xy Yy 0 Py`. Godot's MultiMesh in 2D.
pub const ARCWAY_LAYOUT_ROWS_2X4: u32 = 6;
/// 2D, 6 floats by columns: X, Y, P. Godot's Transform2D.
pub const ARCWAY_LAYOUT_COLUMNS_2X3: u32 = 7;
/// 2D, 2 floats: P.
pub const ARCWAY_LAYOUT_POSITION_2D: u32 = 8;
/// 2D, 3 floats: P, then the angle of X in radians.
pub const ARCWAY_LAYOUT_POSE_2D: u32 = 9;

/// How a batch writes its transforms. Zero is the default for every field but `size`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayPlacement {
    /// `sizeof(ArcwayPlacement)`.
    pub size: u32,
    /// `ARCWAY_LAYOUT_*`. The 2D ones use the heading in the XY plane, and no up vector.
    pub layout: u32,
    /// The `ARCWAY_AXIS_*` that the model faces along. In 2D, the default and Z mean +X.
    pub forward_axis: u32,
    /// The `ARCWAY_AXIS_*` that is the model's up.
    pub up_axis: u32,
    /// Positions are relative to this, so that floats keep their precision far from zero.
    pub origin: ArcwayVec3,
}

/// As [`read_placement`], it does not return what it reads.
#[inline(always)]
fn read_axes(forward: u32, up: u32, axes: &mut Axes) -> Result<()> {
    use Axis::*;
    let known =
        |number: u32, default| [default, X, Y, Z, NegX, NegY, NegZ].get(number as usize).copied();
    let Some(forward) = known(forward, NegZ) else { return Err(unknown("forward_axis", forward)) };
    let usual_up = if matches!(forward, Y | NegY) { Z } else { Y };
    let Some(up) = known(up, usual_up) else { return Err(unknown("up_axis", up)) };
    match Axes::perpendicular(forward, up) {
        Some(perpendicular) => *axes = perpendicular,
        None => return Err(Axes::refusal(forward, up)),
    }
    Ok(())
}

#[cold]
fn unknown(name: &str, number: u32) -> Error {
    error!(InvalidArgument, "{name} is {number}, which is not a known value")
}

/// Leaves `placement` as it is if `given` is null. Returning it in a `Result` would copy it in
/// pieces that stall the processor, which doubles the cost of a batch of one.
#[inline(always)]
pub(super) unsafe fn read_placement(
    given: *const ArcwayPlacement,
    placement: &mut Placement,
) -> Result<()> {
    if !given.is_null() {
        let given = unsafe {
            boundary::check_sized("placement", given)?;
            given.read_unaligned()
        };
        placement.layout = given.layout.try_into()?;
        read_axes(given.forward_axis, given.up_axis, &mut placement.axes)?;
        placement.origin = given.origin.into();
    }
    Ok(())
}

/// The caller's output array, whose items have the floats of `placement`'s layout.
#[inline(always)]
pub(super) unsafe fn transforms<'a>(
    placement: &Placement,
    out: *mut f32,
    stride: usize,
    count: usize,
) -> Result<AnyStrided<'a>> {
    let size = size_of::<f32>() * placement.layout.floats();
    boundary::check_strided("out", out.cast(), stride, count, size)?;
    Ok(unsafe { AnyStrided::from_raw(out.cast(), stride, count, size) })
}

/// The second derivative of position by distance: it points into the bend, with length 1 / radius.
/// At a corner it is the one leaving; at a cusp it is large but finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_curvature(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe { at_distance(path, distance, "out", out, |path, at| path.curvature(at).into()) }
}

/// Writes the curvature at each distance, `stride` bytes apart, in an `ARCWAY_FORMAT_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_curvatures(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        with_format!(format, out, stride, count, path.curvatures(distances, out))
    })
}

/// The motion of something at `distance` whose `speed` along the path changes at the rate
/// `speed_change`. Either may be negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_kinematics(
    path: *const ArcwayPath,
    distance: f64,
    speed: f64,
    speed_change: f64,
    out: *mut ArcwayKinematics,
) -> ArcwayStatus {
    guard(move || unsafe {
        ensure!(!out.is_null(), NullPointer, "out is null");
        let kinematics =
            borrow(path).and_then(|path| path.kinematics(distance, speed, speed_change));
        out.write_unaligned(cast(
            kinematics.inspect_err(|_| out.write_unaligned(Zeroable::zeroed()))?,
        ));
        // As in every query by distance, a bad one is reported but still answered.
        check_finite("distance", distance)
    })
}

/// `arcway_path_kinematics` for each distance and speed. `speed_changes` may be null, for zeros.
/// If a speed or its change is bad, nothing is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_kinematics_batch(
    path: *const ArcwayPath,
    distances: *const f64,
    speeds: *const f64,
    speed_changes: *const f64,
    count: usize,
    out: *mut ArcwayKinematics,
) -> ArcwayStatus {
    guard(|| unsafe {
        borrow(path)?.kinematics_batch(
            array("distances", distances, count)?,
            array("speeds", speeds, count)?,
            array("speed_changes", speed_changes, if speed_changes.is_null() { 0 } else { count })?,
            packed("out", out.cast(), count)?,
        )
    })
}

/// The frame at `distance`. It is continuous wherever the tangent is, over a seam too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_frame(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut ArcwayFrame,
) -> ArcwayStatus {
    match unsafe { path.cast::<Path>().as_ref() } {
        Some(path) if !out.is_null() && are_ordinary(&[distance]) => guard(move || {
            path.with_frame(distance, move |frame| unsafe { out.write_unaligned(cast(frame)) });
            Ok(())
        }),
        _ => unsafe {
            at_distance(path, distance, "out", out, |path, at| cast(path.any_frame(at)))
        },
    }
}

/// Writes the frame at each distance, `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_frames(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    out: *mut ArcwayFrame,
    stride: usize,
) -> ArcwayStatus {
    if let Some(&distance) = unsafe { only(distances, count) }
        && !path.is_null()
        && are_ordinary(&[distance])
        && has_room(out, stride, size_of::<ArcwayFrame>())
    {
        return unsafe { arcway_path_frame(path, distance, out) };
    }
    guard(|| unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        path.frames(distances, strided("out", out.cast(), stride, count)?)
    })
}

/// The rotation that turns a model's two `ARCWAY_AXIS_*` to a frame's forward and up. Fails unless
/// those are unit vectors at right angles, as a path's are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_frame_rotation(
    frame: *const ArcwayFrame,
    forward_axis: u32,
    up_axis: u32,
    out: *mut ArcwayQuat,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            let frame: Frame = cast(*input("frame", frame)?);
            check_point("frame.forward", frame.forward)?;
            check_point("frame.up", frame.up)?;
            let Frame { forward, up, .. } = frame;
            let misses =
                [forward.length_squared() - 1.0, up.length_squared() - 1.0, forward.dot(up)];
            // Loose enough for a frame that has been through floats.
            ensure!(
                misses.iter().all(|miss| miss.abs() < 1e-4),
                InvalidArgument,
                "frame.forward and frame.up must be unit vectors at right angles"
            );
            let mut axes = Axes::default();
            read_axes(forward_axis, up_axis, &mut axes)?;
            Ok(cast(frame.rotation(axes).to_array()))
        })
    }
}

/// Writes the frame at each distance as floats, `stride` bytes apart: matrices, quaternions or 2D
/// transforms, as `placement` says (null: the defaults).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_transforms(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    placement: *const ArcwayPlacement,
    out: *mut f32,
    stride: usize,
) -> ArcwayStatus {
    guard(move || unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        let (given, mut placement) = (placement, Placement::default());
        read_placement(given, &mut placement)?;
        path.place(distances, &placement, transforms(&placement, out, stride, count)?)
    })
}

/// The angle of the tangent in the XY plane, from +X towards +Y, in radians from -pi to pi.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_heading(
    path: *const ArcwayPath,
    distance: f64,
    angle: *mut f64,
) -> ArcwayStatus {
    unsafe { at_distance(path, distance, "angle", angle, Path::heading) }
}

/// Writes the heading at each distance, `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_headings(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    out: *mut f64,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        path.headings(distances, strided("out", out.cast(), stride, count)?)
    })
}

/// The unit normal in the XY plane: the tangent turned a quarter from +X towards +Y. Its z is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_normal(
    path: *const ArcwayPath,
    distance: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe {
        at_distance(path, distance, "out", out, |path, at| path.normal(at).extend(0.0).into())
    }
}

/// Writes the normal at each distance, `stride` bytes apart, in an `ARCWAY_FORMAT_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_normals(
    path: *const ArcwayPath,
    distances: *const f64,
    count: usize,
    format: u32,
    out: *mut c_void,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        with_format!(format, out, stride, count, path.normals(distances, out))
    })
}
