//! Fuzzes loads, views, and every query on what they accept. From the project's root:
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
#[path = "../tests/assets/tagged.rs"]
mod tagged;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Each repair lets the same bytes past one more check, so that the next is reached.
    let sealed = file::sealed(bytes[..bytes.len().saturating_sub(8)].into());
    queries::load_and_query(&sealed);
    if bytes.get(file::field::FORMAT) == Some(&1) {
        let Some(mut file) = tagged::Tagged::parse(bytes) else { return };
        // Otherwise they are baked again, and changes to them would reach nothing.
        file.keep_cells();
        file.repair_version();
        queries::load_and_query(&file.bytes());
    } else if let Some(file) = file::File::parse(bytes) {
        queries::load_and_query(&file.repaired().bytes());
    }
});
