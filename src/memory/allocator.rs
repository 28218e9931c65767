//! The one place where arcway asks for memory.

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use allocator_api2::alloc::AllocError;

use crate::error::{Error, Result, ensure, error};

/// A host's own source of memory. Either function may be called on any thread.
#[derive(Clone, Copy, Debug)]
pub struct Allocator {
    /// Gives `bytes` at a multiple of `alignment`, which is at most 64, or null if it has none.
    pub allocate:
        unsafe extern "C" fn(user: *mut c_void, bytes: usize, alignment: usize) -> *mut c_void,
    /// Takes back a block. `bytes` is the size that was asked for.
    pub release: unsafe extern "C" fn(user: *mut c_void, block: *mut c_void, bytes: usize),
    /// Passed to both.
    pub user: *mut c_void,
}

/// An allocation failed. It is far smaller than an [`Error`], which `?` turns it into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory;

impl From<OutOfMemory> for Error {
    #[cold]
    #[inline(never)]
    fn from(_: OutOfMemory) -> Self {
        error!(OutOfMemory, "out of memory: the allocator refused a request")
    }
}

/// The number of blocks that are in use, plus [`CHANGING`] while [`HOST`] is being written.
static BLOCKS: AtomicUsize = AtomicUsize::new(0);
const CHANGING: usize = 1 << (usize::BITS - 1);
static HOST: HostAllocator = HostAllocator(UnsafeCell::new(None));

struct HostAllocator(UnsafeCell<Option<Allocator>>);

// SAFETY: it is written only while `BLOCKS` holds `CHANGING`, and read only for a block that is
// counted there. The host promises that its functions work on any thread.
unsafe impl Sync for HostAllocator {}

/// Makes all of arcway's memory come from `allocator`, in the whole process. `None` restores the
/// system's. It fails with [`Conflict`](crate::ErrorKind::Conflict) while any of it is in use.
///
/// # Safety
/// The allocator must do what [`Allocator`] says, until it is replaced.
pub unsafe fn set_allocator(allocator: Option<Allocator>) -> Result<()> {
    let unused = BLOCKS.compare_exchange(0, CHANGING, Ordering::Acquire, Ordering::Relaxed).is_ok();
    ensure!(unused, Conflict, "the allocator cannot change while a handle is alive");
    // SAFETY: no block is counted, and none is allocated until `CHANGING` is cleared.
    unsafe { *HOST.0.get() = allocator };
    BLOCKS.fetch_sub(CHANGING, Ordering::Release);
    Ok(())
}

/// A block for `layout`, whose size is not zero.
pub(super) fn allocate(layout: Layout) -> Result<NonNull<u8>, OutOfMemory> {
    let mut blocks = BLOCKS.fetch_add(1, Ordering::Acquire);
    while blocks & CHANGING != 0 {
        std::hint::spin_loop();
        blocks = BLOCKS.load(Ordering::Acquire);
    }
    // SAFETY: the block is counted, so the allocator cannot change.
    let block = unsafe {
        match *HOST.0.get() {
            Some(host) => (host.allocate)(host.user, layout.size(), layout.align()).cast(),
            None => system::allocate(layout),
        }
    };
    NonNull::new(block).ok_or_else(|| {
        BLOCKS.fetch_sub(1, Ordering::Release);
        OutOfMemory
    })
}

/// # Safety
/// `block` came from [`allocate`] with this `layout`, and is not used again.
pub(super) unsafe fn release(block: NonNull<u8>, layout: Layout) {
    // SAFETY: the block is still counted, so this is the allocator that gave it.
    unsafe {
        match *HOST.0.get() {
            Some(host) => (host.release)(host.user, block.as_ptr().cast(), layout.size()),
            None => system::release(block.as_ptr(), layout),
        }
    }
    BLOCKS.fetch_sub(1, Ordering::Release);
}

/// `malloc` and `free`, which no `#[global_allocator]` in the program redirects.
#[cfg(not(target_family = "wasm"))]
mod system {
    use std::alloc::Layout;

    /// What `malloc` aligns to on every platform.
    const USUAL_ALIGNMENT: usize = 8;

    /// A more aligned block starts a little way into a larger one, and the byte before it says how
    /// far. That is several times quicker than the C library's own aligned calls.
    pub unsafe fn allocate(layout: Layout) -> *mut u8 {
        let spare = if layout.align() > USUAL_ALIGNMENT { layout.align() } else { 0 };
        // SAFETY: from 1 to `spare` bytes are skipped, so the block and the byte before it fit.
        unsafe {
            let whole: *mut u8 = libc::malloc(layout.size() + spare).cast();
            if spare == 0 || whole.is_null() {
                return whole;
            }
            let skipped = spare - whole.addr() % spare;
            whole.add(skipped - 1).write(skipped as u8);
            whole.add(skipped)
        }
    }

    pub unsafe fn release(block: *mut u8, layout: Layout) {
        // SAFETY: this undoes `allocate`.
        unsafe {
            let skipped = if layout.align() > USUAL_ALIGNMENT { block.sub(1).read() } else { 0 };
            libc::free(block.sub(skipped.into()).cast());
        }
    }
}

/// WebAssembly has no C library of its own.
#[cfg(target_family = "wasm")]
mod system {
    pub use std::alloc::{alloc as allocate, dealloc as release};
}

/// [`allocate`] and [`release`], for collections.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Current;

// SAFETY: blocks stay valid until they are released, whichever copy of `Current` is used.
unsafe impl allocator_api2::alloc::Allocator for Current {
    #[inline]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let block = match layout.size() {
            0 => NonNull::without_provenance(layout.align().try_into().map_err(|_| AllocError)?),
            _ => allocate(layout).map_err(|_| AllocError)?,
        };
        Ok(NonNull::slice_from_raw_parts(block, layout.size()))
    }

    #[inline]
    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        if layout.size() > 0 {
            // SAFETY: the trait's caller promises the same.
            unsafe { release(block, layout) }
        }
    }
}
