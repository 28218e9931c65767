//! Lanes: paths that run beside another.

use std::borrow::Cow;
use std::collections::BinaryHeap;

use bytemuck::cast_vec;
use glam::{DQuat, DVec2, dvec2};

use super::draft::Draft;
use super::fit::{Sample, Source};
use super::rail::{Rail, Station, frame_breaks, is_near_stop, push_cusps};
use super::route::smooth_spans;
use crate::curve::{Form, Link, Segment, Turn};
use crate::error::{Result, check_number};
use crate::math::{lesser, norm, unit};
use crate::path::{BakeOptions, Path};
use crate::trajectory::Trajectory;

/// A change of direction below this many radians is not a corner. Points that were once floats
/// leave such kinks, and a join there would be a speck that points backwards.
const KINK: f64 = 1e-4;
/// A fit that misses by this share of the offset has met a turn that the parent cannot resolve.
const ROUGH: f64 = 2e-6;
/// A rough stretch that is shorter than this share of the offset is taken as a corner.
const SPECK: f64 = 1e-5;
/// How often a stretch may be halved to find its rough parts.
const MOST_HALVINGS: u32 = 48;

/// Where a lane runs: a constant shift along its parent's frame, plus a weave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offset {
    /// Along the frame's right, or along the 2D normal if `planar`.
    pub sideways: f64,
    /// Along the frame's up, or along +Z on a flat path if `planar`.
    pub up: f64,
    /// Follows the normal in the XY plane, (-tangent.y, tangent.x), in place of the frame.
    pub planar: bool,
    /// A k(t) that is stretched over the path: t is the share of the parent's length.
    pub weave: Option<Trajectory>,
    /// What k = 1 adds to `sideways`.
    pub weave_sideways: f64,
    /// What k = 1 adds to `up`.
    pub weave_up: f64,
}

impl Offset {
    /// A constant shift along the frame's right.
    pub fn lane(sideways: f64) -> Self {
        Self { sideways, ..Self::default() }
    }

    /// A constant shift along the 2D normal.
    pub fn lane_2d(sideways: f64) -> Self {
        Self { sideways, planar: true, ..Self::default() }
    }

    /// A bound on the shift, and on its rate by the weave's t.
    fn reach(&self) -> Result<f64> {
        check_number("offset.sideways", self.sideways)?;
        check_number("offset.up", self.up)?;
        check_number("offset.weave_sideways", self.weave_sideways)?;
        check_number("offset.weave_up", self.weave_up)?;
        let steepness = self.weave.as_ref().map_or(0.0, Trajectory::steepness);
        let swing = (self.weave_sideways.abs() + self.weave_up.abs()) * steepness;
        check_number("the weave's size times its slope", swing)?;
        Ok(self.sideways.abs() + self.up.abs() + swing)
    }

    /// The shift sideways and up, at a share of the parent's length.
    pub(super) fn at(&self, share: f64) -> DVec2 {
        let k = self.weave.as_ref().map_or(0.0, |weave| weave.offset(share));
        dvec2(self.sideways, self.up) + dvec2(self.weave_sideways, self.weave_up) * k
    }
}

impl Path {
    /// The lane at `offset` from this path, with its own true distances. It goes round each corner
    /// and cusp in an arc. On the inside of a corner, or of a bend tighter than the offset, it
    /// doubles back for a stretch.
    pub fn offset(&self, offset: &Offset) -> Result<Self> {
        let lane = Lane { reach: offset.reach()?, parent: &*self.without_chords()?, offset };
        Draft::bake(&[self], self.is_closed(), |draft| lane.build(draft))
    }

    /// This path with true distances. A chord table's have a kink at every chord.
    fn without_chords(&self) -> Result<Cow<'_, Self>> {
        let adaptive = BakeOptions { chords: 0, ..*self.options() };
        Ok(match self.options().chords {
            0 => Cow::Borrowed(self),
            _ => Cow::Owned(Self::bake(self.curve(), &adaptive)?),
        })
    }
}

pub(super) struct Lane<'a> {
    pub parent: &'a Path,
    pub offset: &'a Offset,
    /// A bound on the shift.
    pub reach: f64,
}

impl Lane<'_> {
    fn build(&self, draft: &mut Draft) -> Result<()> {
        let curve = self.parent.curve();
        let mut ends: Option<[Station; 2]> = None;
        let mut breaks = self.breaks().into_iter().peekable();
        for index in 0..curve.segment_count() {
            let (segment, [start, end]) = (curve.segment(index), self.parent.segment_ends(index));
            if start == end {
                continue;
            }
            let mut cuts = Vec::new();
            for [from, to] in smooth_spans(&segment, 0.0, 1.0) {
                cuts.push(to);
                push_cusps(&segment, from, to, &mut cuts);
            }
            cuts = ascending(cuts);
            // A break right beside a cut or a stop would leave a speck whose direction is rounding.
            let (cusps, mut last) = (cuts.len(), 0.0);
            while let Some(t) = breaks.next_if(|&t| t < (index + 1) as f64) {
                let own = t - index as f64;
                let next = cuts[..cusps].partition_point(|&cut| cut < own - 1e-6);
                let apart = own > last + 1e-6 && cuts[next] > own + 1e-6;
                if apart && !is_near_stop(&segment, own) {
                    cuts.push(own);
                    last = own;
                }
            }
            let mut from = 0.0;
            for to in ascending(cuts) {
                self.follow(draft, &mut ends, index, [from, to], &mut { MOST_HALVINGS })?;
                from = to;
            }
        }
        match ends {
            Some([first, last]) if curve.is_closed() => self.join(draft, &last, &first),
            Some(_) => Ok(()),
            None => {
                let only = Rail::new(self, 0, 0.0, 1.0).station(0.0);
                let start = only.centre + only.arm;
                draft.push(Segment { start, end: start, form: Form::Line }, Link::default())
            }
        }
    }

    /// Adds the lane beside a span of one segment. `ends` are its first and latest stations.
    fn follow(
        &self,
        draft: &mut Draft,
        ends: &mut Option<[Station; 2]>,
        index: usize,
        [from, to]: [f64; 2],
        spare_halvings: &mut u32,
    ) -> Result<()> {
        let (segment, [start, end]) =
            (self.parent.curve().segment(index), self.parent.segment_ends(index));
        let rail = Rail::new(self, index, from, to);
        let [entry, exit] = [from, to].map(|t| rail.station(t));
        let (origin, scale) = (segment.start, end - start);
        let fit = |sample: &dyn Fn(f64) -> Sample| {
            let mut part = Draft::new(draft.allowed);
            Source { origin, scale, parent: 0, sample }.fit(&mut part, from, to).map(|()| part)
        };
        let mut part = fit(&|t| rail.sample(t))?;
        let (rough, length) =
            (part.miss > ROUGH * (self.reach + 0.01 * scale), exit.distance - entry.distance);
        if rough && length > SPECK * self.reach && *spare_halvings > 0 {
            *spare_halvings -= 1;
            let middle = 0.5 * (from + to);
            self.follow(draft, ends, index, [from, middle], spare_halvings)?;
            return self.follow(draft, ends, index, [middle, to], spare_halvings);
        }
        // At a corner the arm is carried over the speck unturned, and then swings.
        let corner = rough && length < 10.0 * part.miss;
        if corner {
            part = fit(&|t| rail.sample_with_arm(t, entry.arm))?;
            part.missed_by(length);
        }
        if let Some([_, last]) = ends {
            self.join(draft, last, &entry)?;
        }
        draft.append(&part)?;
        if corner {
            self.join(draft, &Station { axes: entry.axes, arm: entry.arm, ..exit }, &exit)?;
        }
        *ends = Some([ends.map_or(entry, |[first, _]| first), exit]);
        Ok(())
    }

    /// The parent's t wherever the weave or the frame is not smooth, ascending.
    fn breaks(&self) -> Vec<f64> {
        let parent = self.parent;
        let count = self.offset.weave.as_ref().map_or(1, Trajectory::stretches);
        let step = parent.length() / count as f64;
        let mut distances: Vec<f64> = (1..count).map(|cut| cut as f64 * step).collect();
        if !self.offset.planar {
            distances.extend(frame_breaks(parent));
        }
        ascending(distances).into_iter().map(|distance| parent.parameter(distance)).collect()
    }

    /// Swings the arm from one frame to the next, about the point that they share.
    fn join(&self, draft: &mut Draft, from: &Station, to: &Station) -> Result<()> {
        let (start, end) = (from.centre + from.arm, to.centre + to.arm);
        let (gap, radius) = (norm(to.arm - from.arm), norm(from.arm));
        let tolerance = self.parent.options().tolerance.unwrap_or(f64::INFINITY);
        let slack = lesser(lesser(KINK * radius, 1e-2 * draft.last_chord()), tolerance / 8.0);
        if gap <= slack + 1e-12 * self.reach {
            draft.move_end(end);
            return Ok(());
        }
        let rotation = DQuat::from_mat3(&(to.axes * from.axes.transpose()));
        let mut axis = unit(rotation.xyz()).unwrap_or(from.axes.y_axis);
        // Half a turn is as short either way. The way round the tip is the one to take.
        let lead = match rotation.w.abs() < 1e-9 {
            true => axis.cross(from.arm / radius).dot(from.axes.x_axis),
            false => rotation.w,
        };
        axis *= if lead < 0.0 { -1.0 } else { 1.0 };
        let angle = 2.0 * libm::atan2(norm(rotation.xyz()), rotation.w.abs());
        let turn = Turn::about(axis, from.arm, angle).piece();
        let segment = Segment { start, end, form: turn.form() };
        draft.missed_by(norm(from.arm + segment.offset(1.0) - to.arm));
        draft.push(segment, Link::even(0, from.distance, from.distance))
    }
}

/// Sorted and without repeats. None is negative, so their bits are in the same order, and a heap
/// sorts them in far less code than `sort` does.
#[inline(never)]
fn ascending(numbers: Vec<f64>) -> Vec<f64> {
    let mut bits = BinaryHeap::<u64>::from(cast_vec(numbers)).into_sorted_vec();
    bits.dedup();
    cast_vec(bits)
}
