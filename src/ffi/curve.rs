//! Curves.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::boundary::{self, Handle, answer, answer_sized, borrow, create, list, point};
use super::status::ArcwayStatus;
use super::trajectory::{ArcwayLeg, ArcwayTrajectory, checked_leg};
use super::types::ArcwayVec3;
use crate::Curve;
use crate::error::{check_finite, error};

/// Geometry as it was authored, with the data attached to it.
pub struct ArcwayCurve;

impl Handle for ArcwayCurve {
    type Target = Curve;
    const NAME: &str = "curve";
}

/// The points are a knot and two handles for each segment, then the last knot if it is open.
pub const ARCWAY_CURVE_KIND_BEZIER: u32 = 0;
/// The points are the knots, and the parameter is alpha.
pub const ARCWAY_CURVE_KIND_CATMULL_ROM: u32 = 1;
/// Three points for each knot: the tangent on arriving, the position, the tangent on leaving.
pub const ARCWAY_CURVE_KIND_HERMITE: u32 = 2;
/// The points are the knots.
pub const ARCWAY_CURVE_KIND_POLYLINE: u32 = 3;
/// The points are the leg's `from`, `to` and `offset`.
pub const ARCWAY_CURVE_KIND_TRAJECTORY: u32 = 4;
/// The points are the knots of a spline with continuous curvature, and the parameter is alpha.
pub const ARCWAY_CURVE_KIND_SPLINE: u32 = 5;
/// The points are the control points of a uniform cubic B-spline.
pub const ARCWAY_CURVE_KIND_B_SPLINE: u32 = 6;
/// The points are the centre, the start and the axis, and the parameter is the angle.
pub const ARCWAY_CURVE_KIND_ARC: u32 = 7;
/// The points are the corners before rounding, and the parameter is the radius.
pub const ARCWAY_CURVE_KIND_ROUNDED_POLYLINE: u32 = 8;
/// Made from a path. The points are the knots, which alone do not define it.
pub const ARCWAY_CURVE_KIND_DERIVED: u32 = 9;

/// What a curve is made of.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayCurveInfo {
    /// `sizeof(ArcwayCurveInfo)`, set by the caller.
    pub size: u32,
    /// `ARCWAY_CURVE_KIND_*`.
    pub kind: u32,
    /// 1 if the last segment returns to the first knot.
    pub closed: u32,
    /// The number of segments, which is also the last value of t.
    pub segments: u32,
    /// The one number that some kinds take, or zero.
    pub parameter: f64,
}

/// n cubic segments: 3n + 1 points, or 3n if closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_bezier(
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { arcway_curve_new(ARCWAY_CURVE_KIND_BEZIER, points, count, closed, 0.0, out) }
}

/// Passes through every one of at least two points. `alpha`: 0 uniform, 0.5 centripetal,
/// 1 chordal. An open end mirrors its neighbour. A repeated point adds an empty segment and does
/// not change the shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_catmull_rom(
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    alpha: f64,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { arcway_curve_new(ARCWAY_CURVE_KIND_CATMULL_ROM, points, count, closed, alpha, out) }
}

/// Passes through every one of at least two points, with the given derivatives by t on arriving
/// and on leaving. Pass one array for both to keep the curve smooth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_hermite(
    points: *const ArcwayVec3,
    arrive: *const ArcwayVec3,
    leave: *const ArcwayVec3,
    count: usize,
    closed: u32,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        let each = |name, pointer| boundary::points(name, pointer, count);
        create(out, || {
            Curve::hermite(
                each("points", points)?,
                each("arrive", arrive)?,
                each("leave", leave)?,
                closed != 0,
            )
        })
    }
}

/// Straight lines through at least two points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_polyline(
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { arcway_curve_new(ARCWAY_CURVE_KIND_POLYLINE, points, count, closed, 0.0, out) }
}

/// Passes through every one of at least two points with continuous curvature, which is zero at
/// open ends. `alpha` and repeated points are as for Catmull-Rom; 0.5 suits uneven spacing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_spline(
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    alpha: f64,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { arcway_curve_new(ARCWAY_CURVE_KIND_SPLINE, points, count, closed, alpha, out) }
}

/// A uniform cubic B-spline, which passes near its points: `count` segments if closed, or else
/// `count` - 3. Give an end point three times to reach it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_b_spline(
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { arcway_curve_new(ARCWAY_CURVE_KIND_B_SPLINE, points, count, closed, 0.0, out) }
}

/// A polyline whose corners are arcs of `radius`, or less where the lines are too short. Segment
/// 2i is the line after point i, and segment 2i + 1 is the corner at its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_rounded_polyline(
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    radius: f64,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        arcway_curve_new(ARCWAY_CURVE_KIND_ROUNDED_POLYLINE, points, count, closed, radius, out)
    }
}

/// The way that `start` goes in a right-handed turn of `angle` radians about the line through
/// `centre` along `axis`. It has equal segments of at most a quarter turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_arc(
    centre: *const ArcwayVec3,
    start: *const ArcwayVec3,
    axis: *const ArcwayVec3,
    angle: f64,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            Curve::arc(
                point("centre", centre)?,
                point("start", start)?,
                point("axis", axis)?,
                angle,
            )
        })
    }
}

/// A closed arc of one whole turn, in four segments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_circle(
    centre: *const ArcwayVec3,
    start: *const ArcwayVec3,
    axis: *const ArcwayVec3,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            Curve::circle(point("centre", centre)?, point("start", start)?, point("axis", axis)?)
        })
    }
}

/// The arc from `start` through `via` to `end`. Fails if they are in line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_arc_through(
    start: *const ArcwayVec3,
    via: *const ArcwayVec3,
    end: *const ArcwayVec3,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            Curve::arc_through(point("start", start)?, point("via", via)?, point("end", end)?)
        })
    }
}

/// A trajectory on a leg: one segment, with the trajectory's own t.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_trajectory(
    trajectory: *const ArcwayTrajectory,
    leg: *const ArcwayLeg,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { create(out, || Curve::from_trajectory(borrow(trajectory)?, checked_leg(leg)?)) }
}

/// A curve from an `ARCWAY_CURVE_KIND_*`, its points and its parameter, as they are read back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_new(
    kind: u32,
    points: *const ArcwayVec3,
    count: usize,
    closed: u32,
    parameter: f64,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            Curve::new(
                kind.try_into()?,
                boundary::points("points", points, count)?,
                closed != 0,
                parameter,
            )
        })
    }
}

/// Its kind, number of segments and parameter, and whether it is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_info(
    curve: *const ArcwayCurve,
    out: *mut ArcwayCurveInfo,
) -> ArcwayStatus {
    let info = |curve: &Curve| ArcwayCurveInfo {
        size: 0,
        kind: curve.kind() as u32,
        closed: curve.is_closed().into(),
        segments: curve.segment_count() as u32,
        parameter: curve.parameter(),
    };
    unsafe { answer_sized(out, || borrow(curve).map(info)) }
}

/// Its control points. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_points(
    curve: *const ArcwayCurve,
    out: *mut ArcwayVec3,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe {
        list(out, capacity, total, || Ok(borrow(curve)?.points().iter().map(|&point| point.into())))
    }
}

/// The trajectory that the curve was made from. Fails for any other kind of curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_source_trajectory(
    curve: *const ArcwayCurve,
    out: *mut *mut ArcwayTrajectory,
) -> ArcwayStatus {
    let none = || error!(InvalidArgument, "curve was not made from a trajectory");
    unsafe { create(out, || borrow(curve)?.trajectory().cloned().ok_or_else(none)) }
}

/// The point at t. Outside its range an open curve clamps and a closed one wraps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_position(
    curve: *const ArcwayCurve,
    t: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe { at_parameter(curve, t, out, Curve::position) }
}

/// The first derivative by t. At a knot it is that of the segment that starts there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_derivative(
    curve: *const ArcwayCurve,
    t: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe { at_parameter(curve, t, out, Curve::derivative) }
}

/// The second derivative by t.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_second_derivative(
    curve: *const ArcwayCurve,
    t: f64,
    out: *mut ArcwayVec3,
) -> ArcwayStatus {
    unsafe { at_parameter(curve, t, out, Curve::second_derivative) }
}

#[inline(always)]
unsafe fn at_parameter(
    curve: *const ArcwayCurve,
    t: f64,
    out: *mut ArcwayVec3,
    query: impl Fn(&Curve, f64) -> DVec3,
) -> ArcwayStatus {
    unsafe {
        answer("out", out, || {
            let curve = borrow(curve)?;
            check_finite("t", t).map(|()| query(curve, t).into())
        })
    }
}

/// Adds an owner, who must release it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_retain(curve: *mut ArcwayCurve) {
    unsafe { boundary::retain(curve) }
}

/// Gives up one owner's hold. The last one frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_release(curve: *mut ArcwayCurve) {
    unsafe { boundary::release(curve) }
}
