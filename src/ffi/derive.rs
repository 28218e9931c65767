//! New curves from paths.
