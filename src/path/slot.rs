//! The current path of something that is being edited.
