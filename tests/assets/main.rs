//! Saving, validation, sharing and editing.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/mod.rs"]
mod common;

mod arbitrary;
mod editing;
mod file;
mod format_1;
mod mapping;
mod queries;
mod samples;
mod saving;
mod sharing;
mod tagged;
mod validation;
mod viewing;
