//! What a curve carries beside its geometry: orientation at knots, channels and markers.

use glam::DVec3;

use super::Curve;
use crate::error::{
    Item, Result, check_count, check_limit, check_numbers, check_points, ensure, error, numbered,
};

/// The most channels on one curve.
pub const MAX_CHANNELS: usize = 256;
/// The most keys in one channel, and the most markers on one curve.
pub const MAX_KEYS: usize = 1 << 23;

/// Data that is baked, saved and replaced together with a curve. Any part may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    /// An up vector at each knot, for [authored](crate::FrameMode::Authored) frames. The default
    /// mode uses them too.
    pub ups: Vec<DVec3>,
    /// A right-handed turn about the tangent at each knot, in radians.
    pub rolls: Vec<f64>,
    /// Numbers that are read by distance, such as a width or a speed limit.
    pub channels: Vec<Channel>,
    /// Places on the curve, as values of t that never descend.
    pub markers: Vec<f64>,
}

/// Numbers attached to a curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Channel {
    /// What `keys` measure.
    pub anchor: Anchor,
    /// How values between keys are found.
    pub interpolation: Interpolation,
    /// Where each value stands, never descending. Empty for [`Anchor::Knots`].
    pub keys: Vec<f64>,
    /// One for each key, or for each knot.
    pub values: Vec<f64>,
}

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

impl Curve {
    /// The same curve with an up vector at each knot, or with none.
    pub fn with_ups(&self, ups: &[DVec3]) -> Result<Self> {
        self.with_annotations(Annotations { ups: ups.into(), ..self.annotations().clone() })
    }

    /// The same curve with a roll in radians at each knot, or with none.
    pub fn with_rolls(&self, rolls: &[f64]) -> Result<Self> {
        self.with_annotations(Annotations { rolls: rolls.into(), ..self.annotations().clone() })
    }

    /// The same curve with these markers in place of its own: values of t that never descend.
    pub fn with_markers(&self, markers: &[f64]) -> Result<Self> {
        check_limit("markers", markers.len(), MAX_KEYS)?;
        self.with_annotations(Annotations { markers: markers.into(), ..self.annotations().clone() })
    }

    /// The same curve with one more channel. Channels are numbered from 0 in the order added.
    pub fn with_channel(&self, channel: Channel) -> Result<Self> {
        let mut annotations = self.annotations().clone();
        annotations.channels.reserve_exact(1);
        annotations.channels.push(channel);
        self.with_annotations(annotations)
    }
}

impl Annotations {
    pub(super) fn check(&self, knots: usize, segments: usize) -> Result<()> {
        for (name, count) in [("ups", self.ups.len()), ("rolls", self.rolls.len())] {
            if count > 0 {
                check_count(name, count, knots)?;
            }
        }
        check_points("ups", &self.ups)?;
        if let Some(index) = self.ups.iter().position(|&up| up == DVec3::ZERO) {
            return Err(error!(InvalidArgument, "ups[{index}] has no length"));
        }
        check_numbers("rolls", &self.rolls)?;
        check_keys("markers", &self.markers, Some(segments))?;
        check_limit("channels", self.channels.len(), MAX_CHANNELS)?;
        self.channels.iter().try_for_each(|channel| channel.check(knots, segments))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let channel_bytes = |channel: &Channel| {
            size_of::<Channel>() + 8 * (channel.keys.capacity() + channel.values.capacity())
        };
        8 * (3 * self.ups.capacity() + self.rolls.capacity() + self.markers.capacity())
            + self.channels.iter().map(channel_bytes).sum::<usize>()
    }
}

impl Channel {
    /// One value at each knot.
    pub fn at_knots(values: &[f64], interpolation: Interpolation) -> Self {
        Self { anchor: Anchor::Knots, interpolation, keys: Vec::new(), values: values.into() }
    }

    /// One value at each of `distances`, which never descend. A repeated distance makes a jump.
    pub fn at_distances(distances: &[f64], values: &[f64], interpolation: Interpolation) -> Self {
        let (anchor, keys) = (Anchor::Distances, distances.into());
        Self { anchor, keys, ..Self::at_knots(values, interpolation) }
    }

    /// One value at each of `parameters`: values of t that never descend.
    pub fn at_parameters(parameters: &[f64], values: &[f64], interpolation: Interpolation) -> Self {
        Self { anchor: Anchor::Parameters, ..Self::at_distances(parameters, values, interpolation) }
    }

    fn check(&self, knots: usize, segments: usize) -> Result<()> {
        if self.anchor == Anchor::Knots {
            check_count("a knot channel's keys", self.keys.len(), 0)?;
            check_count("a knot channel's values", self.values.len(), knots)?;
        } else {
            ensure!(!self.keys.is_empty(), InvalidArgument, "a channel needs at least one key");
            check_count("a channel's values", self.values.len(), self.keys.len())?;
            check_keys(
                "keys",
                &self.keys,
                (self.anchor == Anchor::Parameters).then_some(segments),
            )?;
        }
        check_numbers("values", &self.values)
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
