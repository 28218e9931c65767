//! What a curve carries beside its geometry: ups, rolls, channels and markers.

use bytemuck::{Pod, Zeroable};

use super::boundary::{
    self, answer, answer_sized, array, borrow, borrow_if_any, create, guard, list, strided,
};
use super::curve::ArcwayCurve;
use super::path::{ArcwayPath, at_distance};
use super::status::ArcwayStatus;
use super::types::ArcwayVec3;
use crate::error::check_limit;
use crate::{Anchor, ChannelRef, MAX_KEYS, Result};

/// A channel has one value at each knot, and no keys.
pub const ARCWAY_ANCHOR_KNOTS: u32 = 0;
/// A channel's keys are distances along the path.
pub const ARCWAY_ANCHOR_DISTANCES: u32 = 1;
/// A channel's keys are values of t, which stay put when another part of the curve is edited.
pub const ARCWAY_ANCHOR_PARAMETERS: u32 = 2;

/// A channel follows a straight line between keys.
pub const ARCWAY_INTERPOLATION_LINEAR: u32 = 0;
/// Each of a channel's values holds until the next key.
pub const ARCWAY_INTERPOLATION_STEP: u32 = 1;
/// A channel has a continuous slope, and never goes beyond the keys on either side.
pub const ARCWAY_INTERPOLATION_SMOOTH: u32 = 2;

/// How one of a curve's channels was made.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayChannelInfo {
    /// `sizeof(ArcwayChannelInfo)`, set by the caller.
    pub size: u32,
    /// `ARCWAY_ANCHOR_*`.
    pub anchor: u32,
    /// `ARCWAY_INTERPOLATION_*`.
    pub interpolation: u32,
    /// The number of values.
    pub count: u32,
}

/// A new curve with an up vector at each knot, for automatic or authored frames. A count of 0
/// removes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_with_ups(
    curve: *const ArcwayCurve,
    ups: *const ArcwayVec3,
    count: usize,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            check_limit("ups", count, MAX_KEYS)?;
            borrow(curve)?.with_ups(boundary::points("ups", ups, count)?)
        })
    }
}

/// A new curve with a roll at each knot: a right-handed turn about the tangent, in radians. A
/// count of 0 removes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_with_rolls(
    curve: *const ArcwayCurve,
    rolls: *const f64,
    count: usize,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(curve)?.with_rolls(numbers("rolls", rolls, count)?)) }
}

/// A new curve with these markers in place of its own: values of t that never descend. They stay
/// put when another part of the curve is edited. `arcway_path_parameter` gives t at a distance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_with_markers(
    curve: *const ArcwayCurve,
    markers: *const f64,
    count: usize,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(curve)?.with_markers(numbers("markers", markers, count)?)) }
}

/// A new curve with one more channel of `count` values. Channels are numbered from 0 in the order
/// added. `keys` never descend, and a repeated one makes a jump; `ARCWAY_ANCHOR_KNOTS` ignores them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_with_channel(
    curve: *const ArcwayCurve,
    anchor: u32,
    interpolation: u32,
    keys: *const f64,
    values: *const f64,
    count: usize,
    out: *mut *mut ArcwayCurve,
) -> ArcwayStatus {
    unsafe {
        create(out, || {
            let anchor = anchor.try_into()?;
            borrow(curve)?.with_borrowed_channel(ChannelRef {
                anchor,
                interpolation: interpolation.try_into()?,
                values: numbers("values", values, count)?,
                keys: numbers("keys", keys, if anchor == Anchor::Knots { 0 } else { count })?,
                slopes: &[],
            })
        })
    }
}

/// An array that is short enough to copy.
unsafe fn numbers<'a>(name: &str, pointer: *const f64, count: usize) -> Result<&'a [f64]> {
    check_limit(name, count, MAX_KEYS)?;
    unsafe { array(name, pointer, count) }
}

/// Its up vectors. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_ups(
    curve: *const ArcwayCurve,
    out: *mut ArcwayVec3,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(borrow(curve)?.ups().iter().map(|&up| up.into()))) }
}

/// Its rolls. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_rolls(
    curve: *const ArcwayCurve,
    out: *mut f64,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(borrow(curve)?.rolls().iter().copied())) }
}

/// Its markers, as values of t. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_markers(
    curve: *const ArcwayCurve,
    out: *mut f64,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(borrow(curve)?.markers().iter().copied())) }
}

/// How many channels it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_channel_count(
    curve: *const ArcwayCurve,
    out: *mut u32,
) -> ArcwayStatus {
    unsafe { answer("out", out, || Ok(borrow(curve)?.channel_count() as u32)) }
}

unsafe fn channel_of<'a>(curve: *const ArcwayCurve, channel: u32) -> Result<ChannelRef<'a>> {
    unsafe { borrow(curve) }?.channel(channel as usize)
}

/// A channel's anchor, interpolation and number of values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_channel_info(
    curve: *const ArcwayCurve,
    channel: u32,
    out: *mut ArcwayChannelInfo,
) -> ArcwayStatus {
    let info = |channel: ChannelRef| ArcwayChannelInfo {
        size: 0,
        anchor: channel.anchor as u32,
        interpolation: channel.interpolation as u32,
        count: channel.values.len() as u32,
    };
    unsafe { answer_sized(out, || channel_of(curve, channel).map(info)) }
}

/// A channel's keys. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_channel_keys(
    curve: *const ArcwayCurve,
    channel: u32,
    out: *mut f64,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(channel_of(curve, channel)?.keys.iter().copied())) }
}

/// A channel's values. `*total` is how many there are; the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_curve_channel_values(
    curve: *const ArcwayCurve,
    channel: u32,
    out: *mut f64,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(channel_of(curve, channel)?.values.iter().copied())) }
}

/// The distances of its curve's markers, which never descend. `*total` is how many there are; the
/// first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_markers(
    path: *const ArcwayPath,
    out: *mut f64,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    unsafe { list(out, capacity, total, || Ok(borrow(path)?.markers().iter().copied())) }
}

/// A channel's value at `distance`. An open path holds the first and last values beyond their
/// keys. A closed one runs from its last key across the seam to its first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_channel(
    path: *const ArcwayPath,
    channel: u32,
    distance: f64,
    out: *mut f64,
) -> ArcwayStatus {
    unsafe {
        let channel = channel as usize;
        if borrow_if_any(path).is_none_or(|path| channel >= path.curve().channel_count()) {
            return answer("out", out, || borrow(path)?.channel(channel, distance));
        }
        at_distance(path, distance, "out", out, move |path, distance| {
            path.ramps_if_any(channel)
                .map_or(0.0, |ramps| ramps.value(path.table().within(distance)))
        })
    }
}

/// Writes a channel's value at each distance, as doubles `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_channel_values(
    path: *const ArcwayPath,
    channel: u32,
    distances: *const f64,
    count: usize,
    out: *mut f64,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let (path, distances) = (borrow(path)?, array("distances", distances, count)?);
        path.channel_values(channel as usize, distances, strided("out", out.cast(), stride, count)?)
    })
}
