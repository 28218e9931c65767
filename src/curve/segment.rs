//! One segment of any kind of curve: the only view of a curve that the table has.

use glam::DVec3;

use super::Turn;
use super::polynomial::{self, DEGREE, velocity_variation};
use crate::numeric::{gain, norm, root, unit};
use crate::trajectory::Trajectory;

/// A segment smaller than this is baked as one straight cell.
pub(crate) const TINY: f64 = 1e-290;
/// A speed below this share of a segment's size is rounding, and its direction means nothing.
pub(crate) const STILL: f64 = 1e-9;

/// One segment of a curve, with its own t from 0 to 1. Equal segments bake to equal cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment<'a> {
    pub start: DVec3,
    pub end: DVec3,
    pub form: Form<'a>,
}

/// The shape of a segment between its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form<'a> {
    /// Straight, at constant speed.
    Line,
    /// The coefficients of t, t² and t³.
    Cubic([DVec3; 3]),
    /// A line plus `offset` k(t).
    Swing { trajectory: &'a Trajectory, offset: DVec3 },
    /// Part of a circle or an ellipse.
    Arc(Turn),
    /// The coefficients of t to t⁷.
    Polynomial(&'a [DVec3; DEGREE]),
}

/// Which of the two tangents is meant at a point where the curve stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Leaving,
    Arriving,
}

impl Segment<'_> {
    /// The cubic with velocity `leave` at its start and `arrive` at its end.
    #[inline(always)]
    pub fn hermite(start: DVec3, end: DVec3, leave: DVec3, arrive: DVec3) -> Self {
        let chord = end - start;
        let terms = [leave, 3.0 * chord - 2.0 * leave - arrive, leave + arrive - 2.0 * chord];
        Self { start, end, form: Form::Cubic(terms) }
    }

    /// Position relative to the start, then the first and second derivatives by t. What the
    /// caller drops is not computed.
    #[inline(always)]
    pub fn derivatives(&self, t: f64) -> [DVec3; 3] {
        match self.form {
            Form::Cubic([a, b, c]) => [
                t * (a + t * (b + t * c)),
                a + t * (2.0 * b + t * (3.0 * c)),
                2.0 * b + t * (6.0 * c),
            ],
            Form::Line => [(self.end - self.start) * t, self.end - self.start, DVec3::ZERO],
            Form::Swing { trajectory, offset } => {
                swing(trajectory, self.end - self.start, offset, t)
            }
            Form::Arc(turn) => turn.derivatives(t),
            Form::Polynomial(terms) => polynomial::derivatives(terms, t),
        }
    }

    /// Position relative to the start, which keeps its precision far from the origin.
    #[inline]
    pub fn offset(&self, t: f64) -> DVec3 {
        match self.form {
            Form::Polynomial(terms) => polynomial::offset(terms, t),
            _ => self.derivatives(t)[0],
        }
    }

    #[inline]
    pub fn velocity(&self, t: f64) -> DVec3 {
        match self.form {
            Form::Polynomial(terms) => polynomial::velocity(terms, t),
            _ => self.derivatives(t)[1],
        }
    }

    /// The speed at each of `places`, times `gain`.
    pub fn speeds<const N: usize>(&self, places: [f64; N], gain: f64) -> [f64; N] {
        match self.form {
            // Settling the form outside the loop lets it vectorise.
            Form::Polynomial(terms) => {
                places.map(|t| (polynomial::velocity(terms, t) * gain).length())
            }
            _ => places.map(|t| (self.velocity(t) * gain).length()),
        }
    }

    /// Exactly the knot at either end.
    #[inline]
    pub fn position(&self, t: f64) -> DVec3 {
        if t < 1.0 { self.start + self.offset(t) } else { self.end }
    }

    /// About the largest term that is summed to give a velocity: the scale of the segment's
    /// rounding errors. It is zero only for a segment that is one point.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        let chord = (self.end - self.start).abs();
        let terms = match self.form {
            Form::Line => chord,
            Form::Cubic([a, b, c]) => a.abs() + 2.0 * b.abs() + 3.0 * c.abs(),
            Form::Swing { trajectory, offset } => chord + offset.abs() * trajectory.steepness(),
            Form::Arc(turn) => turn.leave.abs() + turn.bend.abs(),
            Form::Polynomial(terms) => terms[0].abs() + velocity_variation(terms),
        };
        terms.max_element()
    }

    /// Whether it is a line, or a cubic with no handles, which is Godot's default.
    #[inline(always)]
    pub fn is_plainly_straight(&self) -> bool {
        match self.form {
            Form::Cubic([a, b, c]) => a == DVec3::ZERO && b == -1.5 * c,
            _ => matches!(self.form, Form::Line),
        }
    }

    /// A number of equal stretches of t, each smooth and with no more than one oscillation.
    #[inline]
    pub fn stretches(&self) -> usize {
        match self.form {
            Form::Line | Form::Cubic(_) | Form::Arc(_) => 1,
            Form::Polynomial(terms) => {
                let steady = velocity_variation(terms).max_element() < terms[0].abs().max_element();
                if steady { 1 } else { 4 }
            }
            Form::Swing { trajectory, .. } => trajectory.stretches(),
        }
    }

    /// The intervals of t from `from` to `to`, in either order, within which it is smooth.
    pub fn smooth_stretches(&self, from: f64, to: f64) -> impl Iterator<Item = [f64; 2]> + use<> {
        let count = if matches!(self.form, Form::Swing { .. }) { self.stretches() } else { 1 };
        let cuts = (1..count).map(move |cut| if from <= to { cut } else { count - cut });
        let cuts = cuts.map(move |cut| cut as f64 / count as f64);
        let ends = cuts.filter(move |&cut| (cut - from) * (to - cut) > 0.0).chain([to]);
        ends.scan(from, |start, end| Some([std::mem::replace(start, end), end]))
    }

    /// The length of a polygon with its corners at equal steps of t.
    #[inline(never)]
    pub fn polygon_length(&self, sides: u32) -> f64 {
        let mut last = DVec3::ZERO;
        let corners = (1..=sides).map(|corner| self.offset(f64::from(corner) / f64::from(sides)));
        corners.map(|corner| norm(corner - std::mem::replace(&mut last, corner))).sum()
    }

    /// The unit tangent. Where the curve stops, it is the limit from the given side. A segment
    /// that is one point has none.
    pub fn direction(&self, t: f64, side: Side) -> Option<DVec3> {
        let (size, [_, velocity, acceleration]) = (self.size(), self.derivatives(t));
        let gain = gain(size);
        let exceeds = |vector: DVec3, share: f64| vector.abs().max_element() > share * size;
        if exceeds(velocity, STILL) {
            return unit(velocity);
        }
        let sign = if side == Side::Leaving { 1.0 } else { -1.0 };
        // The usual stop, a cubic's zero handle, needs no search.
        let clean = !exceeds(velocity, 1e-13) && exceeds(acceleration, 0.01);
        if clean && matches!(self.form, Form::Cubic(_)) && (0.0..=1.0).contains(&(t + sign * 1e-6))
        {
            return unit(acceleration * sign);
        }
        let mut nearby = (0..12).map(|power| {
            let step = sign * f64::from(1 << (2 * power)) / f64::from(1 << 24);
            self.velocity((t + step).clamp(0.0, 1.0))
        });
        let moving = nearby.find(|&near| exceeds(near, STILL));
        let moving = moving.unwrap_or(velocity);
        // The acceleration gives the limit exactly, but only a nearby velocity gives its sign.
        let limit = match exceeds(acceleration, STILL.sqrt()) {
            true => acceleration * (acceleration * gain).dot(moving * gain).signum(),
            false => moving,
        };
        unit(limit).or_else(|| unit(self.end - self.start))
    }

    /// A local minimum of speed strictly between `from` and `to`, such as a cusp.
    pub fn slow_point(&self, from: f64, to: f64) -> Option<f64> {
        const PROBES: u32 = 16;
        let gain = gain(self.size());
        let slowing = |t: f64| {
            let [velocity, acceleration] = self.scaled_derivatives(t, gain);
            velocity.dot(acceleration) < 0.0
        };
        // The margin passes over a minimum that the stretch already ends on.
        let margin = 1e-6 * (to - from);
        if matches!(self.form, Form::Cubic(_))
            && !self.may_have_speed_minimum(from + margin, to - margin, gain)
        {
            return None;
        }
        let step = (to - from - 2.0 * margin) / f64::from(PROBES);
        let mut probes = (0..=PROBES).map(|index| from + margin + step * f64::from(index));
        let mut low = probes.find(|&t| slowing(t))?;
        let high = probes.find(|&t| {
            let still_slowing = slowing(t);
            low = if still_slowing { t } else { low };
            !still_slowing
        })?;
        // Exact for a cubic. In other forms it is multiplied by a speed that is small.
        let [first, last] = [low, high].map(|t| self.scaled_derivatives(t, gain)[1]);
        let jerk = (last - first) / (high - low);
        let t = root(low, high, 0.5 * (low + high), |t| {
            let [velocity, acceleration] = self.scaled_derivatives(t, gain);
            (velocity.dot(acceleration), acceleration.length_squared() + velocity.dot(jerk))
        });
        (from < t && t < to).then_some(t)
    }

    /// The velocity and the acceleration, times `gain`.
    #[inline(always)]
    fn scaled_derivatives(&self, t: f64, gain: f64) -> [DVec3; 2] {
        let [_, velocity, acceleration] = self.derivatives(t);
        [velocity * gain, acceleration * gain]
    }

    /// Whether a cubic's speed can fall and then rise. Velocity dot acceleration is a cubic too,
    /// and changes sign no more than its Bernstein coefficients do.
    #[inline(always)]
    fn may_have_speed_minimum(&self, from: f64, to: f64, gain: f64) -> bool {
        let [first, leaving] = self.scaled_derivatives(from, gain);
        let [last, arriving] = self.scaled_derivatives(to, gain);
        let twice_middle = 2.0 * first + leaving * (to - from);
        let slowing = [
            first.dot(leaving) < 0.0,
            twice_middle.dot(leaving) + first.dot(arriving) < 0.0,
            twice_middle.dot(arriving) + last.dot(leaving) < 0.0,
            last.dot(arriving) < 0.0,
        ];
        !slowing.is_sorted()
    }
}

#[inline(never)]
fn swing(trajectory: &Trajectory, chord: DVec3, offset: DVec3, t: f64) -> [DVec3; 3] {
    let k = trajectory.derivatives(t);
    [chord * t + offset * k[0], chord + offset * k[1], offset * k[2]]
}
