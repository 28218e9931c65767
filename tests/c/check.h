/* The C harness's checks. Each <name>.c here is one test: it defines
 * `int arcway_test_<name>(void)`, which returns how many checks failed. */
#ifndef ARCWAY_TEST_CHECK_H
#define ARCWAY_TEST_CHECK_H

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "arcway.h"

static int failures;

static inline void check(int holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s (last error: %s)\n", file, line, text,
                arcway_last_error());
        failures++;
    }
}

static inline double gap(ArcwayVec3 a, ArcwayVec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

#define VEC(x, y, z) ((ArcwayVec3){(x), (y), (z)})
#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK((call) == ARCWAY_STATUS_OK)
#define CHECK_NEAR(a, b, tolerance) CHECK(fabs((a) - (b)) <= (tolerance))
/* The call fails with this status, and its message holds `words`. */
#define CHECK_FAILS(call, status, words)                                                           \
    CHECK((call) == (status) && strstr(arcway_last_error(), (words)))

#endif
