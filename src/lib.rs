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
#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

// Each module uses only those above it.
mod error;

mod math;

mod simd;

mod strided;

mod trajectory;

mod curve;

mod table;

mod path;

mod derive;

mod store;

mod motion;

pub mod ffi;

mod no_backtrace;

pub use curve::{
    Anchor, Annotations, Channel, Curve, CurveKind, Interpolation, MAX_CHANNELS, MAX_KEYS,
    MAX_ROLL_STEP, MAX_SEGMENTS,
};
pub use derive::{Offset, ParentPlace};
pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use math::MAX_COORDINATE;
pub use motion::{
    Crossing, Crossings, Crowd, CrowdCrossing, CrowdEvents, CrowdOptions, Easing, Homing, MAX_LAPS,
    Profile, ProfileState, Progress, RunEnds, SpeedLimits, Wrap,
};
pub use path::{
    Axes, Axis, BakeOptions, Blend, Closest, Frame, FrameMode, Keep, Kinematics, Layout,
    MAX_CHORDS, MAX_POLYLINE_POINTS, Path, PathReport, Placement, Slot, Stretch,
};
pub use store::{Audit, BAKER_REVISION, FORMAT_VERSION};
pub use strided::{Point, Strided};
pub use trajectory::{Leg, MAX_COEFFICIENTS, MAX_OFFSETS, MAX_WAVES, Trajectory, TrajectoryKind};

#[cfg(all(doctest, feature = "c-harness"))]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}
