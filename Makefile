.PHONY: test header pins hash notices release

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

# Rewrites the licence notices after a change of dependencies.
notices:
	licences/notices . >THIRD-PARTY.txt
	licences/notices bindings/godot >bindings/godot/addon/THIRD-PARTY.txt

release:
	cmake -P cmake/release.cmake
