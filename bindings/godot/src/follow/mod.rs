//! `ArcwayFollow2D` and `ArcwayFollow3D`.

mod class;
mod flat;
mod follower;
mod motion;
mod solid;

pub use solid::register_rotation_modes;
