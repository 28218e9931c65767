//! Speed profiles.
