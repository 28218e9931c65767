//! Carries frames and rolls from parents to a derived path.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::bake::frames::{ExactFrames, Place, segment_rolls};
use crate::curve::{FramePiece, Link, Side, Twist};
use crate::derive::map::{Leg, parameter_at};
use crate::error::Result;
use crate::memory::{Collect, List};
use crate::numeric::{greater, held, lesser};
use crate::runtime::{Attitude, FrameMode, Path};

/// A piece that takes less of a segment's t than this at an end is the rounding of a cut.
const SLIVER: f64 = 1e-6;
/// The share of a link over which a lane's pace beside its parent is measured.
const PROBE: f64 = 1e-3;

/// A derived curve's ups, rolls and [`Inherited`](crate::curve::Inherited) frames.
#[derive(Default)]
pub(super) struct CarriedFrames {
    /// The mode that reads them.
    pub mode: FrameMode,
    pub ups: List<DVec3>,
    pub rolls: List<f64>,
    pub pieces: List<FramePiece>,
    pub upright: Option<DVec3>,
    pub twists: List<Twist>,
}

pub(super) fn carry(bare: &Path, parents: &[&Path]) -> Result<CarriedFrames> {
    let up = bare.world_up().0;
    let upright = parents.iter().all(|parent| {
        parent.options().frame_mode_for(parent.curve()) == FrameMode::Upright
            && parent.world_up().0 == up
    });
    let mode = if upright { FrameMode::Upright } else { FrameMode::Authored };
    let mut carried = CarriedFrames { mode, ..Default::default() };
    let rolled = parents.iter().any(|parent| !parent.curve().rolls().is_empty());
    if upright && !rolled && parents.iter().all(|parent| parent.world_up().1) {
        return Ok(carried);
    }
    let links = bare.linked()?.links;
    for (index, &parent) in parents.iter().enumerate() {
        let (curve, options, table) = (parent.curve(), &parent.options(), parent.table());
        let frames = ExactFrames::new(curve, options, table)?;
        let rolls = segment_rolls(curve, options.blend, table)?;
        let leg = Leg::new(links, index);
        for segment in leg.segments.clone() {
            let source = Source::new(bare, &leg, segment, parent);
            let roll = rolls.get(source.index).copied().unwrap_or_default();
            source.add_pieces(&frames, roll, &mut carried.pieces)?;
            if rolled {
                carried.twists.push(source.twist(roll, source.segment_ends, source.ends))?;
            }
        }
    }
    if rolled {
        bridge_rolls(bare, links, &mut carried.twists);
        let last = carried.twists.last().filter(|_| !bare.is_closed());
        let starts = carried.twists.iter().map(|roll| roll.start);
        carried.rolls = starts.chain(last.map(|roll| roll.start + roll.change)).collect_list()?;
    }
    let follows_from_rule = |piece: &FramePiece| {
        let is_copy = links[piece.segment as usize].by_parameter == 0;
        is_copy && piece.vertical == up && piece.twist == Twist::default()
    };
    if !upright {
        carried.ups = ups_at_knots(&carried.pieces, bare.curve().knot_count(), up)?;
    } else if carried.pieces.iter().all(follows_from_rule)
        && parents.iter().all(|parent| parent.curve().inherited().frames.is_empty())
    {
        carried.pieces.clear();
    } else {
        carried.upright = Some(up);
    }
    Ok(carried)
}

/// The part of a parent's segment that one derived segment stands for.
struct Source<'a> {
    bare: &'a Path,
    /// The derived segment.
    segment: usize,
    /// Whether that is fitted, as a lane's is, and not an exact copy.
    fitted: bool,
    /// The parent's segment, and its two ends.
    index: usize,
    segment_ends: [Place; 2],
    /// Where the derived segment starts and ends in it.
    ends: [Place; 2],
    /// -1 if it runs against its parent, or else 1.
    sign: f64,
    /// The parent's distance for each unit of the derived segment's, at each end, over its mean.
    paces: [f64; 2],
}

impl<'a> Source<'a> {
    fn new(bare: &'a Path, leg: &Leg, segment: usize, parent: &Path) -> Self {
        let (link, table) = (&leg.links[segment], parent.table());
        let middle = 0.5 * (link.from + link.to);
        let lap = if parent.is_closed() && middle > table.length() { table.length() } else { 0.0 };
        let index = table.segment_at(middle - lap);
        let segment_ends @ [first, last] = Place::ends_of(table, index);
        // Adding the lap to the knots rounds them as it did the link's ends.
        let ends = [link.from, link.to].map(|distance| match distance {
            _ if distance <= lap + first.distance => first,
            _ if distance >= lap + last.distance => last,
            _ => {
                let t = parent.parameter(distance - lap) - index as f64;
                Place { t: held(t, 0.0, 1.0), distance: distance - lap }
            }
        });
        let fitted = link.by_parameter == 1 && link.from != link.to;
        let paces = if fitted { paces(bare, leg, segment) } else { [1.0; 2] };
        let sign = if leg.to < leg.from { -1.0 } else { 1.0 };
        Self { bare, segment, fitted, index, segment_ends, ends, sign, paces }
    }

    /// A twist over `extent` in the parent, as the derived curve has it between two places.
    fn twist(&self, twist: Twist, extent: [Place; 2], places: [Place; 2]) -> Twist {
        let part = twist.between(places.map(|place| place.shares(extent))).signed(self.sign);
        if self.fitted && places == self.ends { part.with_scaled_slopes(self.paces) } else { part }
    }

    /// Adds a piece for each of the parent's stretches. `roll` is that of the parent's segment.
    fn add_pieces(
        &self,
        frames: &ExactFrames,
        roll: Twist,
        pieces: &mut List<FramePiece>,
    ) -> Result<()> {
        let [start, end] = self.ends;
        if start.t == end.t {
            return Ok(());
        }
        let first = pieces.len();
        for stretch in
            frames.stretches_in(self.index, lesser(start.t, end.t), greater(start.t, end.t))
        {
            let [entry, exit] =
                if start.t < end.t { stretch.ends } else { [stretch.ends[1], stretch.ends[0]] };
            let [from, to] = [entry, exit].map(|place| match place.shares(self.ends).t {
                t if t < SLIVER => 0.0,
                t if t > 1.0 - SLIVER => 1.0,
                t => t,
            });
            if from >= to {
                continue;
            }
            let places =
                [if from == 0.0 { start } else { entry }, if to == 1.0 { end } else { exit }];
            let up = |place: Place, t: f64, side: Side| {
                let angle = roll.at(place.shares(self.segment_ends));
                self.up(frames.unrolled(stretch, place), angle, t, side)
            };
            pieces.push(FramePiece {
                segment: self.segment as u64,
                from,
                to,
                ups: [up(places[0], from, Side::Leaving), up(places[1], to, Side::Arriving)],
                vertical: stretch.vertical().unwrap_or_default(),
                twist: Twist { start: 0.0, ..self.twist(stretch.twist, stretch.ends, places) },
            })?;
        }
        if end.t < start.t {
            pieces[first..].reverse();
        }
        Ok(())
    }

    /// The up before its roll at the derived segment's t, given the parent's attitude and roll. A
    /// lane has its own tangent, and it is the rolled up that it must come nearest to.
    fn up(&self, parent: Attitude, roll: f64, t: f64, side: Side) -> DVec3 {
        let tangent = || self.bare.curve().segment(self.segment).direction(t, side);
        self.fitted.then(tangent).flatten().map_or(parent.up, |tangent| {
            Attitude::new(tangent, parent.rolled(roll).up).rolled(-self.sign * roll).up
        })
    }
}

/// [`Source::paces`] of a fitted segment. They are held to what keeps a cubic from overshooting.
fn paces(bare: &Path, leg: &Leg, segment: usize) -> [f64; 2] {
    let (link, [start, end]) = (&leg.links[segment], bare.segment_ends(segment));
    let distance = |share: f64| {
        let t = parameter_at(bare, leg, link.from + share * (link.to - link.from));
        bare.table().distance_in(bare.curve(), segment, held(t - segment as f64, 0.0, 1.0))
    };
    let covered = [distance(PROBE) - start, end - distance(1.0 - PROBE)];
    covered.map(|covered| held(PROBE * (end - start) / covered, 0.0, 3.0))
}

/// Where segments stand for one place, as a bridge or a round join does, blends the roll across them
/// the short way round.
fn bridge_rolls(bare: &Path, links: &[Link], rolls: &mut [Twist]) {
    let (count, is_bridge) = (links.len(), |link: &Link| link.from == link.to);
    let mut first = 0;
    for run in links.chunk_by(|a, b| is_bridge(a) == is_bridge(b)) {
        let end = first + run.len();
        if is_bridge(&run[0]) && (bare.is_closed() || first > 0 && end < count) {
            let (before, after) = (rolls[(first + count - 1) % count], rolls[end % count]);
            let start = before.start + before.change;
            let whole = Twist { start, ..Twist::even(libm::remainder(after.start - start, TAU)) };
            let extent =
                [Place::ends_of(bare.table(), first)[0], Place::ends_of(bare.table(), end - 1)[1]];
            for (segment, roll) in (first..).zip(&mut rolls[first..end]) {
                *roll = whole
                    .between(Place::ends_of(bare.table(), segment).map(|end| end.shares(extent)));
            }
        }
        first = end;
    }
}

/// The up on leaving each knot, or else the last before it. `fallback` is for a curve of no length.
fn ups_at_knots(pieces: &[FramePiece], knots: usize, fallback: DVec3) -> Result<List<DVec3>> {
    let up = |knot: usize| {
        let next = pieces.partition_point(|piece| piece.segment < knot as u64);
        match pieces.get(next) {
            Some(piece) if piece.segment == knot as u64 || next == 0 => piece.ups[0],
            _ => pieces[..next].last().map_or(fallback, |piece| piece.ups[1]),
        }
    };
    Ok((0..knots).map(up).collect_list()?)
}
