# Every <name>.c here becomes build/<name>, linked to the static library.
#   make run                        runs them all, inside build/
#   make run-cars TRACK=Monza.csv   runs one; those that drive round a track take a file

CARGO ?= cargo
CARGO_TARGET_DIR ?= ../target
CFLAGS ?= -std=c11 -O2 -Wall -Wextra
LIBRARY := $(CARGO_TARGET_DIR)/release/libarcway.a
EXAMPLES := $(basename $(wildcard *.c))

.PHONY: all run clean FORCE

all: $(EXAMPLES:%=build/%)

run: $(EXAMPLES:%=run-%)

run-%: build/%
	cd build && ./$* $(if $(TRACK),"$$(cd .. && realpath "$$TRACK")")

build/%: %.c $(wildcard *.h) ../include/arcway.h $(LIBRARY)
	@mkdir -p build
	$(CC) $(CFLAGS) -pthread -I../include $< $(LIBRARY) $(LDFLAGS) -lm -ldl -o $@

# Cargo decides whether the library is out of date.
$(LIBRARY): FORCE
	$(CARGO) rustc --release --lib --crate-type staticlib --target-dir "$(CARGO_TARGET_DIR)"

clean:
	rm -rf build
