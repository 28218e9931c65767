//! Carries frames, rolls, channels and markers from parents to a derived path.

use glam::DVec3;

use super::map::Leg;
use crate::curve::{Anchor, Annotations, Channel, Interpolation};
use crate::error::Result;
use crate::math::{greater, held, lesser};
use crate::path::{BakeOptions, FrameMode, Path};

/// `bare` with all that its parents carry.
pub(super) fn dress(bare: Path, parents: &[&Path]) -> Result<Path> {
    let carried = || parents.iter().map(|parent| parent.curve().annotations());
    let upright = parents
        .iter()
        .all(|parent| parent.options().frame_mode_for(parent.curve()) == FrameMode::Upright);
    let is_bare = |Annotations { ups, rolls, markers, channels }: &Annotations| {
        ups.len() + rolls.len() + markers.len() + channels.len() == 0
    };
    if upright && carried().all(is_bare) {
        return Ok(bare);
    }
    let rolled = carried().any(|carried| !carried.rolls.is_empty());
    let shared = carried().map(|carried| carried.channels.len()).min().unwrap_or(0);
    let channels = parents[0].curve().annotations().channels[..shared].iter().map(|channel| {
        let interpolation = channel.interpolation;
        Channel { anchor: Anchor::Parameters, interpolation, ..Channel::default() }
    });
    let mut annotations = Annotations { channels: channels.collect(), ..Annotations::default() };

    let links = &bare.linked()?.links;
    for (index, &parent) in parents.iter().enumerate() {
        let leg = Leg::new(links, index);
        let wraps = bare.is_closed() && parent.is_closed() && parents.len() == 1;
        let stretch = Stretch { parent, from: leg.from, to: leg.to, wraps };
        let place = |distance: f64, keys: &mut Vec<f64>| {
            let t = parameter_at(&bare, &leg, distance);
            keys.push(greater(t, keys.last().copied().unwrap_or(0.0)));
        };
        let markers = parent.markers();
        for (distance, _) in stretch.select(markers, &|marker| markers[marker]) {
            place(distance, &mut annotations.markers);
        }
        for (number, channel) in annotations.channels.iter_mut().enumerate() {
            for (distance, value) in stretch.keys(number)? {
                place(distance, &mut channel.keys);
                channel.values.push(value);
            }
        }
        if rolled || !upright {
            let ends = !bare.is_closed() && index + 1 == parents.len();
            let starts = links[leg.segments.clone()].iter().map(|link| (link.from, link.to));
            for (distance, towards) in starts.chain(ends.then_some((leg.to, leg.from))) {
                let (up, roll) = stretch.orientation(distance, towards);
                annotations.ups.extend((!upright).then_some(up));
                annotations.rolls.extend(rolled.then_some(roll));
            }
        }
    }
    let frame_mode = if upright { FrameMode::Upright } else { FrameMode::Authored };
    let options = BakeOptions { frame_mode, ..*bare.options() };
    Path::assemble(bare.curve().with_annotations(annotations)?, options, bare.table().clone())
}

/// The derived path's t at a distance along one of its parents.
fn parameter_at(path: &Path, leg: &Leg, distance: f64) -> f64 {
    let (index, u) = leg.locate(distance);
    if leg.links[index].by_parameter == 1 || u == 0.0 || u == 1.0 {
        return index as f64 + u;
    }
    let [start, end] = path.segment_ends(index);
    path.parameter(lesser(start + u * (end - start), end))
}

/// Part of a parent, in either direction. Its distances may run on past a seam.
pub(super) struct Stretch<'a> {
    pub parent: &'a Path,
    pub from: f64,
    pub to: f64,
    /// Whether it is one lap of a closed path that stays closed, so that its end is its start.
    pub wraps: bool,
}

impl Stretch<'_> {
    /// The (distance, value) pairs that it passes, in the order that it does. `distance` gives that
    /// of each value's index, and never descends, so a short slice need not look at them all.
    fn select(&self, values: &[f64], distance: &dyn Fn(usize) -> f64) -> Vec<(f64, f64)> {
        let (low, high) = (lesser(self.from, self.to), greater(self.from, self.to));
        let length = self.parent.length();
        let laps: &[f64] = if high > length { &[0.0, length] } else { &[0.0] };
        let mut passed = Vec::new();
        for lap in laps {
            let (mut first, mut end) = (0, values.len());
            while first < end {
                let middle = first.midpoint(end);
                if lap + distance(middle) < low { first = middle + 1 } else { end = middle }
            }
            let pairs = (first..values.len()).map(|index| (lap + distance(index), values[index]));
            passed.extend(pairs.take_while(|&(distance, _)| distance <= high));
        }
        if self.to < self.from {
            passed.reverse();
        }
        passed
    }

    /// The distances and values that give one of the parent's channels over this stretch.
    pub fn keys(&self, number: usize) -> Result<Vec<(f64, f64)>> {
        let (parent, channel) = (self.parent, &self.parent.curve().annotations().channels[number]);
        let distance = |key: usize| match channel.anchor {
            Anchor::Knots => parent.distance(key as f64),
            Anchor::Parameters => parent.distance(channel.keys[key]),
            Anchor::Distances if parent.is_closed() => {
                held(channel.keys[key], 0.0, parent.length())
            }
            Anchor::Distances => channel.keys[key],
        };
        let mut keys = self.select(&channel.values, &distance);
        let steps = channel.interpolation == Interpolation::Step;
        if steps || !self.wraps || keys.is_empty() {
            if keys.first().is_none_or(|key| key.0 != self.from) {
                keys.insert(0, (self.from, parent.channel(number, self.from)?));
            }
            if keys.last().is_none_or(|key| key.0 != self.to) {
                keys.push((self.to, parent.channel(number, self.to)?));
            }
        }
        if steps && self.to < self.from {
            // Backwards, what holds after a key is what held before it.
            for key in 1..keys.len() {
                keys[key - 1].1 = parent.channel(number, 0.5 * (keys[key - 1].0 + keys[key].0))?;
            }
        }
        Ok(keys)
    }

    /// The up vector before any roll, and the roll, on the side of `distance` that faces `towards`.
    fn orientation(&self, distance: f64, towards: f64) -> (DVec3, f64) {
        let inside =
            if towards < distance && distance > 0.0 { distance.next_down() } else { distance };
        let (frame, rolls) =
            (self.parent.any_frame(inside), &self.parent.curve().annotations().rolls);
        let (index, t) = self.parent.curve().locate(self.parent.parameter(inside));
        let roll = match rolls.len() {
            0 => 0.0,
            count => rolls[index] + t * (rolls[(index + 1) % count] - rolls[index]),
        };
        let (sine, cosine) = libm::sincos(roll);
        let up = frame.up * cosine - frame.forward.cross(frame.up) * sine;
        (up, if self.to < self.from { -roll } else { roll })
    }
}
