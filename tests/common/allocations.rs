//! A global allocator that counts. A test binary includes it with `#[path]`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What this thread did during [`measure`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub allocations: usize,
    pub largest: usize,
    /// Bytes allocated and not freed.
    pub kept: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, largest: 0, kept: 0 }) };
}

struct Counting;

// SAFETY: every request is passed to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, largest, kept } = USAGE.get();
        let size = layout.size();
        USAGE.set(Usage {
            allocations: allocations + 1,
            largest: largest.max(size),
            kept: kept + size as isize,
        });
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USAGE.set(Usage { kept: USAGE.get().kept - layout.size() as isize, ..USAGE.get() });
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.set(Usage::default());
    (work(), USAGE.get())
}
