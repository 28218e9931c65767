//! What a curve carries beside its geometry: orientation at knots, channels and markers.

#![allow(clippy::disallowed_types, reason = "these are a Rust caller's own arrays")]

use glam::DVec3;

use super::Curve;
use super::attachments::{Anchor, Attachments, ChannelRef, Interpolation};
use crate::error::Result;
use crate::memory::Collect;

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

impl Curve {
    /// A copy of its up vectors, rolls, channels and markers. [`Self::ups`], [`Self::rolls`],
    /// [`Self::channels`] and [`Self::markers`] borrow them instead.
    pub fn annotations(&self) -> Annotations {
        let owned = |ChannelRef { anchor, interpolation, keys, values, .. }: ChannelRef| Channel {
            anchor,
            interpolation,
            keys: keys.into(),
            values: values.into(),
        };
        Annotations {
            ups: self.ups().into(),
            rolls: self.rolls().into(),
            channels: self.channels().map(owned).collect(),
            markers: self.markers().into(),
        }
    }

    /// The same geometry, carrying these annotations in place of its own. A derived curve blends
    /// as its parents did, but not for ups, rolls or a channel that this changes.
    pub fn with_annotations(&self, annotations: Annotations) -> Result<Self> {
        let Annotations { ups, rolls, channels, markers } = &annotations;
        let mut channels = channels.iter().map(ChannelRef::from).collect_list()?;
        for (new, old) in channels.iter_mut().zip(self.channels()) {
            if *new == (ChannelRef { slopes: &[], ..old }) {
                *new = old;
            }
        }
        self.with_changed(Attachments { ups, rolls, markers, channels, ..self.attachments()? })
    }

    /// The same curve with an up vector at each knot, or with none.
    pub fn with_ups(&self, ups: &[DVec3]) -> Result<Self> {
        self.with_changed(Attachments { ups, ..self.attachments()? })
    }

    /// The same curve with a roll in radians at each knot, or with none.
    pub fn with_rolls(&self, rolls: &[f64]) -> Result<Self> {
        self.with_changed(Attachments { rolls, ..self.attachments()? })
    }

    /// The same curve with these markers in place of its own: values of t that never descend.
    pub fn with_markers(&self, markers: &[f64]) -> Result<Self> {
        self.with_changed(Attachments { markers, ..self.attachments()? })
    }

    /// The same curve with one more channel. Channels are numbered from 0 in the order added.
    pub fn with_channel(&self, channel: Channel) -> Result<Self> {
        self.with_borrowed_channel((&channel).into())
    }

    pub(crate) fn with_borrowed_channel(&self, channel: ChannelRef) -> Result<Self> {
        let mut attachments = self.attachments()?;
        attachments.channels.push(channel)?;
        self.with_attachments(&attachments)
    }

    /// Inherited frames and rolls are dropped if the ups or rolls that they stand for change.
    fn with_changed(&self, mut changed: Attachments) -> Result<Self> {
        if changed.ups != self.ups() {
            (changed.inherited.frames, changed.inherited.upright) = (&[], None);
        }
        if changed.rolls != self.rolls() {
            changed.inherited.rolls = &[];
        }
        self.with_attachments(&changed)
    }
}

impl<'a> From<&'a Channel> for ChannelRef<'a> {
    fn from(channel: &'a Channel) -> Self {
        let &Channel { anchor, interpolation, ref keys, ref values } = channel;
        Self { anchor, interpolation, keys, values, slopes: &[] }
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
}
