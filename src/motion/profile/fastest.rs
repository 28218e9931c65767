//! The fastest run along a path: time-optimal path parameterisation.
//!
//! The run accelerates, follows the limit curve, and brakes just in time.

use super::ends::Ends;
use super::integrate::Integrator;
use super::limit_curve::Span;
use super::limits::{RunEnds, SpeedLimits};
use super::path_limits::PathLimits;
use super::query::Profile;
use super::reachability::Reachability;
use crate::error::Result;
use crate::memory::Collect;
use crate::numeric::{MAX_COORDINATE, lesser};
use crate::runtime::Path;

impl Profile {
    /// The fastest run along `path` within `limits`. It stops at corners and cusps. From a start
    /// that is too fast for the other limits it brakes until it is within them, and they hold from
    /// then on. If a stop or the end speed cannot be met, the error names the cause and the distance.
    pub fn fastest(path: &Path, limits: &SpeedLimits) -> Result<Self> {
        let path_limits = PathLimits::new(path, limits)?;
        let ends = Ends::new(path, limits, &path_limits);
        let start = ends.start()?;
        let nodes = ends.limit_curve(start)?;

        let reachability = Reachability::new(limits).starting_at(start);
        let mut squared_speeds = nodes.iter().map(|node| node.squared_speed).collect_list()?;
        reachability.lower_to_reachable(&mut squared_speeds, |node| nodes[node].distance);

        let mut integrator = Integrator::new(reachability, nodes.len())?;
        integrator.brake_to(nodes[0].distance, squared_speeds[0])?;
        for (nodes, ends) in nodes.windows(2).zip(squared_speeds.windows(2)) {
            integrator.traverse(&Span::between(nodes[0], nodes[1]), [ends[0], ends[1]])?;
        }
        let repeats = limits.ends == RunEnds::FlyingLap;
        Self::new(integrator.finish(path.length(), repeats)?, repeats)
    }

    /// The highest start speed that [`Self::fastest`] accepts: the one that can just brake for the
    /// first stop, or for the end speed. The start speed in `limits` is ignored. With neither to
    /// brake for, it is [`MAX_COORDINATE`], the largest number that any call accepts.
    ///
    /// It fails if no start speed would do, and for a flying lap, which is given none.
    pub fn highest_start_speed(path: &Path, limits: &SpeedLimits) -> Result<f64> {
        let from_rest = limits.starting_at(0.0)?;
        let highest =
            Ends::new(path, &from_rest, &PathLimits::new(path, &from_rest)?).highest_start();
        let speed = lesser(highest.sqrt(), MAX_COORDINATE);
        // Even this start may fall short of the end speed.
        if limits.end_speeds()[1].is_some_and(|end| end > 0.0) {
            Self::fastest(path, &limits.starting_at(speed)?)?;
        }
        Ok(speed)
    }
}
