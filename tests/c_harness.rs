//! Runs the suites in `tests/c`, and checks that the committed header is the generated one.
#![cfg(feature = "c-harness")]

// The C code calls the library, which nothing here names.
extern crate arcway;

#[link(name = "arcway_harness", kind = "static")]
unsafe extern "C" {}

macro_rules! suite {
    ($name:ident) => {
        #[test]
        fn $name() {
            unsafe extern "C" {
                #[link_name = concat!("arcway_test_", stringify!($name))]
                safe fn run() -> std::ffi::c_int;
            }
            assert_eq!(run(), 0, "checks failed: see the lines above");
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/suites.rs"));

#[test]
fn header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/arcway.h"));
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/include/arcway.h");
    if std::env::var_os("ARCWAY_WRITE_HEADER").is_some() {
        std::fs::write(committed, generated).unwrap();
    }
    let committed = std::fs::read_to_string(committed).unwrap();
    assert!(
        committed.lines().eq(generated.lines()),
        "include/arcway.h is stale: run `make header`"
    );
}
