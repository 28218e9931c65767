//! The host's allocator.

use std::ffi::c_void;

use super::boundary::{self, guard, null};
use super::status::ArcwayStatus;
use crate::Allocator;

/// A host's own source of memory. Either function may be called on any thread, and in the default
/// floating-point mode.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ArcwayAllocator {
    /// `sizeof(ArcwayAllocator)`.
    pub size: u32,
    /// Zero.
    pub reserved: u32,
    /// Null when there is no memory. `alignment` is a power of two, and at most 64.
    pub allocate: Option<
        unsafe extern "C" fn(user: *mut c_void, bytes: usize, alignment: usize) -> *mut c_void,
    >,
    /// `bytes` is the size that was asked for.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, block: *mut c_void, bytes: usize)>,
    /// Passed to both.
    pub user: *mut c_void,
}

/// Makes all of arcway's memory come from `allocator`, in the whole process. Null restores the
/// default. It fails with `ARCWAY_STATUS_CONFLICT` while a handle is alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arcway_set_allocator(allocator: *const ArcwayAllocator) -> ArcwayStatus {
    guard(|| unsafe {
        if allocator.is_null() {
            return crate::set_allocator(None);
        }
        let ArcwayAllocator { allocate, release, user, .. } =
            boundary::sized_input("allocator", allocator)?;
        let allocate = allocate.ok_or_else(|| null("allocator.allocate"))?;
        let release = release.ok_or_else(|| null("allocator.release"))?;
        crate::set_allocator(Some(Allocator { allocate, release, user }))
    })
}
