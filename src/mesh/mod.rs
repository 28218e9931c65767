//! Geometry for drawing a path.

mod polyline;

pub use polyline::MAX_POLYLINE_POINTS;
