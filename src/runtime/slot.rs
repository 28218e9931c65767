//! The current path of something that is being edited or reloaded.
//!
//! It is read-copy-update with two counts of readers, as in Desnoyers and others (2012).

use std::borrow::Borrow;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::thread::yield_now;

use super::Path;
use crate::error::{Result, ensure};

/// Holds one path, which any thread may read or replace. Readers never wait, and always get a
/// whole path; it lives for as long as they hold it.
#[derive(Debug)]
pub struct Slot {
    /// The handle of the slot's own hold on its path.
    current: AtomicPtr<Path>,
    /// A copy of the current path's version, which readers poll without writing to shared memory.
    version: AtomicU64,
    /// The readers that have seen `current`, but may not yet hold it. New ones join the count
    /// that `phase` names, so a writer can wait for the other to empty.
    readers: [AtomicUsize; 2],
    phase: AtomicBool,
    /// Writers take turns. A `Mutex` would allocate on some systems.
    writing: AtomicBool,
}

impl Slot {
    /// A slot that holds `path`.
    pub fn new(path: impl Borrow<Path>) -> Self {
        let path = path.borrow().clone();
        Self {
            version: path.version().into(),
            current: path.into_handle().as_ptr().into(),
            readers: Default::default(),
            phase: false.into(),
            writing: false.into(),
        }
    }

    /// The current path.
    #[inline]
    pub fn acquire(&self) -> Path {
        let readers = &self.readers[usize::from(self.phase.load(SeqCst))];
        readers.fetch_add(1, SeqCst);
        // SAFETY: the slot's hold is only lent. A writer keeps it until this reader has left.
        let path = Path::clone(&ManuallyDrop::new(unsafe { held(self.current.load(SeqCst)) }));
        readers.fetch_sub(1, SeqCst);
        path
    }

    /// The current path's [`Path::version`], for the cost of one read. While it equals that of
    /// the path that you hold, nothing has changed.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version.load(Acquire)
    }

    /// Makes `path` the current one.
    pub fn publish(&self, path: impl Borrow<Path>) {
        // With no condition it cannot fail.
        let _ = self.replace(path.borrow().clone(), None);
    }

    /// Makes `path` the current one, unless the slot's version is no longer `edited`. Then it
    /// fails with [`Conflict`](crate::ErrorKind::Conflict), and the newer path stays.
    pub fn publish_if(&self, path: impl Borrow<Path>, edited: u64) -> Result<()> {
        self.replace(path.borrow().clone(), Some(edited))
    }

    fn replace(&self, mut path: Path, edited: Option<u64>) -> Result<()> {
        while self.writing.swap(true, Acquire) {
            yield_now();
        }
        let (held_version, version) = (self.version(), path.version());
        let edited = edited.unwrap_or(held_version);
        if edited == held_version {
            let replaced = self.current.swap(path.into_handle().as_ptr(), SeqCst);
            self.version.store(version, Release);
            // A reader may have read the phase long ago, so it can be in either count.
            for _ in 0..2 {
                let ended = self.phase.fetch_not(SeqCst);
                while self.readers[usize::from(ended)].load(SeqCst) > 0 {
                    yield_now();
                }
            }
            // SAFETY: the slot has given up this hold, and no reader is still using it.
            path = unsafe { held(replaced) };
        }
        self.writing.store(false, Release);
        drop(path);
        ensure!(
            edited == held_version,
            Conflict,
            "version {edited:#018x} was edited, but the slot now holds {held_version:#018x}"
        );
        Ok(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // SAFETY: this is the slot's own hold.
        drop(unsafe { held(*self.current.get_mut()) });
    }
}

/// # Safety
/// As [`Path::from_handle`].
unsafe fn held(handle: *mut Path) -> Path {
    // SAFETY: the caller's promise. A handle is never null.
    unsafe { Path::from_handle(NonNull::new_unchecked(handle)) }
}
