//! Data attached to a curve.
