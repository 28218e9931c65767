//! Where a follower is on its curve, in either dimension.

use std::sync::Arc;

use arcway::{Keep, Path, Wrap};
use godot::prelude::*;

use super::motion::Motion;
use crate::events::{Event, Markers};
use crate::fault::{Complaint, Outcome};
use crate::link::{Change, Link};
use crate::profile::ArcwayProfile;

/// Godot takes a smaller progress than this as zero.
const NEARLY_ZERO: f64 = 1e-5;

#[derive(Default)]
pub struct Follower<Style> {
    /// The node's properties that decide its pose.
    pub style: Style,
    pub speed: f64,
    pub profile: Option<Gd<ArcwayProfile>>,
    pub link: Option<Link>,
    /// A distance in the parent's space. Only setting it on a path holds it to that path.
    progress: f64,
    /// Of its latest step, in the world, and negative towards the start of the path.
    pub velocity: f64,
    /// Whether it last moved itself towards the start.
    pub backwards: bool,
    /// What it has passed and not yet signalled.
    pub events: Vec<Event>,
    /// How often its progress has been set.
    pub jumps: u64,
    wrap: Wrap,
    returning: bool,
    markers: Markers,
    motion: Option<Motion>,
    /// Whether `motion` has yet to hear of a new progress or wrap.
    jumped: bool,
    complaint: Complaint,
}

impl<Style> Follower<Style> {
    pub fn path(&self) -> Option<&Arc<Path>> {
        self.link.as_ref()?.path()
    }

    /// The path, and the distance on it at which to stand.
    pub fn place(&self) -> Option<(&Path, f64)> {
        self.path().map(|path| (&**path, self.progress.clamp(0.0, path.length())))
    }

    /// The progress and the length, as they will be once it has caught up with the curve.
    pub fn measures(&self) -> (f64, f64) {
        let length = |path: Option<&Arc<Path>>| path.map_or(0.0, |path| path.length());
        match self.link.as_ref().and_then(Link::change) {
            Some(change) => (self.progress_after(&change), length(change.path())),
            None => (self.progress, length(self.path())),
        }
    }

    pub fn ratio(&self) -> f64 {
        let (progress, length) = self.measures();
        if length > 0.0 { progress / length } else { 0.0 }
    }

    /// Catches up with the curve, and returns whether it had changed.
    pub fn refresh(&mut self) -> bool {
        let Some(change) = self.link.as_ref().and_then(Link::change) else { return false };
        (self.progress, self.motion) = (self.progress_after(&change), None);
        if let Some(link) = &mut self.link {
            link.accept(change);
        }
        true
    }

    fn progress_after(&self, change: &Change) -> f64 {
        change.edit().map_or(self.progress, |(old, new)| {
            old.map_distance(new, self.progress.clamp(0.0, old.length()), Keep::Place)
        })
    }

    pub fn release(&mut self) {
        self.refresh();
        if let Some(link) = self.link.take() {
            link.release();
        }
        self.motion = None;
    }

    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.returning &= wrap == Wrap::PingPong;
        (self.wrap, self.jumped) = (wrap, true);
    }

    pub fn set_markers(&mut self, markers: Markers) {
        (self.markers, self.motion) = (markers, None);
    }

    /// Follows Godot's rule: a loop puts any whole number of laps but zero at the end.
    pub fn jump(&mut self, progress: f64) {
        self.progress = match self.path().map(|path| path.length()) {
            Some(length) if !(0.0..=length).contains(&progress) => match self.wrap {
                Wrap::Loop if progress.abs() >= NEARLY_ZERO => {
                    let wrapped = progress.rem_euclid(length);
                    if wrapped < NEARLY_ZERO { length } else { wrapped }
                }
                _ => progress.clamp(0.0, length),
            },
            _ => progress,
        };
        (self.jumped, self.jumps) = (true, self.jumps + 1);
    }

    /// Whether it has a path, and has caught up with the curve.
    pub fn is_current(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.path().is_some() && link.is_current())
    }

    pub fn restart(&mut self, progress: f64) {
        (self.returning, self.backwards) = (false, false);
        self.jump(progress);
    }

    /// Returns whether there are signals to emit.
    pub fn advance(&mut self, delta: f64) -> bool {
        let outcome = self.step(delta);
        self.complaint.reported(outcome);
        !self.events.is_empty()
    }

    fn step(&mut self, delta: f64) -> Outcome<()> {
        let Some(link) = &self.link else { return Ok(()) };
        let Some(local) = link.path() else { return Ok(()) };
        let scale = link.scale();
        self.motion.take_if(|motion| !motion.scale.matches(scale));
        let motion = match &mut self.motion {
            Some(motion) => motion,
            None => {
                let world = link.scaled(scale)?;
                if world.length() == 0.0 {
                    return Ok(());
                }
                self.jumped = true;
                self.motion.insert(Motion::new(local.clone(), world, scale, &self.markers))
            }
        };
        if std::mem::take(&mut self.jumped) {
            motion.jump(self.wrap, self.progress, self.returning);
        }
        let step = motion.step(self.speed, self.profile.as_ref(), delta, &mut self.events)?;
        (self.progress, self.returning) = (step.progress, step.returning);
        self.velocity = step.velocity;
        if step.velocity != 0.0 {
            self.backwards = step.velocity < 0.0;
        }
        Ok(())
    }
}
