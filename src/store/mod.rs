//! Saving, loading and validation.
