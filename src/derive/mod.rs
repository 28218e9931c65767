//! New paths from old: transforms, slices, routes and lanes.

mod bank;
mod carry;
mod draft;
mod fit;
mod map;
mod offset;
mod rail;
mod route;
mod stops;
mod transform;

pub use map::ParentPlace;
pub use offset::Offset;
