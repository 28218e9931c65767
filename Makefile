.PHONY: test header

test:
	cargo test --features c-harness

# Rewrites include/arcway.h from src/ffi.
header:
	ARCWAY_WRITE_HEADER=1 cargo test --features c-harness --test c_harness header_is_current
