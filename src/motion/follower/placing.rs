//! Giving a follower a new travel: beside a target, or on an edited path.

use glam::DVec3;

use super::{Course, Progress, Wrap, nearest_whole};
use crate::error::{Result, check_finite, check_point, ensure};
use crate::numeric::{greater, lesser};
use crate::runtime::{Closest, Keep, Path};

impl Path {
    /// Moves a follower at `travel` to the place closest to `target`, at most `reach` along the
    /// path either way; infinity searches it all. The answer's `travel` is the follower's new one.
    ///
    /// A loop goes the short way over its seam, so laps are counted, and a ping-pong turns only at
    /// an end.
    pub fn track(&self, wrap: Wrap, travel: f64, target: DVec3, reach: f64) -> Result<Closest> {
        let (course, progress) = (self.course(wrap), self.wrap(wrap, travel)?);
        check_point("target", target)?;
        if reach != f64::INFINITY {
            check_finite("reach", reach)?;
        }
        ensure!(reach >= 0.0, InvalidArgument, "reach is negative: {reach}");

        let (length, lap, loops) = (course.length, progress.lap as f64, course.wrap == Wrap::Loop);
        let reach = if loops { lesser(reach, 0.5 * length) } else { reach };
        let (from, to) = (progress.distance - reach, progress.distance + reach);
        if loops && self.is_closed() {
            let closest = self.closest_within(target, from, to)?;
            let lap = lap + nearest_whole((closest.travel - closest.distance) / length);
            return Ok(Closest { travel: course.travel_at(lap, closest.distance), ..closest });
        }

        let on_lap = |laps_on: f64| -> Result<Closest> {
            let (from, to) = (from - laps_on * length, to - laps_on * length);
            let closest = self.closest_within(target, greater(from, 0.0), lesser(to, length))?;
            // A closed path's two ends are one place, but a follower that stops there knows which.
            let distance = closest.travel;
            let travel = match loops {
                true => course.travel_within(lap + laps_on, distance),
                false => course.travel_at(lap, distance),
            };
            Ok(Closest { distance, travel, ..closest })
        };
        let here = on_lap(0.0)?;
        if !loops || (from >= 0.0 && to < length) {
            return Ok(here);
        }
        // An open path's seam is a jump, so what lies over it is a second window.
        let beyond = on_lap(if from < 0.0 { -1.0 } else { 1.0 })?;
        Ok(if beyond.gap < here.gap { beyond } else { here })
    }

    /// Carries a follower at `travel` on this path over to `new`, on the same lap and with the
    /// same heading. `keep` is as in [`Self::map_distance`].
    pub fn map_travel(&self, new: &Path, wrap: Wrap, travel: f64, keep: Keep) -> Result<Progress> {
        let (course, old) = (new.course(wrap), self.wrap(wrap, travel)?);
        let distance = self.map_distance(new, old.distance, keep);
        let travel = match course.wrap {
            Wrap::Clamp => distance,
            // Rounding afresh could take it back over a marker that it has just crossed.
            _ if (distance, course.length) == (old.distance, self.length()) => old.travel,
            _ => course.travel_within(old.lap as f64, distance),
        };
        new.wrap(wrap, travel)
    }
}

impl Course {
    /// As [`Self::travel_at`], but short of the lap's end, which belongs to the next lap.
    fn travel_within(self, lap: f64, distance: f64) -> f64 {
        lesser(self.travel_at(lap, distance), ((lap + 1.0) * self.length).next_down())
    }
}
