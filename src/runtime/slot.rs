//! The current path of something that is being edited or reloaded.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use arc_swap::ArcSwap;

use super::Path;
use crate::curve::Curve;
use crate::error::{Result, ensure};

/// Holds one path, which any thread may read or replace. Readers never wait, and always get a
/// whole path; it lives for as long as they hold it.
#[derive(Debug)]
pub struct Slot {
    current: ArcSwap<Path>,
    /// A copy of the current path's version, which readers poll without writing to shared memory.
    version: AtomicU64,
    /// Writers take turns, which keeps the two in step.
    writing: Mutex<()>,
}

impl Slot {
    /// A slot that holds `path`.
    pub fn new(path: impl Into<Arc<Path>>) -> Self {
        let path = path.into();
        Self { version: path.version.into(), current: path.into(), writing: Mutex::default() }
    }

    /// The current path.
    #[inline]
    pub fn acquire(&self) -> Arc<Path> {
        self.current.load_full()
    }

    /// The current path's [`Path::version`], for the cost of one read. While it equals that of
    /// the path that you hold, nothing has changed.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Acquire)
    }

    /// Makes `path` the current one.
    pub fn publish(&self, path: impl Into<Arc<Path>>) {
        // With no condition it cannot fail.
        let _ = self.replace(path.into(), None);
    }

    /// Makes `path` the current one, unless the slot's version is no longer `edited`. Then it
    /// fails with [`Conflict`](crate::ErrorKind::Conflict), and the newer path stays.
    pub fn publish_if(&self, path: impl Into<Arc<Path>>, edited: u64) -> Result<()> {
        self.replace(path.into(), Some(edited)).map(drop)
    }

    /// Rebakes the current path from `change` of its curve, and publishes the result unless
    /// another was published meanwhile. On any failure the slot is left alone.
    pub fn edit(&self, change: impl FnOnce(&Curve) -> Result<Curve>) -> Result<()> {
        let old = self.acquire();
        self.publish_if(old.rebake(&change(&old.curve)?)?, old.version)
    }

    /// Returns the path that was replaced, so that it is freed outside the lock.
    fn replace(&self, path: Arc<Path>, edited: Option<u64>) -> Result<Arc<Path>> {
        let _turn = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let (held, version) = (self.version(), path.version);
        let edited = edited.unwrap_or(held);
        ensure!(
            edited == held,
            Conflict,
            "version {edited:#018x} was edited, but the slot now holds {held:#018x}"
        );
        let replaced = self.current.swap(path);
        self.version.store(version, Ordering::Release);
        Ok(replaced)
    }
}
