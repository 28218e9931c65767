//! All that a curve carries beside its geometry, borrowed from wherever it lies.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Curve;
use super::inherited::Inherited;
use crate::block::{Block, Section};
use crate::error::{
    Error, Item, Result, check_count, check_limit, check_numbers, check_points, ensure, error,
    numbered,
};
use crate::memory::{Collect, List};

/// The most channels on one curve.
pub const MAX_CHANNELS: usize = 256;
/// The most keys in one channel, and the most markers on one curve.
pub const MAX_KEYS: usize = 1 << 23;

/// Where a channel's values stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    /// One at each knot.
    #[default]
    Knots = 0,
    /// At distances along the path.
    Distances = 1,
    /// At values of t, which stay put when another part of the curve is edited.
    Parameters = 2,
}

/// How a channel is read between its keys, by distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// Along a straight line.
    #[default]
    Linear = 0,
    /// Each value holds until the next key.
    Step = 1,
    /// With a continuous slope, and never beyond the two keys.
    Smooth = 2,
}

numbered!(Anchor, "anchor", [Knots, Distances, Parameters]);
numbered!(Interpolation, "interpolation", [Linear, Step, Smooth]);

/// A [`Channel`](crate::Channel) whose arrays are borrowed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ChannelRef<'a> {
    /// What `keys` measure.
    pub anchor: Anchor,
    /// How values between keys are found.
    pub interpolation: Interpolation,
    /// Where each value stands. Empty for [`Anchor::Knots`].
    pub keys: &'a [f64],
    /// One for each key, or for each knot.
    pub values: &'a [f64],
    /// If the channel's shape is inherited: for the ramp after each key, the slope at each end as
    /// a multiple of the mean slope, less one.
    pub(crate) slopes: &'a [[f64; 2]],
}

/// A curve's annotations, and what it inherited from its parents.
#[derive(Debug, Default)]
pub(crate) struct Attachments<'a> {
    pub ups: &'a [DVec3],
    pub rolls: &'a [f64],
    pub markers: &'a [f64],
    pub channels: List<ChannelRef<'a>>,
    pub inherited: Inherited<'a>,
}

/// An item of [`Section::Channels`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct ChannelRecord {
    anchor: u32,
    interpolation: u32,
    /// Where its keys, its values and its slopes end among those of all channels.
    ends: [u32; 3],
}

pub(crate) const CHANNEL_RECORD_BYTES: usize = size_of::<ChannelRecord>();

impl Curve {
    /// The up vector at each knot, or none.
    #[inline]
    pub fn ups(&self) -> &[DVec3] {
        self.block.items(Section::Ups)
    }

    /// The roll at each knot, or none.
    #[inline]
    pub fn rolls(&self) -> &[f64] {
        self.block.items(Section::Rolls)
    }

    /// The markers, as values of t.
    #[inline]
    pub fn markers(&self) -> &[f64] {
        self.block.items(Section::Markers)
    }

    /// The number of channels.
    #[inline]
    pub fn channel_count(&self) -> usize {
        self.block.items::<ChannelRecord>(Section::Channels).len()
    }

    /// One of its channels. It fails only if there is no such channel.
    pub fn channel(&self, number: usize) -> Result<ChannelRef<'_>> {
        let records: &[ChannelRecord] = self.block.items(Section::Channels);
        let record = records.get(number).ok_or_else(|| no_such_channel(number, records.len()))?;
        let starts = number.checked_sub(1).map_or([0; 3], |before| records[before].ends);
        let range = |array: usize| starts[array] as usize..record.ends[array] as usize;
        let (Some(keys), Some(values), Some(slopes)) = (
            self.block.items(Section::Keys).get(range(0)),
            self.block.items(Section::Values).get(range(1)),
            self.block.items(Section::Slopes).get(range(2)),
        ) else {
            return Err(error!(InvalidData, "channel {number} lies outside its sections"));
        };
        let (anchor, interpolation) = (record.anchor.try_into()?, record.interpolation.try_into()?);
        Ok(ChannelRef { anchor, interpolation, keys, values, slopes })
    }

    /// Every [`Self::channel`], in order.
    pub fn channels(&self) -> impl Iterator<Item = ChannelRef<'_>> {
        (0..self.channel_count()).filter_map(|number| self.channel(number).ok())
    }

    pub(crate) fn attachments(&self) -> Result<Attachments<'_>> {
        check_limit("channels", self.channel_count(), MAX_CHANNELS)?;
        let channels = (0..self.channel_count()).map(|one| self.channel(one)).try_collect_list()?;
        let (ups, rolls, markers) = (self.ups(), self.rolls(), self.markers());
        Ok(Attachments { ups, rolls, markers, channels, inherited: self.inherited() })
    }

    /// The same geometry with `attachments`, which are not trusted, in place of its own.
    pub(crate) fn with_attachments(&self, attachments: &Attachments) -> Result<Self> {
        attachments.check(self)?;
        let (mut keys, mut values, mut slopes) = (List::new(), List::new(), List::new());
        let mut records = List::new();
        for channel in &attachments.channels {
            keys.extend_from_slice(channel.keys)?;
            values.extend_from_slice(channel.values)?;
            slopes.extend_from_slice(channel.slopes)?;
            records.push(ChannelRecord {
                anchor: channel.anchor as u32,
                interpolation: channel.interpolation as u32,
                ends: [keys.len(), values.len(), slopes.len()].map(|end| end as u32),
            })?;
        }
        let mut sections = self.block.curve_sections();
        sections.set(Section::Ups, attachments.ups);
        sections.set(Section::Rolls, attachments.rolls);
        sections.set(Section::Markers, attachments.markers);
        sections.set(Section::FramePieces, attachments.inherited.frames);
        sections.set(Section::FrameUp, attachments.inherited.upright.as_slice());
        sections.set(Section::Twists, attachments.inherited.rolls);
        sections.set(Section::Channels, &records);
        sections.set(Section::Keys, &keys);
        sections.set(Section::Values, &values);
        sections.set(Section::Slopes, &slopes);
        Ok(Self { block: Block::new(self.header(), &sections)?.with_trajectory_of(&self.block) })
    }
}

#[cold]
pub(crate) fn no_such_channel(channel: usize, count: usize) -> Error {
    error!(InvalidArgument, "channel is {channel}, but the curve's count of channels is {count}")
}

impl Attachments<'_> {
    pub fn is_empty(&self) -> bool {
        self.ups.len() + self.rolls.len() + self.markers.len() + self.channels.len() == 0
            && self.inherited == Inherited::default()
    }

    /// Checks that they suit the geometry of `curve`.
    pub(super) fn check(&self, curve: &Curve) -> Result<()> {
        let (knots, segments) = (curve.knot_count(), curve.segment_count());
        if !self.ups.is_empty() {
            check_count("ups", self.ups.len(), knots)?;
            check_points("ups", self.ups)?;
        }
        if let Some(index) = self.ups.iter().position(|&up| up == DVec3::ZERO) {
            return Err(error!(InvalidArgument, "ups[{index}] has no length"));
        }
        if !self.rolls.is_empty() {
            check_count("rolls", self.rolls.len(), knots)?;
            check_numbers("rolls", self.rolls)?;
        }
        check_keys("markers", self.markers, Some(segments))?;
        check_limit("channels", self.channels.len(), MAX_CHANNELS)?;
        self.channels.iter().try_for_each(|channel| channel.check(knots, segments))?;
        self.inherited.check(!self.rolls.is_empty(), segments)
    }
}

impl ChannelRef<'_> {
    fn check(&self, knots: usize, segments: usize) -> Result<()> {
        if self.anchor == Anchor::Knots {
            check_count("a knot channel's keys", self.keys.len(), 0)?;
            check_count("a knot channel's values", self.values.len(), knots)?;
        } else {
            ensure!(!self.keys.is_empty(), InvalidArgument, "a channel needs at least one key");
            check_count("a channel's values", self.values.len(), self.keys.len())?;
            check_keys("keys", self.keys, (self.anchor == Anchor::Parameters).then_some(segments))?;
        }
        if !self.slopes.is_empty() {
            check_count("a channel's slopes", self.slopes.len(), self.values.len())?;
            check_numbers("a channel's slopes", self.slopes.as_flattened())?;
        }
        check_numbers("values", self.values)
    }
}

/// Keys never descend. Those that are values of t lie on the curve's `segments`.
fn check_keys(name: &str, keys: &[f64], segments: Option<usize>) -> Result<()> {
    check_limit(name, keys.len(), MAX_KEYS)?;
    check_numbers(name, keys)?;
    if let Some(index) = keys.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(error!(
            InvalidArgument,
            "{} is less than the one before",
            Item(name, index + 1)
        ));
    }
    if let (Some(segments), Some(&first), Some(&last)) = (segments, keys.first(), keys.last()) {
        ensure!(
            first >= 0.0 && last <= segments as f64,
            InvalidArgument,
            "{name} run from t = {first} to {last}, but the curve runs from 0 to {segments}"
        );
    }
    Ok(())
}
