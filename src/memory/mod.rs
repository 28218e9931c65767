//! Memory that the host may supply, and that may run out.

mod allocator;
mod list;
mod shared;

pub(crate) use allocator::OutOfMemory;
pub use allocator::{Allocator, set_allocator};
pub(crate) use list::{Collect, List};
pub(crate) use shared::Shared;
