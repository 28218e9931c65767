//! The library's version.

use std::ffi::{CStr, c_char};

use super::boundary::guard;
use super::status::ArcwayStatus;
use crate::error::ensure;

/// This header's major version.
pub const ARCWAY_VERSION_MAJOR: u32 = 0;
/// This header's minor version.
pub const ARCWAY_VERSION_MINOR: u32 = 2;
/// This header's patch version.
pub const ARCWAY_VERSION_PATCH: u32 = 0;
/// This header's version as one number, which grows with each release.
pub const ARCWAY_VERSION: u32 =
    ARCWAY_VERSION_MAJOR * 1_000_000 + ARCWAY_VERSION_MINOR * 1_000 + ARCWAY_VERSION_PATCH;

const TEXT: &CStr =
    match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    };

/// The running library's version, in the form of `ARCWAY_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn arcway_version() -> u32 {
    ARCWAY_VERSION
}

/// The running library's version as text, such as "1.2.3". Never null, and never to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn arcway_version_string() -> *const c_char {
    TEXT.as_ptr()
}

/// Pass `ARCWAY_VERSION` once, at start-up. Fails, naming both versions, if the running library
/// is older than that header or has another major version (before 1.0, another minor version).
#[unsafe(no_mangle)]
pub extern "C" fn arcway_version_check(header_version: u32) -> ArcwayStatus {
    guard(|| {
        let [major, minor, patch] = parts(header_version);
        ensure!(
            serves(ARCWAY_VERSION, header_version),
            InvalidArgument,
            "header_version is {major}.{minor}.{patch}, which this library, {}, does not serve",
            env!("CARGO_PKG_VERSION")
        );
        Ok(())
    })
}

fn parts(version: u32) -> [u32; 3] {
    [version / 1_000_000, version / 1_000 % 1_000, version % 1_000]
}

fn serves(library: u32, header: u32) -> bool {
    let series = |version| match parts(version) {
        [0, minor, _] => (0, minor),
        [major, ..] => (major, 0),
    };
    series(library) == series(header) && library >= header
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_has_the_crates_version() {
        let [major, minor, patch] = parts(ARCWAY_VERSION);
        assert_eq!(format!("{major}.{minor}.{patch}"), env!("CARGO_PKG_VERSION"));
    }

    #[test]
    fn a_library_serves_earlier_headers_of_its_series() {
        assert!(serves(1_002, 1_000) && serves(1_002_000, 1_000_005));
        assert!(!serves(1_000, 1_002) && !serves(2_000, 1_000) && !serves(2_000_000, 1_000_000));
    }
}
