//! Followers: one number, the travel, says where a mover is, which way it faces and on which lap.

mod placing;

use crate::error::{Error, Result, check_finite, error, numbered};
use crate::numeric::held;
use crate::runtime::Path;

/// The most laps of either sign, 2^52. Past it, doubles cannot tell one lap from the next.
pub const MAX_LAPS: f64 = (1u64 << 52) as f64;

/// What a follower does at the end of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// Loops a closed path and clamps an open one.
    #[default]
    Auto = 0,
    /// Stops there.
    Clamp = 1,
    /// Goes on from the other end.
    Loop = 2,
    /// Turns back. Each way is one lap.
    PingPong = 3,
}

numbered!(Wrap, "wrap", [Auto, Clamp, Loop, PingPong]);

/// Where a travel puts a follower. A clamped one is at an end when `travel` is 0 or the length.
/// A mover faces tangent × `heading` × the sign of its speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Progress {
    /// In `0..=length`. A loop is at 0 after a whole number of laps.
    pub distance: f64,
    /// What the follower keeps: as given, but held to `0..=length` when clamping.
    pub travel: f64,
    /// Given minus kept: how far into the next path, or back into the last.
    pub overshoot: f64,
    /// -1 on a ping-pong's odd laps, otherwise 1.
    pub heading: f64,
    /// The last k with k × length <= travel, in doubles. It is 0 when clamping.
    pub lap: i64,
}

impl Path {
    /// Where `travel` puts a follower, at the same cost on any lap.
    ///
    /// NaN fails, and so does travel beyond [`MAX_LAPS`] lengths unless clamping. On a path of no
    /// length every mode clamps.
    #[inline]
    pub fn wrap(&self, wrap: Wrap, travel: f64) -> Result<Progress> {
        let course = self.course(wrap);
        course.check("travel", travel).map(|()| course.progress(travel))
    }

    #[inline(always)]
    pub(crate) fn course(&self, wrap: Wrap) -> Course {
        let length = self.length();
        let wrap = match wrap {
            _ if length == 0.0 => Wrap::Clamp,
            Wrap::Auto if self.is_closed() => Wrap::Loop,
            Wrap::Auto => Wrap::Clamp,
            chosen => chosen,
        };
        Course { length, wrap }
    }
}

/// A path's length and what happens at its ends: all that wrapping depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub length: f64,
    /// Never `Auto`.
    pub wrap: Wrap,
}

impl Course {
    /// Whether `travel` can be placed.
    #[inline(always)]
    pub fn accepts(self, travel: f64) -> bool {
        travel.abs()
            <= if self.wrap == Wrap::Clamp { f64::INFINITY } else { MAX_LAPS * self.length }
    }

    #[inline(always)]
    pub fn check(self, name: impl std::fmt::Display, travel: f64) -> Result<()> {
        if self.accepts(travel) { Ok(()) } else { Err(travel_error(&name, travel)) }
    }

    /// Branches only on the mode, so a loop over it vectorises. A travel that is not accepted
    /// still gives a distance on the path and a heading.
    #[inline(always)]
    pub fn progress(self, travel: f64) -> Progress {
        if self.wrap == Wrap::Clamp {
            let kept = held(travel, 0.0, self.length);
            let overshoot = travel - kept;
            return Progress { distance: kept, travel: kept, overshoot, heading: 1.0, lap: 0 };
        }
        let lap = self.lap(travel);
        let into = held(travel - lap * self.length, 0.0, self.length);
        let (distance, heading) = self.turned(lap, into);
        Progress { distance, travel, overshoot: 0.0, heading, lap: lap as i64 }
    }

    /// The last whole k with k × length <= travel, for a course that does not clamp.
    #[inline(always)]
    pub fn lap(self, travel: f64) -> f64 {
        // A product can round down to a travel half a lap short of it. The quarter makes sure
        // that the guess is then the later lap, so it is never too low, and at most one too high.
        let guess = nearest_whole(travel / self.length + 0.25);
        guess - if guess * self.length > travel { 1.0 } else { 0.0 }
    }

    /// Whether `lap` runs from the path's end to its start.
    #[inline(always)]
    pub fn is_returning(self, lap: f64) -> bool {
        self.wrap == Wrap::PingPong && nearest_whole(0.5 * lap) != 0.5 * lap
    }

    /// `distance` from the other end if `lap` is returning, and the heading. Arithmetic chooses, as
    /// a branch would often be mispredicted.
    #[inline(always)]
    fn turned(self, lap: f64, distance: f64) -> (f64, f64) {
        if self.wrap != Wrap::PingPong {
            return (distance, 1.0);
        }
        let back = f64::from(self.is_returning(lap));
        ((back * self.length - distance).abs(), 1.0 - 2.0 * back)
    }

    /// The travel at which `lap` passes `distance`, which is in `0..=length`.
    #[inline(always)]
    pub fn travel_at(self, lap: f64, distance: f64) -> f64 {
        let (into, _) = self.turned(lap, distance);
        let (travel, end) = (lap * self.length + into, (lap + 1.0) * self.length);
        if (into < self.length) & (travel < end) { travel } else { end }
    }
}

/// For |value| <= 2^52. Unlike `round_ties_even`, it is no library call on plain x86-64.
#[inline(always)]
fn nearest_whole(value: f64) -> f64 {
    let shift = MAX_LAPS.copysign(value);
    (value + shift) - shift
}

#[cold]
fn travel_error(name: &dyn std::fmt::Display, travel: f64) -> Error {
    check_finite(name, travel).err().unwrap_or_else(|| {
        error!(LimitExceeded, "{name} is {travel:e}, which is beyond 2^52 lengths of the path")
    })
}
