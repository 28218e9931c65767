//! Routes: several paths, one after another.

use std::f64::consts::PI;

use glam::DVec3;

use super::draft::Draft;
use super::weld::{Gap, Lengths, Welds};
use crate::curve::{Form, Link, MAX_SEGMENTS, Segment, wiggle_size};
use crate::error::{Result, check_limit, check_number, ensure};
use crate::memory::{List, OutOfMemory};
use crate::numeric::{angle_between, greater, norm};
use crate::runtime::Path;

/// A gap is welded over at least this many times its width on each side, where there is room.
const SPREAD: f64 = 20.0;

impl Path {
    /// A route along each of `parts` in turn, baked with the options of the first. A gap that
    /// rounding explains is welded. A straight bridge crosses any other, and so closes the route if
    /// it is `closed`.
    pub fn join(parts: &[&Self], closed: bool) -> Result<Self> {
        Self::join_within(parts, closed, 0.0)
    }

    /// As [`Self::join`], and each gap up to `distance` wide is welded too: the two ends are eased
    /// together and keep their directions.
    pub fn join_within(parts: &[&Self], closed: bool, distance: f64) -> Result<Self> {
        ensure!(!parts.is_empty(), InvalidArgument, "count is 0, but a route needs a part");
        check_number("distance", distance)?;
        ensure!(
            distance >= 0.0,
            InvalidArgument,
            "distance is {distance}, but must not be negative"
        );
        let segments = parts.iter().map(|part| part.curve().segment_count());
        check_limit("segments", segments.fold(0, usize::saturating_add), MAX_SEGMENTS)?;

        let route = Route::new(parts, closed, distance)?;
        Draft::bake(parts, closed, &|draft| route.add_to(draft))
    }

    /// The direction in which it starts (0) or ends (1), and how much of that offsetting made.
    fn end_direction(&self, end: usize) -> (DVec3, f64) {
        (self.tangent([0.0, self.length()][end]), self.curve().end_leans()[end])
    }
}

struct Route<'a> {
    parts: &'a [&'a Path],
    closed: bool,
    /// Whether a bridge leads to each part's start.
    bridged: List<bool>,
    /// The sections are the segments of every part.
    welds: Welds,
}

impl<'a> Route<'a> {
    fn new(parts: &'a [&'a Path], closed: bool, widest: f64) -> Result<Self, OutOfMemory> {
        let (mut all, mut firsts) = (List::new(), List::with_capacity(parts.len())?);
        for part in parts {
            firsts.push(all.len())?;
            let ends = (0..part.curve().segment_count()).map(|index| part.segment_ends(index));
            all.extend(ends.map(|[start, end]| end - start))?;
        }
        let lengths = Lengths { all: &all, closed };
        let (mut gaps, mut bridged) =
            (List::filled(None, all.len())?, List::filled(false, parts.len())?);
        for (place, &first) in firsts.iter().enumerate().skip(usize::from(!closed)) {
            let start = parts[place].curve().knot(0);
            let step = start - end_of(parts[(place + parts.len() - 1) % parts.len()]);
            let (width, adjoining) = (norm(step), lengths.adjoining(first));
            if width <= 8.0 * f64::EPSILON * (norm(start) + adjoining[0]) {
                continue;
            }
            let spread = adjoining.map(|length| greater(length, SPREAD * width));
            let room =
                lengths.room(first, spread, |section| firsts.binary_search(&section).is_ok());
            let rounding = wiggle_size(None, start, greater(adjoining[0], adjoining[1]));
            // A weld as wide as the parts beside it could fold them back on themselves.
            match width <= greater(widest, rounding) && 2.0 * width <= room[0] + room[1] {
                true => gaps[first] = Some(Gap { step, spread: room }),
                false => bridged[place] = true,
            }
        }
        Ok(Self { parts, closed, bridged, welds: Welds::new(lengths, &gaps)? })
    }

    fn add_to(&self, draft: &mut Draft) -> Result<()> {
        let (count, mut section) = (self.parts.len(), 0);
        let mut arriving = self.parts.iter().rfind(|part| self.closed && part.length() > 0.0);
        let mut kink = None;
        for (place, part) in self.parts.iter().enumerate() {
            if self.bridged[place] {
                arriving = None;
            }
            // Parts of no length have no direction, so the joint is with the next that has one.
            let leaving = self.parts[place..].iter().find(|part| part.length() > 0.0);
            let joint = *kink
                .get_or_insert_with(|| arriving.zip(leaving).map_or(PI, |(a, b)| joint_kink(a, b)));
            for index in 0..part.curve().segment_count() {
                let [start, end] = part.segment_ends(index);
                draft.next_kink =
                    if index == 0 { joint } else { part.curve().kink_limit(index - 1, index) };
                let link = Link::even(place as u32, start, end);
                part.add_segment(draft, index, [0.0, 1.0], link, self.welds.of(section))?;
                section += 1;
            }
            let next = (place + 1) % count;
            if part.length() > 0.0 || self.bridged[next] {
                (arriving, kink) = (Some(part), None);
            }
            if self.bridged[next] {
                let (start, end) = (draft.end(), self.shifted_start(next, section));
                draft.next_kink = PI;
                let link = Link::even(place as u32, part.length(), part.length());
                draft.push(Segment { start, end, form: Form::Line }, link)?;
            }
        }
        draft.end_leans =
            [self.parts[0].curve().end_leans()[0], self.parts[count - 1].curve().end_leans()[1]];
        Ok(())
    }

    /// Where a part starts, once any weld that reaches it has moved it. `section` is its first.
    fn shifted_start(&self, place: usize, section: usize) -> DVec3 {
        let shift = self.welds.of(if place == 0 { 0 } else { section });
        self.parts[place].curve().knot(0) + shift.at(0.0)[0]
    }
}

fn end_of(path: &Path) -> DVec3 {
    path.curve().knot(path.curve().segment_count())
}

/// The turn from one path into the next, less what offsetting made at their ends.
fn joint_kink(before: &Path, after: &Path) -> f64 {
    let ((arriving, first_lean), (leaving, second_lean)) =
        (before.end_direction(1), after.end_direction(0));
    match first_lean + second_lean {
        0.0 => PI,
        lean => greater(angle_between(arriving, leaving) - lean, 0.0),
    }
}
