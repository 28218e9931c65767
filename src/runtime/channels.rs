//! Channels and stored markers, by distance.

use super::{Path, each_distance};
use crate::curve::{Anchor, Curve, Interpolation};
use crate::error::{Result, error};
use crate::numeric::{greater, held, lesser};
use crate::runtime::table::{Index, Table};
use crate::strided::Strided;

impl Path {
    /// The distances of the curve's markers, which never descend.
    #[inline]
    pub fn markers(&self) -> &[f64] {
        &self.channels.markers
    }

    /// The value at `distance` of one of the curve's channels. It fails only if there is no such
    /// channel.
    ///
    /// An open path holds the first and last values beyond their keys. A closed one runs from its
    /// last key across the seam to its first.
    #[inline]
    pub fn channel(&self, channel: usize, distance: f64) -> Result<f64> {
        Ok(self.ramps(channel)?.value(self.table.within(distance)))
    }

    /// [`Self::channel`] at each distance. Bad items are as in [`Self::positions`].
    pub fn channel_values<'a>(
        &self,
        channel: usize,
        distances: &[f64],
        out: impl Into<Strided<'a, f64>>,
    ) -> Result<()> {
        let ramps = self.ramps(channel)?;
        each_distance(distances, out.into(), |distance| ramps.value(self.table.within(distance)))
    }

    #[inline]
    pub(crate) fn ramps(&self, channel: usize) -> Result<&Ramps> {
        let all = &self.channels.ramps;
        all.get(channel).ok_or_else(|| no_such_channel(channel, all.len()))
    }
}

#[cold]
pub(crate) fn no_such_channel(channel: usize, count: usize) -> crate::Error {
    error!(InvalidArgument, "channel is {channel}, but the curve's count of channels is {count}")
}

/// A curve's channels and markers, placed by distance.
#[derive(Clone, Debug)]
pub(crate) struct Channels {
    ramps: Box<[Ramps]>,
    markers: Box<[f64]>,
}

impl Channels {
    pub fn new(curve: &Curve, table: &Table) -> Result<Self> {
        let annotations = curve.annotations();
        Ok(Self {
            ramps: (0..annotations.channels.len())
                .map(|one| Ramps::new(one, curve, table))
                .collect(),
            markers: distances_at(&annotations.markers, curve, table).into(),
        })
    }

    pub fn heap_bytes(&self) -> usize {
        let bytes =
            |one: &Ramps| size_of::<Ramps>() + size_of_val(&*one.ramps) + one.index.heap_bytes();
        size_of_val(&*self.markers) + self.ramps.iter().map(bytes).sum::<usize>()
    }
}

/// The distance at each t, kept in order in spite of rounding.
fn distances_at(parameters: &[f64], curve: &Curve, table: &Table) -> Vec<f64> {
    let mut last = 0.0;
    let next = |&t: &f64| {
        last = greater(table.distance(curve, t), last);
        last
    };
    parameters.iter().map(next).collect()
}

/// A channel from one key to the next. It only rises or only falls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    start: f64,
    /// One over the distance between the keys, or zero if the value holds.
    rate: f64,
    values: [f64; 2],
    /// The slope at each end as a multiple of the mean slope, less one.
    excess: [f64; 2],
}

impl Ramp {
    fn level(value: f64) -> Self {
        Self { start: 0.0, rate: 0.0, values: [value; 2], excess: [0.0; 2] }
    }

    #[inline(always)]
    pub fn value(&self, distance: f64) -> f64 {
        let ([from, to], u) = (self.values, (distance - self.start) * self.rate);
        let share = u + bulge(u, self.excess);
        held(from + share * (to - from), lesser(from, to), greater(from, to))
    }
}

/// One channel, from distance 0 to the length.
#[derive(Clone, Debug)]
pub(crate) struct Ramps {
    index: Index,
    /// One for each of the index's starts. The last has no width.
    ramps: Box<[Ramp]>,
}

impl Ramps {
    fn new(number: usize, curve: &Curve, table: &Table) -> Self {
        let interpolation = curve.annotations().channels[number].interpolation;
        let (keys, length) = (placed_keys(number, curve, table), table.length());
        let step = |key: usize| {
            let (from, to) = (keys.get(key)?, keys.get(key + 1)?);
            Some([to.distance - from.distance, to.value - from.value])
        };
        let excess = |key: usize| match (keys[key].excess, interpolation, step(key)) {
            (Some(inherited), ..) => inherited,
            (None, Interpolation::Smooth, Some(own)) => {
                smooth_excess(key.checked_sub(1).and_then(step), own, step(key + 1))
            }
            _ => [0.0; 2],
        };
        let (mut starts, mut ramps) = (vec![0.0], vec![Ramp::level(keys[0].value)]);
        let reached = keys.iter().enumerate().filter(|(_, key)| key.distance <= length);
        for (key, &Key { distance: start, value, .. }) in reached {
            let blends = |next: &&Key| {
                interpolation != Interpolation::Step && next.distance - start >= f64::MIN_POSITIVE
            };
            if start <= 0.0 {
                ramps.clear();
            } else {
                starts.push(start);
            }
            ramps.push(keys.get(key + 1).filter(blends).map_or(Ramp::level(value), |next| Ramp {
                start,
                rate: 1.0 / (next.distance - start),
                values: [value, next.value],
                excess: excess(key),
            }));
        }
        starts.push(length);
        ramps.push(ramps[ramps.len() - 1]);
        Self { index: Index::new(starts), ramps: ramps.into() }
    }

    /// `distance` is in 0..=length.
    #[inline(always)]
    pub fn value(&self, distance: f64) -> f64 {
        let distance = if self.index.covers(distance) { distance } else { 0.0 };
        let (ramp, _) = self.index.find(distance);
        self.ramps[ramp].value(distance)
    }

    /// The [`Ramp::excess`] of a part of the ramp at `distance`, which is in 0..=length. The part's
    /// ends are at these `offsets` from there, in either order.
    pub fn excess_around(&self, distance: f64, offsets: [f64; 2]) -> [f64; 2] {
        let Ramp { start, rate, excess, .. } = self.ramps[self.index.find(distance).0];
        let [from, to] = offsets.map(|offset| held((distance + offset - start) * rate, 0.0, 1.0));
        let rise = to - from + bulge(to, excess) - bulge(from, excess);
        // No part of a cubic that only rises is over four times as steep at an end as its mean.
        let multiple = |excess: f64| if rise == 0.0 { 0.0 } else { held(excess / rise, -1.0, 3.0) };
        excess_between(from, to, excess).map(multiple)
    }

    /// Each ramp that covers any distance, with where it starts and ends.
    pub fn stretches(&self) -> impl Iterator<Item = (f64, f64, &Ramp)> {
        let stretches = self.index.starts().windows(2).zip(&self.ramps);
        stretches.map(|(ends, ramp)| (ends[0], ends[1], ramp)).filter(|(from, to, _)| from < to)
    }
}

#[derive(Clone, Copy)]
struct Key {
    distance: f64,
    value: f64,
    /// That of the ramp after it, if it is inherited.
    excess: Option<[f64; 2]>,
}

/// One channel's keys. A closed path also gets those of the laps before and after that
/// bear on this one.
fn placed_keys(number: usize, curve: &Curve, table: &Table) -> Vec<Key> {
    let (channel, length) = (&curve.annotations().channels[number], table.length());
    let distances = match channel.anchor {
        Anchor::Knots => {
            table.first_cells().iter().map(|&cell| table.starts()[cell as usize]).collect()
        }
        Anchor::Distances if curve.is_closed() => {
            channel.keys.iter().map(|&key| held(key, 0.0, length)).collect()
        }
        Anchor::Distances => channel.keys.clone(),
        Anchor::Parameters => distances_at(&channel.keys, curve, table),
    };
    let slopes = curve.inherited().slopes(number);
    let key = |(index, (distance, &value))| Key {
        distance,
        value,
        excess: slopes.get::<usize>(index).copied(),
    };
    let mut keys: Vec<_> =
        distances.into_iter().zip(&channel.values).enumerate().map(key).collect();
    // A repeated key is no jump, and must not flatten the slope there.
    let merge = |next: &mut Key, kept: &mut Key| {
        let repeats = (next.distance, next.value) == (kept.distance, kept.value);
        if repeats {
            kept.excess = next.excess;
        }
        repeats
    };
    keys.dedup_by(merge);
    if curve.is_closed() {
        let lap =
            |shift: f64| keys.iter().map(move |&key| Key { distance: key.distance + shift, ..key });
        let before = lap(-length).skip(keys.len().saturating_sub(3));
        keys = before.chain(lap(0.0)).chain(lap(length).take(3)).collect();
        keys.dedup_by(merge);
    }
    keys
}

/// What a cubic adds to the straight line between its ends, at the share `u` of the way. `excess` is
/// its slope at each end less that line's.
#[inline(always)]
pub(crate) fn bulge(u: f64, excess: [f64; 2]) -> f64 {
    let rest = 1.0 - u;
    u * rest * (rest * excess[0] - u * excess[1])
}

/// The derivative of [`bulge`] by u.
pub(crate) fn bulge_slope(u: f64, excess: [f64; 2]) -> f64 {
    (1.0 - u) * (1.0 - 3.0 * u) * excess[0] + u * (3.0 * u - 2.0) * excess[1]
}

/// The `excess` of the part of a cubic between two shares, in either order, by that part's own share.
pub(crate) fn excess_between(from: f64, to: f64, excess: [f64; 2]) -> [f64; 2] {
    let mean = bulge(to, excess) - bulge(from, excess);
    [from, to].map(|u| bulge_slope(u, excess) * (to - from) - mean)
}

/// The slope at each end of a smooth ramp as a multiple of its mean slope, less one. It and its
/// neighbours are each a length and a change of value. It levels off where it has no neighbour.
pub(crate) fn smooth_excess(
    before: Option<[f64; 2]>,
    own: [f64; 2],
    after: Option<[f64; 2]>,
) -> [f64; 2] {
    let slopes =
        |[x, y]: [f64; 2], next: [f64; 2]| monotone_slopes([(-x, -y), (0.0, 0.0), next.into()]);
    let leaving = before.map_or(0.0, |before| slopes(before, own)[1]);
    let arriving = after.map_or(0.0, |after| slopes(own, after)[0]);
    [leaving - 1.0, arriving - 1.0]
}

/// The slope at the middle of three (x, y) keys, as multiples of the mean slopes before and after
/// it. Both are in 0..=3, which keeps a cubic from overshooting (Fritsch and Butland, 1984).
pub(crate) fn monotone_slopes([before, key, after]: [(f64, f64); 3]) -> [f64; 2] {
    let (first, second) = (key.0 - before.0, after.0 - key.0);
    let ratio = (key.1 - before.1) / (after.1 - key.1) * (second / first);
    if !(ratio > 0.0 && ratio.is_finite()) {
        return [0.0; 2];
    }
    let weight = (1.0 + second / (first + second)) / 3.0;
    [1.0 / (weight + (1.0 - weight) * ratio), 1.0 / (weight / ratio + (1.0 - weight))]
}
