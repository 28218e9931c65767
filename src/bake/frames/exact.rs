//! The frames of the cleaned exact curve. A path's guide is fitted to them, and so is a lane.
//!
//! Over each stretch of the curve, the up is a reference frame's, turned about the tangent by a
//! twist and by the curve's rolls. The reference is level or rotation-minimising.

use std::f64::consts::TAU;

use glam::DVec3;

use super::derivatives::derivatives;
use super::rules::Rules;
use super::stretch::{FrameStretch, Reference};
use super::transport::{TransportSteps, solid_angles};
use super::twist::{Place, segment_rolls};
use crate::curve::{Curve, STILL, Span, Twist};
use crate::error::Result;
use crate::memory::List;
use crate::numeric::nodes::directions;
use crate::numeric::vectors::Vectors;
use crate::numeric::{gain, held, norm};
use crate::runtime::BakeOptions;
use crate::runtime::frame::attitude::{Attitude, rolled_ups};
use crate::runtime::table::Table;

/// The up vector anywhere on a curve, by the rules of `docs/frames.md`.
pub(crate) struct ExactFrames<'a> {
    curve: &'a Curve,
    table: &'a Table,
    spans: List<Span<'a>>,
    /// In order. They cover every segment that is more than a point.
    stretches: List<FrameStretch<'a>>,
    steps: TransportSteps,
    /// One for each segment, or none.
    rolls: List<Twist>,
}

impl<'a> ExactFrames<'a> {
    /// Over `curve.clean_spans(options.tolerance)`. Distances come from the table, which shares the
    /// spans' t. It is cheap if every frame is level.
    pub fn new(curve: &'a Curve, options: &BakeOptions, table: &'a Table) -> Result<Self> {
        let spans = curve.clean_spans(options.tolerance)?;
        let mut rules = Rules::new(curve, options, table);
        let stretches = rules.stretches(&spans)?;
        let mut rolls = segment_rolls(curve, options.blend, table)?;
        // Whole turns would only cost digits.
        rolls.iter_mut().for_each(|roll| roll.start = libm::fmod(roll.start, TAU));
        Ok(Self { curve, table, spans, stretches, steps: rules.steps, rolls })
    }

    pub fn spans(&self) -> &[Span<'a>] {
        &self.spans
    }

    /// The unit up, rolls included, at right angles to `spans[span].tangent(t)`. At an end of the
    /// span it is the limit from within.
    pub fn up(&self, span: usize, t: f64) -> DVec3 {
        let stretch = self.stretch_at(span, t);
        let reference = stretch.reference_at(&self.steps, t);
        if self.is_untwisted(stretch) {
            return reference.up;
        }
        reference.rolled(self.angle(stretch, self.place(stretch, t))).up
    }

    /// Radians for each unit of t by which [`Self::up`] turns about the tangent, against a
    /// rotation-minimising frame. At a break it is the rate on leaving.
    pub fn twist_rate(&self, span: usize, t: f64) -> f64 {
        let stretch = self.stretch_at(span, t);
        if self.is_untwisted(stretch) {
            return stretch.reference_rate(t);
        }
        let (index, place) = (stretch.span.index, self.place(stretch, t));
        let speed = self.speed(index, t);
        let roll_rate = |roll: &Twist| roll.rate(Place::ends_of(self.table, index), place, speed);
        stretch.reference_rate(t)
            + stretch.twist.rate(stretch.ends, place, speed)
            + self.rolls.get(index).map_or(0.0, roll_rate)
    }

    /// Each t strictly inside the span at which the up is not smooth, ascending. A chord table's
    /// distances also have a kink at every chord, which is not listed.
    pub fn breaks(&self, span: usize) -> impl Iterator<Item = f64> {
        self.stretches_of(span)[1..].iter().map(|stretch| stretch.span.from)
    }

    /// The stretches of a segment that overlap its t from `from` to `to`.
    pub fn stretches_in(&self, index: usize, from: f64, to: f64) -> &[FrameStretch<'a>] {
        let first =
            self.stretches.partition_point(|one| (one.span.index, one.span.to) <= (index, from));
        let later = &self.stretches[first..];
        let overlaps = |one: &&FrameStretch| (one.span.index, one.span.from) < (index, to);
        &later[..later.iter().take_while(overlaps).count()]
    }

    /// The attitude before any roll, at the nearest place in a stretch.
    pub fn unrolled(&self, stretch: &FrameStretch, place: Place) -> Attitude {
        let t = held(place.t, stretch.span.from, stretch.span.to);
        stretch.attitude(&self.steps, Place { t, ..place })
    }

    /// Whether a stretch has just its reference frame.
    pub(super) fn is_untwisted(&self, stretch: &FrameStretch) -> bool {
        let is_zero = |twist: &Twist| *twist == Twist::default();
        is_zero(&stretch.twist) && self.rolls.get(stretch.span.index).is_none_or(is_zero)
    }

    /// About the most that a stretch turns through, against its reference frame.
    pub(super) fn total_turn(&self, stretch: &FrameStretch) -> f64 {
        stretch.twist.total_turn()
            + self.rolls.get(stretch.span.index).map_or(0.0, Twist::total_turn)
    }

    /// The tangents and ups at the [`places`](crate::numeric::nodes::places) of a part of a
    /// stretch, given their distances. They hold only if the tangent turns little over that part.
    pub(super) fn sample(
        &self,
        stretch: &FrameStretch,
        places: &[f64; 8],
        distances: &[f64; 8],
    ) -> [Vectors<8>; 2] {
        let (span, [from, .., to]) = (&stretch.span, *places);
        let velocities = &derivatives(&span.segment, gain(span.segment.size()), places)[0];
        let (mut tangents, inverse_speeds) = directions(velocities);
        for stop in (0..8).filter(|&node| inverse_speeds[node] * STILL >= 0.5) {
            tangents.set(stop, span.tangent(places[stop]));
        }
        let (first, up, mut angles) = match stretch.reference {
            Reference::Level(up) => (None, up, [0.0; 8]),
            Reference::Transported(_) => {
                let Attitude { tangent, up } = stretch.reference_at(&self.steps, from);
                (Some(tangent), up, solid_angles(span, tangent, from, to).0)
            }
        };
        if !self.is_untwisted(stretch) {
            for (node, angle) in angles.iter_mut().enumerate() {
                *angle += self.angle(stretch, Place { t: places[node], distance: distances[node] });
            }
        }
        [tangents, rolled_ups(&tangents, first, up, &angles)]
    }

    fn stretches_of(&self, span: usize) -> &[FrameStretch<'a>] {
        let Span { index, from, to, .. } = self.spans[span];
        self.stretches_in(index, from, to)
    }

    fn stretch_at(&self, span: usize, t: f64) -> &FrameStretch<'a> {
        let stretches = self.stretches_of(span);
        &stretches[stretches[1..].partition_point(|stretch| stretch.span.from <= t)]
    }

    fn place(&self, stretch: &FrameStretch, t: f64) -> Place {
        Place { t, distance: self.table.distance_in(self.curve, stretch.span.index, t) }
    }

    /// The derivative of the table's distance by t.
    fn speed(&self, index: usize, t: f64) -> f64 {
        if !self.table.has_chords() {
            return norm(self.curve.segment(index).velocity(t));
        }
        let [first, end] = [index, index + 1].map(|knot| self.table.first_cell(knot));
        let starts = self.table.cell_parameters().get(first + 1..end).unwrap_or_default();
        let chord = self.table.cells().get(first + starts.partition_point(|&from| from <= t));
        chord.width() * (end - first) as f64
    }

    /// The twist and the roll together.
    #[inline]
    fn angle(&self, stretch: &FrameStretch, place: Place) -> f64 {
        let index = stretch.span.index;
        let roll = |roll: &Twist| roll.at(place.shares(Place::ends_of(self.table, index)));
        stretch.twist.at(place.shares(stretch.ends)) + self.rolls.get(index).map_or(0.0, roll)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::{Blend, FrameMode, Path};

    /// It has steep stretches, and stops at its first knot and its last.
    fn climb() -> Curve {
        #[rustfmt::skip]
        let points = [
            [0., 0., 0.], [0., 0., 0.], [6., 2., 3.], [6., 9., 3.5], [6., 16., 4.], [1., 15., 9.],
            [-2., 11., 8.], [-5., 7., 7.], [-3., 2., 1.], [-3., 2., 1.],
        ];
        Curve::bezier(&points.map(DVec3::from), false).unwrap()
    }

    /// Second-order transport by least rotations, with Richardson's extrapolation.
    fn transport(span: &Span, up: DVec3, from: f64, to: f64) -> DVec3 {
        let by_steps = |count: u32| {
            let tangent =
                |step: u32| span.tangent(from + (to - from) * f64::from(step) / f64::from(count));
            (0..count).fold(up, |up, step| {
                let (old, new) = (tangent(step), tangent(step + 1));
                up - (old + new) * (up.dot(new) / (1.0 + old.dot(new)))
            })
        };
        (4.0 * by_steps(4000) - by_steps(2000)) / 3.0
    }

    #[test]
    fn transported_frames_are_rotation_minimising_to_twelve_digits() {
        let options = BakeOptions { frame_mode: FrameMode::Transported, ..BakeOptions::default() };
        let path = Path::bake(&climb(), &options).unwrap();
        let frames = ExactFrames::new(path.curve(), &options, path.table()).unwrap();
        for (index, span) in frames.spans().iter().enumerate() {
            for t in [0.13, 0.5, 0.81, 1.0].map(|share| span.from + share * (span.to - span.from)) {
                let expected = transport(span, frames.up(index, span.from), span.from, t);
                let miss = frames.up(index, t).distance(expected);
                assert!(miss < 1e-12, "{miss:e} at {t} in span {index}");
            }
        }
    }

    #[test]
    fn the_twist_rate_integrates_to_the_twist_between_breaks() {
        let ups = [DVec3::Y, DVec3::X, dvec3(0., 1., 1.), DVec3::NEG_Z];
        let curve = climb().with_ups(&ups).unwrap().with_rolls(&[0.2, 0.6, 0.9, -0.3]).unwrap();
        for frame_mode in [FrameMode::Upright, FrameMode::Transported, FrameMode::Authored] {
            for blend in [Blend::Smooth, Blend::Even, Blend::Parameter] {
                let options = BakeOptions { frame_mode, blend, ..BakeOptions::default() };
                let path = Path::bake(&curve, &options).unwrap();
                let frames = ExactFrames::new(&curve, &options, path.table()).unwrap();
                let mut breaks = 0;
                for (index, span) in frames.spans().iter().enumerate() {
                    let mut from = span.from;
                    breaks += frames.breaks(index).count();
                    for to in frames.breaks(index).chain([span.to]) {
                        // Simpson's rule, whose last sample is just short of the break.
                        let step = (to - from) / 2000.0 * (1.0 - 1e-13);
                        let weight =
                            |k: u32| if k.is_multiple_of(2000) { 1 } else { 2 + 2 * (k % 2) };
                        let rate = |k: u32| frames.twist_rate(index, from + step * f64::from(k));
                        let sum: f64 = (0..=2000).map(|k| rate(k) * f64::from(weight(k))).sum();
                        let up = transport(span, frames.up(index, from), from, to);
                        let end =
                            Attitude { tangent: span.tangent(to), up }.rolled(sum * step / 3.0);
                        let miss = end.up.distance(frames.up(index, to));
                        assert!(miss < 1e-8, "{miss:e} up to {to} in span {index}: {options:?}");
                        from = to;
                    }
                }
                assert_eq!(breaks > 0, frame_mode == FrameMode::Upright);
            }
        }
    }
}
