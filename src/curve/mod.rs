//! Curves: geometry as it was authored, seen as a chain of segments.

mod annotations;
mod arc;
mod attachments;
mod catmull_rom;
mod clean;
mod derivation;
mod geometry;
mod inherited;
mod kind;
mod polynomial;
mod rounded;
mod segment;
mod span;
mod spline;
mod turn;

use glam::DVec3;

use crate::block::{Block, Section};
use crate::error::{ErrorKind, Result, check_count, check_points, error};
use crate::memory::Collect;
use crate::numeric::within;
use crate::trajectory::{Leg, Trajectory};
<<<<<<< HEAD
pub use annotations::{Annotations, Channel};
pub use attachments::{Anchor, ChannelRef, Interpolation, MAX_CHANNELS, MAX_KEYS};
pub(crate) use attachments::{Attachments, no_such_channel};
=======
pub use annotations::{Anchor, Annotations, Channel, Interpolation};
pub(crate) use arc::Turn;
pub(crate) use attachments::{Attachments, CHANNEL_RECORD_BYTES, no_such_channel};
pub use attachments::{ChannelRef, MAX_CHANNELS, MAX_KEYS};
>>>>>>> h-format
pub(crate) use clean::{CORNER_ANGLE, SLOW, extent, wiggle_size};
pub(crate) use derivation::{Chain, Derivation, Link, Piece};
pub(crate) use geometry::Geometry;
pub use inherited::MAX_ROLL_STEP;
pub(crate) use inherited::{FramePiece, Inherited, Twist};
use kind::count_segments;
pub use kind::{CurveKind, MAX_SEGMENTS};
pub(crate) use polynomial::DEGREE;
pub(crate) use segment::{Form, STILL, Segment, Side, TINY};
pub(crate) use span::Span;
pub(crate) use turn::Turn;

/// Control points and the data attached to them. Its parameter t runs from 0 to the number of
/// segments, with knot i at t = i. It never changes, and cloning shares it.
#[derive(Clone, Debug)]
#[repr(transparent)]
pub struct Curve {
    /// Its own, or that of the path that it is part of.
    pub(crate) block: Block,
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        self.geometry() == other.geometry()
            && (self.ups(), self.rolls(), self.markers(), self.inherited())
                == (other.ups(), other.rolls(), other.markers(), other.inherited())
            && self.channels().eq(other.channels())
    }
}

impl Curve {
    /// A curve from its kind, points and parameter, as [`Self::kind`], [`Self::points`] and
    /// [`Self::parameter`] give them. A trajectory's curve needs [`Self::from_trajectory`].
    pub fn new(kind: CurveKind, points: &[DVec3], closed: bool, parameter: f64) -> Result<Self> {
        Geometry::new(kind, points, closed, parameter).to_curve()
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
        let knots = (0..points.len()).map(|i| [arrive[i], points[i], leave[i]]).collect_list()?;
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
        let points = [leg.from, leg.to, leg.offset];
        let plain = Geometry::new(CurveKind::Trajectory, &points, false, 0.0);
        Geometry { trajectory: Some(trajectory), ..plain }.to_curve()
    }

    /// The same kind of curve with other [`Self::points`], and the same annotations.
    ///
    /// Values of t, such as markers, are not renumbered. It fails if the annotations no longer
    /// fit, as when a knot is added to a curve that has a roll at each.
    pub fn with_points(&self, points: &[DVec3]) -> Result<Self> {
        let bare = Geometry { points, derivation: None, ..self.geometry() }.to_curve()?;
        let mut kept = Attachments { inherited: Inherited::default(), ..self.attachments()? };
        kept.channels.iter_mut().for_each(|channel| channel.slopes = &[]);
        if kept.is_empty() {
            return Ok(bare);
        }
        bare.with_attachments(&kept).map_err(|cause| match cause.kind() {
            ErrorKind::OutOfMemory => cause,
            _ => error!(
                InvalidArgument,
                "the curve's annotations do not fit the new points: {cause}"
            ),
        })
    }

    /// Which kind of curve this is.
    #[inline]
    pub fn kind(&self) -> CurveKind {
        CurveKind::ALL[usize::from(self.block.header().kind)]
    }

    /// Whether the last segment returns to the first knot.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.block.header().closed != 0
    }

    /// The control points: see [`CurveKind`].
    #[inline]
    pub fn points(&self) -> &[DVec3] {
        self.block.items(Section::Points)
    }

    /// The one number that some kinds take (see [`CurveKind`]), or zero.
    pub fn parameter(&self) -> f64 {
        self.block.header().parameter
    }

    /// The trajectory that the curve was made from, if it was.
    pub fn trajectory(&self) -> Option<&Trajectory> {
        self.block.holder().trajectory.get()
    }

    /// The number of segments, which is also the last value of t.
    #[inline]
    pub fn segment_count(&self) -> usize {
        self.block.header().segments as usize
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

    /// For queries and hot loops.
    #[inline(always)]
    pub(crate) fn segment_inlined(&self, index: usize) -> Segment<'_> {
        self.with_segment(
            index,
            #[inline(always)]
            |segment| segment,
        )
    }

    /// Inlines `work` for each common kind of curve, which then knows its form and stays in registers.
    #[inline(always)]
    pub(crate) fn with_segment<'a, R>(
        &'a self,
        index: usize,
        work: impl FnOnce(Segment<'a>) -> R,
    ) -> R {
        let points = self.points();
        let wrapped =
            |index: usize| points[if index < points.len() { index } else { index - points.len() }];
        let (start, end, [leave, arrive]) = match self.kind() {
            CurveKind::Bezier => {
                let (start, end) = (points[3 * index], wrapped(3 * index + 3));
                let handles = [points[3 * index + 1] - start, end - points[3 * index + 2]];
                (start, end, [3.0 * handles[0], 3.0 * handles[1]])
            }
            CurveKind::Spline => {
                (points[index], wrapped(index + 1), self.block.items(Section::Velocities)[index])
            }
            CurveKind::Hermite => {
                let first = 3 * index + 1;
                (points[first], wrapped(first + 3), [points[first + 1], wrapped(first + 2)])
            }
            CurveKind::CatmullRom => {
                return work(catmull_rom::segment(
                    points,
                    self.is_closed(),
                    self.parameter(),
                    index,
                ));
            }
            CurveKind::Polyline => {
                let (start, end) = (points[index], wrapped(index + 1));
                return work(Segment { start, end, form: Form::Line });
            }
            _ => return work(self.other_segment(index)),
        };
        work(Segment::hermite(start, end, leave, arrive))
    }

    /// The segments of the rarer kinds, kept apart so that [`Self::with_segment`] stays small.
    #[inline(never)]
    fn other_segment(&self, index: usize) -> Segment<'_> {
        let (points, pieces) = (self.points(), self.block.items(Section::Pieces));
        if let Some(trajectory) = self.trajectory() {
            let form = Form::Swing { trajectory, offset: points[2] };
            return Segment { start: points[0], end: points[1], form };
        }
        match self.kind() {
            CurveKind::Derived => derivation::segment(points, pieces, index),
            CurveKind::BSpline => {
                // A closed B-spline has knot i beside point i.
                let first = index + if self.is_closed() { points.len() - 1 } else { 0 };
                spline::b_spline_segment([0, 1, 2, 3].map(|i| points[(first + i) % points.len()]))
            }
            _ => derivation::segment(self.block.items(Section::Knots), pieces, index),
        }
    }
}

/// Each step from a point to the next, with the index of its start. Repeats are passed over.
fn chords(points: &[DVec3], closed: bool) -> impl Iterator<Item = (usize, DVec3)> {
    (0..points.len() - usize::from(!closed))
        .map(|index| (index, *points.get(index + 1).unwrap_or(&points[0]) - points[index]))
        .filter(|&(_, chord)| chord != DVec3::ZERO)
}
