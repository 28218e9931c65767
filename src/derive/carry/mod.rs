//! Carries frames, rolls, channels and markers from parents to a derived path.

mod frames;
mod keys;

use super::map::{Leg, parameter_at};
use crate::curve::{Anchor, Attachments, ChannelRef, Inherited, Interpolation};
use crate::error::Result;
use crate::memory::{Collect, List};
use crate::numeric::greater;
use crate::runtime::{BakeOptions, Path};
pub(super) use keys::Stretch;

/// A channel that is keyed by a derived curve's t.
#[derive(Default)]
pub(super) struct CarriedChannel {
    pub interpolation: Interpolation,
    pub keys: List<f64>,
    pub values: List<f64>,
    pub slopes: List<[f64; 2]>,
}

impl CarriedChannel {
    pub fn borrowed(&self) -> ChannelRef<'_> {
        let &Self { interpolation, ref keys, ref values, ref slopes } = self;
        ChannelRef { anchor: Anchor::Parameters, interpolation, keys, values, slopes }
    }
}

/// `bare` with all that its parents carry.
pub(super) fn with_attachments(bare: Path, parents: &[&Path]) -> Result<Path> {
    let frames = frames::carry(&bare, parents)?;
    let (mut markers, mut channels) = (List::new(), shared_channels(parents)?);
    let links = bare.linked()?.links;
    for (index, &parent) in parents.iter().enumerate() {
        let leg = Leg::new(links, index);
        let wraps = bare.is_closed() && parent.is_closed() && parents.len() == 1;
        let stretch = Stretch { parent, from: leg.from, to: leg.to, wraps };
        let place = |distance: f64, keys: &mut List<f64>| {
            let t = parameter_at(&bare, &leg, distance);
            keys.push(greater(t, keys.last().copied().unwrap_or(0.0)))
        };
        stretch.markers()?.try_for_each(|distance| place(distance, &mut markers))?;
        for (number, channel) in channels.iter_mut().enumerate() {
            let keys = stretch.keys(number, channel.interpolation)?;
            channel.slopes.extend(stretch.slopes(number, channel.interpolation, &keys)?)?;
            for (distance, value) in keys {
                place(distance, &mut channel.keys)?;
                channel.values.push(value)?;
            }
        }
    }
    let attachments = Attachments {
        ups: &frames.ups,
        rolls: &frames.rolls,
        markers: &markers,
        channels: channels.iter().map(CarriedChannel::borrowed).collect_list()?,
        inherited: Inherited {
            frames: &frames.pieces,
            upright: frames.upright,
            rolls: &frames.twists,
        },
    };
    if attachments.is_empty() {
        return Ok(bare);
    }
    let options = BakeOptions { frame_mode: frames.mode, ..bare.options() };
    bare.with_curve(&bare.curve().with_attachments(&attachments)?, &options)
}

/// As many channels as every parent has, with no keys yet. Where their interpolations differ, it
/// takes the one that can stand for the others.
fn shared_channels(parents: &[&Path]) -> Result<List<CarriedChannel>> {
    let channel = |number: usize| {
        let is_used = |&wanted: &Interpolation| {
            parents.iter().any(|parent| {
                parent.curve().channel(number).is_ok_and(|one| one.interpolation == wanted)
            })
        };
        let blending = [Interpolation::Smooth, Interpolation::Linear].into_iter().find(is_used);
        CarriedChannel {
            interpolation: blending.unwrap_or(Interpolation::Step),
            ..Default::default()
        }
    };
    let count = parents.iter().map(|parent| parent.curve().channel_count()).min().unwrap_or(0);
    Ok((0..count).map(channel).collect_list()?)
}
