//! New paths from old: transforms, slices, routes and lanes.

mod carry;
mod draft;
mod fit;
mod join;
mod lane;
mod map;
mod slice;
mod transform;
mod weld;

pub use lane::Offset;
pub use map::ParentPlace;
