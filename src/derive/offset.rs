//! Lanes: paths that run beside another.

use std::borrow::Cow;

use glam::{DQuat, DVec2, dvec2};

use super::bank::Bank;
use super::draft::Draft;
use super::fit::Source;
use super::rail::{Rail, Station};
use super::stops::{ascend, is_near_stop, motion, smooth_ends};
use crate::curve::{Form, Link, Segment, Turn};
use crate::error::{Result, check_number};
use crate::math::{lesser, norm, unit};
use crate::path::{BakeOptions, FrameMode, Path};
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
        let (reach, parent) = (offset.reach()?, &*self.without_chords()?);
        let level = offset.planar || parent.world_up().1;
        let carried =
            !level && parent.options().frame_mode_for(parent.curve()) != FrameMode::Upright;
        let lane = Lane { parent, offset, reach, level, bank: carried.then(|| Bank::new(parent)) };
        Draft::bake(&[self], self.is_closed(), &|draft| lane.build(draft))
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
    /// Whether it follows level frames with no roll, or the 2D normal, all the way.
    pub level: bool,
    pub bank: Option<Bank<'a>>,
}

impl Lane<'_> {
    #[inline(never)]
    fn build(&self, draft: &mut Draft) -> Result<()> {
        let curve = self.parent.curve();
        let mut ends: Option<[Station; 2]> = None;
        let (mut breaks, mut cuts) = (self.breaks().into_iter().peekable(), Vec::new());
        draft.drift += self.bank.as_ref().map_or(0.0, |bank| bank.doubt * self.reach);
        for index in 0..curve.segment_count() {
            let (segment, [start, end]) = (curve.segment(index), self.parent.segment_ends(index));
            if start == end {
                continue;
            }
            smooth_ends(&segment, &mut cuts);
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
            ascend(&mut cuts);
            for &to in &cuts {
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
        let (rail, [start, end]) =
            (Rail::new(self, index, from, to), self.parent.segment_ends(index));
        let (entry, exit) = (rail.station(from), rail.station(to));
        if let Some([_, last]) = ends {
            self.join(draft, last, &entry)?;
        }
        let first = ends.map_or(entry, |[first, _]| first);
        let source = Source {
            origin: rail.origin(),
            scale: end - start,
            parent: 0,
            sample: &|t| rail.sample(t, &rail.station(t)),
            between: &|ends, samples| rail.sample_between(ends, samples),
        };
        let mark = draft.mark();
        draft.miss = 0.0;
        source.fit_between(
            draft,
            [(from, rail.sample(from, &entry)), (to, rail.sample(to, &exit))],
        )?;
        let (miss, length) = (draft.miss, exit.distance - entry.distance);
        draft.missed_by(mark.miss);
        let rough = miss > ROUGH * (self.reach + 0.01 * source.scale);
        if rough && length > SPECK * self.reach && *spare_halvings > 0 {
            draft.undo(mark);
            *ends = ends.map(|_| [first, entry]);
            *spare_halvings -= 1;
            let middle = 0.5 * (from + to);
            self.follow(draft, ends, index, [from, middle], spare_halvings)?;
            return self.follow(draft, ends, index, [middle, to], spare_halvings);
        }
        // At a corner the arm is carried over the speck unturned, and then swings.
        if rough && length < 10.0 * miss {
            draft.undo(mark);
            let sample = &|t| rail.sample_with_arm(t, entry.arm);
            Source { sample, between: &|_, _| false, ..source }.fit(draft, from, to)?;
            draft.missed_by(length);
            self.join(draft, &Station { axes: entry.axes, arm: entry.arm, ..exit }, &exit)?;
        }
        *ends = Some([first, exit]);
        Ok(())
    }

    /// The parent's t wherever the weave is not smooth, or frames that the lane follows, ascending.
    #[inline(never)]
    fn breaks(&self) -> Vec<f64> {
        let (parent, table) = (self.parent, self.parent.table());
        let mut breaks = if self.level { Vec::new() } else { table.starts().to_vec() };
        breaks.retain(|&distance| match &self.bank {
            Some(bank) => bank.roll(table.locate(distance).1.segment()).is_none(),
            None => self.is_steep(distance, 1e-3),
        });
        let count = self.offset.weave.as_ref().map_or(1, Trajectory::stretches);
        for cut in 1..count as u32 {
            breaks.push(f64::from(cut) * (parent.length() / count as f64));
        }
        ascend(&mut breaks);
        breaks.iter_mut().for_each(|place| *place = parent.parameter(*place));
        breaks
    }

    /// Whether the sine of the parent's slope is at least that of 80°, less `slack`.
    #[inline(never)]
    pub fn is_steep(&self, distance: f64, slack: f64) -> bool {
        let rise = self.parent.any_frame(distance).forward.dot(self.parent.world_up().0);
        rise.abs() >= 0.984_807_753_012_208 - slack
    }

    /// Swings the arm from one frame to the next, about the point that they share.
    fn join(&self, draft: &mut Draft, from: &Station, to: &Station) -> Result<()> {
        let (gap, radius) = (norm(to.arm - from.arm), norm(from.arm));
        let tolerance = self.parent.options().tolerance.unwrap_or(f64::INFINITY);
        let slack = lesser(lesser(KINK * radius, 1e-2 * draft.last_chord()), tolerance / 8.0);
        if gap <= slack + 1e-12 * self.reach {
            draft.move_end(to.centre + to.arm);
            return Ok(());
        }
        Self::swing(draft, from, to)
    }

    #[inline(never)]
    fn swing(draft: &mut Draft, from: &Station, to: &Station) -> Result<()> {
        let (start, end, radius) = (from.centre + from.arm, to.centre + to.arm, norm(from.arm));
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
        draft.missed_by(norm(from.arm + motion(&segment, 1.0)[0] - to.arm));
        draft.push(segment, Link::even(0, from.distance, from.distance))
    }
}
