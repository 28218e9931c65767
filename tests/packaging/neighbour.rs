//! Another Rust static library, which allocates and unwinds with its own copy of the runtime.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_catches_its_panic() -> i32 {
    std::panic::set_hook(Box::new(|_| ()));
    std::panic::catch_unwind(|| panic!("{}", "caught".repeat(2))).is_err().into()
}
