//! Which squared speeds a run can reach, given its acceleration and braking.
//!
//! These are the forward and backward passes of time-optimal path parameterisation (Bobrow,
//! Dubowsky and Gibson, 1985; Pham and Pham, 2018). The limits on acceleration are constant here,
//! so each pass follows straight lines in the plane of distance and squared speed.

use super::limits::{RunEnds, SpeedLimits};
use crate::numeric::{greater, lesser};

/// How fast the squared speed can change with distance, and what it must be at the ends.
#[derive(Clone, Copy)]
pub(super) struct Reachability {
    /// The slope of the squared speed at full acceleration, and minus that at full braking.
    pub rise: f64,
    pub fall: f64,
    /// Between equal speeds, the shares of the way that are spent accelerating and braking.
    pub rising_share: f64,
    pub falling_share: f64,
    /// The squared speed at distance 0, or zero for a flying lap.
    pub start: f64,
    ends: RunEnds,
}

impl Reachability {
    pub fn new(limits: &SpeedLimits) -> Self {
        let (rise, fall) = (2.0 * limits.acceleration, 2.0 * limits.braking);
        let (rising_share, falling_share) = (fall / (rise + fall), rise / (rise + fall));
        let start = limits.end_speeds()[0].map_or(0.0, |speed| speed * speed);
        Self { rise, fall, rising_share, falling_share, start, ends: limits.ends }
    }

    /// The same from another squared speed.
    pub fn starting_at(self, start: f64) -> Self {
        Self { start, ..self }
    }

    /// The squared speed at `distance` after braking all the way from the start. No limit can hold
    /// the run under it.
    #[inline(always)]
    pub fn after_braking(&self, distance: f64) -> f64 {
        self.start - self.fall * distance
    }

    /// The highest squared speed between two that are `width` apart and can reach each other.
    #[inline(always)]
    pub fn peak_between(&self, [first, last]: [f64; 2], width: f64) -> f64 {
        (first + self.rise * width) * self.rising_share + last * self.falling_share
    }

    /// The highest squared speed at a place that is `past` the first of two and `before` the last.
    #[inline(always)]
    pub fn highest_at(&self, [first, last]: [f64; 2], past: f64, before: f64) -> f64 {
        lesser(first + self.rise * past, last + self.fall * before)
    }

    /// Turns the squared speeds that some limits allow along a whole path into ones that the run
    /// cannot pass, even if it starts too fast for those limits.
    #[inline(always)]
    pub fn upper_bounds(&self, squared_speeds: &mut [f64], distance: impl Fn(usize) -> f64) {
        let floors = (0..squared_speeds.len()).map(|node| self.after_braking(distance(node)));
        for (bound, floor) in squared_speeds.iter_mut().zip(floors.take_while(|&floor| floor > 0.0))
        {
            *bound = greater(*bound, floor);
        }
        self.lower_to_reachable(squared_speeds, distance);
    }

    /// Lowers the squared speeds along a whole path to what its ends and each other allow.
    pub fn lower_to_reachable(&self, squared_speeds: &mut [f64], distance: impl Fn(usize) -> f64) {
        let last = squared_speeds.len() - 1;
        if self.ends != RunEnds::FlyingLap {
            squared_speeds[0] = lesser(self.start, squared_speeds[0]);
        }
        if let RunEnds::Speeds { end, .. } = self.ends {
            squared_speeds[last] = lesser(end * end, squared_speeds[last]);
        }
        let gap = |node: usize| distance(node + 1) - distance(node);
        self.forward_pass(squared_speeds, gap);
        self.backward_pass(squared_speeds, gap);
        if self.ends == RunEnds::FlyingLap {
            // A second round carries what each end allows across the seam.
            let seam = lesser(squared_speeds[0], squared_speeds[last]);
            (squared_speeds[0], squared_speeds[last]) = (seam, seam);
            self.forward_pass(squared_speeds, gap);
            self.backward_pass(squared_speeds, gap);
        }
    }

    /// Lowers each squared speed until it can be reached from the one before.
    #[inline(always)]
    fn forward_pass(&self, squared_speeds: &mut [f64], gap: impl Fn(usize) -> f64) {
        let mut reached = squared_speeds[0];
        for (node, next) in squared_speeds[1..].iter_mut().enumerate() {
            reached = lesser(reached + self.rise * gap(node), *next);
            *next = reached;
        }
    }

    /// Lowers each squared speed until the run can brake from it to the one after.
    #[inline(always)]
    fn backward_pass(&self, squared_speeds: &mut [f64], gap: impl Fn(usize) -> f64) {
        let mut reached = squared_speeds[squared_speeds.len() - 1];
        for (node, previous) in squared_speeds.iter_mut().enumerate().rev().skip(1) {
            reached = lesser(reached + self.fall * gap(node), *previous);
            *previous = reached;
        }
    }
}
