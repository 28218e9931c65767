//! Proximity.
