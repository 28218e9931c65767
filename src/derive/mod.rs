//! New curves made from paths.
