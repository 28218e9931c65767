//! The hash of a path's content.

use xxhash_rust::xxh3::Xxh3Default;

use super::BakeOptions;
use crate::curve::Curve;

/// Changes with any control point or option, and is the same on every platform.
pub(super) fn content_version(curve: &Curve, options: &BakeOptions) -> u64 {
    let mut hash = Xxh3Default::new();
    let trajectory = curve.trajectory();
    let words = [
        curve.kind() as u32,
        u32::from(curve.is_closed()),
        curve.points().len() as u32,
        trajectory.map_or(0, |trajectory| trajectory.kind() as u32),
        options.chords,
        options.frame_mode as u32,
    ];
    hash.update(bytemuck::bytes_of(&words));
    hash.update(bytemuck::bytes_of(&[curve.parameter(), options.tolerance.unwrap_or(0.0)]));
    hash.update(bytemuck::bytes_of(&options.up));
    hash.update(bytemuck::cast_slice(curve.points()));
    hash.update(bytemuck::cast_slice(trajectory.map_or(&[], |trajectory| trajectory.parameters())));
    hash.digest()
}
