.PHONY: test header pins hash release

test:
	cargo test --features c-harness

# Rewrites include/arcway.h from src/ffi.
header:
	ARCWAY_WRITE_HEADER=1 cargo test --features c-harness --test c_harness header_is_current

# Accepts a change to the exported names or the struct layouts.
pins:
	tests/abi/pins --refresh

# Accepts a change to the results of the determinism scenario.
hash:
	tests/determinism/refresh

release:
	cmake -P cmake/release.cmake
