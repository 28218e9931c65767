//! Baking: from a curve to a path.

pub(crate) mod arc_length;
pub(crate) mod frames;
