//! Carries frames, rolls, channels and markers from parents to a derived path.

mod frames;
mod keys;

use super::map::Leg;
use crate::curve::{Anchor, Annotations, Channel, Inherited, Interpolation};
use crate::error::Result;
use crate::math::{greater, lesser};
use crate::path::{BakeOptions, Path};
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

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::curve::{Curve, Derivation, Form, Link, Piece};
    use crate::path::FrameMode;

    /// A square of side 10, and the lane 1 inside it, trimmed at each corner. It starts beside the
    /// square's second side, so its links run on past the seam.
    fn square_and_trimmed_lane() -> (Path, Path) {
        let corners = [[0., 0.], [10., 0.], [10., 10.], [0., 10.]].map(|[x, z]| dvec3(x, 0., z));
        let channel = Channel::at_knots(&[1.0, 2.0, 4.0, 3.0], Interpolation::Smooth);
        let annotations = Annotations {
            rolls: vec![0.0, 0.2, 0.5, 0.3],
            markers: vec![0.0, 0.5, 1.0, 1.5],
            channels: vec![channel],
            ups: Vec::new(),
        };
        let square = Curve::polyline(&corners, true).unwrap().with_annotations(annotations);
        let square = Path::bake(&square.unwrap(), &BakeOptions::default()).unwrap();

        let knots = [[9., 1.], [9., 9.], [1., 9.], [1., 1.]].map(|[x, z]| dvec3(x, 0., z));
        let link = |from: f64| Link { from, to: from + 8.0, by_parameter: 1, ..Link::default() };
        let derivation = Derivation {
            pieces: vec![Piece::from(Form::Line); 4],
            links: [11.0, 21.0, 31.0, 41.0].map(link).into(),
            parent_lap: 40.0,
            ..Derivation::default()
        };
        let options = BakeOptions { frame_mode: FrameMode::Upright, ..BakeOptions::default() };
        let bare = Path::bake(&Curve::from_derivation(&knots, true, derivation).unwrap(), &options);
        let lane = dress(bare.unwrap(), &[&square]).unwrap();
        (square, lane)
    }

    #[test]
    fn markers_and_keys_in_a_trimmed_corner_stand_at_its_knot() {
        let (_, lane) = square_and_trimmed_lane();
        assert_eq!(lane.markers(), [4.0, 24.0, 28.0, 32.0]);
        for (distance, value) in [(0.0, 2.0), (8.0, 4.0), (16.0, 3.0), (24.0, 1.0), (32.0, 2.0)] {
            assert!((lane.channel(0, distance).unwrap() - value).abs() < 1e-12, "at {distance}");
        }
    }

    #[test]
    fn a_trimmed_lane_has_its_parent_s_frames_on_each_side_of_a_corner() {
        let (square, lane) = square_and_trimmed_lane();
        for side in [0.0, 1.0, 2.0, 3.0] {
            for covered in [0.0, 3.0, 8.0 - 1e-9] {
                let expected = square.frame(11.0 + 10.0 * side + covered).up;
                assert!(lane.frame(8.0 * side + covered).up.distance(expected) < 2e-5);
            }
        }
    }
}
