//! Rebaking after an edit.
