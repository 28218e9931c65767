//! The ceiling that a speed-limit channel sets.

use super::ceiling::{Ceiling, Node, Span};
use super::fastest::Rates;
use super::fit::{Fitter, Limit, Samples, Stretch, spread};
use super::limits::SpeedLimits;
use crate::error::{Result, ensure};
use crate::numeric::{greater, lesser};
use crate::runtime::Path;

/// A speed by distance, which only rises or only falls.
struct Posted<F>(F);

impl<F: Fn(f64) -> f64> Limit for Posted<F> {
    fn loads(&self, places: &Samples) -> Option<Samples> {
        Some(places.map(&self.0).map(|speed| 1.0 / (speed * speed)))
    }

    fn add_least(&self, stretch: &Stretch, ceiling: &mut Ceiling) {
        let [from, to] = stretch.distances;
        let least = lesser(self.0(from), self.0(to));
        ceiling.add(Span::flat([from, to], least * least));
    }
}

/// What the ceiling of the path's `shape` already keeps the run from is left out.
#[inline(never)]
pub(super) fn channel_ceiling(
    path: &Path,
    limits: &SpeedLimits,
    channel: usize,
    shape: &[Node],
) -> Result<Vec<Node>> {
    let (ramps, length) = (path.ramps(channel)?, path.length());
    let (ceiling, rates) = (Ceiling::new(limits.top_speed), Rates::new(limits));
    let mut squares: Vec<_> = shape.iter().map(|node| node.square).collect();
    rates.bound(&mut squares, |node| shape[node].distance, limits);
    let (mut fitter, mut node) = (Fitter { ceiling, rates }, 0);
    // Distances never descend from one call to the next.
    let mut reach_at = |distance: f64| {
        while node + 2 < shape.len() && shape[node + 1].distance < distance {
            node += 1;
        }
        let (past, before) = (distance - shape[node].distance, shape[node + 1].distance - distance);
        rates.reach([squares[node], squares[node + 1]], past, before)
    };
    for (from, to, ramp) in ramps.stretches() {
        let (posted, places) = (Posted(|distance| ramp.value(distance)), [from, to]);
        let speeds = places.map(&posted.0);
        for (distance, limit) in places.into_iter().zip(speeds) {
            ensure!(
                limit >= 1e-150,
                Infeasible,
                "speed channel {channel} falls to {limit} at distance {distance}, so the run would \
                 never get there: for a stop, end one run there and start another"
            );
        }
        let stretch = Stretch { places, distances: places, reach: places.map(&mut reach_at) };
        if speeds[0] == speeds[1] || lesser(speeds[0], speeds[1]) >= limits.top_speed {
            posted.add_least(&stretch, &mut fitter.ceiling);
        } else {
            fitter.fit(&posted, &stretch, posted.loads(&spread(places)).as_ref(), 1.0);
        }
    }
    // A key at the very end covers no distance, but still limits the last speed.
    let last = greater(ramps.value(length), 0.0);
    fitter.ceiling.add(Span::flat([length; 2], last * last));
    Ok(fitter.ceiling.finish(length))
}
