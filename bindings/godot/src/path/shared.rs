//! Each resource's path, where a direct query finds it without borrowing the resource.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use arcway::Path;
use godot::prelude::*;

use super::{ArcwayPath, empty};
use crate::engine::Handle;
use crate::fault::reported;

static PATHS: RwLock<BTreeMap<InstanceId, Arc<Path>>> = RwLock::new(BTreeMap::new());

impl ArcwayPath {
    /// The only way to change `path`, which keeps the table in step.
    pub(super) fn hold(&mut self, path: Option<Arc<Path>>) {
        let id = Handle::of_base(&self.base).id();
        let mut paths = PATHS.write().unwrap_or_else(PoisonError::into_inner);
        match &path {
            Some(path) => paths.insert(id, path.clone()),
            None => paths.remove(&id),
        };
        drop(paths);
        self.path = path;
    }
}

impl Drop for ArcwayPath {
    fn drop(&mut self) {
        self.hold(None);
    }
}

/// What `query` gives for the resource's path. If it has none, that is logged.
pub fn answer<T: Default>(resource: Handle<Resource>, query: impl FnOnce(&Path) -> T) -> T {
    let paths = PATHS.read().unwrap_or_else(PoisonError::into_inner);
    let answer = paths.get(&resource.id()).map(|path| query(path));
    // A script's logger may make paths.
    drop(paths);
    reported(answer.ok_or_else(empty)).unwrap_or_default()
}
