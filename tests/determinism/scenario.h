/* One run through the whole C interface, whose results must be the same bits everywhere. It uses
 * no C library, so that it also runs as WebAssembly. */
#ifndef ARCWAY_SCENARIO_H
#define ARCWAY_SCENARIO_H

#include <stddef.h>
#include <stdint.h>

/* The hash of every result, or zero if a call failed. Leaves a saved file in scenario_file(). */
uint64_t scenario_run(void);

uint8_t *scenario_file(void);
size_t scenario_file_size(void);

/* After a run: whether the bytes now in scenario_file() load, and answer as this run's paths did.
 */
int scenario_load(size_t size);

#endif
