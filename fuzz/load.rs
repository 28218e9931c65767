//! Fuzzes the loader and every query on what it accepts. From the project's root:
//!
//! ```sh
//! ARCWAY_CORPUS=$PWD/fuzz/corpus/load cargo test --test assets sound_files
//! cargo +nightly fuzz run load -- -max_total_time=600 -timeout=10 -malloc_limit_mb=256
//! ```
#![no_main]

#[path = "../tests/assets/file.rs"]
mod file;
#[path = "../tests/assets/queries.rs"]
mod queries;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Each repair lets the same bytes past one more check, so that the next is reached.
    queries::load_and_query(&file::sealed(bytes[..bytes.len().saturating_sub(8)].into()));
    if let Some(mut file) = file::File::parse(bytes) {
        file.repair_version();
        file.repair_distances();
        queries::load_and_query(&file.bytes());
    }
});
