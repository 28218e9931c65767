//! Profiles that keep to a clock: easings and timetables.

use std::f64::consts::PI;

use super::formula::Formula;
use super::limits::{check_not_negative, check_positive};
use super::{Piece, Profile};
use crate::curve::MAX_KEYS;
use crate::error::{Item, Result, check_count, check_limit, check_numbers, ensure, numbered};
use crate::numeric::{cos_pi, sin_pi};
use crate::runtime::monotone_slopes;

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

/// A time, and the distance and speed at it. One cubic joins each key to the next.
type Key = [f64; 3];

impl Easing {
    /// For a distance of 1 in a time of 1.
    fn keys(self) -> Vec<Key> {
        let single = |start, end| vec![[0.0, 0.0, start], [1.0, 1.0, end]];
        let halves = |peak| vec![[0.0; 3], [0.5, 0.5, peak], [1.0, 1.0, 0.0]];
        match self {
            Self::Linear => single(1.0, 1.0),
            Self::QuadraticIn => single(0.0, 2.0),
            Self::QuadraticOut => single(2.0, 0.0),
            Self::QuadraticInOut => halves(2.0),
            Self::CubicIn => single(0.0, 3.0),
            Self::CubicOut => single(3.0, 0.0),
            Self::CubicInOut => halves(3.0),
            Self::SineIn => wave(0.0, 0.5),
            Self::SineOut => wave(0.5, 0.5),
            Self::SineInOut => wave(0.0, 1.0),
            Self::Smoothstep => single(0.0, 0.0),
        }
    }
}

/// `span` half turns of a cosine from `phase`, as cubics that follow it to 1e-8 of the distance and
/// of the time. They shorten towards the ends, where a little distance can be a lot of time.
fn wave(phase: f64, span: f64) -> Vec<Key> {
    const PIECES: u32 = 192;
    let first = cos_pi(phase);
    let fall = first - cos_pi(phase + span);
    let key = |x: f64| {
        let u = x * x * (3.0 - 2.0 * x);
        let angle = phase + span * u;
        [u, (first - cos_pi(angle)) / fall, PI * span * sin_pi(angle).abs() / fall]
    };
    (0..=PIECES).map(|piece| key(f64::from(piece) / f64::from(PIECES))).collect()
}

impl Profile {
    /// Covers `length`, such as a path's, in exactly `duration`.
    pub fn eased(length: f64, duration: f64, easing: Easing) -> Result<Self> {
        check_not_negative("length", length)?;
        check_positive("duration", duration)?;
        let mut keys = easing.keys();
        for [time, distance, speed] in &mut keys {
            (*time, *distance) = (*time * duration, *distance * length);
            *speed *= length / duration;
        }
        Ok(Self { formula: Formula::new(easing, length, duration), ..Self::through(&keys)? })
    }

    /// Passes each of `distances` at its time, with a continuous speed and never backwards.
    ///
    /// `times` ascend from 0 or later, and the mover waits at the first distance until the first
    /// time. `distances` never descend, and a repeated one is a wait. An end's speed can be at most
    /// three times the mean speed of the stage beside it.
    pub fn timetable(
        times: &[f64],
        distances: &[f64],
        start_speed: f64,
        end_speed: f64,
    ) -> Result<Self> {
        check_timetable(times, distances)?;
        let last = times.len() - 1;
        let mean = |stage: usize| {
            (distances[stage + 1] - distances[stage]) / (times[stage + 1] - times[stage])
        };
        for (name, speed, stage) in
            [("start_speed", start_speed, 0), ("end_speed", end_speed, last - 1)]
        {
            check_not_negative(name, speed)?;
            let (most, from, to) = (3.0 * mean(stage), distances[stage], distances[stage + 1]);
            ensure!(
                speed <= most,
                Infeasible,
                "{name} is {speed}, but above {most} the stage from distance {from} to {to} would \
                 go backwards"
            );
        }
        let speed = |key: usize| match key {
            0 => start_speed,
            _ if key == last => end_speed,
            _ => {
                let around = [key - 1, key, key + 1].map(|key| (times[key], distances[key]));
                monotone_slopes(around)[1] * mean(key)
            }
        };
        let keys: Vec<_> = (0..=last).map(|key| [times[key], distances[key], speed(key)]).collect();
        Self::through(&keys)
    }

    fn through(keys: &[Key]) -> Result<Self> {
        let ([first_time, first, _], [_, last, last_speed]) = (keys[0], keys[keys.len() - 1]);
        let (mut pieces, mut times) = (Vec::with_capacity(keys.len() + 1), vec![0.0]);
        if first_time > 0.0 {
            pieces.push(Piece::held_at(first, 0.0));
            times.push(first_time);
        }
        for (&[start, from, speed], &[end, to, end_speed]) in keys.iter().zip(&keys[1..]) {
            let (duration, length) = (end - start, to - from);
            let mean = length / duration;
            let (early, late) = (speed - mean, end_speed - mean);
            let square = -(2.0 * early + late) / duration;
            let piece =
                Piece { from, to, speed, square, cube: (early + late) / duration / duration };
            ensure!(
                (piece.covered(duration) - length).abs() <= 1e-9 * length
                    && piece.state(duration).acceleration.is_finite()
                    && (mean == 0.0 || (1e-150..1e150).contains(&mean)),
                LimitExceeded,
                "a distance of {length:e} in a time of {duration:e} is beyond what doubles can hold"
            );
            pieces.push(piece);
            times.push(end);
        }
        pieces.push(Piece::held_at(last, last_speed));
        Self::new(pieces, times, false)
    }
}

fn check_timetable(times: &[f64], distances: &[f64]) -> Result<()> {
    let count = times.len();
    ensure!(
        count >= 2,
        InvalidArgument,
        "count is {count}, but a timetable needs at least 2 times"
    );
    check_limit("times", count, MAX_KEYS)?;
    check_count("distances", distances.len(), count)?;
    check_numbers("times", times)?;
    check_numbers("distances", distances)?;
    check_not_negative("times[0]", times[0])?;
    check_not_negative("distances[0]", distances[0])?;
    for key in 1..count {
        let (time, distance) = (Item("times", key), Item("distances", key));
        ensure!(times[key] > times[key - 1], InvalidArgument, "{time} is not after the one before");
        let onward = distances[key] >= distances[key - 1];
        ensure!(onward, InvalidArgument, "{distance} is less than the one before");
    }
    Ok(())
}
