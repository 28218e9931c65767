//! Curves: geometry as it was authored, seen as a chain of segments.

mod annotations;
mod arc;
mod catmull_rom;
mod clean;
mod derivation;
mod inherited;
mod kind;
mod polynomial;
mod rounded;
mod segment;
mod span;
mod spline;

use std::sync::Arc;

use glam::DVec3;

use crate::error::{Result, check_count, check_finite, check_number, check_points, ensure};
use crate::numeric::within;
use crate::trajectory::{Leg, Trajectory};
pub use annotations::{Anchor, Annotations, Channel, Interpolation, MAX_CHANNELS, MAX_KEYS};
pub(crate) use arc::Turn;
pub(crate) use clean::{CORNER_ANGLE, SLOW, extent, wiggle_size};
pub(crate) use derivation::{Chain, Derivation, Link, Piece};
pub use inherited::MAX_ROLL_STEP;
pub(crate) use inherited::{FramePiece, Inherited, Twist};
pub use kind::CurveKind;
use kind::count_segments;
pub(crate) use polynomial::DEGREE;
pub(crate) use segment::{Form, STILL, Segment, Side, TINY};
pub(crate) use span::Span;

/// The most segments of one curve.
pub const MAX_SEGMENTS: usize = 1 << 22;

/// Control points and the data attached to them. Its parameter t runs from 0 to the number of
/// segments, with knot i at t = i. It never changes, and cloning shares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    geometry: Arc<Geometry>,
    annotations: Arc<Annotations>,
    inherited: Option<Arc<Inherited>>,
}

#[derive(Debug, PartialEq)]
struct Geometry {
    kind: CurveKind,
    closed: bool,
    segments: usize,
    points: Box<[DVec3]>,
    parameter: f64,
    stored: Stored,
}

/// What some kinds keep beside their points.
#[derive(Debug, PartialEq)]
enum Stored {
    Nothing,
    /// Each segment's velocity on leaving and arriving.
    Velocities(Box<[[DVec3; 2]]>),
    Trajectory(Trajectory),
    Chain(Box<Chain>),
    Derivation(Box<Derivation>),
}

impl Geometry {
    fn new(kind: CurveKind, points: &[DVec3], closed: bool, segments: usize) -> Self {
        let points = points.into();
        Self { kind, closed, segments, points, parameter: 0.0, stored: Stored::Nothing }
    }

    /// The segments of the rarer kinds, kept apart so that [`Curve::segment`] stays small.
    #[inline(never)]
    fn other_segment(&self, index: usize) -> Segment<'_> {
        let points = &self.points;
        match &self.stored {
            Stored::Trajectory(trajectory) => {
                let form = Form::Swing { trajectory, offset: points[2] };
                Segment { start: points[0], end: points[1], form }
            }
            Stored::Chain(chain) => derivation::segment(&chain.knots, &chain.pieces, index),
            Stored::Derivation(derived) => derivation::segment(points, &derived.pieces, index),
            Stored::Nothing | Stored::Velocities(_) => {
                // A closed B-spline has knot i beside point i.
                let first = index + if self.closed { points.len() - 1 } else { 0 };
                spline::b_spline_segment([0, 1, 2, 3].map(|i| points[(first + i) % points.len()]))
            }
        }
    }
}

impl Curve {
    /// A curve from its kind, points and parameter, as [`Self::kind`], [`Self::points`] and
    /// [`Self::parameter`] give them. A trajectory's curve needs [`Self::from_trajectory`].
    pub fn new(kind: CurveKind, points: &[DVec3], closed: bool, parameter: f64) -> Result<Self> {
        let mut segments = count_segments(kind, points.len(), closed)?;
        check_points("points", points)?;
        let alpha = || {
            check_finite("alpha", parameter)?;
            let known = (0.0..=1.0).contains(&parameter);
            ensure!(known, InvalidArgument, "alpha is {parameter}, but must be from 0 to 1");
            Ok(parameter)
        };
        let mut chained = |chain: Chain| {
            segments = chain.pieces.len();
            Stored::Chain(Box::new(chain))
        };
        let stored = match kind {
            CurveKind::CatmullRom => {
                Stored::Velocities(catmull_rom::velocities(points, closed, alpha()?))
            }
            CurveKind::Spline => Stored::Velocities(spline::velocities(points, closed, alpha()?)),
            CurveKind::Arc => chained(arc::chain([0, 1, 2].map(|i| points[i]), closed, parameter)?),
            CurveKind::RoundedPolyline => chained(rounded::chain(points, closed, parameter)?),
            _ => {
                let unused = parameter == 0.0;
                ensure!(unused, InvalidArgument, "parameter must be 0 for a {kind:?} curve");
                Stored::Nothing
            }
        };
        Ok(Geometry { parameter, stored, ..Geometry::new(kind, points, closed, segments) }.into())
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

    /// Passes through every point with continuous curvature, which is zero at open ends. `alpha`
    /// and repeated points are as in [`Self::catmull_rom`]; 0.5 suits uneven spacing.
    pub fn spline(points: &[DVec3], closed: bool, alpha: f64) -> Result<Self> {
        Self::new(CurveKind::Spline, points, closed, alpha)
    }

    /// A uniform cubic B-spline, which passes near its points: n segments for n points if closed,
    /// or else n - 3. Give an end point three times to reach it.
    pub fn b_spline(points: &[DVec3], closed: bool) -> Result<Self> {
        Self::new(CurveKind::BSpline, points, closed, 0.0)
    }

    /// A polyline whose corners are arcs of `radius`, or less where the lines are too short.
    /// Segment 2i is the line after point i, and segment 2i + 1 is the corner at its end.
    pub fn rounded_polyline(points: &[DVec3], closed: bool, radius: f64) -> Result<Self> {
        Self::new(CurveKind::RoundedPolyline, points, closed, radius)
    }

    /// A trajectory on a leg: one segment, with the trajectory's own t.
    pub fn from_trajectory(trajectory: &Trajectory, leg: &Leg) -> Result<Self> {
        leg.check("leg")?;
        let swing = leg.offset.abs().max_element() * trajectory.steepness();
        check_number("leg.offset times the trajectory's slope", swing)?;
        let plain = Geometry::new(CurveKind::Trajectory, &[leg.from, leg.to, leg.offset], false, 1);
        Ok(Geometry { stored: Stored::Trajectory(trajectory.clone()), ..plain }.into())
    }

    /// The same geometry, carrying these annotations in place of its own. A derived curve blends
    /// as its parents did, but not for ups, rolls or a channel that this changes.
    pub fn with_annotations(&self, annotations: Annotations) -> Result<Self> {
        annotations.check(self.knot_count(), self.segment_count())?;
        let kept = self.inherited().kept(&self.annotations, &annotations);
        let (geometry, annotations) = (self.geometry.clone(), Arc::new(annotations));
        Self { geometry, annotations, inherited: None }.with_inherited(kept)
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
        match &self.geometry.stored {
            Stored::Trajectory(trajectory) => Some(trajectory),
            _ => None,
        }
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
        self.segment_inlined(index).position(t)
    }

    /// The first derivative by t. At a knot it is that of the segment that starts there.
    #[inline]
    pub fn derivative(&self, t: f64) -> DVec3 {
        let (index, t) = self.locate(t);
        self.segment_inlined(index).velocity(t)
    }

    /// The second derivative by t.
    #[inline]
    pub fn second_derivative(&self, t: f64) -> DVec3 {
        let (index, t) = self.locate(t);
        self.segment_inlined(index).derivatives(t)[2]
    }

    /// The segment that holds t, and t within it.
    #[inline]
    pub(crate) fn locate(&self, t: f64) -> (usize, f64) {
        let last = self.segment_count() as u32 - 1;
        let t = within(t, f64::from(last + 1), self.is_closed());
        let index = (t as u32).min(last);
        (index as usize, t - f64::from(index))
    }

    /// Where a knot is. On a closed curve the first may also be called by the number after the last.
    #[inline(always)]
    pub(crate) fn knot(&self, index: usize) -> DVec3 {
        let Some((points, step)) = self.stored_knots() else { return self.computed_knot(index) };
        *points.get(step * index).unwrap_or(&points[0])
    }

    /// Calls `visit` with every [`Self::knot`] in order.
    #[inline(always)]
    pub(crate) fn each_knot(&self, mut visit: impl FnMut(DVec3)) {
        match self.stored_knots() {
            Some((points, step)) => points.iter().step_by(step).for_each(|&knot| visit(knot)),
            None => (0..self.knot_count()).for_each(|index| visit(self.computed_knot(index))),
        }
    }

    /// The points from the first knot on, and how many there are to each knot.
    #[inline(always)]
    fn stored_knots(&self) -> Option<(&[DVec3], usize)> {
        let points = self.points();
        match self.kind() {
            CurveKind::Bezier => Some((points, 3)),
            CurveKind::Hermite => Some((&points[1..], 3)),
            CurveKind::CatmullRom | CurveKind::Polyline | CurveKind::Spline => Some((points, 1)),
            _ => None,
        }
    }

    #[inline(never)]
    fn computed_knot(&self, index: usize) -> DVec3 {
        if index < self.segment_count() {
            self.segment(index).start
        } else {
            self.segment(index - 1).end
        }
    }

    #[inline(never)]
    pub(crate) fn segment(&self, index: usize) -> Segment<'_> {
        self.segment_inlined(index)
    }

    /// For queries and hot loops. Each use adds about 1 KB to the library.
    #[inline(always)]
    pub(crate) fn segment_inlined(&self, index: usize) -> Segment<'_> {
        self.with_segment(
            index,
            #[inline(always)]
            |segment| segment,
        )
    }

    /// Inlines `work` once for cubics, once for lines and once for the rest. The first two then
    /// know their form, and stay in registers.
    #[inline(always)]
    pub(crate) fn with_segment<'a, R>(
        &'a self,
        index: usize,
        work: impl FnOnce(Segment<'a>) -> R,
    ) -> R {
        let Geometry { kind, points, stored, .. } = &*self.geometry;
        let wrapped =
            |index: usize| points[if index < points.len() { index } else { index - points.len() }];
        let (start, end, [leave, arrive]) = match (kind, stored) {
            (CurveKind::Bezier, _) => {
                let (start, end) = (points[3 * index], wrapped(3 * index + 3));
                (
                    start,
                    end,
                    [3.0 * (points[3 * index + 1] - start), 3.0 * (end - points[3 * index + 2])],
                )
            }
            (_, Stored::Velocities(velocities)) => {
                (points[index], wrapped(index + 1), velocities[index])
            }
            (CurveKind::Hermite, _) => {
                let first = 3 * index + 1;
                (points[first], wrapped(first + 3), [points[first + 1], wrapped(first + 2)])
            }
            (CurveKind::Polyline, _) => {
                return work(Segment {
                    start: points[index],
                    end: wrapped(index + 1),
                    form: Form::Line,
                });
            }
            _ => return work(self.geometry.other_segment(index)),
        };
        work(Segment::hermite(start, end, leave, arrive))
    }

    /// The memory that it keeps alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        let geometry = &*self.geometry;
        size_of::<(Geometry, Annotations, [usize; 4])>()
            + size_of_val(&*geometry.points)
            + match &geometry.stored {
                Stored::Nothing => 0,
                Stored::Velocities(velocities) => size_of_val(&**velocities),
                Stored::Trajectory(trajectory) => trajectory.heap_bytes(),
                Stored::Chain(chain) => size_of::<Chain>() + chain.heap_bytes(),
                Stored::Derivation(derived) => size_of::<Derivation>() + derived.heap_bytes(),
            }
            + self.annotations.heap_bytes()
            + self.inherited.as_deref().map_or(0, Inherited::heap_bytes)
    }
}

impl From<Geometry> for Curve {
    fn from(geometry: Geometry) -> Self {
        Self { geometry: Arc::new(geometry), annotations: Arc::default(), inherited: None }
    }
}

/// Each step from a point to the next, with the index of its start. Repeats are passed over.
fn chords(points: &[DVec3], closed: bool) -> impl Iterator<Item = (usize, DVec3)> {
    (0..points.len() - usize::from(!closed))
        .map(|index| (index, *points.get(index + 1).unwrap_or(&points[0]) - points[index]))
        .filter(|&(_, chord)| chord != DVec3::ZERO)
}
