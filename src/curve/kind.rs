//! The kinds of curve, and how many points each takes.

use crate::error::{Result, check_limit, ensure, numbered};

/// The most segments of one curve.
pub const MAX_SEGMENTS: usize = 1 << 22;

/// The kinds of curve, each with the meaning of its [`Curve::points`](crate::Curve::points) and
/// [`Curve::parameter`](crate::Curve::parameter).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurveKind {
    /// A knot and two handles for each segment, then the last knot if the curve is open.
    Bezier = 0,
    /// The knots. The parameter is alpha.
    CatmullRom = 1,
    /// Three for each knot: the tangent on arriving, the position and the tangent on leaving.
    Hermite = 2,
    /// The knots.
    Polyline = 3,
    /// The leg's `from`, `to` and `offset`.
    Trajectory = 4,
    /// The knots of a spline with continuous curvature. The parameter is alpha.
    Spline = 5,
    /// The control points of a uniform cubic B-spline.
    BSpline = 6,
    /// The centre, the start and the axis. The parameter is the angle.
    Arc = 7,
    /// The corners, before rounding. The parameter is the radius.
    RoundedPolyline = 8,
    /// The knots of a curve that was made from a path. They alone do not define it.
    Derived = 9,
}

numbered!(
    CurveKind,
    "kind",
    [
        Bezier,
        CatmullRom,
        Hermite,
        Polyline,
        Trajectory,
        Spline,
        BSpline,
        Arc,
        RoundedPolyline,
        Derived
    ]
);

/// The segments that `count` points give. An arc may have more, as its angle decides.
pub(super) fn count_segments(kind: CurveKind, count: usize, closed: bool) -> Result<usize> {
    let open = usize::from(!closed);
    let (knots, whole, rule) = match kind {
        CurveKind::Bezier if closed => {
            (count / 3, count.is_multiple_of(3), "3n points, with n at least 1")
        }
        CurveKind::Bezier => (count / 3 + 1, count % 3 == 1, "3n + 1 points, with n at least 1"),
        CurveKind::Hermite => (
            count / 3,
            count.is_multiple_of(3) && count >= 6,
            "3 points for each of at least 2 knots",
        ),
        CurveKind::BSpline if closed => (count, count >= 3, "at least 3 points"),
        CurveKind::BSpline => (count.saturating_sub(2), count >= 4, "at least 4 points"),
        CurveKind::Arc => (1 + open, count == 3, "3 points: its centre, start and axis"),
        CurveKind::RoundedPolyline => {
            (count.saturating_sub(open).saturating_mul(2), count >= 2, "at least 2 points")
        }
        CurveKind::Trajectory => (0, false, "a trajectory and a leg, not points"),
        CurveKind::Derived => (0, false, "a path to be made from, not points"),
        _ => (count, count >= 2, "at least 2 points"),
    };
    let shape = if closed { "a closed" } else { "an open" };
    ensure!(
        whole && knots > open,
        InvalidArgument,
        "count is {count}, but {shape} {kind:?} curve needs {rule}"
    );
    check_limit("segments", knots - open, MAX_SEGMENTS)?;
    Ok(knots - open)
}
