//! Motion along a path, as pure functions of travel or time.

mod crowd;
mod divisor;
mod follower;
mod homing;
mod markers;
mod profile;

pub use crowd::{Crowd, CrowdCrossing, CrowdEvents, CrowdOptions};
pub use follower::{MAX_LAPS, Progress, Wrap};
pub use homing::Homing;
pub use markers::{Crossing, Crossings};
pub use profile::{Easing, Profile, ProfileState, RunEnds, SpeedLimits};
