//! A value with several owners, in one allocation that can fail.

use std::alloc::Layout;
use std::fmt;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use super::allocator::{OutOfMemory, allocate, release};

/// An `Arc` in the current allocator's memory. Its value may be followed by a tail of bytes.
pub(crate) struct Shared<T>(NonNull<Counted<T>>);

/// The value comes first, so a pointer to it serves as a handle in C.
#[repr(C)]
struct Counted<T> {
    value: T,
    owners: AtomicU32,
    /// The size of the tail, in units of [`TAIL_UNIT`].
    tail: u32,
}

/// A tail starts on a cache line.
const TAIL_ALIGNMENT: usize = 64;
const TAIL_UNIT: usize = 8;

// SAFETY: as for `Arc`.
unsafe impl<T: Send + Sync> Send for Shared<T> {}
// SAFETY: as for `Arc`.
unsafe impl<T: Send + Sync> Sync for Shared<T> {}

impl<T> Shared<T> {
    const TAIL_START: usize = size_of::<Counted<T>>().next_multiple_of(TAIL_ALIGNMENT);

    pub fn new(value: T) -> Result<Self, OutOfMemory> {
        Self::with_tail(0, |_| value)
    }

    /// `make` gets a tail of `bytes` zeros, a multiple of 8, and gives the value. The tail lives for
    /// as long as the value does.
    #[inline]
    pub fn with_tail(bytes: usize, make: impl FnOnce(&mut [u8]) -> T) -> Result<Self, OutOfMemory> {
        assert!(bytes.is_multiple_of(TAIL_UNIT));
        let tail = u32::try_from(bytes / TAIL_UNIT).map_err(|_| OutOfMemory)?;
        let block = allocate(Self::layout(tail).ok_or(OutOfMemory)?)?;
        // SAFETY: the block is new, and has room for the counted value and then the tail.
        unsafe {
            let start = block.add(if bytes == 0 { 0 } else { Self::TAIL_START });
            start.write_bytes(0, bytes);
            let value = make(NonNull::slice_from_raw_parts(start, bytes).as_mut());
            block.cast().write(Counted { value, owners: AtomicU32::new(1), tail });
        }
        Ok(Self(block.cast()))
    }

    fn layout(tail: u32) -> Option<Layout> {
        if tail == 0 {
            return Some(Layout::new::<Counted<T>>());
        }
        let size = (tail as usize).checked_mul(TAIL_UNIT)?.checked_add(Self::TAIL_START)?;
        Layout::from_size_align(size, TAIL_ALIGNMENT).ok()
    }

    #[inline(always)]
    fn counted(&self) -> &Counted<T> {
        // SAFETY: it lives for as long as it has an owner.
        unsafe { self.0.as_ref() }
    }

    /// The size of its allocation.
    pub fn bytes(&self) -> usize {
        Self::layout(self.counted().tail).map_or(0, |layout| layout.size())
    }

    /// A pointer to the value, which now stands for this owner.
    #[inline]
    pub fn into_raw(self) -> NonNull<T> {
        ManuallyDrop::new(self).0.cast()
    }

    /// # Safety
    /// `value` came from [`Self::into_raw`], and stands for an owner that is now this.
    #[inline]
    pub unsafe fn from_raw(value: NonNull<T>) -> Self {
        Self(value.cast())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.counted().value
    }
}

impl<T> Clone for Shared<T> {
    #[inline]
    fn clone(&self) -> Self {
        // Only leaked owners can bring the count this high. As in `Arc`, it must never wrap round.
        if self.counted().owners.fetch_add(1, Ordering::Relaxed) > u32::MAX / 2 {
            std::process::abort();
        }
        Self(self.0)
    }
}

impl<T> Drop for Shared<T> {
    #[inline]
    fn drop(&mut self) {
        if self.counted().owners.fetch_sub(1, Ordering::Release) == 1 {
            // A fence would do as well, but ThreadSanitizer cannot see one.
            self.counted().owners.load(Ordering::Acquire);
            let layout = Self::layout(self.counted().tail).expect("it was allocated");
            // SAFETY: this was the last owner.
            unsafe {
                self.0.drop_in_place();
                release(self.0.cast(), layout);
            }
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
