//! Followers and markers.
