//! arcway's C interface, and the two calls that let JavaScript hold memory for its arguments.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::null_mut;

// Linking the crate is what exports its calls.
use arcway as _;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 16).ok()
}

/// `size` bytes of zeros, or null if they cannot be had.
#[unsafe(no_mangle)]
pub extern "C" fn wasm_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout is never empty.
    layout(size).map_or(null_mut(), |layout| unsafe { alloc_zeroed(layout) })
}

/// Gives memory back.
///
/// # Safety
/// `block` came from `wasm_allocate(size)`, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wasm_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller's promise.
        unsafe { dealloc(block, layout) }
    }
}
