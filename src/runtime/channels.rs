//! Channels and stored markers, by distance.

use bytemuck::{Pod, Zeroable};

use super::{Path, each_distance};
use crate::block::Section;
use crate::curve::no_such_channel;
use crate::error::Result;
use crate::numeric::{greater, held, lesser};
use crate::runtime::table::Index;
use crate::strided::Strided;

impl Path {
    /// The distances of the curve's markers, which never descend.
    #[inline]
    pub fn markers(&self) -> &[f64] {
        self.table.block().items(Section::MarkerDistances)
    }

    /// The value at `distance` of one of the curve's channels. It fails only if there is no such
    /// channel.
    ///
    /// An open path holds the first and last values beyond their keys. A closed one runs from its
    /// last key across the seam to its first.
    #[inline]
    pub fn channel(&self, channel: usize, distance: f64) -> Result<f64> {
        match self.ramps_if_any(channel) {
            Some(ramps) => Ok(ramps.value(self.table.within(distance))),
            None => Err(no_such_channel(channel, self.curve().channel_count())),
        }
    }

    /// [`Self::channel`] at each distance. Bad items are as in [`Self::positions`].
    pub fn channel_values<'a>(
        &self,
        channel: usize,
        distances: &[f64],
        out: impl Into<Strided<'a, f64>>,
    ) -> Result<()> {
        let ramps = self.ramps(channel)?;
        each_distance(distances, out.into(), |_, distance| ramps.value(self.table.within(distance)))
    }

    #[inline]
    pub(crate) fn ramps(&self, channel: usize) -> Result<Ramps<'_>> {
        self.ramps_if_any(channel)
            .ok_or_else(|| no_such_channel(channel, self.curve().channel_count()))
    }

    /// Unlike a result, which has room for a message, this can stay in registers.
    #[inline(always)]
    pub(crate) fn ramps_if_any(&self, channel: usize) -> Option<Ramps<'_>> {
        let block = self.table.block();
        let own: &RampChannel = block.items(Section::RampChannels).get(channel)?;
        let [starts, buckets] = Index::sizes(own.intervals as usize);
        let ramps = &block.items(Section::Ramps)[own.first_ramp as usize..][..starts - 1];
        let starts = &block.items(Section::RampStarts)[own.first_start as usize..][..starts];
        let buckets = &block.items(Section::RampBuckets)[own.first_bucket as usize..][..buckets];
        // SAFETY: baking filled them, and a saved block must hold what baking gives.
        let index = unsafe { Index::new(starts, buckets, own.buckets_per_unit, self.length()) };
        Some(Ramps { index, ramps })
    }
}

/// Where one channel lies in the sections of ramps.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RampChannel {
    pub intervals: u64,
    pub first_start: u64,
    pub first_bucket: u64,
    pub first_ramp: u64,
    pub buckets_per_unit: f64,
}

/// A channel from one key to the next. It only rises or only falls.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Ramp {
    pub start: f64,
    /// One over the distance between the keys, or zero if the value holds.
    pub rate: f64,
    pub values: [f64; 2],
    /// The slope at each end as a multiple of the mean slope, less one.
    pub excess: [f64; 2],
}

impl Ramp {
    pub fn level(value: f64) -> Self {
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
#[derive(Clone, Copy)]
pub(crate) struct Ramps<'a> {
    index: Index<'a>,
    /// One for each of the index's starts. The last has no width.
    ramps: &'a [Ramp],
}

impl<'a> Ramps<'a> {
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
    pub fn stretches(self) -> impl Iterator<Item = (f64, f64, &'a Ramp)> {
        let stretches = self.index.starts().windows(2).zip(self.ramps);
        stretches.map(|(ends, ramp)| (ends[0], ends[1], ramp)).filter(|(from, to, _)| from < to)
    }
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
