//! Takes a follower that rides beside a path round its corners, where the frame jumps.
//!
//! Near each corner a correction is added to the follower's position. It grows from nothing to
//! close the jump, so that beside straight lines the follower keeps to the lane of
//! [`Path::offset`]: an arc on the outside and a mitre on the inside. Corrections simply add up
//! where corners are close.

use std::sync::atomic::Ordering;

use glam::DVec3;

use crate::curve::wiggle_size;
use crate::numeric::{angle_between, greater, lesser, norm, unit};
use crate::runtime::Path;

/// A smaller jump of a unit vector is rounding.
const LEAST_JUMP: f64 = 1e-9;
/// The most cells that a correction reaches over, or that one corner takes up. It bounds the
/// cost of a follower.
const MOST_CELLS: isize = 32;
/// The least that 1 + cos(angle) is taken to be, which keeps a sharp mitre under 4.5 offsets long.
const MITRE_LIMIT: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Corners<'a> {
    path: &'a Path,
    /// Whether the frames are those of the XY plane.
    flat: bool,
    /// A cell no wider than this is part of a corner: its own direction may be a wiggle's.
    speck: f64,
    reach: f64,
}

/// The frames on the two sides of a corner.
struct Corner {
    /// The frame's right on arriving, and on leaving.
    rights: [DVec3; 2],
    tangents: [DVec3; 2],
}

impl<'a> Corners<'a> {
    /// None if the frame never jumps.
    pub fn new(path: &'a Path, flat: bool) -> Option<Self> {
        let furthest = DVec3::X * (norm(path.position(0.0)) + path.length());
        let speck =
            wiggle_size(None, furthest, path.length() / path.curve().segment_count() as f64);
        let mut corners = Self { path, flat, speck, reach: 0.0 };
        // Most paths never have a crowd with lanes, so the reach is found when first needed.
        // It is stored negated, so that zero means unknown. Every thread finds the same number.
        let known = &path.table.block().holder().corner_reach[usize::from(flat)];
        corners.reach = -f64::from_bits(known.load(Ordering::Relaxed));
        if corners.reach.is_sign_negative() {
            let all = (0..path.table.cells().len() as isize)
                .filter_map(|cell| corners.between(corners.solid_before(cell)?, cell));
            let reach = |corner: Corner| greater(corner.reach(true), corner.reach(false));
            corners.reach = all.map(reach).fold(0.0, greater);
            known.store((-corners.reach).to_bits(), Ordering::Relaxed);
        }
        (corners.reach > 0.0).then_some(corners)
    }

    /// What to add to the position of a follower that is `offset` along the frame's `right`.
    #[inline(always)]
    pub fn correction(&self, distance: f64, offset: f64, right: DVec3) -> DVec3 {
        let (index, cell, u) = self.path.table.locate(distance);
        let reach = lesser(self.reach * offset.abs(), self.path.length());
        let is_clear = lesser(u, 1.0 - u) * cell.width() > reach && cell.width() > self.speck;
        if is_clear || offset == 0.0 {
            return DVec3::ZERO;
        }
        self.sum(index as isize, distance, reach, offset, right)
    }

    #[inline(never)]
    fn sum(&self, own: isize, distance: f64, reach: f64, offset: f64, right: DVec3) -> DVec3 {
        let mut sum = DVec3::ZERO;
        let earlier =
            (own - MOST_CELLS..=own).rev().take_while(|&cell| distance - self.start(cell) <= reach);
        for cell in earlier {
            let Some(before) = self.solid_before(cell) else { continue };
            let (past, room) = (distance - self.start(cell), self.room(cell, cell + MOST_CELLS));
            sum += self
                .between(before, cell)
                .map_or(DVec3::ZERO, |corner| corner.correction(1, offset, past, room));
        }
        for cell in own + 1..=own + 2 * MOST_CELLS {
            let Some(before) = self.solid_before(cell) else { continue };
            let (short, room) =
                (self.start(before + 1) - distance, self.room(before + 1, before + 1 - MOST_CELLS));
            if short > reach {
                break;
            }
            let Some(corner) = self.between(before, cell) else { continue };
            sum += corner.correction(0, offset, greater(short, 0.0), room);
            if before < own {
                sum += (corner.rights[0] - right) * offset;
            }
        }
        sum
    }

    /// Where a cell starts. On a closed path cells are counted on over the seam; an open one has
    /// empty cells beyond its ends.
    fn start(&self, cell: isize) -> f64 {
        let (starts, count) = (self.path.table.starts(), self.path.table.cells().len() as isize);
        match self.path.is_closed() {
            true => {
                starts[cell.rem_euclid(count) as usize]
                    + cell.div_euclid(count) as f64 * self.path.length()
            }
            false => starts[cell.clamp(0, count) as usize],
        }
    }

    /// How far a correction may reach from the start of one cell towards that of another.
    fn room(&self, from: isize, to: isize) -> f64 {
        let is_past_end = !(0..=self.path.table.cells().len() as isize).contains(&to);
        match is_past_end && !self.path.is_closed() {
            true => self.path.length(),
            false => lesser((self.start(to) - self.start(from)).abs(), self.path.length()),
        }
    }

    /// The last cell before this one that is no speck, if this one is none either.
    fn solid_before(&self, cell: isize) -> Option<isize> {
        let is_solid = |&cell: &isize| self.start(cell + 1) - self.start(cell) > self.speck;
        Some(cell).filter(is_solid).and_then(|_| (cell - MOST_CELLS..cell).rfind(is_solid))
    }

    /// The corner from the end of one cell to the start of a later one, if the frame jumps there.
    fn between(&self, before: isize, after: isize) -> Option<Corner> {
        let (starts, count) = (self.path.table.starts(), self.path.table.cells().len() as isize);
        let [before, after] = [before, after].map(|cell| cell.rem_euclid(count) as usize);
        let [arriving, leaving] = [starts[before + 1].next_down(), starts[after]].map(|distance| {
            if self.flat {
                return (self.path.flat_tangent(distance), DVec3::Z);
            }
            let frame = self.path.any_frame(distance);
            (frame.forward, frame.up)
        });
        let rights = [arriving, leaving].map(|(forward, up)| forward.cross(up));
        (rights[0].distance(rights[1]) > LEAST_JUMP)
            .then_some(Corner { rights, tangents: [arriving.0, leaving.0] })
    }
}

impl Corner {
    /// Where the two lanes of a unit offset meet.
    fn mitre(&self) -> DVec3 {
        let [first, second] = self.rights;
        (first + second) / greater(1.0 + first.dot(second), MITRE_LIMIT)
    }

    /// How far the correction of a unit offset reaches. Within that, the follower goes half as
    /// fast again outside, and half as fast inside.
    fn reach(&self, outside: bool) -> f64 {
        match outside {
            true => angle_between(self.rights[0], self.rights[1]),
            false => 2.0 * self.mitre().distance(self.rights[0]),
        }
    }

    /// The correction on the arriving (0) or leaving (1) side, at `away` from the corner.
    fn correction(&self, side: usize, offset: f64, away: f64, room: f64) -> DVec3 {
        let arms = self.rights.map(|right| right * offset.signum());
        let outside = (arms[1] - arms[0]).dot(self.tangents[0] + self.tangents[1]) > -LEAST_JUMP;
        let (radius, own, other) = (offset.abs(), arms[side], arms[1 - side]);
        let reach = lesser(self.reach(outside) * radius, room);
        if away >= reach {
            return DVec3::ZERO;
        }
        let share = 1.0 - away / reach;
        if !outside {
            return (self.mitre() * offset - own * radius) * share;
        }
        // Half the arc is made up on each side. A reversal's arc goes round the tip.
        let across = Some(other.reject_from_normalized(own))
            .filter(|across| across.length() > 1e-6 || own.dot(other) > 0.0);
        let towards = across.and_then(unit).unwrap_or(self.tangents[0]);
        let on_arc = greater(0.5 * angle_between(own, other) * share - away / radius, 0.0);
        let (sine, cosine) = libm::sincos(on_arc);
        let ahead = 0.5 * angle_between(own, other) * share - on_arc;
        (own * (cosine - 1.0) + towards * (sine + ahead)) * radius
    }
}
