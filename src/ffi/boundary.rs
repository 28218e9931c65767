//! What every exported call does at the boundary: the panic guard, pointer checks and handles.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::float_mode::with_default_mode;
use super::status::{ARCWAY_STATUS_OK, ArcwayStatus, record};
use super::types::ArcwayVec3;
use crate::block::Block;
use crate::error::{check_point, ensure, error};
use crate::memory::Shared;
use crate::{Curve, Error, Path, Profile, Result, Slot, Strided, Trajectory};

/// Runs a call's body in the default floating-point mode. No panic gets past it.
#[inline(always)]
pub(super) fn guard(body: impl FnOnce() -> Result<()>) -> ArcwayStatus {
    with_default_mode(
        #[inline(always)]
        move || catch(body),
    )
}

/// As [`guard`], but in the host's mode: see [`super::unguarded`].
#[inline(always)]
pub(super) fn catch(body: impl FnOnce() -> Result<()>) -> ArcwayStatus {
    // Only a status passes through `catch_unwind`, which would copy a whole error's room.
    let status = || body().map_or_else(record, |()| ARCWAY_STATUS_OK);
    catch_unwind(AssertUnwindSafe(status)).unwrap_or_else(|panic| record(internal(panic)))
}

#[cold]
#[allow(clippy::disallowed_types, reason = "the panic made them")]
fn internal(panic: Box<dyn std::any::Any + Send>) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    error!(
        Internal,
        "a fault in arcway: {}",
        text.or(panic.downcast_ref().copied()).unwrap_or("no message")
    )
}

#[cold]
#[inline(never)]
pub(super) fn null(name: &str) -> Error {
    error!(NullPointer, "{name} is null")
}

/// As it cannot unwind, a caller can jump here and keep no stack frame.
#[cold]
#[inline(never)]
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
pub(super) extern "C" fn null_output(name: &str) -> ArcwayStatus {
    record(null(name))
}

/// Runs a call that has one output, which gets the result or else zeros. It is written last, so
/// it may share memory with an input.
#[inline(always)]
pub(super) unsafe fn answer<T: Zeroable>(
    name: &str,
    out: *mut T,
    body: impl FnOnce() -> Result<T>,
) -> ArcwayStatus {
    if out.is_null() {
        return null_output(name);
    }
    with_default_mode(
        #[inline(always)]
        move || {
            let status = catch(|| body().map(|value| unsafe { out.write_unaligned(value) }));
            if status != ARCWAY_STATUS_OK {
                unsafe { out.write_unaligned(T::zeroed()) };
            }
            status
        },
    )
}

/// An opaque C type. A pointer to one can be read as a `Target`, and stands for one owner of it.
pub(super) trait Handle {
    type Target: Owned;
    /// The argument's usual name.
    const NAME: &str;
}

/// How a handle owns its target. Unless that says otherwise, it is a [`Shared`].
pub(super) trait Owned: Sized {
    fn into_owner(self) -> Result<NonNull<Self>> {
        Ok(Shared::new(self)?.into_raw())
    }

    unsafe fn add_owner(handle: NonNull<Self>) {
        std::mem::forget(Shared::clone(&ManuallyDrop::new(unsafe { Shared::from_raw(handle) })));
    }

    unsafe fn drop_owner(handle: NonNull<Self>) {
        drop(unsafe { Shared::from_raw(handle) });
    }
}

impl Owned for Trajectory {}
impl Owned for Profile {}
impl Owned for Slot {}

/// A curve or a path is its block's owner already, so its handle takes no more memory.
macro_rules! owned_as_block {
    ($type:ident, $into_handle:expr) => {
        impl Owned for $type {
            #[inline]
            fn into_owner(self) -> Result<NonNull<Self>> {
                Ok($into_handle(self))
            }

            #[inline]
            unsafe fn add_owner(handle: NonNull<Self>) {
                std::mem::forget(unsafe { handle.as_ref() }.clone());
            }

            #[inline]
            unsafe fn drop_owner(handle: NonNull<Self>) {
                drop(unsafe { Block::from_handle(handle.cast()) });
            }
        }
    };
}

owned_as_block!(Curve, |curve: Curve| curve.block.into_handle().cast());
owned_as_block!(Path, Path::into_handle);

/// Runs a call that makes a handle. `out` gets it, or else null.
#[inline(always)]
pub(super) unsafe fn create<H: Handle>(
    out: *mut *mut H,
    body: impl FnOnce() -> Result<H::Target>,
) -> ArcwayStatus {
    unsafe { answer("out", out, || Ok(body()?.into_owner()?.cast::<H>().as_ptr())) }
}

#[inline(always)]
pub(super) unsafe fn borrow<'a, H: Handle>(handle: *const H) -> Result<&'a H::Target> {
    unsafe { input(H::NAME, handle.cast()) }
}

/// As [`borrow`], for a quick path that leaves the error to a slower one.
#[inline(always)]
pub(super) unsafe fn borrow_if_any<'a, H: Handle>(handle: *const H) -> Option<&'a H::Target> {
    if handle.is_null() { None } else { unsafe { borrow(handle) }.ok() }
}

#[inline(always)]
pub(super) unsafe fn retain<H: Handle>(handle: *const H) {
    if let Some(handle) = NonNull::new(handle.cast_mut()) {
        unsafe { H::Target::add_owner(handle.cast()) }
    }
}

#[inline(always)]
pub(super) unsafe fn release<H: Handle>(handle: *mut H) {
    if let Some(handle) = NonNull::new(handle) {
        unsafe { H::Target::drop_owner(handle.cast()) }
    }
}

#[inline(always)]
pub(super) unsafe fn input<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// A required vector, checked to be finite and not too large.
#[inline(always)]
pub(super) unsafe fn point(name: &str, pointer: *const ArcwayVec3) -> Result<DVec3> {
    // One load for each number: a wider one would stall if it spanned two of the caller's stores.
    let ArcwayVec3 { x, y, z } = unsafe { input(name, pointer) }?;
    let point = DVec3::from([x, y, z].map(|number| unsafe { std::ptr::read_volatile(number) }));
    check_point(name, point).map(|()| point)
}

/// A vector for which null means zero.
#[inline(always)]
pub(super) unsafe fn origin(pointer: *const ArcwayVec3) -> DVec3 {
    unsafe { pointer.as_ref() }.map_or(DVec3::ZERO, |&origin| origin.into())
}

#[inline(always)]
fn check_array<T>(name: &str, pointer: *const T, count: usize, stride: usize) -> Result<()> {
    let fits = count.checked_mul(stride).is_some_and(|bytes| bytes <= isize::MAX as usize);
    match !pointer.is_null() && fits && pointer.is_aligned() {
        true => Ok(()),
        false => Err(bad_array(name, pointer.is_null(), fits, count, stride)),
    }
}

#[cold]
#[inline(never)]
fn bad_array(name: &str, null: bool, fits: bool, count: usize, stride: usize) -> Error {
    match (null, fits) {
        (true, _) => error!(NullPointer, "{name} is null, but count is {count}"),
        (_, false) => error!(
            LimitExceeded,
            "count is {count}: {name} at a stride of {stride} would not fit in memory"
        ),
        _ => error!(InvalidArgument, "{name} is not aligned for its type"),
    }
}

/// The caller's array, which may be null if it is empty.
#[inline(always)]
pub(super) unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, pointer, count, size_of::<T>())?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

#[inline(always)]
pub(super) unsafe fn points<'a>(
    name: &str,
    pointer: *const ArcwayVec3,
    count: usize,
) -> Result<&'a [DVec3]> {
    unsafe { array(name, pointer.cast(), count) }
}

/// The caller's output array, with items `stride` bytes apart.
#[inline(always)]
pub(super) unsafe fn strided<'a, T: Pod>(
    name: &str,
    first: *mut u8,
    stride: usize,
    count: usize,
) -> Result<Strided<'a, T>> {
    check_strided(name, first, stride, count, size_of::<T>())?;
    Ok(unsafe { Strided::from_raw(first, stride, count) })
}

#[inline(always)]
pub(super) fn check_strided(
    name: &str,
    first: *mut u8,
    stride: usize,
    count: usize,
    size: usize,
) -> Result<()> {
    if count > 0 {
        ensure!(
            stride >= size,
            InvalidArgument,
            "stride is {stride}, but each item of {name} takes {size} bytes"
        );
        check_array(name, first, count, stride)?;
    }
    Ok(())
}

/// The caller's output array, with no gaps.
#[inline(always)]
pub(super) unsafe fn packed<'a, T: Pod>(
    name: &str,
    first: *mut T,
    count: usize,
) -> Result<Strided<'a, T>> {
    unsafe { strided(name, first.cast(), size_of::<T>(), count) }
}

/// Runs `$body` with `$out` as a [`Strided`] of the type that `$format` names.
macro_rules! with_format {
    ($format:expr, $out:ident, $stride:expr, $count:expr, $body:expr) => {
        $crate::ffi::boundary::with_format!(@ $format, $out, $stride, $count, $body;
            ARCWAY_FORMAT_FLOAT3 Vec3, ARCWAY_FORMAT_FLOAT2 Vec2,
            ARCWAY_FORMAT_DOUBLE3 DVec3, ARCWAY_FORMAT_DOUBLE2 DVec2)
    };
    (@ $format:expr, $out:ident, $stride:expr, $count:expr, $body:expr; $($name:ident $type:ident),+) => {
        match $format {
            $($crate::ffi::types::$name => {
                let $out = $crate::ffi::boundary::strided::<glam::$type>("out", $out.cast(), $stride, $count)?;
                $body
            })+
            unknown => Err($crate::error::error!(InvalidArgument, "format is {unknown}, which is not a known value")),
        }
    };
}
pub(super) use with_format;

/// Runs a call that gives a list. `total` gets its length, and `out` the first `capacity` items.
pub(super) unsafe fn list<T: Pod, Items: ExactSizeIterator<Item = T>>(
    out: *mut T,
    capacity: usize,
    total: *mut usize,
    body: impl FnOnce() -> Result<Items>,
) -> ArcwayStatus {
    unsafe {
        answer("total", total, || {
            let (items, mut out) = (body()?, packed("out", out, capacity)?);
            let total = items.len();
            items.take(capacity).enumerate().for_each(|(index, item)| out.set(index, item));
            Ok(total)
        })
    }
}

/// The `size` that opens a struct which may gain fields.
#[inline(always)]
unsafe fn declared_size<T>(name: &str, pointer: *const T) -> Result<usize> {
    let (size, own) = (unsafe { pointer.cast::<u32>().read_unaligned() } as usize, size_of::<T>());
    ensure!(
        (own..=1024).contains(&size) && size.is_multiple_of(align_of::<T>()),
        InvalidArgument,
        "{name}.size is {size}: set it to the struct's sizeof, {own}"
    );
    Ok(size)
}

/// An options struct, where null means all zeros.
pub(super) unsafe fn options<T: Pod>(name: &str, pointer: *const T) -> Result<T> {
    if pointer.is_null() { Ok(T::zeroed()) } else { unsafe { sized_input(name, pointer) } }
}

/// A struct that opens with its size. A caller built against a later header may pass a larger
/// one, if it leaves the fields unknown here at their defaults.
pub(super) unsafe fn sized_input<T: Copy>(name: &str, pointer: *const T) -> Result<T> {
    unsafe { check_sized(name, pointer).map(|()| pointer.read_unaligned()) }
}

#[inline(always)]
pub(super) unsafe fn check_sized<T>(name: &str, pointer: *const T) -> Result<()> {
    let bytes =
        unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), declared_size(name, pointer)?) };
    let (unknown, size) = (&bytes[size_of::<T>()..], bytes.len());
    ensure!(
        unknown.iter().all(|&byte| byte == 0),
        InvalidArgument,
        "{name}.size is {size}, and it sets fields that this version does not have"
    );
    Ok(())
}

/// As [`answer`], for an output that opens with a `size`, which is left as the caller set it.
pub(super) unsafe fn answer_sized<T: Pod>(
    out: *mut T,
    body: impl FnOnce() -> Result<T>,
) -> ArcwayStatus {
    let size = if out.is_null() { Err(null("out")) } else { unsafe { declared_size("out", out) } };
    size.map_or_else(record, |size| unsafe {
        let status = answer("out", out, body);
        out.cast::<u32>().write_unaligned(size as u32);
        status
    })
}
