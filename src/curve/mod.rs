//! Curves: geometry as it was authored, seen as a chain of segments.

mod annotations;
mod catmull_rom;
mod segment;

use std::sync::Arc;

use glam::DVec3;

use crate::error::{
    Result, check_count, check_finite, check_limit, check_number, check_points, ensure, numbered,
};
use crate::math::within;
use crate::trajectory::{Leg, Trajectory};
pub use annotations::*;
pub(crate) use segment::{Form, STILL, Segment, Side};

/// The most segments of one curve.
pub const MAX_SEGMENTS: usize = 1 << 22;

/// The kinds of curve, each with the meaning of its [`Curve::points`] and [`Curve::parameter`].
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
}

numbered!(CurveKind, "kind", [Bezier, CatmullRom, Hermite, Polyline, Trajectory]);

/// Control points and the data attached to them. Its parameter t runs from 0 to the number of
/// segments, with knot i at t = i. It never changes, and cloning shares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    geometry: Arc<Geometry>,
    annotations: Arc<Annotations>,
}

#[derive(Debug, PartialEq)]
struct Geometry {
    kind: CurveKind,
    closed: bool,
    segments: usize,
    points: Box<[DVec3]>,
    parameter: f64,
    trajectory: Option<Trajectory>,
    /// Each segment's velocity on leaving and arriving, for kinds that work them out.
    velocities: Box<[[DVec3; 2]]>,
}

impl Curve {
    /// A curve from its kind, points and parameter, as [`Self::kind`], [`Self::points`] and
    /// [`Self::parameter`] give them. A trajectory's curve needs [`Self::from_trajectory`].
    pub fn new(kind: CurveKind, points: &[DVec3], closed: bool, parameter: f64) -> Result<Self> {
        let segments = count_segments(kind, points.len(), closed)?;
        check_points("points", points)?;
        let mut velocities = Box::default();
        if kind == CurveKind::CatmullRom {
            check_finite("alpha", parameter)?;
            let known = (0.0..=1.0).contains(&parameter);
            ensure!(known, InvalidArgument, "alpha is {parameter}, but must be from 0 to 1");
            velocities = catmull_rom::velocities(points, closed, parameter);
        } else {
            ensure!(parameter == 0.0, InvalidArgument, "parameter must be 0 for a {kind:?} curve");
        }
        let points = points.into();
        Ok(Geometry { kind, closed, segments, points, parameter, trajectory: None, velocities }
            .into())
    }

    /// A chain of n cubic Beziers: 3n + 1 points, or 3n if closed.
    pub fn bezier(points: &[DVec3], closed: bool) -> Result<Self> {
        Self::new(CurveKind::Bezier, points, closed, 0.0)
    }

    /// Passes through every point. `alpha` is 0 for uniform, 0.5 for centripetal and 1 for
    /// chordal. An open end mirrors its neighbour; a repeated point adds an empty segment.
    pub fn catmull_rom(points: &[DVec3], closed: bool, alpha: f64) -> Result<Self> {
        Self::new(CurveKind::CatmullRom, points, closed, alpha)
    }

    /// Passes through every point, with the given derivatives by t on arriving and on leaving.
    pub fn hermite(
        points: &[DVec3],
        arrive: &[DVec3],
        leave: &[DVec3],
        closed: bool,
    ) -> Result<Self> {
        count_segments(CurveKind::Polyline, points.len(), closed)?;
        for (name, vectors) in [("points", points), ("arrive", arrive), ("leave", leave)] {
            check_count(name, vectors.len(), points.len())?;
            check_points(name, vectors)?;
        }
        let knots: Vec<_> = (0..points.len()).map(|i| [arrive[i], points[i], leave[i]]).collect();
        Self::new(CurveKind::Hermite, knots.as_flattened(), closed, 0.0)
    }

    /// Straight lines from each point to the next.
    pub fn polyline(points: &[DVec3], closed: bool) -> Result<Self> {
        Self::new(CurveKind::Polyline, points, closed, 0.0)
    }

    /// A trajectory on a leg: one segment, with the trajectory's own t.
    pub fn from_trajectory(trajectory: &Trajectory, leg: &Leg) -> Result<Self> {
        leg.check("leg")?;
        let swing = leg.offset.abs().max_element() * trajectory.steepness();
        check_number("leg.offset times the trajectory's slope", swing)?;
        Ok(Geometry {
            kind: CurveKind::Trajectory,
            closed: false,
            segments: 1,
            points: Box::new([leg.from, leg.to, leg.offset]),
            parameter: 0.0,
            trajectory: Some(trajectory.clone()),
            velocities: Box::default(),
        }
        .into())
    }

    /// The same geometry, carrying these annotations in place of its own.
    pub fn with_annotations(&self, annotations: Annotations) -> Result<Self> {
        annotations.check(self.knot_count(), self.segment_count())?;
        Ok(Self { geometry: self.geometry.clone(), annotations: Arc::new(annotations) })
    }

    /// Which kind of curve this is.
    pub fn kind(&self) -> CurveKind {
        self.geometry.kind
    }

    /// Whether the last segment returns to the first knot.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.geometry.closed
    }

    /// The control points: see [`CurveKind`].
    pub fn points(&self) -> &[DVec3] {
        &self.geometry.points
    }

    /// The one number that some kinds take (see [`CurveKind`]), or zero.
    pub fn parameter(&self) -> f64 {
        self.geometry.parameter
    }

    /// The trajectory that the curve was made from, if it was.
    pub fn trajectory(&self) -> Option<&Trajectory> {
        self.geometry.trajectory.as_ref()
    }

    /// Up vectors, rolls, channels and markers.
    pub fn annotations(&self) -> &Annotations {
        &self.annotations
    }

    /// The number of segments, which is also the last value of t.
    #[inline]
    pub fn segment_count(&self) -> usize {
        self.geometry.segments
    }

    /// The number of knots: one more than the segments, unless the curve is closed.
    pub fn knot_count(&self) -> usize {
        self.segment_count() + usize::from(!self.is_closed())
    }

    /// The point at t. Outside its range an open curve clamps and a closed one wraps; NaN is
    /// taken as 0.
    #[inline]
    pub fn position(&self, t: f64) -> DVec3 {
        let (index, t) = self.locate(t);
        self.segment(index).position(t)
    }

    /// The first derivative by t. At a knot it is that of the segment that starts there.
    #[inline]
    pub fn derivative(&self, t: f64) -> DVec3 {
        let (index, t) = self.locate(t);
        self.segment(index).velocity(t)
    }

    /// The second derivative by t.
    #[inline]
    pub fn second_derivative(&self, t: f64) -> DVec3 {
        let (index, t) = self.locate(t);
        self.segment(index).derivatives(t)[2]
    }

    /// The segment that holds t, and t within it.
    #[inline]
    pub(crate) fn locate(&self, t: f64) -> (usize, f64) {
        let last = self.segment_count() as u32 - 1;
        let t = within(t, f64::from(last + 1), self.is_closed());
        let index = (t as u32).min(last);
        (index as usize, t - f64::from(index))
    }

    #[inline(always)]
    pub(crate) fn segment(&self, index: usize) -> Segment<'_> {
        let Geometry { kind, points, trajectory, velocities, .. } = &*self.geometry;
        let wrapped =
            |index: usize| points[if index < points.len() { index } else { index - points.len() }];
        match (kind, trajectory) {
            (CurveKind::Bezier, _) => {
                let [start, first, second, end] = [0, 1, 2, 3].map(|i| wrapped(3 * index + i));
                Segment::hermite(start, end, 3.0 * (first - start), 3.0 * (end - second))
            }
            (CurveKind::CatmullRom, _) => {
                let [leave, arrive] = velocities[index];
                Segment::hermite(points[index], wrapped(index + 1), leave, arrive)
            }
            (CurveKind::Hermite, _) => {
                let [start, leave, arrive, end] = [1, 2, 3, 4].map(|i| wrapped(3 * index + i));
                Segment::hermite(start, end, leave, arrive)
            }
            (_, Some(trajectory)) => {
                let form = Form::Swing { trajectory, offset: points[2] };
                Segment { start: points[0], end: points[1], form }
            }
            _ => Segment { start: points[index], end: wrapped(index + 1), form: Form::Line },
        }
    }

    /// How far this curve may be from the exact one that it stands for. Only a curve that was
    /// fitted to another has any.
    pub(crate) fn fit_error(&self) -> f64 {
        0.0
    }

    /// The memory that it keeps alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        let geometry = &*self.geometry;
        size_of::<(Geometry, Annotations, [usize; 4])>()
            + size_of_val(&*geometry.points)
            + size_of_val(&*geometry.velocities)
            + geometry.trajectory.as_ref().map_or(0, Trajectory::heap_bytes)
            + self.annotations.heap_bytes()
    }
}

impl From<Geometry> for Curve {
    fn from(geometry: Geometry) -> Self {
        Self { geometry: Arc::new(geometry), annotations: Arc::default() }
    }
}

fn count_segments(kind: CurveKind, count: usize, closed: bool) -> Result<usize> {
    let open = usize::from(!closed);
    let (knots, whole, rule) = match kind {
        CurveKind::Bezier if closed => (count / 3, count % 3 == 0, "3n points, with n at least 1"),
        CurveKind::Bezier => (count / 3 + 1, count % 3 == 1, "3n + 1 points, with n at least 1"),
        CurveKind::Hermite => {
            (count / 3, count % 3 == 0 && count >= 6, "3 points for each of at least 2 knots")
        }
        CurveKind::Trajectory => (0, false, "a trajectory and a leg, not points"),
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
