//! What can go wrong, and the checks that every module shares.

use std::{collections::TryReserveError, fmt};

use arrayvec::ArrayString;
use glam::DVec3;

use crate::numeric::{MAX_COORDINATE, all_usable};

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of failure. Each has its own status in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A required pointer was null. Only the C interface gives this.
    NullPointer,
    /// A count, size, stride, enum value or number was outside its range.
    InvalidArgument,
    /// A number was NaN or infinite.
    NotFinite,
    /// The input is past one of the stated limits.
    LimitExceeded,
    /// The tolerance that was asked for cannot be met.
    ToleranceUnmet,
    /// The caller's buffer cannot hold the result.
    BufferTooSmall,
    /// Saved bytes are damaged, or are not what was asked for.
    InvalidData,
    /// Saved bytes come from a newer version of the format.
    NewerVersion,
    /// A slot no longer holds the version that was edited, or the allocator is in use.
    Conflict,
    /// No motion satisfies the limits that were given.
    Infeasible,
    /// The allocator had no memory to give.
    OutOfMemory,
    /// A fault in arcway itself.
    Internal,
}

/// The most bytes of a message. Only one that quotes a number of a hundred digits is cut short.
pub(crate) const MESSAGE_BYTES: usize = 248;

/// A failure, with a message that names the argument and the cause. It holds no heap memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Message(ArrayString<MESSAGE_BYTES>);

impl fmt::Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.0.remaining_capacity());
        self.0.push_str(&text[..fitting]);
        Ok(())
    }
}

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, text: fmt::Arguments) -> Self {
        let mut message = Message::default();
        // Writing to a message never fails.
        let _ = fmt::write(&mut message, text);
        Self { kind, message }
    }

    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn message(&self) -> &str {
        &self.message.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(cause: TryReserveError) -> Self {
        error!(OutOfMemory, "{cause}")
    }
}

/// An [`Error`] of the named kind, with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns an error unless the condition holds. A comparison with NaN does not hold.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::error::error!($($error)+)),
        }
    };
}

/// Lets a number from C or from a file be checked and turned into an enum, whose variants are
/// listed in order. `$name` is the argument that the error names.
macro_rules! numbered {
    ($enum:ident, $name:literal, [$($variant:ident),+ $(,)?]) => {
        impl $enum {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
        }

        impl TryFrom<u32> for $enum {
            type Error = $crate::Error;

            #[inline]
            fn try_from(number: u32) -> $crate::Result<Self> {
                let known = Self::ALL.iter().copied().find(|&known| known as u32 == number);
                known.ok_or_else(|| {
                    $crate::error::error!(InvalidArgument, "{} is {number}, which is not a known value", $name)
                })
            }
        }
    };
}

pub(crate) use {ensure, error, numbered};

/// Names one item of an array in a message, as `points[3]`.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a>(pub &'a str, pub usize);

impl fmt::Display for Item<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}[{}]", self.0, self.1)
    }
}

#[inline]
pub(crate) fn check_finite(name: impl fmt::Display, value: f64) -> Result<()> {
    if value.is_finite() { Ok(()) } else { Err(unusable(&name, value)) }
}

/// Names the first number that is not finite.
#[inline(never)]
pub(crate) fn check_all_finite(name: &str, values: &[f64]) -> Result<()> {
    if all_usable(values) {
        return Ok(());
    }
    let mut values = values.iter().enumerate();
    values.try_for_each(|(index, &value)| check_finite(Item(name, index), value))
}

/// A number that geometry can be computed from without overflow.
#[inline]
pub(crate) fn check_number(name: impl fmt::Display, value: f64) -> Result<()> {
    if value.abs() <= MAX_COORDINATE { Ok(()) } else { Err(unusable(&name, value)) }
}

#[inline(never)]
pub(crate) fn check_numbers(name: &str, values: &[f64]) -> Result<()> {
    let mut values = values.iter().enumerate();
    values.try_for_each(|(index, &value)| check_number(Item(name, index), value))
}

#[cold]
#[inline(never)]
fn unusable(name: &dyn fmt::Display, value: f64) -> Error {
    match value.is_finite() {
        true => {
            error!(LimitExceeded, "{name} is too large: {value:e} is beyond {MAX_COORDINATE:e}")
        }
        false => error!(NotFinite, "{name} is not finite: {value}"),
    }
}

#[inline]
pub(crate) fn check_point(name: impl fmt::Display, point: DVec3) -> Result<()> {
    point.to_array().into_iter().try_for_each(|coordinate| check_number(&name, coordinate))
}

#[inline(never)]
pub(crate) fn check_points(name: &str, points: &[DVec3]) -> Result<()> {
    if all_usable(bytemuck::cast_slice(points)) {
        return Ok(());
    }
    points.iter().enumerate().try_for_each(|(index, &point)| check_point(Item(name, index), point))
}

pub(crate) fn check_limit(what: &str, count: usize, limit: usize) -> Result<()> {
    ensure!(count <= limit, LimitExceeded, "count of {what} is {count}, past the limit of {limit}");
    Ok(())
}

/// A batch's arrays must all be as long as its first.
#[inline]
pub(crate) fn check_count(name: &str, count: usize, expected: usize) -> Result<()> {
    ensure!(count == expected, InvalidArgument, "{name} has {count} items, but needs {expected}");
    Ok(())
}
