//! Under the `c-harness` feature, generates the header and compiles the C tests into `OUT_DIR`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "c-harness")]
    harness::build();
}

#[cfg(feature = "c-harness")]
mod harness {
    use std::{env, fs, path::PathBuf};

    pub fn build() {
        for input in ["src/ffi", "tests/c", "cbindgen.toml"] {
            println!("cargo::rerun-if-changed={input}");
        }
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
        cbindgen::Builder::new()
            .with_config(cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml"))
            .with_src("src/ffi/mod.rs")
            .generate()
            .expect("src/ffi parses")
            .write_to_file(out.join("arcway.h"));

        let mut sources: Vec<PathBuf> = fs::read_dir("tests/c")
            .expect("tests/c exists")
            .map(|entry| entry.expect("tests/c is readable").path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "c"))
            .collect();
        sources.sort();
        let names = sources.iter().filter_map(|source| source.file_stem()?.to_str());
        let suites: String = names.map(|name| format!("suite!({name});\n")).collect();
        fs::write(out.join("suites.rs"), suites).expect("OUT_DIR is writable");
        // No link directive: tests/c_harness.rs names the archive, so only it links the C code.
        cc::Build::new()
            .files(sources)
            .include(&out)
            .std("c99")
            .flag_if_supported("-ffp-contract=off")
            .warnings_into_errors(true)
            .cargo_metadata(false)
            .compile("arcway_harness");
        println!("cargo::rustc-link-search=native={}", out.display());
    }
}
