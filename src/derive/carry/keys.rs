//! The markers and channel keys that a stretch of a parent passes.

use crate::curve::{Anchor, Interpolation};
use crate::error::Result;
use crate::memory::{Collect, List};
use crate::numeric::{greater, held, lesser};
use crate::runtime::Path;

/// Part of a parent, in either direction. Its distances may run on past a seam.
pub(in crate::derive) struct Stretch<'a> {
    pub parent: &'a Path,
    pub from: f64,
    pub to: f64,
    /// Whether it goes round a closed path and stays closed. It then takes in the whole lap, even if
    /// a lane was trimmed at its seam.
    pub wraps: bool,
}

impl Stretch<'_> {
    /// The distances of the markers that it passes, in the order that it does.
    pub fn markers(&self) -> Result<impl Iterator<Item = f64>> {
        let markers = self.parent.markers();
        Ok(self
            .select(markers, &|marker| markers[marker])?
            .into_iter()
            .map(|(distance, _)| distance))
    }

    /// The (distance, value) pairs that it passes, in the order that it does. `distance` gives that
    /// of each value's index, and never descends, so a short slice need not look at them all.
    fn select(&self, values: &[f64], distance: &dyn Fn(usize) -> f64) -> Result<List<(f64, f64)>> {
        let (low, length) = (lesser(self.from, self.to), self.parent.length());
        let high = if self.wraps { low + length } else { greater(self.from, self.to) };
        // A lap that starts just past the seam may round to ending on it.
        let laps: &[f64] = if self.wraps || high > length { &[0.0, length] } else { &[0.0] };
        let mut passed = List::new();
        for lap in laps {
            let (mut first, mut end) = (0, values.len());
            while first < end {
                let middle = first.midpoint(end);
                if lap + distance(middle) < low { first = middle + 1 } else { end = middle }
            }
            let pairs = (first..values.len()).map(|index| (lap + distance(index), values[index]));
            passed.extend(pairs.take_while(|&(distance, _)| distance <= high))?;
        }
        if self.wraps {
            // One at the very start would otherwise come round again at the end.
            passed.truncate(values.len());
        }
        if self.to < self.from {
            passed.reverse();
        }
        Ok(passed)
    }

    /// The distances and values that give one of the parent's channels over this stretch, when
    /// they are read with `interpolation`.
    pub fn keys(&self, number: usize, interpolation: Interpolation) -> Result<List<(f64, f64)>> {
        let (parent, channel) = (self.parent, self.parent.curve().channel(number)?);
        let distance = |key: usize| match channel.anchor {
            Anchor::Knots => parent.distance(key as f64),
            Anchor::Parameters => parent.distance(channel.keys[key]),
            Anchor::Distances if parent.is_closed() => {
                held(channel.keys[key], 0.0, parent.length())
            }
            Anchor::Distances => channel.keys[key],
        };
        // A lap ends on the value before any jump at the seam.
        let value = |at: f64| {
            let ends_lap =
                parent.is_closed() && at == parent.length() && at == greater(self.from, self.to);
            parent.channel(number, if ends_lap { at.next_down() } else { at })
        };
        let mut keys = self.select(channel.values, &distance)?;
        let steps = channel.interpolation == Interpolation::Step;
        if steps || !self.wraps || keys.is_empty() {
            if keys.first().is_none_or(|key| key.0 != self.from) {
                keys.insert(0, (self.from, value(self.from)?))?;
            }
            // A key may lie beyond the end, in what a closed lane leaves out at its seam.
            let is_short =
                |key: &(f64, f64)| (self.to - key.0) * (self.to - self.from).signum() > 0.0;
            if keys.last().is_none_or(is_short) {
                keys.push((self.to, value(self.to)?))?;
            }
        }
        if steps && !self.wraps && parent.is_closed() && self.to == parent.length() {
            // A step at the very end of a lap never takes effect in the parent.
            let held_value = value(self.to)?;
            keys.iter_mut().filter(|key| key.0 == self.to).for_each(|key| key.1 = held_value);
        }
        if steps && self.to < self.from {
            // Backwards, what holds after a key is what held before it.
            for key in 1..keys.len() {
                keys[key - 1].1 = parent.channel(number, 0.5 * (keys[key - 1].0 + keys[key].0))?;
            }
        }
        if steps && interpolation != Interpolation::Step {
            let doubled = keys.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1)]);
            keys = doubled.chain(keys.last().copied()).collect_list()?;
        }
        Ok(keys)
    }

    /// The slopes that give those keys the shape of
    /// the parent's channel. Only a smooth channel needs any.
    pub fn slopes(
        &self,
        number: usize,
        interpolation: Interpolation,
        keys: &[(f64, f64)],
    ) -> Result<List<[f64; 2]>> {
        if interpolation != Interpolation::Smooth {
            return Ok(List::new());
        }
        let ramps = self.parent.ramps(number)?;
        let between = |from: f64, to: f64| {
            let middle = 0.5 * (from + to);
            ramps.excess_around(self.parent.table().within(middle), [from - middle, to - middle])
        };
        let lap = self.parent.length().copysign(self.to - self.from);
        // The ramp after the last key crosses the seam, or else a bridge, where it levels off.
        let last =
            if self.wraps { between(keys[keys.len() - 1].0, keys[0].0 + lap) } else { [-1.0; 2] };
        Ok(keys
            .windows(2)
            .map(|pair| between(pair[0].0, pair[1].0))
            .chain([last])
            .collect_list()?)
    }
}
