//! The C interface. Each call checks its pointers, converts, and calls the safe API.
//!
//! # Safety
//! Every function has the same contract, which opens the header: a pointer is null or valid for
//! what its type and count say, a handle came from this library and is not yet released, and a
//! batch's outputs do not overlap its inputs.
#![expect(
    clippy::missing_safety_doc,
    clippy::undocumented_unsafe_blocks,
    reason = "one contract, above"
)]

pub mod status;

mod boundary;

mod float_mode;

mod unguarded;

pub mod types;

pub mod trajectory;

pub mod curve;

pub mod path;

pub mod store;

pub mod slot;

pub mod edit;

pub mod annotations;

pub mod frame;

pub mod proximity;

pub mod derive;

pub mod follower;

pub mod homing;

pub mod profile;

pub mod crowd;

pub mod memory;

pub mod version;
