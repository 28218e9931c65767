//! Constant-speed motion along curves, with a stated error bound and the same bits on every machine.
//!
//! A [`Curve`] is geometry as it was authored. Baking it gives a [`Path`], which answers questions
//! by distance. A [`Trajectory`] bends the way between two points and needs no baking.
//!
//! ```
//! use arcway::{BakeOptions, Curve, Path, glam::dvec3};
//!
//! let points = [dvec3(0., 0., 0.), dvec3(2., 6., 0.), dvec3(8., -2., 0.), dvec3(10., 4., 0.)];
//! let path = Path::bake(&Curve::bezier(&points, false)?, &BakeOptions::default())?;
//! let halfway = path.position(path.length() / 2.0);
//! assert!(halfway.distance(dvec3(5., 2., 0.)) <= path.report().max_error);
//! # Ok::<(), arcway::Error>(())
//! ```
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)
)]

// Each module uses only those above it.
mod error;

mod memory;

mod numeric;

mod strided;

mod trajectory;

mod block;

mod curve;

mod runtime;

mod bake;

mod derive;

mod motion;

mod mesh;

mod format;

pub mod ffi;

pub use bake::{BAKER_REVISION, arc_length::MAX_CHORDS};
pub use block::FORMAT_VERSION;
pub use curve::{
    Anchor, Annotations, Channel, ChannelRef, Curve, CurveKind, Interpolation, MAX_CHANNELS,
    MAX_KEYS, MAX_ROLL_STEP, MAX_SEGMENTS,
};
pub use derive::{Offset, ParentPlace};
pub use error::{Error, ErrorKind, Result};
pub use format::Audit;
pub use glam;
pub use memory::{Allocator, set_allocator};
pub use mesh::MAX_POLYLINE_POINTS;
pub use motion::{
    Crossing, Crossings, Crowd, CrowdCrossing, CrowdEvents, CrowdOptions, Easing, Homing, MAX_LAPS,
    Profile, ProfileState, Progress, RunEnds, SpeedLimits, Wrap,
};
pub use numeric::MAX_COORDINATE;
pub use runtime::{
    Axes, Axis, BakeOptions, Blend, Closest, Frame, FrameMode, Keep, Kinematics, Layout, Path,
    PathReport, Placement, Slot, Stretch,
};
pub use strided::{Point, Strided};
pub use trajectory::{Leg, MAX_COEFFICIENTS, MAX_OFFSETS, MAX_WAVES, Trajectory, TrajectoryKind};

#[cfg(all(doctest, feature = "c-harness"))]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}
