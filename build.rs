//! Under the `c-harness` feature, generates the header and compiles the C tests and the manual's
//! programs, into `OUT_DIR` only.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A test that needs third-party data is ignored without it, so that it is not seen to pass.
    println!("cargo::rustc-check-cfg=cfg(has_data)");
    println!("cargo::rerun-if-env-changed=ARCWAY_DATA");
    if std::env::var_os("ARCWAY_DATA").is_some() {
        println!("cargo::rustc-cfg=has_data");
    }
    #[cfg(feature = "c-harness")]
    harness::build();
}

#[cfg(feature = "c-harness")]
mod harness {
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    pub fn build() {
        for input in ["src/ffi", "tests/c", "cbindgen.toml", "README.md", "docs"] {
            println!("cargo::rerun-if-changed={input}");
        }
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
        cbindgen::Builder::new()
            .with_config(cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml"))
            .with_src("src/ffi/mod.rs")
            .generate()
            .expect("src/ffi parses")
            .write_to_file(out.join("arcway.h"));

        let mut pages = files("docs", "md");
        pages.push("README.md".into());
        let mut sources = files("tests/c", "c");
        sources.extend(pages.iter().flat_map(|page| c_snippets(page, &out)));
        let suites = sources.iter().map(|source| format!("suite!({});\n", name(source)));
        write(&out.join("suites.rs"), suites.collect());
        // Rustdoc takes any indented block for Rust, so it is given only the pages that have some.
        pages.retain(|page| fs::read_to_string(page).is_ok_and(|text| text.contains("```rust")));
        write(&out.join("pages.rs"), pages.iter().map(|page| doctest(page)).collect());

        // No link directive: tests/c_harness.rs names the archive, so only it links the C code.
        cc::Build::new()
            .files(sources)
            .files(
                ["calls", "float_modes", "memory"].map(|name| format!("tests/c/engine/{name}.c")),
            )
            .include(&out)
            .std("c99")
            .flag_if_supported("-ffp-contract=off")
            .warnings_into_errors(true)
            .cargo_metadata(false)
            .compile("arcway_harness");
        println!("cargo::rustc-link-search=native={}", out.display());
    }

    /// Writes each C program on a page as a suite of its own.
    fn c_snippets(page: &Path, out: &Path) -> Vec<PathBuf> {
        let text = fs::read_to_string(page).expect("a readable page").replace("\r\n", "\n");
        let blocks = text.split("```c\n").skip(1).filter_map(|rest| rest.split("```").next());
        let write_suite = |(number, code): (usize, &str)| {
            let suite = format!("docs_{}_{number}", name(page));
            let file = out.join(format!("{suite}.c"));
            write(&file, format!("#define main arcway_test_{suite}\n{code}"));
            file
        };
        (1..).zip(blocks).map(write_suite).collect()
    }

    /// A module whose documentation is the page, so that its Rust runs as doctests.
    fn doctest(page: &Path) -> String {
        let path = std::path::absolute(page).expect("a working directory");
        format!("#[doc = include_str!({path:?})]\nmod {} {{}}\n", name(page))
    }

    fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).expect(folder);
        let paths = entries.map(|entry| entry.expect(folder).path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
        paths.sort();
        paths
    }

    fn name(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn write(path: &Path, text: String) {
        fs::write(path, text).expect("OUT_DIR is writable");
    }
}
