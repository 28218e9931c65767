//! The exact lane before any trimming: a section beside each smooth stretch of the parent, and arcs or
//! mitres between them.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec2, DVec3};

use super::offset::Offset;
use crate::bake::frames::ExactFrames;
use crate::curve::{CORNER_ANGLE, Form, SLOW, STILL, Segment, Span, Turn, extent};
use crate::derive::fit::Sample;
use crate::error::Result;
use crate::memory::{List, OutOfMemory};
use crate::numeric::{angle_between, greater, held, lesser, norm, unit};
use crate::runtime::{Path, square_to};

/// A kink that is no corner to a run is still rounded if it swings the arm this many radians.
const WIDEST_MITRE: f64 = 0.5;
/// The square of the cosine of 60°. A steeper stretch has no useful view from above.
pub(super) const LEAST_LEVEL: f64 = 0.25;

/// A stretch of the lane that is smooth in its own t.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub shape: Shape,
    pub from: f64,
    pub to: f64,
    /// How the section before leads into this one.
    pub joint: Joint,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Beside one of the parent's spans, with that span's t.
    Beside(usize),
    /// An arc, line or cubic that stands for one place on the parent, and is relative to it.
    Filler { segment: Segment<'static>, centre: DVec3, distance: f64 },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Joint {
    /// The most that its turn counts for to a run, in radians.
    pub kink: f64,
    /// Whether the two sections overlap, as inside a corner.
    pub overlaps: bool,
}

/// The lane at one t of one section.
#[derive(Clone, Copy)]
pub(super) struct LanePoint {
    /// What the sample is relative to.
    pub origin: DVec3,
    pub sample: Sample,
    /// From the parent to the lane.
    pub arm: DVec3,
    /// The parent's unit tangent, or a filler's own.
    pub tangent: DVec3,
    pub up: DVec3,
    /// How fast the lane goes the parent's way, as a share of the parent's speed: one less the
    /// offset times the curvature. A weave's swing never brings it below zero.
    pub advance: f64,
    /// Whether both it and the parent have all but stopped.
    is_slow: bool,
}

impl LanePoint {
    /// It keeps its precision far from the origin.
    pub fn relative_to(&self, reference: DVec3) -> DVec3 {
        (self.origin - reference) + self.sample.point
    }

    pub fn step_to(&self, other: &Self) -> DVec3 {
        other.relative_to(self.origin) - self.sample.point
    }

    /// The lane's own unit tangent, or the parent's where the lane does not go its way.
    pub fn direction(&self) -> DVec3 {
        let own = unit(self.sample_without_wiggle().velocity);
        own.filter(|own| own.dot(self.tangent) > 0.1).unwrap_or(self.tangent)
    }

    /// The sample, going the parent's way if both have all but stopped. There the arm still turns,
    /// which on a slope or a bank would start the lane with a speck that points elsewhere.
    pub fn sample_without_wiggle(&self) -> Sample {
        let ahead = self.tangent * greater(self.sample.velocity.dot(self.tangent), 0.0);
        if self.is_slow {
            Sample { velocity: ahead, is_cleaned: true, ..self.sample }
        } else {
            self.sample
        }
    }

    fn axes(&self) -> DMat3 {
        DMat3::from_cols(self.tangent, self.up, self.tangent.cross(self.up))
    }
}

pub(super) struct Untrimmed<'a> {
    pub parent: &'a Path,
    offset: &'a Offset,
    frames: ExactFrames<'a>,
    /// The unit vector that "from above" looks along.
    pub up: DVec3,
    pub sections: List<Section>,
}

impl<'a> Untrimmed<'a> {
    /// It has no sections if the parent has no length.
    pub fn new(parent: &'a Path, offset: &'a Offset) -> Result<Self> {
        let frames = ExactFrames::new(parent.curve(), &parent.options(), parent.table())?;
        let up = if offset.planar { DVec3::Z } else { parent.world_up().0 };
        let mut lane = Self { parent, offset, frames, up, sections: List::new() };
        let beside = lane.smooth_sections()?;
        let mut sections = List::with_capacity(beside.len())?;
        for (place, &section) in beside.iter().enumerate() {
            let joint = match place {
                0 => Joint::default(),
                _ => lane.connect(&beside[place - 1], &section, &mut sections)?,
            };
            sections.push(Section { joint, ..section })?;
        }
        if let (true, Some(first), Some(last)) = (parent.is_closed(), beside.first(), beside.last())
        {
            sections[0].joint = lane.connect(last, first, &mut sections)?;
        }
        lane.sections = sections;
        Ok(lane)
    }

    pub fn span(&self, span: usize) -> &Span<'a> {
        &self.frames.spans()[span]
    }

    /// A gap that is too small to need a mitre or a weld, beside a section of this length.
    pub fn negligible(&self, point: DVec3, length: f64) -> f64 {
        let segments = self.parent.curve().segment_count() as f64;
        let share =
            self.parent.options().tolerance.map_or(f64::INFINITY, |all| 0.01 * all / segments);
        lesser(1e-8 * length, share) + 16.0 * f64::EPSILON * (norm(point) + length)
    }

    /// The spans, cut wherever the frames or the weave are not smooth.
    fn smooth_sections(&self) -> Result<List<Section>, OutOfMemory> {
        let count = self.offset.weave.as_ref().map_or(1, |weave| weave.stretches()) as u32;
        let step = self.parent.length() / f64::from(count);
        let mut weave_breaks =
            (1..count).map(|cut| self.parent.parameter(f64::from(cut) * step)).peekable();
        let (mut sections, mut cuts) = (List::new(), List::new());
        for (number, span) in self.frames.spans().iter().enumerate() {
            cuts.clear();
            cuts.extend(self.frames.breaks(number).filter(|_| !self.offset.planar))?;
            while let Some(t) = weave_breaks.next_if(|&t| t - (span.index as f64) < span.to) {
                cuts.push(t - span.index as f64)?;
            }
            cuts.sort_unstable_by(f64::total_cmp);
            let (shape, mut from) = (Shape::Beside(number), span.from);
            for &to in &cuts {
                if to > from + 1e-9 && to < span.to - 1e-9 {
                    sections.push(Section { shape, from, to, joint: Joint::default() })?;
                    from = to;
                }
            }
            sections.push(Section { shape, from, to: span.to, joint: Joint::default() })?;
        }
        Ok(sections)
    }

    /// Adds the fillers between two sections, and returns the joint that `after` then starts with.
    fn connect(
        &self,
        before: &Section,
        after: &Section,
        sections: &mut List<Section>,
    ) -> Result<Joint, OutOfMemory> {
        let (Shape::Beside(first), Shape::Beside(second)) = (before.shape, after.shape) else {
            return Ok(Joint::default());
        };
        if first == second && before.to == after.from {
            return Ok(Joint::default());
        }
        let (first, second) = (self.span(first), self.span(second));
        let (end, start) = (self.point(before, before.to), self.point(after, after.from));
        let mut kink = angle_between(end.tangent, start.tangent);
        if first.index != second.index || first.to > second.from {
            kink = lesser(kink, self.parent.curve().kink_limit(first.index, second.index));
        }
        let (swing, radius) = (start.arm - end.arm, norm(end.arm));
        let widest = if kink < CORNER_ANGLE { WIDEST_MITRE } else { 0.5 * CORNER_ANGLE };
        let length = greater(extent(&first.segment), extent(&second.segment));
        let negligible = self.negligible(end.origin, length + radius);
        let ahead = unit(end.tangent + start.tangent).filter(|_| !second.reverses);
        let overlaps = |step: DVec3| ahead.is_some_and(|ahead| step.dot(ahead) < -negligible);

        if norm(swing) > widest * radius + negligible {
            if overlaps(swing) {
                return Ok(Joint { kink, overlaps: true });
            }
            return self.round(
                &end,
                &start,
                Joint { kink, overlaps: false },
                second.reverses,
                sections,
            );
        }
        let step = end.step_to(&start);
        let Some(ahead) = ahead.filter(|ahead| step.dot(*ahead) > negligible) else {
            return Ok(Joint { kink, overlaps: overlaps(step) });
        };
        // Each side runs straight on to the plane that bisects the kink.
        let extension = |side: &LanePoint| {
            side.direction() * (0.5 * step.dot(ahead) / greater(side.direction().dot(ahead), 0.1))
        };
        let line = |step: DVec3| Form::Cubic([step, DVec3::ZERO, DVec3::ZERO]);
        sections.push(filler(&end, end.arm, line(extension(&end)), Joint::default()))?;
        let (lead, joint) = (extension(&start), Joint { kink, overlaps: false });
        // At the seam both halves come last in the lane, so both stand for the parent's end.
        let distance = greater(start.sample.distance, end.sample.distance);
        let start = LanePoint { sample: Sample { distance, ..start.sample }, ..start };
        sections.push(filler(&start, start.arm - lead, line(lead), joint))?;
        Ok(Joint::default())
    }

    /// Swings the arm from one frame to the next, about the point that they share.
    fn round(
        &self,
        end: &LanePoint,
        start: &LanePoint,
        corner: Joint,
        reverses: bool,
        sections: &mut List<Section>,
    ) -> Result<Joint, OutOfMemory> {
        let rotation = DQuat::from_mat3(&(start.axes() * end.axes().transpose()));
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        let mut axis = unit(rotation.xyz()).unwrap_or(end.up);
        let mut angle = 2.0 * libm::atan2(norm(rotation.xyz()), rotation.w);
        // The arc takes the turn towards the arm. A turn about the arm is still a corner.
        let right = end.tangent.cross(end.up);
        let is_sideways = end.arm.dot(right).abs() > 1e-9 * norm(end.arm);
        let unrounded = angle * axis.dot(if is_sideways { right } else { end.up }).abs();
        let joint = Joint { kink: lesser(corner.kink, unrounded), ..corner };

        let is_level = |arm: DVec3| arm.dot(self.up).abs() <= 1e-12 * norm(arm);
        if is_level(end.arm) && is_level(start.arm) {
            // A level arm stays level, whatever the two slopes are.
            let [from, to] = [end.arm, start.arm].map(|arm| unit(arm).unwrap_or_default());
            (axis, angle) =
                (self.up * from.cross(to).dot(self.up).signum(), angle_between(from, to));
        }
        if reverses && axis.cross(end.arm).dot(end.tangent) < 0.0 {
            // The way round the tip is the one that leads forwards.
            (axis, angle) = (-axis, TAU - angle);
        }

        let (count, mut arm) = (if angle > 3.0 { 2 } else { 1 }, end.arm);
        for arc in 0..count {
            let turn = Turn::about(axis, arm, angle / f64::from(count));
            sections.push(filler(
                end,
                arm,
                Form::Arc(turn),
                if arc == 0 { joint } else { Joint::default() },
            ))?;
            arm += turn.derivatives(1.0)[0];
        }
        Ok(joint)
    }

    pub fn point(&self, section: &Section, t: f64) -> LanePoint {
        match section.shape {
            Shape::Beside(span) => {
                self.beside(span, t, if t < section.to { t } else { t.next_down() })
            }
            Shape::Filler { segment, centre, distance } => {
                let (arm, velocity) = (segment.start + segment.offset(t), segment.velocity(t));
                let noise = 8.0 * f64::EPSILON * (segment.size() + norm(arm));
                let sample =
                    Sample { point: arm, velocity, distance, speed: 0.0, noise, is_cleaned: false };
                let tangent = unit(velocity).unwrap_or(DVec3::X);
                LanePoint {
                    origin: centre,
                    sample,
                    arm,
                    tangent,
                    up: self.up,
                    advance: 1.0,
                    is_slow: false,
                }
            }
        }
    }

    /// `within` is t, or just short of it at a break, where the rate of twist may jump.
    fn beside(&self, number: usize, t: f64, within: f64) -> LanePoint {
        let (parent, span) = (self.parent, self.span(number));
        let (size, [position, velocity, _]) = (span.segment.size(), span.segment.derivatives(t));
        let (tangent, turn) = (span.tangent(t), span.turn(t));
        let speed = if span.stops.contains(&Some(t)) { 0.0 } else { norm(velocity) };
        let (up, twist) = match self.offset.planar {
            true => planar_frame(tangent, turn),
            false => (self.frames.up(number, t), self.frames.twist_rate(number, within)),
        };
        // With +Z up, the normal in the plane points left.
        let side = tangent.cross(up) * if self.offset.planar { -1.0 } else { 1.0 };
        let along_frame = |shift: DVec2| side * shift.x + up * shift.y;

        let distance = parent.table().distance_in(parent.curve(), span.index, t);
        let [swing, swing_rate] = self.offset.swing(held(distance / parent.length(), 0.0, 1.0));
        let steady = along_frame(self.offset.steady());
        let (arm, weaving) =
            (steady + along_frame(swing), along_frame(swing_rate) / parent.length());
        let carried = |arm: DVec3| tangent * (speed - arm.dot(turn)) + tangent.cross(arm) * twist;

        let level = tangent.reject_from_normalized(self.up);
        let advance = |arm: DVec3| {
            let mut forwards = speed - arm.dot(turn);
            // On a slope, a lane in a tight bend can climb on while it loops as seen from above.
            if forwards < 0.75 * speed && level.length_squared() > LEAST_LEVEL {
                forwards = lesser(forwards, carried(arm).dot(level) / level.length_squared());
            }
            if forwards == 0.0 && speed == 0.0 {
                1.0
            } else {
                forwards / greater(speed, STILL * size)
            }
        };
        // A weave or a roll is read by distance, whose rounding grows along the path.
        let by_distance = distance * (norm(weaving) + twist.abs() * norm(arm) / size);
        let noise =
            8.0 * f64::EPSILON * (size + norm(arm) * (8.0 + span.tangent_noise(t)) + by_distance);
        let sample = Sample {
            point: position + arm,
            velocity: carried(arm) + weaving * speed,
            distance,
            speed,
            noise,
            is_cleaned: false,
        };
        let advance = greater(advance(arm), advance(steady));
        let is_slow = greater(speed, norm(sample.velocity)) < SLOW * size;
        LanePoint { origin: span.segment.start, sample, arm, tangent, up, advance, is_slow }
    }
}

/// A filler that starts `arm` from the parent's point beside `place`.
pub(super) fn filler(place: &LanePoint, arm: DVec3, form: Form<'static>, joint: Joint) -> Section {
    let mut segment = Segment { start: arm, end: arm, form };
    segment.end += segment.offset(1.0);
    let centre = place.origin + (place.sample.point - place.arm);
    let shape = Shape::Filler { segment, centre, distance: place.sample.distance };
    Section { shape, from: 0.0, to: 1.0, joint }
}

/// The up and the rate of twist of the frame whose side is the normal in the XY plane.
fn planar_frame(tangent: DVec3, turn: DVec3) -> (DVec3, f64) {
    let normal = square_to(DVec3::Z.cross(tangent), tangent);
    let up = tangent.cross(normal);
    (up, if up.z > 1e-9 { turn.dot(normal) * tangent.z / up.z } else { 0.0 })
}
