//! Statuses, and the message behind the last one.

use std::cell::RefCell;
use std::ffi::c_char;

use crate::error::MESSAGE_BYTES;
use crate::{Error, ErrorKind};

/// Zero for success, or one of `ARCWAY_STATUS_*`.
pub type ArcwayStatus = i32;

/// The call succeeded.
pub const ARCWAY_STATUS_OK: ArcwayStatus = 0;
/// A required pointer was null.
pub const ARCWAY_STATUS_NULL_POINTER: ArcwayStatus = 1;
/// A count, size, stride, enum value or number was outside its range.
pub const ARCWAY_STATUS_INVALID_ARGUMENT: ArcwayStatus = 2;
/// A number was NaN or infinite.
pub const ARCWAY_STATUS_NOT_FINITE: ArcwayStatus = 3;
/// The input is past one of the stated limits.
pub const ARCWAY_STATUS_LIMIT_EXCEEDED: ArcwayStatus = 4;
/// The tolerance that was asked for cannot be met.
pub const ARCWAY_STATUS_TOLERANCE_UNMET: ArcwayStatus = 5;
/// The caller's buffer cannot hold the result.
pub const ARCWAY_STATUS_BUFFER_TOO_SMALL: ArcwayStatus = 6;
/// Saved bytes are damaged, or are not what was asked for.
pub const ARCWAY_STATUS_INVALID_DATA: ArcwayStatus = 7;
/// Saved bytes come from a newer version of the format.
pub const ARCWAY_STATUS_NEWER_VERSION: ArcwayStatus = 8;
/// A slot no longer holds the version that was edited.
pub const ARCWAY_STATUS_CONFLICT: ArcwayStatus = 9;
/// No motion satisfies the limits that were given.
pub const ARCWAY_STATUS_INFEASIBLE: ArcwayStatus = 10;
/// The allocator had no memory to give.
pub const ARCWAY_STATUS_OUT_OF_MEMORY: ArcwayStatus = 11;
/// A fault in arcway itself. Please report it.
pub const ARCWAY_STATUS_INTERNAL: ArcwayStatus = 12;

thread_local! {
    static LAST_ERROR: RefCell<[u8; MESSAGE_BYTES + 1]> = const { RefCell::new([0; MESSAGE_BYTES + 1]) };
}

/// This thread's last failure, in words. Never null; valid until the thread's next failing call.
#[unsafe(no_mangle)]
pub extern "C" fn arcway_last_error() -> *const c_char {
    LAST_ERROR.with(|text| text.as_ptr().cast_const().cast())
}

/// Keeps the error's message for [`arcway_last_error`], and gives its status.
#[cold]
pub(super) fn record(error: Error) -> ArcwayStatus {
    LAST_ERROR.with_borrow_mut(|text| {
        let message = error.message().as_bytes();
        text[..message.len()].copy_from_slice(message);
        text[message.len()] = 0;
    });
    match error.kind() {
        ErrorKind::NullPointer => ARCWAY_STATUS_NULL_POINTER,
        ErrorKind::InvalidArgument => ARCWAY_STATUS_INVALID_ARGUMENT,
        ErrorKind::NotFinite => ARCWAY_STATUS_NOT_FINITE,
        ErrorKind::LimitExceeded => ARCWAY_STATUS_LIMIT_EXCEEDED,
        ErrorKind::ToleranceUnmet => ARCWAY_STATUS_TOLERANCE_UNMET,
        ErrorKind::BufferTooSmall => ARCWAY_STATUS_BUFFER_TOO_SMALL,
        ErrorKind::InvalidData => ARCWAY_STATUS_INVALID_DATA,
        ErrorKind::NewerVersion => ARCWAY_STATUS_NEWER_VERSION,
        ErrorKind::Conflict => ARCWAY_STATUS_CONFLICT,
        ErrorKind::Infeasible => ARCWAY_STATUS_INFEASIBLE,
        ErrorKind::OutOfMemory => ARCWAY_STATUS_OUT_OF_MEMORY,
        ErrorKind::Internal => ARCWAY_STATUS_INTERNAL,
    }
}
