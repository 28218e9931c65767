//! A follower's own movement, which is measured in the world.

use std::sync::Arc;

use arcway::{Path, Profile, Wrap};
use godot::prelude::*;

use crate::bake::Scale;
use crate::events::{Event, Markers};
use crate::fault::Outcome;
use crate::profile::{ArcwayProfile, Settings};

/// Kept from step to step, and made again when the curve, the scale or the progress is changed.
pub struct Motion {
    pub scale: Scale,
    local: Arc<Path>,
    world: Arc<Path>,
    markers: Markers,
    wrap: Wrap,
    travel: f64,
    run: Option<Run>,
}

/// A profile being played.
struct Run {
    settings: Settings,
    plan: Arc<Profile>,
    /// It keeps growing over laps.
    time: f64,
    /// Whether it waits at the end, which a loop would take for the start.
    at_end: bool,
}

/// Where a step ended.
pub struct Step {
    pub progress: f64,
    /// Whether it is on a ping-pong's way back.
    pub returning: bool,
    /// Negative towards the start of the path, and zero once it has stopped at an end.
    pub velocity: f64,
}

impl Motion {
    pub fn new(local: Arc<Path>, world: Arc<Path>, scale: Scale, markers: &Markers) -> Self {
        let markers = markers.mapped(|distance| carried(&local, &world, distance));
        Self { scale, local, world, markers, wrap: Wrap::Clamp, travel: 0.0, run: None }
    }

    pub fn jump(&mut self, wrap: Wrap, progress: f64, returning: bool) {
        let distance = carried(&self.local, &self.world, progress);
        self.wrap = wrap;
        self.travel = if returning { 2.0 * self.world.length() - distance } else { distance };
        if let Some(run) = &mut self.run {
            run.time = time_at(&run.plan, distance, returning);
        }
    }

    pub fn step(
        &mut self,
        speed: f64,
        profile: Option<&Gd<ArcwayProfile>>,
        delta: f64,
        events: &mut Vec<Event>,
    ) -> Outcome<Step> {
        let (travel, speed) = match profile {
            Some(profile) => self.play(&profile.bind(), delta)?,
            None => {
                self.run = None;
                (self.travel + speed * delta, speed)
            }
        };
        let place = self.world.wrap(self.wrap, travel)?;
        let travels = [self.travel, place.travel];
        self.markers.passed(&self.world, self.wrap, travels, |event| events.push(event))?;
        self.travel = place.travel;
        let end = if speed < 0.0 { 0.0 } else { self.world.length() };
        let stopped = self.wrap == Wrap::Clamp && place.travel == end;
        let at_end = self.run.as_ref().is_some_and(|run| run.at_end);
        let distance = if at_end { self.world.length() } else { place.distance };
        Ok(Step {
            progress: carried(&self.world, &self.local, distance),
            returning: place.heading < 0.0,
            velocity: if stopped { 0.0 } else { speed * place.heading },
        })
    }

    /// The travel and speed after `delta` more of a profile. A ping-pong returns by playing it
    /// backwards, so that it is slow in the same places.
    fn play(&mut self, profile: &ArcwayProfile, delta: f64) -> Outcome<(f64, f64)> {
        let settings = profile.settings()?;
        let run = match self.run.take().filter(|run| run.settings == settings) {
            Some(run) => run,
            None => {
                let plan = profile.plan(&self.world)?;
                let place = self.world.wrap(self.wrap, self.travel)?;
                let time = time_at(&plan, place.distance, place.heading < 0.0);
                let first_lap = if place.heading < 0.0 { place.lap - 1 } else { place.lap };
                let time = time + first_lap as f64 * plan.duration();
                Run { settings, time, plan, at_end: false }
            }
        };
        let run = self.run.insert(run);
        let (duration, length) = (run.plan.duration(), self.world.length());
        run.time += delta;
        if self.wrap == Wrap::Clamp {
            run.time = run.time.clamp(0.0, duration);
        }
        let (lap, into) = (run.time.div_euclid(duration), run.time.rem_euclid(duration));
        let returning = self.wrap == Wrap::PingPong && lap % 2.0 != 0.0;
        let state = run.plan.state(if returning { duration - into } else { into });
        let covered = if returning { length - state.distance } else { state.distance };
        run.at_end = state.distance == length;
        // Rounding must not take it back over a marker.
        let travel = lap * length + covered;
        Ok((if delta >= 0.0 && travel < self.travel { self.travel } else { travel }, state.speed))
    }
}

fn time_at(plan: &Profile, distance: f64, returning: bool) -> f64 {
    let time = plan.time(distance);
    if returning { 2.0 * plan.duration() - time } else { time }
}

/// The same place on another scale of one curve.
fn carried(from: &Arc<Path>, to: &Arc<Path>, distance: f64) -> f64 {
    let distance = distance.clamp(0.0, from.length());
    if distance == from.length() {
        to.length()
    } else if Arc::ptr_eq(from, to) {
        distance
    } else {
        to.distance(from.parameter(distance))
    }
}
