/* Tests of what an engine asks of every call. calls.c makes the calls, and a watcher checks each.
 */
#ifndef ARCWAY_TEST_ENGINE_H
#define ARCWAY_TEST_ENGINE_H

#include <stdio.h>

#include "arcway.h"

typedef enum Kind {
    QUERY, /* It never allocates. */
    MAKER, /* It gives a handle. */
    EDIT,  /* It gives a handle, and leaves its output alone if it fails. */
    OTHER
} Kind;

typedef struct Call {
    Kind kind;
    /* The call as written, and the case that it is made for. */
    const char *text, *subject;
    ArcwayStatus expected, status;
    /* A hash of everything that the call wrote, other than a handle. */
    uint64_t outputs;
    const void *handle;
} Call;

typedef struct Watcher {
    void (*before)(const Call *call);
    /* Returns whether to make the call again, which is only allowed after it has failed. */
    int (*after)(const Call *call);
} Watcher;

/* Returns how many calls gave the wrong status. It reads saved paths from the working directory,
 * which is the repository's root, and releases every handle that it makes. */
int make_every_call(Watcher watcher);

static inline void complain(const Call *call, const char *fault) {
    fprintf(stderr, "%s [%s]: %s\n", call->text, call->subject, fault);
}

/* Each returns how many checks failed. */
int arcway_test_memory(size_t (*count_other_allocations)(void));
int arcway_test_float_modes(void);

#endif
