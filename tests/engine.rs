//! What an engine asks of every C call. The checks are in `tests/c/engine`.
#![cfg(feature = "c-harness")]

#[path = "common/allocations.rs"]
mod allocations;

use std::ffi::c_int;
use std::sync::{Mutex, PoisonError};

#[link(name = "arcway_harness", kind = "static")]
unsafe extern "C" {
    fn arcway_test_memory(count_other_allocations: extern "C" fn() -> usize) -> c_int;
    fn arcway_test_float_modes() -> c_int;
}

/// The allocator belongs to the whole process, and the C code has state of its own.
static TURN: Mutex<()> = Mutex::new(());

#[test]
fn any_allocation_may_fail_and_all_go_to_the_host() {
    extern "C" fn global_allocations() -> usize {
        allocations::so_far().global
    }
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: no other test is running.
    let (failures, _) = allocations::measure(|| unsafe { arcway_test_memory(global_allocations) });
    assert_eq!(failures, 0, "checks failed: see the lines above");
}

#[test]
fn traps_and_flush_to_zero_change_nothing() {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: no other test is running.
    assert_eq!(unsafe { arcway_test_float_modes() }, 0, "checks failed: see the lines above");
}
