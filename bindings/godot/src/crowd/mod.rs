//! `ArcwayCrowd2D` and `ArcwayCrowd3D`.

mod class;
mod instances;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use arcway::{Crowd, CrowdOptions, Keep, Layout, Path, Placement, Wrap};
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{
    IMultiMeshInstance2D, IMultiMeshInstance3D, MultiMeshInstance2D, MultiMeshInstance3D, Path2D,
    Path3D,
};
use godot::prelude::*;

use crate::clock;
use crate::convert::{MAX_COUNT, axes};
use crate::engine::Handle;
use crate::events::{Event, Markers};
use crate::fault::{Complaint, Fault, Outcome, chosen, finite, index, reported, warnings};
use crate::link::{Change, Link};
use crate::path::ArcwayPath;
use class::crowd_class;
use instances::{Instances, make_room, move_extras};

const WRAPS: [Wrap; 4] = [Wrap::Auto, Wrap::Clamp, Wrap::Loop, Wrap::PingPong];

crowd_class! {
    /// Moves thousands of instances of a `MultiMesh` along its parent `Path2D`.
    ArcwayCrowd2D: MultiMeshInstance2D, IMultiMeshInstance2D, CanvasItemNotification,
    under Path2D, with 8 floats;
    fields {}
}

impl ArcwayCrowd2D {
    fn placement(&self) -> Placement {
        Layout::Rows2x4.into()
    }
}

crowd_class! {
    /// Moves thousands of instances of a `MultiMesh` along its parent `Path3D`.
    ArcwayCrowd3D: MultiMeshInstance3D, IMultiMeshInstance3D, Node3DNotification,
    under Path3D, with 12 floats;
    fields {
        /// Leads with +Z, as imported models do, in place of -Z.
        #[export]
        use_model_front: bool,
    }
}

impl ArcwayCrowd3D {
    fn placement(&self) -> Placement {
        Placement { axes: axes(self.use_model_front), ..Layout::Rows3x4.into() }
    }
}

/// The followers of a crowd. The arrays are always the same size.
#[derive(Default)]
struct Members {
    travels: Vec<f64>,
    speeds: Vec<f64>,
    lanes: Vec<f64>,
    /// What each has passed and not yet signalled. It stays with its follower through removals.
    events: BTreeMap<usize, VecDeque<Event>>,
}

impl Members {
    fn count(&self) -> usize {
        self.travels.len()
    }

    fn index(&self, follower: i64) -> Outcome<usize> {
        index("follower", follower, self.count())
    }

    fn columns(&mut self) -> [&mut Vec<f64>; 3] {
        [&mut self.travels, &mut self.speeds, &mut self.lanes]
    }

    fn resize(&mut self, count: usize) {
        self.columns().into_iter().for_each(|column| column.resize(count, 0.0));
        self.events.split_off(&count);
    }

    /// The last follower takes its index.
    fn remove(&mut self, follower: usize) {
        for column in self.columns() {
            column.swap_remove(follower);
        }
        self.events.remove(&follower);
        if let Some(events) = self.events.remove(&self.count()) {
            self.events.insert(follower, events);
        }
    }

    /// Replaces the speeds or the lanes. The crowd grows to fit, so they may be set in any order.
    fn assign(&mut self, column: fn(&mut Self) -> &mut Vec<f64>, values: &[f64]) {
        *column(self) = values.to_vec();
        self.resize(self.count().max(values.len()));
    }

    fn crowd(&mut self) -> Crowd<'_> {
        Crowd { travels: &mut self.travels, speeds: &self.speeds, lanes: &self.lanes }
    }

    /// Notes what each has passed since it was at its travel in `before`.
    fn note_events(&mut self, path: &Path, wrap: Wrap, before: &[f64], markers: &Markers) {
        for (follower, (&from, &to)) in before.iter().zip(&self.travels).enumerate() {
            // The step itself has reported any travel that is bad.
            let Ok(from) = path.wrap(wrap, from) else { continue };
            let report = |event| self.events.entry(follower).or_default().push_back(event);
            markers.passed(path, wrap, [from.travel, to], report).ok();
        }
    }

    /// The last follower's come first.
    fn next_event(&mut self) -> Option<(i64, Event)> {
        let mut entry = self.events.last_entry()?;
        let next = (*entry.key() as i64, entry.get_mut().pop_front()?);
        if entry.get().is_empty() {
            entry.remove();
        }
        Some(next)
    }
}

/// Keeps everyone's place through an edit.
fn carry(travels: &mut [f64], change: &Change, wrap: Wrap) {
    let Some((old, new)) = change.edit() else { return };
    for travel in travels {
        *travel = old.map_travel(new, wrap, *travel, Keep::Place).map_or(*travel, |to| to.travel);
    }
}
