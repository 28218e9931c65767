//! A batch of one through the C interface, beside the single call. It may cost twice as much.

use std::hint::black_box;
use std::ptr::{from_ref, null};

use arcway::ffi::crowd::{ArcwayCrowd, arcway_path_advance_crowd};
use arcway::ffi::follower::{ARCWAY_WRAP_LOOP, arcway_path_wrap};
use arcway::ffi::frame::*;
use arcway::ffi::path::*;
use arcway::ffi::profile::*;
use arcway::ffi::trajectory::*;
use arcway::ffi::types::{ARCWAY_FORMAT_FLOAT3 as FLOATS, ArcwayVec3};

use crate::chord_table::bake_to_tolerance;
use crate::common;
use crate::paths::handle;
use crate::timing::{Distances, PASS, race};

/// Times the two calls, with `$at` a random number up to `$end`.
macro_rules! compare {
    ($label:literal, $end:expr, $at:ident, $single:expr, $batch:expr) => {
        let (mut ours, mut peers) = (Distances::new($end), Distances::new($end));
        race(
            concat!($label, " of one, against the single call"),
            Some(0.5),
            PASS,
            // SAFETY: the handles are live, and the output has room for any one item.
            || ours.pass().iter().for_each(|$at| _ = unsafe { $batch }),
            // SAFETY: the same.
            || peers.pass().iter().for_each(|&$at| _ = unsafe { $single }),
        );
    };
}

/// Calls through a pointer, so that the call cannot be inlined.
macro_rules! call {
    ($function:ident($($argument:expr),+)) => {{
        let function: unsafe extern "C" fn($(call!(@ $argument)),+) -> i32 = $function;
        black_box(function)($($argument),+)
    }};
    (@ $argument:expr) => { _ };
}

#[rustfmt::skip]
pub fn run() {
    let baked = bake_to_tolerance(&common::track());
    let (path, length, mut room) = (handle(&baked), baked.length(), [0.0f64; 16]);
    let out = room.as_mut_ptr();
    compare!("positions", length, at,
        call!(arcway_path_position(path, at, out.cast())),
        call!(arcway_path_positions(path, at, 1, null(), out.cast(), 12)));
    compare!("tangents", length, at,
        call!(arcway_path_tangent(path, at, out.cast())),
        call!(arcway_path_tangents(path, at, 1, FLOATS, out.cast(), 12)));
    compare!("frames", length, at,
        call!(arcway_path_frame(path, at, out.cast())),
        call!(arcway_path_frames(path, at, 1, out.cast(), 72)));
    compare!("transforms", length, at,
        call!(arcway_path_frame(path, at, out.cast())),
        call!(arcway_path_transforms(path, at, 1, null(), out.cast(), 48)));
    compare!("curvatures", length, at,
        call!(arcway_path_curvature(path, at, out.cast())),
        call!(arcway_path_curvatures(path, at, 1, FLOATS, out.cast(), 12)));
    compare!("kinematics", length, at,
        call!(arcway_path_kinematics(path, at, 1.0, 0.0, out.cast())),
        call!(arcway_path_kinematics_batch(path, at, &1.0, null(), 1, out.cast())));
    compare!("headings", length, at,
        call!(arcway_path_heading(path, at, out)),
        call!(arcway_path_headings(path, at, 1, out, 8)));
    compare!("normals", length, at,
        call!(arcway_path_normal(path, at, out.cast())),
        call!(arcway_path_normals(path, at, 1, FLOATS, out.cast(), 12)));
    compare!("a crowd", length, at,
        {
            call!(arcway_path_wrap(path, ARCWAY_WRAP_LOOP, at + 0.1, out.cast()));
            call!(arcway_path_frame(path, out.read(), out.cast()))
        },
        {
            let (mut travel, wrap) = (*at, ARCWAY_WRAP_LOOP);
            let (travels, speeds) = (&raw mut travel, from_ref(&1.0));
            let crowd = ArcwayCrowd { travels, speeds, lanes: null(), count: 1, wrap, face_tangent: 0 };
            call!(arcway_path_advance_crowd(path, &crowd, 0.1, null(), out.cast(), 48))
        });

    let (mut sine, mut eased) = (std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: the outputs are live.
    unsafe {
        arcway_trajectory_sine(2.0, 1.0, 1, 0.0, &mut sine);
        arcway_profile_eased(1.0, 1.0, ARCWAY_EASING_SMOOTHSTEP, &mut eased);
    }
    let leg = ArcwayLeg { to: ArcwayVec3 { x: 30.0, y: 0.0, z: 9.0 }, ..Default::default() };
    compare!("trajectory positions", 1.0, t,
        call!(arcway_trajectory_position(sine, &leg, t, out.cast())),
        call!(arcway_trajectory_positions(sine, &leg, t, 1, null(), FLOATS, out.cast(), 12)));
    compare!("profile states", 1.0, time,
        call!(arcway_profile_state(eased, time, out.cast())),
        call!(arcway_profile_states(eased, time, 1, out.cast(), 24)));
    // SAFETY: neither is used again.
    unsafe {
        arcway_trajectory_release(sine);
        arcway_profile_release(eased);
    }
}
