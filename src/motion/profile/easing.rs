//! Profiles that cover a length in a given time, by the usual easings (Penner, 2002).

use std::f64::consts::PI;

use super::hermite::{Key, profile_through};
use super::limits::{check_not_negative, check_positive};
use super::query::Profile;
use crate::error::{Result, numbered};
use crate::numeric::{cos_pi, sin_pi};

/// How the share of the distance follows u, the share of the time. Each `Out` is its `In` played
/// backwards, and each `InOut` is the two joined at half way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Easing {
    /// u: a constant speed.
    #[default]
    Linear = 0,
    /// u².
    QuadraticIn = 1,
    /// 1 - (1 - u)².
    QuadraticOut = 2,
    /// 2u² up to half way.
    QuadraticInOut = 3,
    /// u³.
    CubicIn = 4,
    /// 1 - (1 - u)³.
    CubicOut = 5,
    /// 4u³ up to half way.
    CubicInOut = 6,
    /// 1 - cos(πu/2).
    SineIn = 7,
    /// sin(πu/2).
    SineOut = 8,
    /// (1 - cos πu)/2.
    SineInOut = 9,
    /// 3u² - 2u³.
    Smoothstep = 10,
}

numbered!(
    Easing,
    "easing",
    [
        Linear,
        QuadraticIn,
        QuadraticOut,
        QuadraticInOut,
        CubicIn,
        CubicOut,
        CubicInOut,
        SineIn,
        SineOut,
        SineInOut,
        Smoothstep
    ]
);

/// This many cubics follow a sine easing to 1e-8 of the distance and of the time.
const COSINE_PHASES: usize = 192;

/// An easing over a distance of 1 in a time of 1.
#[derive(Clone, Copy)]
enum Shape {
    /// Cubics between keys that are evenly spaced in both time and distance, with these speeds.
    Speeds(&'static [f64]),
    /// `half_turns` of a cosine, from `start` half turns.
    Cosine { start: f64, half_turns: f64 },
}

impl Easing {
    fn shape(self) -> Shape {
        match self {
            Self::Linear => Shape::Speeds(&[1.0, 1.0]),
            Self::QuadraticIn => Shape::Speeds(&[0.0, 2.0]),
            Self::QuadraticOut => Shape::Speeds(&[2.0, 0.0]),
            Self::QuadraticInOut => Shape::Speeds(&[0.0, 2.0, 0.0]),
            Self::CubicIn => Shape::Speeds(&[0.0, 3.0]),
            Self::CubicOut => Shape::Speeds(&[3.0, 0.0]),
            Self::CubicInOut => Shape::Speeds(&[0.0, 3.0, 0.0]),
            Self::SineIn => Shape::Cosine { start: 0.0, half_turns: 0.5 },
            Self::SineOut => Shape::Cosine { start: 0.5, half_turns: 0.5 },
            Self::SineInOut => Shape::Cosine { start: 0.0, half_turns: 1.0 },
            Self::Smoothstep => Shape::Speeds(&[0.0, 0.0]),
        }
    }
}

impl Shape {
    fn key_count(self) -> usize {
        match self {
            Self::Speeds(speeds) => speeds.len(),
            Self::Cosine { .. } => COSINE_PHASES + 1,
        }
    }

    fn key(self, index: usize) -> Key {
        let share = index as f64 / (self.key_count() - 1) as f64;
        match self {
            Self::Speeds(speeds) => Key { time: share, distance: share, speed: speeds[index] },
            Self::Cosine { start, half_turns } => {
                // The keys crowd towards the ends, where a little distance can be a lot of time.
                let time = share * share * (3.0 - 2.0 * share);
                let (angle, first) = (start + half_turns * time, cos_pi(start));
                let drop = first - cos_pi(start + half_turns);
                let speed = PI * half_turns * sin_pi(angle).abs() / drop;
                Key { time, distance: (first - cos_pi(angle)) / drop, speed }
            }
        }
    }
}

impl Profile {
    /// Covers `length`, such as a path's, in exactly `duration`.
    pub fn eased(length: f64, duration: f64, easing: Easing) -> Result<Self> {
        check_not_negative("length", length)?;
        check_positive("duration", duration)?;
        let (shape, mean_speed) = (easing.shape(), length / duration);
        profile_through(shape.key_count(), |index| {
            let Key { time, distance, speed } = shape.key(index);
            Key { time: time * duration, distance: distance * length, speed: speed * mean_speed }
        })
    }
}
