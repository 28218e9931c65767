//! Slots: sharing a path between threads, and replacing it.

use super::boundary::{self, Handle, borrow, create, guard};
use super::path::ArcwayPath;
use super::status::ArcwayStatus;
use crate::{Path, Slot};

/// Holds one path, which any thread may read or replace. Readers never wait.
pub struct ArcwaySlot;

impl Handle for ArcwaySlot {
    type Target = Slot;
    const NAME: &str = "slot";
}

/// A slot that holds `path`. The caller keeps its own hold on the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_new(
    path: *const ArcwayPath,
    out: *mut *mut ArcwaySlot,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(path).map(Slot::new)) }
}

/// Makes `path` the current one. The caller keeps its own hold on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_publish(
    slot: *mut ArcwaySlot,
    path: *const ArcwayPath,
) -> ArcwayStatus {
    guard(|| unsafe {
        borrow(slot)?.publish(borrow(path)?);
        Ok(())
    })
}

/// As `arcway_slot_publish`, unless the slot's version is no longer `edited`. Then it fails with
/// `ARCWAY_STATUS_CONFLICT`, and the newer path stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_publish_if(
    slot: *mut ArcwaySlot,
    path: *const ArcwayPath,
    edited: u64,
) -> ArcwayStatus {
    guard(|| unsafe { borrow(slot)?.publish_if(borrow(path)?, edited) })
}

/// The current path, whole. The caller releases it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_acquire(
    slot: *const ArcwaySlot,
    out: *mut *mut ArcwayPath,
) -> ArcwayStatus {
    unsafe { create(out, || borrow(slot).map(Slot::acquire)) }
}

/// The current path's version, for the cost of one read. While it equals `arcway_path_version` of
/// the path that you hold, nothing has changed. Null gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_version(slot: *const ArcwaySlot) -> u64 {
    unsafe { borrow(slot) }.map_or(0, Slot::version)
}

/// The hash of a path's curve and options, as in its report. Null gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_path_version(path: *const ArcwayPath) -> u64 {
    unsafe { borrow(path) }.map_or(0, Path::version)
}

/// Adds an owner, who must release it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_retain(slot: *mut ArcwaySlot) {
    unsafe { boundary::retain(slot) }
}

/// Gives up one owner's hold. Paths that were acquired from it stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_slot_release(slot: *mut ArcwaySlot) {
    unsafe { boundary::release(slot) }
}
