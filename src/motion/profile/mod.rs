//! Speed profiles: where a mover is at each time.
//!
//! A profile is a list of phases, in each of which distance is a cubic in time. `fastest`, `easing`
//! and `timetable` build the list, and `query` reads it.

mod bends;
mod breakpoints;
mod channel;
mod constraint;
mod corners;
mod easing;
mod ends;
mod fastest;
mod fit;
mod gaps;
mod hermite;
mod integrate;
mod limit_curve;
mod limits;
mod path_limits;
mod phase;
mod query;
mod reachability;
mod timetable;

pub use easing::Easing;
pub use limits::{RunEnds, SpeedLimits};
pub use phase::ProfileState;
pub use query::Profile;
