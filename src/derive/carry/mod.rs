//! Carries frames, rolls, channels and markers from parents to a derived path.

mod frames;
mod keys;

use super::map::Leg;
use crate::curve::{Anchor, Annotations, Channel, Inherited, Interpolation};
use crate::error::Result;
use crate::numeric::{greater, lesser};
use crate::runtime::{BakeOptions, Path};
pub(super) use keys::Stretch;

/// `bare` with all that its parents carry.
pub(super) fn dress(bare: Path, parents: &[&Path]) -> Result<Path> {
    let (mut annotations, mut inherited) = (Annotations::default(), Inherited::default());
    let frame_mode = frames::carry(&bare, parents, &mut annotations, &mut inherited)?;
    annotations.channels = shared_channels(parents);
    inherited.slopes.resize(annotations.channels.len(), Vec::new());

    let links = &bare.linked()?.links;
    for (index, &parent) in parents.iter().enumerate() {
        let leg = Leg::new(links, index);
        let wraps = bare.is_closed() && parent.is_closed() && parents.len() == 1;
        let stretch = Stretch { parent, from: leg.from, to: leg.to, wraps };
        let place = |distance: f64, keys: &mut Vec<f64>| {
            let t = parameter_at(&bare, &leg, distance);
            keys.push(greater(t, keys.last().copied().unwrap_or(0.0)));
        };
        stretch.markers().for_each(|distance| place(distance, &mut annotations.markers));
        for (number, channel) in annotations.channels.iter_mut().enumerate() {
            let keys = stretch.keys(number, channel.interpolation)?;
            inherited.slopes[number].extend(stretch.slopes(
                number,
                channel.interpolation,
                &keys,
            )?);
            for (distance, value) in keys {
                place(distance, &mut channel.keys);
                channel.values.push(value);
            }
        }
    }
    if annotations == Annotations::default() && inherited.frames.is_empty() {
        return Ok(bare);
    }
    // A clone has no spare capacity for the path to keep alive.
    let curve = bare.curve().with_annotations(annotations.clone())?.with_inherited(inherited)?;
    Path::assemble(curve, BakeOptions { frame_mode, ..*bare.options() }, bare.table().clone())
}

/// As many channels as every parent has, with no keys yet. Where their interpolations differ, it
/// takes the one that can stand for the others.
fn shared_channels(parents: &[&Path]) -> Vec<Channel> {
    let all = || parents.iter().map(|parent| &parent.curve().annotations().channels);
    let channel = |number: usize| {
        let is_used =
            |wanted: &Interpolation| all().any(|one| one[number].interpolation == *wanted);
        let blending = [Interpolation::Smooth, Interpolation::Linear].into_iter().find(is_used);
        let interpolation = blending.unwrap_or(Interpolation::Step);
        Channel { anchor: Anchor::Parameters, interpolation, ..Channel::default() }
    };
    (0..all().map(Vec::len).min().unwrap_or(0)).map(channel).collect()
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
