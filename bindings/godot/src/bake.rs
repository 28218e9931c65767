//! One bake for each curve and scale, kept for as long as a node uses it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use arcway::Path;
use arcway::glam::{DAffine3, DMat3};
use godot::prelude::*;

use crate::curves::Source;
use crate::fault::{Complaint, Fault, Outcome};

static BAKES: Mutex<BTreeMap<InstanceId, Weak<Bake>>> = Mutex::new(BTreeMap::new());

/// The bakes of one curve resource.
pub struct Bake {
    curve: InstanceId,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Nothing once the curve has been edited.
    current: Option<Outcome<Arc<Path>>>,
    /// The latest good path, whose cells the next one reuses.
    latest: Option<Arc<Path>>,
    scaled: Vec<(Scale, Weak<Path>)>,
    complaint: Complaint,
}

impl Bake {
    pub fn of(curve: &Gd<Resource>) -> Arc<Self> {
        let curve = curve.instance_id();
        let mut bakes = locked(&BAKES);
        bakes.get(&curve).and_then(Weak::upgrade).unwrap_or_else(|| {
            let bake = Arc::new(Self { curve, state: Mutex::default() });
            bakes.insert(curve, Arc::downgrade(&bake));
            bake
        })
    }

    pub fn invalidate(&self) {
        locked(&self.state).current = None;
    }

    /// The path in the curve's own space, or why there is none to follow.
    pub fn local(&self, curve: &Gd<Resource>) -> Outcome<Arc<Path>> {
        let mut state = locked(&self.state);
        let current = state.current.take().unwrap_or_else(|| state.rebake(curve));
        state.current.insert(current).clone()
    }

    /// `local`, which is the current path, as it measures under `scale`.
    pub fn scaled(&self, local: &Arc<Path>, scale: Scale) -> Outcome<Arc<Path>> {
        if scale.matches(Scale(DMat3::IDENTITY)) {
            return Ok(local.clone());
        }
        let known = &mut locked(&self.state).scaled;
        known.retain(|(_, path)| path.strong_count() > 0);
        let mut matching = known.iter().filter(|(other, _)| other.matches(scale));
        if let Some(path) = matching.find_map(|(_, path)| path.upgrade()) {
            return Ok(path);
        }
        let path = Arc::new(local.transformed(&DAffine3::from_mat3(scale.0))?);
        known.push((scale, Arc::downgrade(&path)));
        Ok(path)
    }
}

impl Drop for Bake {
    fn drop(&mut self) {
        let mut bakes = locked(&BAKES);
        if bakes.get(&self.curve).is_some_and(|bake| bake.strong_count() == 0) {
            bakes.remove(&self.curve);
        }
    }
}

impl State {
    fn rebake(&mut self, curve: &Gd<Resource>) -> Outcome<Arc<Path>> {
        let baked = Source::read(curve).and_then(|source| {
            source.map(|source| source.bake(self.latest.as_deref())).transpose()
        });
        // A curve that is still being drawn deserves a warning, but no error.
        self.complaint.reported(baked.as_ref().map_err(Fault::clone));
        let path = baked?.filter(|path| path.length() > 0.0).ok_or_else(|| {
            Fault("The curve has no length. Give it at least two different points.".into())
        })?;
        match &self.latest {
            Some(latest) if latest.version() == path.version() => Ok(latest.clone()),
            _ => {
                self.scaled.clear();
                Ok(self.latest.insert(Arc::new(path)).clone())
            }
        }
    }
}

/// A parent's global basis, of which only the effect on lengths counts.
#[derive(Clone, Copy)]
pub struct Scale(pub DMat3);

impl Scale {
    /// A turning parent's basis wavers in the last bits of its floats, which must not cause bakes.
    pub fn matches(self, other: Self) -> bool {
        if self.0 == other.0 {
            return true;
        }
        let [own, other] = [self.0, other.0].map(|basis| basis.transpose() * basis);
        own.abs_diff_eq(other, 4e-6 * own.diagonal().max_element())
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
