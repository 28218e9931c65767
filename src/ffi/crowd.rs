//! Crowds: many followers in one call.

use bytemuck::{Pod, Zeroable};

use super::boundary::{array, borrow, guard, input, null, packed};
use super::follower::ArcwayCrossing;
use super::frame::{self, ArcwayPlacement};
use super::path::ArcwayPath;
use super::status::ArcwayStatus;
use crate::error::ensure;
use crate::{Crowd, CrowdEvents, CrowdOptions, Result};

/// Followers on one path, in the caller's own arrays. None depends on another, so any part of the
/// arrays is a crowd too, and parts may be advanced on different threads.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ArcwayCrowd {
    /// Each follower's travel, which is updated.
    pub travels: *mut f64,
    /// Each follower's travel in a unit of time. It may be negative.
    pub speeds: *const f64,
    /// Each follower's offset along the frame's forward x up, or in a 2D layout along the normal,
    /// whichever way it faces. Null for none.
    pub lanes: *const f64,
    /// The number of followers.
    pub count: usize,
    /// `ARCWAY_WRAP_*`.
    pub wrap: u32,
    /// 0: each follower faces the way it is going. 1: along the tangent, as a reversing train does.
    pub face_tangent: u32,
}

/// One follower's pass of one marker.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ArcwayCrowdCrossing {
    /// Which marker, where and which way.
    pub crossing: ArcwayCrossing,
    /// The follower's index in the crowd.
    pub follower: u32,
    /// Zero.
    pub reserved: u32,
}

#[inline(always)]
unsafe fn advance(
    path: *const ArcwayPath,
    crowd: *const ArcwayCrowd,
    dt: f64,
    placement: *const ArcwayPlacement,
    out: *mut f32,
    stride: usize,
    events: Option<CrowdEvents>,
) -> Result<()> {
    unsafe {
        let path = borrow(path)?;
        let &ArcwayCrowd { travels, speeds, lanes, count, wrap, face_tangent } =
            input("crowd", crowd)?;
        ensure!(
            face_tangent <= 1,
            InvalidArgument,
            "face_tangent is {face_tangent}, but must be 0 or 1"
        );
        let (wrap, face_tangent) = (wrap.try_into()?, face_tangent == 1);
        let mut options = CrowdOptions { wrap, face_tangent, ..Default::default() };
        frame::read_placement(placement, &mut options.placement)?;
        let crowd = Crowd {
            travels: match array("travels", travels, count)?.len() {
                0 => &mut [],
                _ => std::slice::from_raw_parts_mut(travels, count),
            },
            speeds: array("speeds", speeds, count)?,
            lanes: array("lanes", lanes, if lanes.is_null() { 0 } else { count })?,
        };
        let out = frame::transforms(&options.placement, out, stride, count)?;
        path.advance_into(crowd, dt, &options, out, events)
    }
}

/// Adds speed * `dt` to each travel, as `arcway_path_wrap` keeps it, and writes each follower's
/// transform as `arcway_path_transforms` does. A follower with a bad travel, speed or lane spoils
/// no other: it keeps its travel and is written on the centre line, and the failure names the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_advance_crowd(
    path: *const ArcwayPath,
    crowd: *const ArcwayCrowd,
    dt: f64,
    placement: *const ArcwayPlacement,
    out: *mut f32,
    stride: usize,
) -> ArcwayStatus {
    guard(|| unsafe { advance(path, crowd, dt, placement, out, stride, None) })
}

/// As `arcway_path_advance_crowd`, and reports the markers crossed as `arcway_path_crossings` does:
/// by follower, and each follower's in the order met. `*total` is how many there are. If that is
/// more than `capacity`, the call fails with `ARCWAY_STATUS_BUFFER_TOO_SMALL`, moves no one and
/// leaves `out` alone, so that the same step can be taken again with more room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_advance_crowd_with_markers(
    path: *const ArcwayPath,
    crowd: *const ArcwayCrowd,
    dt: f64,
    placement: *const ArcwayPlacement,
    out: *mut f32,
    stride: usize,
    markers: *const f64,
    marker_count: usize,
    crossings: *mut ArcwayCrowdCrossing,
    capacity: usize,
    total: *mut usize,
) -> ArcwayStatus {
    guard(|| unsafe {
        let events = events(markers, marker_count, crossings, capacity, total)?;
        advance(path, crowd, dt, placement, out, stride, Some(events))
    })
}

/// Not inlined, so that the room for its errors is off the stack while the crowd moves.
#[inline(never)]
unsafe fn events<'a>(
    markers: *const f64,
    marker_count: usize,
    crossings: *mut ArcwayCrowdCrossing,
    capacity: usize,
    total: *mut usize,
) -> Result<CrowdEvents<'a>> {
    unsafe {
        let total = total.as_mut().ok_or_else(|| null("total"))?;
        *total = 0;
        let markers = array("markers", markers, marker_count)?;
        Ok(CrowdEvents {
            markers,
            crossings: packed("crossings", crossings.cast(), capacity)?,
            total,
        })
    }
}
