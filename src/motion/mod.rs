//! Motion along a path, as pure functions of travel or time.

mod crowd;
mod follower;
mod homing;
mod markers;
mod profile;

pub use crowd::*;
pub use follower::*;
pub use homing::*;
pub use markers::*;
pub use profile::*;
