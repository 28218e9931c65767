/* What every example needs. Include it first. */
#ifndef ARCWAY_EXAMPLE_H
#define ARCWAY_EXAMPLE_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <arcway.h>

/* Stops with the library's message if a call failed. */
static inline void must(ArcwayStatus status) {
    if (status != ARCWAY_STATUS_OK) {
        fprintf(stderr, "arcway: %s\n", arcway_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec % 86400000) + 1e-9 * (double)now.tv_nsec;
}

#endif
