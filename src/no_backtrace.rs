//! Leaves the standard library's backtrace printer out of the C libraries. It is a fifth of their
//! size, and has no names to print once they are stripped.
//!
//! Stable Rust has no switch for this. But the printer runs only as a callback of the stack walk,
//! so given a walk that visits nothing, LTO drops it. Unwinding uses other calls, and still works.
#![allow(unexpected_cfgs, reason = "cmake/cargo.cmake sets it")]

#[cfg(all(arcway_no_backtrace, target_os = "linux"))]
mod empty_walk {
    use std::ffi::{c_int, c_void};

    const END_OF_STACK: c_int = 5;

    // The name stays inside the shared library, and cmake/cargo.cmake makes it local in the static
    // one, so the program's own backtraces are untouched.
    std::arch::global_asm!(".hidden _Unwind_Backtrace");

    #[unsafe(no_mangle)]
    extern "C" fn _Unwind_Backtrace(_visit: *const c_void, _context: *mut c_void) -> c_int {
        END_OF_STACK
    }
}
