//! All the limit curves of one path.

use super::bends::shape_limit_curve;
use super::channel::channel_limit_curve;
use super::limit_curve::{Node, lower_envelope};
use super::limits::{RunEnds, SpeedLimits};
use crate::error::{Result, ensure};
use crate::memory::List;
use crate::runtime::Path;

/// The limit curves that a path's shape and its speed channel set. They are kept apart so that an
/// error can name its cause.
pub(super) struct PathLimits {
    pub shape: List<Node>,
    /// Empty with no speed channel, as is `combined`.
    pub channel: List<Node>,
    combined: List<Node>,
}

impl PathLimits {
    pub fn new(path: &Path, limits: &SpeedLimits) -> Result<Self> {
        limits.check()?;
        let flying = limits.ends == RunEnds::FlyingLap;
        ensure!(!flying || path.is_closed(), InvalidArgument, "a flying lap needs a closed path");
        let shape = shape_limit_curve(path, limits)?;
        let Some(index) = limits.speed_channel else {
            return Ok(Self { shape, channel: List::new(), combined: List::new() });
        };
        let channel = channel_limit_curve(path, limits, index, &shape)?;
        let combined = lower_envelope(&shape, &channel)?;
        Ok(Self { shape, channel, combined })
    }

    /// The limit curve of the shape and the channel together.
    pub fn lowest(&self) -> &[Node] {
        if self.channel.is_empty() { &self.shape } else { &self.combined }
    }
}
