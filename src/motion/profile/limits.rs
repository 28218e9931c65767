//! What the fastest run must stay within.

use std::f64::consts::PI;

use crate::error::{Result, check_finite, check_number, ensure, error};
use crate::numeric::MAX_COORDINATE;

/// The limits of [`Profile::fastest`](super::Profile::fastest), in the path's unit of distance and
/// any one unit of time. Each applies on its own: braking takes no grip from cornering.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedLimits {
    /// The highest speed anywhere.
    pub top_speed: f64,
    /// The highest rate of gaining speed.
    pub acceleration: f64,
    /// The highest rate of losing speed, as a number above zero.
    pub braking: f64,
    /// The highest speed squared times curvature.
    pub sideways_acceleration: Option<f64>,
    /// One of the path's channels, which gives the highest speed at each distance.
    pub speed_channel: Option<usize>,
    /// The run stops where the tangent jumps by more than this, in radians. With π it never does.
    pub corner_angle: f64,
    /// How the run starts and ends.
    pub ends: RunEnds,
}

/// How a run starts and ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunEnds {
    /// At these speeds. A start above the limits brakes until it is within them.
    Speeds {
        /// The speed at distance 0.
        start: f64,
        /// The speed at the path's length.
        end: f64,
    },
    /// From this speed, finishing as fast as the limits allow.
    FreeEnd {
        /// The speed at distance 0.
        start: f64,
    },
    /// Round a closed path again and again, ending each lap at the speed it began with.
    FlyingLap,
}

impl SpeedLimits {
    /// From rest to rest, braking as hard as it accelerates, with no limit in bends, and stopping
    /// at corners of more than 0.01 radians.
    pub fn new(top_speed: f64, acceleration: f64) -> Self {
        Self {
            top_speed,
            acceleration,
            braking: acceleration,
            sideways_acceleration: None,
            speed_channel: None,
            corner_angle: 0.01,
            ends: RunEnds::Speeds { start: 0.0, end: 0.0 },
        }
    }

    /// The start and end speeds, where they are given.
    pub(super) fn end_speeds(&self) -> [Option<f64>; 2] {
        match self.ends {
            RunEnds::Speeds { start, end } => [Some(start), Some(end)],
            RunEnds::FreeEnd { start } => [Some(start), None],
            RunEnds::FlyingLap => [None; 2],
        }
    }

    /// The same limits with another start speed.
    pub(super) fn starting_at(&self, start: f64) -> Result<Self> {
        let ends = match self.ends {
            RunEnds::Speeds { end, .. } => RunEnds::Speeds { start, end },
            RunEnds::FreeEnd { .. } => RunEnds::FreeEnd { start },
            RunEnds::FlyingLap => {
                return Err(error!(
                    InvalidArgument,
                    "ends is a flying lap, which has no start speed"
                ));
            }
        };
        Ok(Self { ends, ..*self })
    }

    pub(super) fn check(&self) -> Result<()> {
        check_positive("top_speed", self.top_speed)?;
        check_positive("acceleration", self.acceleration)?;
        check_positive("braking", self.braking)?;
        if let Some(sideways) = self.sideways_acceleration {
            check_positive("sideways_acceleration", sideways)?;
        }
        let angle = self.corner_angle;
        check_finite("corner_angle", angle)?;
        // The slack admits π as a float gives it.
        ensure!(
            angle > 0.0 && angle < PI + 0.01,
            InvalidArgument,
            "corner_angle is {angle}, but must be above 0 and at most pi radians"
        );
        let [start, end] = self.end_speeds().map(Option::unwrap_or_default);
        check_not_negative("start_speed", start)?;
        check_not_negative("end_speed", end)
    }
}

pub(super) fn check_positive(name: &str, value: f64) -> Result<()> {
    const LEAST: f64 = 1.0 / MAX_COORDINATE;
    check_number(name, value)?;
    ensure!(value > 0.0, InvalidArgument, "{name} is {value}, but must be above zero");
    ensure!(value >= LEAST, LimitExceeded, "{name} is too small: {value:e} is below {LEAST:e}");
    Ok(())
}

pub(super) fn check_not_negative(name: &str, value: f64) -> Result<()> {
    check_number(name, value)?;
    ensure!(value >= 0.0, InvalidArgument, "{name} is {value}, but must not be negative");
    Ok(())
}
