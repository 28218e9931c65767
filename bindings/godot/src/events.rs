//! The markers and ends that one step passes.

use arcway::{Path, Wrap};

use crate::fault::{Outcome, finite};

/// The most markers, and the most ends, that one follower reports in one step.
const MAX_EVENTS: usize = 1024;

#[derive(Clone, Copy)]
pub enum Event {
    Marker { index: i64, direction: i64 },
    End,
}

/// Markers in the order of their distances, each with its index as the user gave it.
#[derive(Clone, Default)]
pub struct Markers {
    distances: Vec<f64>,
    indices: Vec<i64>,
}

impl Markers {
    pub fn new(distances: &[f64]) -> Outcome<Self> {
        let mut sorted = Vec::new();
        for (index, &distance) in (0..).zip(distances) {
            sorted.push((finite("an item of markers", distance)?, index));
        }
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (distances, indices) = sorted.into_iter().unzip();
        Ok(Self { distances, indices })
    }

    /// The same markers on another path. `map` must keep their order.
    pub fn mapped(&self, map: impl Fn(f64) -> f64) -> Self {
        let distances = self.distances.iter().map(|&distance| map(distance)).collect();
        Self { distances, indices: self.indices.clone() }
    }

    /// Reports what lies between two travels that the path has kept, in the order met.
    pub fn passed(
        &self,
        path: &Path,
        wrap: Wrap,
        [from, to]: [f64; 2],
        mut report: impl FnMut(Event),
    ) -> Outcome<()> {
        let sign = if to < from { -1.0 } else { 1.0 };
        let mut ends = ends(path, [from, to], sign)?.take(MAX_EVENTS).peekable();
        if !self.distances.is_empty() {
            for crossing in path.crossings(wrap, from, to, &self.distances)?.take(MAX_EVENTS) {
                while ends.next_if(|&end| end < sign * crossing.travel).is_some() {
                    report(Event::End);
                }
                let index = self.indices[crossing.marker as usize];
                report(Event::Marker { index, direction: crossing.direction.into() });
            }
        }
        ends.for_each(|_| report(Event::End));
        Ok(())
    }
}

/// `sign` times the travel of each end that is arrived at. Leaving one does not count.
fn ends(path: &Path, [from, to]: [f64; 2], sign: f64) -> Outcome<impl Iterator<Item = f64>> {
    let lap = |travel: f64| path.wrap(Wrap::Loop, sign * travel).map(|progress| progress.lap);
    let (laps, length) = (lap(from)? + 1..=lap(to)?, path.length());
    Ok(laps.map(move |lap| lap as f64 * length))
}
