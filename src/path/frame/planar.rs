//! Upright frames on a path in a coordinate plane that holds the world's up, as a 2D path with +Y
//! up is. Nothing twists there, so a steep stretch is half a turn about the tangent, or none, and
//! only its ends are stored.

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, dvec2};

use super::plan::Planner;
use super::slope::{NARROWEST, controls_in_lanes, halve, velocity_controls};
use crate::math::{held, root};
use crate::simd::dispatch;
use crate::table::Cell;

/// tan 80.005°, where a steep stretch starts.
const LIMIT: f64 = 5.674_177;
/// tan(πw/2) (1 - w²) / w as a cubic in w², which gives that angle to within 1e-6.
const HALF_TURN: [f64; 4] = [1.5707979, -0.2789014, -0.0166677, -0.001973];

/// The signs of [`Plane::margins`]. They agree where a direction is level, and then say which way
/// it runs. Where it is steep, the first says whether it rises.
type Sector = [bool; 2];

/// One steep stretch.
#[derive(Clone, Copy, Debug)]
struct Bridge {
    ends: [f64; 2],
    /// Where its roll starts, which may be before a seam, and one over the distance that it
    /// takes, or zero if it has none.
    origin: f64,
    rate: f64,
    /// Whether the level stretches before and after it run forwards along the level axis.
    sides: [bool; 2],
}

/// The steep stretches of such a path, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Bridges {
    /// Its cross product with a tangent that runs forwards is the level frame's up.
    normal: DVec3,
    /// Unless there are none, they end with one that is never reached.
    all: Box<[Bridge]>,
    /// For each cell, the first that does not end before it.
    firsts: Box<[u32]>,
}

impl Bridges {
    /// None for any other path, one with no level part, or one that reverses on a steep one.
    #[inline(never)]
    pub fn new(planner: &Planner) -> Option<Self> {
        let (rise, cells) = (planner.up_axis()?, planner.table.cells());
        let keeps_to = |&axis: &usize| cells.iter().all(|cell| cell.keeps_to(axis));
        let normal = [(rise + 1) % 3, (rise + 2) % 3].into_iter().find(keeps_to)?;
        let plane = Plane { run: 3 - rise - normal, rise };
        let (mut walk, mut next) = (Walk::default(), 0);
        while let Some(index) = plane.first_outside(walk.sector, cells, next) {
            let (cell, start) = (&cells[index], planner.table.starts()[index]);
            if cell.width > 0.0 {
                let margins = std::array::from_fn(|power| plane.margins(cell, power));
                let hull = velocity_controls(|power| margins[power]);
                let [rises, other] = sector(hull[0]);
                let turns_back = rises != other && walk.sector == Some([other, rises]);
                if turns_back && reverses(&cells[..index], cell) {
                    return None;
                }
                search(&margins, hull, [0.0, 1.0], &mut |u, sector| {
                    walk.enter(start + u * cell.width, sector);
                });
            }
            next = index + 1;
        }
        let (mut all, mut firsts) = (walk.finish(planner)?, Vec::new());
        if let Some(&last) = all.last() {
            all.push(Bridge { ends: [f64::INFINITY; 2], ..last });
            let mut next = 0;
            firsts.extend(planner.table.starts().iter().map(|&start| {
                while all[next].ends[1] < start {
                    next += 1;
                }
                next as u32
            }));
        }
        let normal = DVec3::AXES[plane.run].cross(planner.up);
        Some(Self { normal, all: all.into(), firsts: firsts.into() })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The share of its roll that a bridge has reached at a `distance` in `cell`, and the side
    /// that it set out on: 1, -1, or 0 off any bridge. That cannot be predicted, so is no branch.
    #[inline(always)]
    pub fn find(&self, cell: usize, distance: f64) -> [f64; 2] {
        let mut next = self.firsts[cell] as usize;
        next += usize::from(self.all[next].ends[1] < distance);
        while self.all[next].ends[1] < distance {
            next += 1;
        }
        let Bridge { ends: [from, _], origin, rate, sides: [side, _] } = self.all[next];
        let side = [0.0, 0.0, -1.0, 1.0][2 * usize::from(from <= distance) + usize::from(side)];
        [held((distance - origin) * rate, 0.0, 1.0), side]
    }

    /// The guide for what [`Self::find`] gave.
    #[inline(always)]
    pub fn guide(&self, [x, side]: [f64; 2], velocity: DVec3, up: DVec3) -> DVec3 {
        // The roll eases through half a turn as w goes from 1 to -1.
        let w = 1.0 - x * x * (6.0 - 4.0 * x);
        let ([a, b, c, d], square) = (HALF_TURN, w * w);
        let cosine = w * (a + square * b) + w * (square * square) * (c + square * d);
        let (normal, sine) = (self.normal * side, (1.0 - square) * velocity.length());
        up * (1.0 - side * side) + normal * sine + normal.cross(velocity) * cosine
    }

    /// The distances at which each starts and ends.
    pub fn ends(&self) -> impl Iterator<Item = f64> {
        self.all.iter().rev().skip(1).flat_map(|bridge| bridge.ends)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.firsts)
    }
}

/// The level axis and the upright one.
#[derive(Clone, Copy)]
struct Plane {
    run: usize,
    rise: usize,
}

impl Plane {
    /// How far one of a cell's terms is from each of the two lines that have the limiting slope.
    fn margins(self, cell: &Cell, power: usize) -> DVec2 {
        let rise = cell.coefficient(power, self.rise);
        LIMIT * cell.coefficient(power, self.run) + dvec2(rise, -rise)
    }

    /// The first cell from `start` on that may leave `sector`.
    fn first_outside(self, sector: Option<Sector>, cells: &[Cell], start: usize) -> Option<usize> {
        let Some(sector) = sector else { return (start < cells.len()).then_some(start) };
        let (along, across) = match sector[0] == sector[1] {
            true => ((self.run, LIMIT), (self.rise, 1.0)),
            false => ((self.rise, 1.0), (self.run, LIMIT)),
        };
        let ratio = if sector[0] { along.1 } else { -along.1 } / across.1;
        dispatch!(simd => {
            for (index, cell) in cells.iter().enumerate().skip(start) {
                let aside = controls_in_lanes(simd, cell, across.0).abs();
                if aside.simd_ge(controls_in_lanes(simd, cell, along.0) * ratio).any_true() {
                    return Some(index);
                }
            }
            None
        })
    }
}

/// Whether `next` goes back the way that the `earlier` cells arrive.
#[cold]
fn reverses(earlier: &[Cell], next: &Cell) -> bool {
    let last = earlier.iter().rfind(|cell| cell.width > 0.0);
    last.is_some_and(|last| last.velocity(1.0).dot(next.term(1)) < -0.999 * next.width)
}

fn sector(margins: DVec2) -> Sector {
    [margins.x > 0.0, margins.y > 0.0]
}

/// Calls `enter` with the u at which each sector starts, in order and perhaps with repeats.
/// `margins` are those of a cell's terms, and `hull` those of its velocity between two values of u.
fn search(
    margins: &[DVec2; 8],
    mut hull: [DVec2; 7],
    [from, to]: [f64; 2],
    enter: &mut dyn FnMut(f64, Sector),
) {
    // A polynomial changes sign no more often than its control points do.
    let changes = |side: usize| {
        (1..7).filter(|&k| sector(hull[k - 1])[side] != sector(hull[k])[side]).count()
    };
    let (changes, [first, last]) = ([changes(0), changes(1)], [hull[0], hull[6]]);
    if changes[0] + changes[1] > 1 && to - from > NARROWEST {
        let middle = 0.5 * (from + to);
        search(margins, halve(&mut hull), [from, middle], enter);
        return search(margins, hull, [middle, to], enter);
    }
    enter(from, sector(first));
    if changes[0] + changes[1] == 1 {
        let side = changes[1];
        let guess = from + (to - from) * (first[side] / (first[side] - last[side]));
        let (below, above) = if first[side] > 0.0 { (to, from) } else { (from, to) };
        let margin = |u: f64| {
            let terms = (1..8).rev().map(|power| margins[power][side] * power as f64);
            terms.fold((0.0, 0.0), |(value, slope), term| (value * u + term, slope * u + value))
        };
        enter(root(below, above, guess, margin), sector(last));
    }
}

/// Collects the bridges, from the sectors that a path passes through.
#[derive(Default)]
struct Walk {
    sector: Option<Sector>,
    /// Which way the first level stretch runs, and the latest.
    sides: Option<[bool; 2]>,
    bridges: Vec<Bridge>,
}

impl Walk {
    fn enter(&mut self, distance: f64, sector @ [side, other]: Sector) {
        let was_steep = self.sector.replace(sector).is_some_and(|[side, other]| side != other);
        if side == other {
            self.sides = Some([self.sides.map_or(side, |[first, _]| first), side]);
            if let Some(bridge) = self.bridges.last_mut().filter(|_| was_steep) {
                (bridge.ends[1], bridge.sides[1]) = (distance, side);
            }
        } else if !was_steep {
            let sides = [self.sides.is_some_and(|[_, latest]| latest); 2];
            self.bridges.push(Bridge { ends: [distance; 2], origin: distance, rate: 0.0, sides });
        }
    }

    /// A bridge at an end of the path goes on over a seam, or else has no roll.
    fn finish(mut self, planner: &Planner) -> Option<Vec<Bridge>> {
        let ([first, last], length) = (self.sides?, planner.table.length());
        let (mut before, mut after) = (None, None);
        if let Some(bridge) = self.bridges.last_mut().filter(|_| self.sector != Some([last; 2])) {
            (bridge.ends[1], before) = (length, Some(length - bridge.ends[0]));
        }
        if let Some(bridge) = self.bridges.first_mut().filter(|bridge| bridge.ends[0] == 0.0) {
            (bridge.sides[0], after) = (first, Some(bridge.ends[1]));
        }
        let loops = before.or(after).is_some() && planner.loops();
        if loops && reverses(planner.table.cells(), planner.solid_cells().next()?.1) {
            return None;
        }
        for bridge in &mut self.bridges {
            let [mut from, mut to] = bridge.ends;
            if loops && from == 0.0 {
                (from, bridge.sides[0]) = (-before.unwrap_or(0.0), last);
            } else if loops && to == length {
                (to, bridge.sides[1]) = (length + after.unwrap_or(0.0), first);
            }
            let rolls = bridge.sides[0] != bridge.sides[1];
            (bridge.origin, bridge.rate) = (from, if rolls { 1.0 / (to - from) } else { 0.0 });
        }
        Some(self.bridges)
    }
}
