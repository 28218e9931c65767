//! The limit curve that a speed channel sets.

use super::constraint::{Constraint, Interval, Samples, sample_points};
use super::fit::Fitter;
use super::limit_curve::{LimitCurveBuilder, Node, Span};
use super::limits::SpeedLimits;
use super::reachability::Reachability;
use crate::error::{Result, ensure};
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::{greater, lesser};
use crate::runtime::Path;

/// A speed limit by distance, which only rises or only falls.
struct SpeedRamp<F>(F);

impl<F: Fn(f64) -> f64> Constraint for SpeedRamp<F> {
    fn coefficients(&self, distances: &Samples) -> Option<Samples> {
        Some(distances.map(&self.0).map(|speed| 1.0 / (speed * speed)))
    }

    fn add_minimum(
        &self,
        interval: &Interval,
        builder: &mut LimitCurveBuilder,
    ) -> Result<(), OutOfMemory> {
        let [from, to] = interval.distances;
        let least = lesser(self.0(from), self.0(to));
        builder.add(Span::flat([from, to], least * least))
    }
}

/// It leaves out any speed that the limit curve of the path's `shape` already rules out.
#[inline(never)]
pub(super) fn channel_limit_curve(
    path: &Path,
    limits: &SpeedLimits,
    channel: usize,
    shape: &[Node],
) -> Result<List<Node>> {
    let (ramps, length) = (path.ramps(channel)?, path.length());
    let reachability = Reachability::new(limits);
    let mut bounds = shape.iter().map(|node| node.squared_speed).collect_list()?;
    reachability.upper_bounds(&mut bounds, |node| shape[node].distance);
    let (mut fitter, mut node) = (Fitter::new(limits)?, 0);
    // Distances never descend from one call to the next.
    let mut reachable_at = |distance: f64| {
        while node + 2 < shape.len() && shape[node + 1].distance < distance {
            node += 1;
        }
        let (past, before) = (distance - shape[node].distance, shape[node + 1].distance - distance);
        reachability.highest_at([bounds[node], bounds[node + 1]], past, before)
    };
    for (from, to, ramp) in ramps.stretches() {
        let (constraint, distances) = (SpeedRamp(|distance| ramp.value(distance)), [from, to]);
        let speeds = distances.map(&constraint.0);
        for (distance, limit) in distances.into_iter().zip(speeds) {
            ensure!(
                limit >= 1e-150,
                Infeasible,
                "speed channel {channel} falls to {limit} at distance {distance}, so the run would \
                 never get there: for a stop, end one run there and start another"
            );
        }
        let interval = Interval {
            parameters: distances,
            distances,
            reachable: distances.map(&mut reachable_at),
        };
        if speeds[0] == speeds[1] || lesser(speeds[0], speeds[1]) >= limits.top_speed {
            constraint.add_minimum(&interval, &mut fitter.builder)?;
        } else {
            let coefficients = constraint.coefficients(&sample_points(distances));
            fitter.fit(&constraint, interval, coefficients.as_ref())?;
        }
    }
    // A key at the very end covers no distance, but still limits the last speed.
    let last = greater(ramps.value(length), 0.0);
    fitter.builder.add(Span::flat([length; 2], last * last))?;
    Ok(fitter.builder.finish(length)?)
}
