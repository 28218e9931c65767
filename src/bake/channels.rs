//! Places a curve's channels and markers by distance.

use bytemuck::cast_slice;

use crate::block::Section;
use crate::curve::{Anchor, ChannelRef, Interpolation};
use crate::error::Result;
use crate::memory::{Collect, List};
use crate::numeric::{greater, held};
use crate::runtime::channels::{Ramp, RampChannel, smooth_excess};
use crate::runtime::table::{Index, Table};

/// The content of [`Self::SECTIONS`].
#[derive(Default)]
pub(crate) struct PlacedChannels {
    markers: List<f64>,
    channels: List<RampChannel>,
    starts: List<f64>,
    buckets: List<u32>,
    ramps: List<Ramp>,
}

impl PlacedChannels {
    pub const SECTIONS: [Section; 5] = [
        Section::MarkerDistances,
        Section::RampChannels,
        Section::RampStarts,
        Section::RampBuckets,
        Section::Ramps,
    ];

    pub fn new(table: &Table) -> Result<Self> {
        let mut placed =
            Self { markers: distances_at(table.curve().markers(), table)?, ..Self::default() };
        table.curve().channels().try_for_each(|channel| placed.add(channel, table))?;
        Ok(placed)
    }

    pub fn bytes(&self) -> [&[u8]; 5] {
        [
            cast_slice(&self.markers),
            cast_slice(&self.channels),
            cast_slice(&self.starts),
            cast_slice(&self.buckets),
            cast_slice(&self.ramps),
        ]
    }

    fn add(&mut self, channel: ChannelRef, table: &Table) -> Result<()> {
        let interpolation = channel.interpolation;
        let (keys, length) = (placed_keys(channel, table)?, table.length());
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
        let Self { starts, buckets, ramps, .. } = self;
        let (first_start, first_bucket, first_ramp) = (starts.len(), buckets.len(), ramps.len());
        starts.push(0.0)?;
        ramps.push(Ramp::level(keys[0].value))?;
        let reached = keys.iter().enumerate().filter(|(_, key)| key.distance <= length);
        for (key, &Key { distance: start, value, .. }) in reached {
            let blends = |next: &&Key| {
                interpolation != Interpolation::Step && next.distance - start >= f64::MIN_POSITIVE
            };
            if start <= 0.0 {
                ramps.truncate(first_ramp);
            } else {
                starts.push(start)?;
            }
            ramps.push(keys.get(key + 1).filter(blends).map_or(Ramp::level(value), |next| {
                Ramp {
                    start,
                    rate: 1.0 / (next.distance - start),
                    values: [value, next.value],
                    excess: excess(key),
                }
            }))?;
        }
        let intervals = starts.len() - first_start;
        starts.extend([length, f64::INFINITY])?;
        ramps.push(ramps[ramps.len() - 1])?;
        buckets.resize(first_bucket + Index::sizes(intervals)[1], 0)?;
        Ok(self.channels.push(RampChannel {
            buckets_per_unit: Index::fill(&mut starts[first_start..], &mut buckets[first_bucket..]),
            intervals: intervals as u64,
            first_start: first_start as u64,
            first_bucket: first_bucket as u64,
            first_ramp: first_ramp as u64,
        })?)
    }
}

/// The distance at each t, kept in order in spite of rounding.
fn distances_at(parameters: &[f64], table: &Table) -> Result<List<f64>> {
    let (curve, mut last, mut built) = (table.curve(), 0.0, None);
    let next = |&t: &f64| {
        // Building a Catmull-Rom segment reads every repeat of its ends, so each is built only once.
        let (place, t) = curve.locate(t);
        built.take_if(|&mut (own, _)| own != place);
        let segment = || built.get_or_insert_with(|| (place, curve.segment(place))).1;
        last = greater(table.distance_on(place, t, segment), last);
        last
    };
    Ok(parameters.iter().map(next).collect_list()?)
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
fn placed_keys(channel: ChannelRef, table: &Table) -> Result<List<Key>> {
    let (curve, length) = (table.curve(), table.length());
    let distances = match channel.anchor {
        Anchor::Knots => (0..curve.knot_count())
            .map(|knot| table.starts()[table.first_cell(knot)])
            .collect_list()?,
        Anchor::Distances if curve.is_closed() => {
            channel.keys.iter().map(|&key| held(key, 0.0, length)).collect_list()?
        }
        Anchor::Distances => List::from_slice(channel.keys)?,
        Anchor::Parameters => distances_at(channel.keys, table)?,
    };
    let key = |(index, (distance, &value))| Key {
        distance,
        value,
        excess: channel.slopes.get::<usize>(index).copied(),
    };
    let mut keys = distances.into_iter().zip(channel.values).enumerate().map(key).collect_list()?;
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
        keys = before.chain(lap(0.0)).chain(lap(length).take(3)).collect_list()?;
        keys.dedup_by(merge);
    }
    Ok(keys)
}
