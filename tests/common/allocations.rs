//! Counts what is allocated through arcway's hook and through Rust's global allocator. A test
//! binary includes it with `#[path]`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

use arcway::{Allocator, set_allocator};

/// What this thread did during [`measure`], through either allocator.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub allocations: usize,
    /// Those that went to the global allocator.
    pub global: usize,
    pub largest: usize,
    /// Bytes allocated and not freed.
    pub kept: isize,
}

thread_local! {
    static USAGE: Cell<Usage> =
        const { Cell::new(Usage { allocations: 0, global: 0, largest: 0, kept: 0 }) };
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.set(Usage::default());
    (work(), so_far())
}

/// What this thread has done since [`measure`] last began.
pub fn so_far() -> Usage {
    USAGE.get()
}

fn count_allocation(size: usize, is_global: bool) {
    let Usage { allocations, global, largest, kept } = USAGE.get();
    USAGE.set(Usage {
        allocations: allocations + 1,
        global: global + usize::from(is_global),
        largest: largest.max(size),
        kept: kept + size as isize,
    });
}

fn count_release(size: usize) {
    USAGE.set(Usage { kept: USAGE.get().kept - size as isize, ..USAGE.get() });
}

struct Counting;

// SAFETY: every request is passed to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        install_hook();
        count_allocation(layout.size(), true);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count_release(layout.size());
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The hook can only be set while no handle is alive. A program's first allocation is such a time,
/// as no test has begun.
fn install_hook() {
    static INSTALLED: AtomicBool = AtomicBool::new(false);
    if !INSTALLED.swap(true, Ordering::Relaxed) {
        let user = std::ptr::null_mut();
        // SAFETY: the functions below work on any thread.
        if unsafe { set_allocator(Some(Allocator { allocate, release, user })) }.is_err() {
            std::process::abort();
        }
    }
}

/// A release is not told the alignment, so every block has the largest.
fn hook_layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, 64).unwrap()
}

unsafe extern "C" fn allocate(_: *mut c_void, bytes: usize, _: usize) -> *mut c_void {
    count_allocation(bytes, false);
    // SAFETY: arcway never asks for no bytes.
    unsafe { System.alloc(hook_layout(bytes)) }.cast()
}

unsafe extern "C" fn release(_: *mut c_void, block: *mut c_void, bytes: usize) {
    count_release(bytes);
    // SAFETY: `allocate` gave the block for this size.
    unsafe { System.dealloc(block.cast(), hook_layout(bytes)) }
}
