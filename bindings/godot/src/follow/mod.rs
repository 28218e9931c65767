//! `ArcwayFollow2D` and `ArcwayFollow3D`.

mod class;
mod flat;
mod follower;
mod motion;
mod solid;

pub use flat::ArcwayFollow2D;
pub use solid::{ArcwayFollow3D, register_rotation_modes};
