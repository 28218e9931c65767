//! Checks for the quickest queries, which run in the host's floating-point mode.
//!
//! Reading the mode takes 20 cycles on AMD processors, which is longer than a position does. So
//! positions, tangents and flights skip it when their input is ordinary, as their arithmetic then
//! raises neither invalid nor divide-by-zero. Any other input takes the guarded call.
//!
//! These checks compare bits, as comparing a NaN as a number can trap.

use std::ffi::c_void;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::status::{ARCWAY_STATUS_OK, ArcwayStatus};
use super::types::{
    ARCWAY_FORMAT_DOUBLE2, ARCWAY_FORMAT_DOUBLE3, ARCWAY_FORMAT_FLOAT2, ARCWAY_FORMAT_FLOAT3,
    ArcwayVec3,
};
use crate::numeric::MAX_COORDINATE;

/// Whether every number is finite and not too large.
#[inline(always)]
pub(super) fn are_ordinary<const N: usize>(numbers: &[f64; N]) -> bool {
    let room = |number: &f64| MAX_COORDINATE.to_bits().wrapping_sub(number.abs().to_bits());
    numbers.iter().fold(0, |all, number| all | room(number)).cast_signed() >= 0
}

/// Whether `t` is in +0..=1. Such numbers are ordered as their bits are.
#[inline(always)]
pub(super) fn is_share(t: f64) -> bool {
    t.to_bits() <= 1f64.to_bits()
}

/// A batch's origin, unless it would be refused.
#[inline(always)]
pub(super) unsafe fn ordinary_origin(origin: *const ArcwayVec3) -> Option<DVec3> {
    match unsafe { origin.cast::<[f64; 3]>().as_ref() } {
        None => Some(DVec3::ZERO),
        Some(origin) => are_ordinary(origin).then(|| DVec3::from(*origin)),
    }
}

/// The item of an array of one.
#[inline(always)]
pub(super) unsafe fn only<'a, T>(items: *const T, count: usize) -> Option<&'a T> {
    if count == 1 && items.is_aligned() { unsafe { items.as_ref() } } else { None }
}

/// Whether a batch would accept `out` and `stride` for one item of `size` bytes.
#[inline(always)]
pub(super) fn has_room<T>(out: *mut T, stride: usize, size: usize) -> bool {
    !out.is_null() && (size..=isize::MAX as usize).contains(&stride)
}

/// Where a batch of one writes its vector.
#[derive(Clone, Copy)]
pub(super) struct OnePoint {
    format: u32,
    out: *mut c_void,
}

impl OnePoint {
    /// None if the batch would be refused.
    #[inline(always)]
    pub fn new(format: u32, out: *mut c_void, stride: usize) -> Option<Self> {
        let size = match format {
            ARCWAY_FORMAT_FLOAT3 => size_of::<Vec3>(),
            ARCWAY_FORMAT_FLOAT2 => size_of::<Vec2>(),
            ARCWAY_FORMAT_DOUBLE3 => size_of::<DVec3>(),
            ARCWAY_FORMAT_DOUBLE2 => size_of::<DVec2>(),
            _ => return None,
        };
        has_room(out, stride, size).then_some(Self { format, out })
    }

    #[inline(always)]
    pub unsafe fn write(self, point: DVec3) -> ArcwayStatus {
        let Self { format, out } = self;
        unsafe {
            match format {
                ARCWAY_FORMAT_FLOAT3 => out.cast::<Vec3>().write_unaligned(point.as_vec3()),
                ARCWAY_FORMAT_FLOAT2 => {
                    out.cast::<Vec2>().write_unaligned(point.as_vec3().truncate())
                }
                ARCWAY_FORMAT_DOUBLE3 => out.cast::<DVec3>().write_unaligned(point),
                _ => out.cast::<DVec2>().write_unaligned(point.truncate()),
            }
        }
        ARCWAY_STATUS_OK
    }
}
