//! Between the distances of a derived path and those of its parent.

use std::ops::Range;

use crate::curve::{Derivation, Link};
use crate::error::{Result, ensure, error};
use crate::numeric::{greater, held, lesser, root, within};
use crate::runtime::Path;

/// A place on the path that another was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParentPlace {
    /// Which of a route's parts. It is 0 for any other derived path.
    pub parent: usize,
    /// The distance along it.
    pub distance: f64,
}

impl Path {
    /// The place on its parent that `distance` along a lane, slice, reverse or route stands for.
    /// All of a round join gives its corner, and all of a bridge the end of the part before it.
    /// It fails on any other path.
    pub fn to_parent(&self, distance: f64) -> Result<ParentPlace> {
        let Derivation { links, parent_lap, .. } = self.linked()?;
        let distance = self.table().within(distance);
        let index = self.table().segment_at(distance);
        let (link, [start, end]) = (&links[index], self.segment_ends(index));
        let u = match link.by_parameter {
            0 => (distance - start) / (end - start),
            _ => self.parameter(distance) - index as f64,
        };
        let distance = link.distance(held(u, 0.0, 1.0));
        let distance = if parent_lap > 0.0 { within(distance, parent_lap, true) } else { distance };
        Ok(ParentPlace { parent: link.parent as usize, distance })
    }

    /// The inverse of [`Self::to_parent`]: the distance along this path for `distance` along a
    /// parent, which is 0 unless this is a route. A place that it leaves out gives its nearer end.
    pub fn from_parent(&self, parent: usize, distance: f64) -> Result<f64> {
        let Derivation { links, parent_lap, .. } = self.linked()?;
        let count = links[links.len() - 1].parent as usize + 1;
        ensure!(parent < count, InvalidArgument, "parent is {parent}, but the path has {count}");
        let leg = Leg::new(links, parent);
        let (low, high) = (lesser(leg.from, leg.to), greater(leg.from, leg.to));
        let mut distance = if distance.is_nan() { 0.0 } else { distance };
        if parent_lap > 0.0 && !(low..=high).contains(&distance) {
            let cut = low - 0.5 * (parent_lap - (high - low));
            distance = cut + within(distance - cut, parent_lap, true);
        }
        let (index, u) = leg.locate(distance);
        let [start, end] = self.segment_ends(index);
        Ok(match links[index].by_parameter {
            0 => lesser(start + u * (end - start), end),
            _ => self.table().distance_in(self.curve(), index, u),
        })
    }

    pub(super) fn linked(&self) -> Result<Derivation<'_>> {
        let linked = self.curve().derivation().filter(|derivation| !derivation.links.is_empty());
        linked.ok_or_else(|| {
            error!(InvalidArgument, "path has no parent: it is not a lane, slice, reverse or route")
        })
    }

    /// The distances at which a segment starts and ends.
    pub(super) fn segment_ends(&self, index: usize) -> [f64; 2] {
        let table = self.table();
        [index, index + 1].map(|knot| table.starts()[table.first_cell(knot)])
    }
}

/// The run of a derived curve's segments that came from one parent.
pub(super) struct Leg<'a> {
    pub links: &'a [Link],
    pub segments: Range<usize>,
    /// The parent's distances at its ends. They descend if it was reversed.
    pub from: f64,
    pub to: f64,
}

impl<'a> Leg<'a> {
    pub fn new(links: &'a [Link], parent: usize) -> Self {
        let first = |parent: usize| links.partition_point(|link| (link.parent as usize) < parent);
        let segments = match links[links.len() - 1].parent {
            0 => 0..links.len(),
            _ => first(parent)..first(parent + 1),
        };
        let (from, to) = (links[segments.start].from, links[segments.end - 1].to);
        Self { links, segments, from, to }
    }

    /// The segment that holds the parent's `distance`, and u in its link.
    pub fn locate(&self, distance: f64) -> (usize, f64) {
        let sign = if self.to < self.from { -1.0 } else { 1.0 };
        let later = &self.links[self.segments.start + 1..self.segments.end];
        let index =
            self.segments.start + later.partition_point(|link| sign * link.from <= sign * distance);
        (index, self.links[index].solve(distance))
    }
}

/// The derived path's t at a distance along one of its parents.
pub(super) fn parameter_at(path: &Path, leg: &Leg, distance: f64) -> f64 {
    let (index, u) = leg.locate(distance);
    if leg.links[index].by_parameter == 1 || u == 0.0 || u == 1.0 {
        return index as f64 + u;
    }
    let [start, end] = path.segment_ends(index);
    path.parameter(lesser(start + u * (end - start), end))
}

impl Link {
    /// A link that is linear in distance.
    pub(super) fn even(parent: u32, from: f64, to: f64) -> Self {
        Self { parent, from, to, ..Self::default() }
    }

    /// How far the parent has come at u, and the derivative of that.
    fn covered(&self, u: f64) -> [f64; 2] {
        let step = |(value, slope): (f64, f64), term: &f64| (value * u + term, slope * u + value);
        let (bulge, slope) = self.bulge.iter().rev().fold((0.0, 0.0), step);
        let (span, arch) = (self.to - self.from, u * (1.0 - u));
        [span * u + arch * bulge, span + (1.0 - 2.0 * u) * bulge + arch * slope]
    }

    fn distance(&self, u: f64) -> f64 {
        let (low, high) = (lesser(self.from, self.to), greater(self.from, self.to));
        if u < 1.0 { held(self.from + self.covered(u)[0], low, high) } else { self.to }
    }

    /// The u at `distance`.
    fn solve(&self, distance: f64) -> f64 {
        let (span, wanted) = (self.to - self.from, distance - self.from);
        let guess = if span == 0.0 { 0.0 } else { held(wanted / span, 0.0, 1.0) };
        if guess == 0.0 || guess == 1.0 {
            return guess;
        }
        // Unless the parent nearly stops, a few of Newton's steps need no guarding.
        let mut u = guess;
        for _ in 0..4 {
            let [covered, slope] = self.covered(u);
            let step = (covered - wanted) / slope;
            u -= step;
            if step.abs() < 1e-8 * lesser(u, 1.0 - u).sqrt() {
                return u;
            }
        }
        let (below, above) = if span > 0.0 { (0.0, 1.0) } else { (1.0, 0.0) };
        root(below, above, guess, |u| {
            let [covered, slope] = self.covered(u);
            (covered - wanted, slope)
        })
    }
}
