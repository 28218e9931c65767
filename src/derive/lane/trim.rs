//! Cuts each loop out of a lane, at the place where it crosses itself.

use std::iter::once;

use super::crossings::Crossings;
use super::loops::Loop;
use super::polygon::{Place, Polygon};
use crate::memory::{List, OutOfMemory};

/// The most kept stretches that are gone back over in search of a crossing.
const MOST_UNDONE: usize = 4;

/// A stretch of the untrimmed lane that is kept. All of it runs forwards.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub from: Place,
    pub to: Place,
    /// Whether it does not meet the stretch before it, so that a curve has to be put between them.
    pub is_apart: bool,
    /// How far it is from meeting that stretch, if the two are welded instead.
    pub miss: f64,
}

impl Polygon<'_> {
    /// What is left, in order. On a closed lane it is one lap from a place that is not trimmed.
    pub fn trim(&mut self) -> Result<List<Kept>, OutOfMemory> {
        // Loops are told apart by a clear vertex between them, and there may be none yet.
        self.split(&mut self.clear_places()?)?;
        let Some([first, last]) = self.outer_forward_edges() else { return Ok(List::new()) };
        if !self.is_closed() {
            let (bounds, loops) = ([first, last + 1], self.loops(first..last + 1)?);
            let end = |found: Option<&Loop>, end: usize| {
                found.and_then(|found| Crossings::new(self, found, bounds).open_end(bounds, end))
            };
            let start = end(loops.first(), 0).unwrap_or(Place::start_of(first));
            return self.walk(
                [start, end(loops.last(), 1).unwrap_or(Place::end_of(last))],
                bounds,
                &loops,
            );
        }
        let Some(start) = self.clear_vertex(&self.loops(first..first + self.edges())?) else {
            return Ok(List::new());
        };
        let bounds = [start, start + self.edges()];
        let ends = [Place::start_of(bounds[0]), Place::end_of(bounds[1] - 1)];
        let kept = self.walk(ends, bounds, &self.loops(bounds[0]..bounds[1])?)?;
        // If the walk has cut off its own start, even the clearest vertex was in a loop.
        let is_lap = kept.first().zip(kept.last()).map(|(a, b)| [a.from, b.to]) == Some(ends);
        Ok(if is_lap { kept } else { List::new() })
    }

    /// A vertex of a closed lane that is well outside every loop, if there is one.
    fn clear_vertex(&self, loops: &[Loop]) -> Option<isize> {
        let Some(lap_on) = loops.first().map(|found| found.first + self.edges()) else {
            return Some(0);
        };
        let lap_back = loops[loops.len() - 1].last - self.edges();
        let firsts = loops[1..].iter().map(|found| found.first).chain([lap_on]);
        let between = loops.iter().map(|found| found.last.max(lap_back)).zip(firsts);
        let room = |&(from, to): &(isize, isize)| self.along(to) - self.along(from);
        let (from, to) = between
            .filter(|(from, to)| to - from > 1)
            .max_by(|a, b| room(a).total_cmp(&room(b)))?;
        let middle = self.along(from).midpoint(self.along(to));
        let off_middle = |&vertex: &isize| (self.along(vertex) - middle).abs();
        (from + 1..to).min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
    }

    /// Follows the lane from one place to another, and changes edge at each loop's crossing.
    fn walk(
        &self,
        [start, end]: [Place; 2],
        bounds: [isize; 2],
        mut loops: &[Loop],
    ) -> Result<List<Kept>, OutOfMemory> {
        let (mut kept, mut own) =
            (List::<Kept>::new(), Kept { from: start, to: end, is_apart: false, miss: 0.0 });
        while let Some(cusp) = (own.from.edge..end.edge).find(|&edge| self.is_backward(edge)) {
            loops = &loops[loops.partition_point(|found| found.last <= cusp)..];
            let Some(found) = loops.first() else { break };
            let crossings = Crossings::new(self, found, bounds);
            // Where three stretches all but meet, the polygon may have led onto one that is hidden.
            let recent = kept.iter().rev().take_while(|earlier| earlier.to.edge + 1 >= found.first);
            let mut starts = once(&own).chain(recent.take(MOST_UNDONE)).enumerate();
            let crossing = starts
                .find_map(|(undone, start)| Some((undone, crossings.crossing(start.from, cusp)?)));
            let ([mut exit, mut entry], is_apart) = match crossing {
                Some((undone, crossing)) => {
                    let first_undone = kept.len() - undone;
                    own = kept.drain(first_undone..).next().unwrap_or(own);
                    (crossing, false)
                }
                None => crossings.without_crossing(cusp),
            };
            // The polygon's crossing may have been on a sliver that the exact lane does not keep.
            while exit <= own.from && !is_apart && !own.is_apart {
                let Some(earlier) = kept.pop() else { break };
                own = earlier;
                [exit, entry] = crossings.meeting([own.to, entry]);
            }
            let is_wide = !is_apart && crossings.is_wide([exit, entry]);
            if is_wide {
                let [sooner, later] = crossings.opened([exit, entry]);
                exit = if own.from < sooner { sooner } else { exit };
                entry = if later < end { later } else { entry };
            }
            // The gap before a stretch that vanishes is still there.
            let is_apart = is_apart || is_wide || (own.is_apart && exit <= own.from);
            let miss = if is_apart { 0.0 } else { crossings.miss([exit, entry]) };
            if own.from < exit {
                kept.push(Kept { to: exit, ..own })?;
            }
            own = Kept { from: entry, to: end, is_apart, miss };
        }
        kept.extend((own.from < end).then_some(own))?;
        Ok(kept)
    }
}
