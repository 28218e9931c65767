//! `ArcwayProfile`.

use std::sync::{Arc, Mutex, Weak};

use arcway::{Easing, Path, Profile, RunEnds, SpeedLimits};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::bake::locked;
use crate::fault::{Fault, Outcome, chosen, index};
use crate::path::ArcwayPath;

const EASINGS: [Easing; 11] = [
    Easing::Linear,
    Easing::QuadraticIn,
    Easing::QuadraticOut,
    Easing::QuadraticInOut,
    Easing::CubicIn,
    Easing::CubicOut,
    Easing::CubicInOut,
    Easing::SineIn,
    Easing::SineOut,
    Easing::SineInOut,
    Easing::Smoothstep,
];

/// How a follower's speed varies along its path.
///
/// Give it to the `profile` of an `ArcwayFollow3D` or `ArcwayFollow2D`. It eases through a trip of
/// fixed duration, drives as fast as its limits allow, or keeps to a timetable. Distances are in
/// world units and times in seconds. One profile serves any number of followers and paths.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ArcwayProfile {
    /// One of the `KIND_` constants.
    #[export(enum = (Eased, Fastest, Timetable))]
    #[var(set)]
    kind: i64,
    /// The time that an eased trip takes.
    #[export(range = (0.01, 60.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 5.0)]
    duration: f64,
    /// The shape of an eased trip: one of the `EASING_` constants.
    #[export(enum = (
        Linear, QuadraticIn, QuadraticOut, QuadraticInOut, CubicIn, CubicOut, CubicInOut,
        SineIn, SineOut, SineInOut, Smoothstep
    ))]
    #[init(val = Self::EASING_SINE_IN_OUT)]
    easing: i64,
    /// The highest speed of a fastest run.
    #[export(range = (0.01, 100.0, 0.01, or_greater))]
    #[init(val = 10.0)]
    top_speed: f64,
    /// The highest rate of gaining speed.
    #[export(range = (0.01, 100.0, 0.01, or_greater))]
    #[init(val = 5.0)]
    acceleration: f64,
    /// The highest rate of losing speed. Zero means the same as `acceleration`.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    braking: f64,
    /// The grip in bends: the highest speed squared times curvature. Zero means no limit.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    sideways_acceleration: f64,
    /// The run stops at any corner sharper than this, in radians. With `PI` it never does.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = 0.01)]
    corner_angle: f64,
    /// Ends each lap at the speed it began with. The curve must be closed.
    #[export]
    flying_lap: bool,
    /// The ascending times of a timetable, one for each of `ratios`.
    #[export]
    #[init(val = [0.0, 5.0].into())]
    times: PackedFloat64Array,
    /// The share of the length to have covered at each of `times`. They go from 0 to 1 and never
    /// descend. A repeated one is a wait.
    #[export]
    #[init(val = [0.0, 1.0].into())]
    ratios: PackedFloat64Array,
    /// The speed at the start, unless this is a flying lap. From above its limits, a fastest run
    /// brakes until it is within them.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    start_speed: f64,
    /// The speed at the end, unless this is a flying lap.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    end_speed: f64,
    /// The plans in use, by the version of their path.
    plans: Mutex<Vec<(u64, Settings, Weak<Profile>)>>,
    base: Base<Resource>,
}

/// A profile's properties at one time.
#[derive(Clone, PartialEq)]
pub enum Settings {
    Eased(f64, Easing),
    Fastest(SpeedLimits),
    Timetable { times: PackedFloat64Array, ratios: PackedFloat64Array, speeds: [f64; 2] },
}

#[godot_api]
impl ArcwayProfile {
    /// Covers the path in `duration`, shaped by `easing`.
    #[constant]
    const KIND_EASED: i64 = 0;
    /// Covers the path as fast as the limits allow, braking ahead of bends.
    #[constant]
    const KIND_FASTEST: i64 = 1;
    /// Passes each of `ratios` at its time in `times`, with no jump in speed.
    #[constant]
    const KIND_TIMETABLE: i64 = 2;
    /// A constant speed.
    #[constant]
    const EASING_LINEAR: i64 = 0;
    /// Starts from rest, at a steady acceleration.
    #[constant]
    const EASING_QUADRATIC_IN: i64 = 1;
    /// Comes to rest, braking steadily.
    #[constant]
    const EASING_QUADRATIC_OUT: i64 = 2;
    /// Accelerates steadily to half way, then brakes.
    #[constant]
    const EASING_QUADRATIC_IN_OUT: i64 = 3;
    /// Starts from rest, as time cubed.
    #[constant]
    const EASING_CUBIC_IN: i64 = 4;
    /// Comes to rest, as time cubed.
    #[constant]
    const EASING_CUBIC_OUT: i64 = 5;
    /// From rest to rest, as time cubed.
    #[constant]
    const EASING_CUBIC_IN_OUT: i64 = 6;
    /// Starts from rest, along a sine.
    #[constant]
    const EASING_SINE_IN: i64 = 7;
    /// Comes to rest, along a sine.
    #[constant]
    const EASING_SINE_OUT: i64 = 8;
    /// From rest to rest, along a sine.
    #[constant]
    const EASING_SINE_IN_OUT: i64 = 9;
    /// From rest to rest, along a smoothstep.
    #[constant]
    const EASING_SMOOTHSTEP: i64 = 10;

    /// The highest `start_speed` from which a fastest run along `path` can brake for its first
    /// corner, or for `end_speed`. It is in the units of `path`, which no parent node scales.
    #[func]
    fn highest_start_speed(&self, path: Option<Gd<ArcwayPath>>) -> Outcome<f64> {
        let Settings::Fastest(limits) = self.settings()? else {
            return Err(Fault("the profile's kind must be KIND_FASTEST".into()));
        };
        let path = ArcwayPath::held("path", path)?;
        Ok(Profile::highest_start_speed(&path, &limits)?)
    }

    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.kind = kind;
        self.base_mut().notify_property_list_changed();
    }
}

#[godot_api]
impl IResource for ArcwayProfile {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let shown = match property.property_name.to_string().as_str() {
            "duration" | "easing" => self.kind == Self::KIND_EASED,
            "top_speed"
            | "acceleration"
            | "braking"
            | "sideways_acceleration"
            | "corner_angle"
            | "flying_lap" => self.kind == Self::KIND_FASTEST,
            "times" | "ratios" => self.kind == Self::KIND_TIMETABLE,
            "start_speed" | "end_speed" => self.kind != Self::KIND_EASED,
            _ => true,
        };
        if !shown {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

impl ArcwayProfile {
    pub fn settings(&self) -> Outcome<Settings> {
        index("the profile's kind", self.kind, 3)?;
        if self.kind == Self::KIND_TIMETABLE {
            let (times, ratios) = (self.times.clone(), self.ratios.clone());
            let speeds = [self.start_speed, self.end_speed];
            return Ok(Settings::Timetable { times, ratios, speeds });
        }
        if self.kind == Self::KIND_EASED {
            let easing = chosen("the profile's easing", self.easing, &EASINGS)?;
            return Ok(Settings::Eased(self.duration, easing));
        }
        let speeds = RunEnds::Speeds { start: self.start_speed, end: self.end_speed };
        Ok(Settings::Fastest(SpeedLimits {
            braking: if self.braking == 0.0 { self.acceleration } else { self.braking },
            sideways_acceleration: Some(self.sideways_acceleration).filter(|&grip| grip != 0.0),
            // The inspector's 180° is π as a float, which is a little more.
            corner_angle: self.corner_angle.clamp(f64::NEG_INFINITY, std::f64::consts::PI),
            ends: if self.flying_lap { RunEnds::FlyingLap } else { speeds },
            ..SpeedLimits::new(self.top_speed, self.acceleration)
        }))
    }

    /// The run along `path`, which followers share.
    pub fn plan(&self, path: &Path) -> Outcome<Arc<Profile>> {
        let (settings, mut plans) = (self.settings()?, locked(&self.plans));
        plans.retain(|(_, planned, plan)| *planned == settings && plan.strong_count() > 0);
        let mut known = plans.iter().filter(|(version, ..)| *version == path.version());
        if let Some(plan) = known.find_map(|(.., plan)| plan.upgrade()) {
            return Ok(plan);
        }
        let plan = Arc::new(match &settings {
            &Settings::Eased(duration, easing) => Profile::eased(path.length(), duration, easing)?,
            Settings::Fastest(limits) => Profile::fastest(path, limits)?,
            Settings::Timetable { times, ratios, speeds: [start, end] } => {
                let distances = distances(ratios.as_slice(), times.len(), path.length())?;
                Profile::timetable(times.as_slice(), &distances, *start, *end)?
            }
        });
        plans.push((path.version(), settings, Arc::downgrade(&plan)));
        Ok(plan)
    }
}

/// A timetable must cover the whole path, or laps would not join.
fn distances(ratios: &[f64], count: usize, length: f64) -> Outcome<Vec<f64>> {
    if ratios.len() != count {
        return Err(Fault(format!("there are {count} times, but {} ratios", ratios.len())));
    }
    if !matches!(ratios, [0.0, .., 1.0]) || !ratios.is_sorted() {
        return Err(Fault("ratios must go from 0 to 1 and never descend".into()));
    }
    Ok(ratios.iter().map(|ratio| ratio * length).collect())
}
