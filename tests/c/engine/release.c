/* The checks that depend on what the optimiser did, so they need the release library: how much
 * stack each call takes, and traps. `-v` lists the most that each call took. It needs ucontext. */
#define _XOPEN_SOURCE 600
#include <string.h>
#include <ucontext.h>

#include "engine.h"

enum { QUERY_LIMIT = 16 << 10, OTHER_LIMIT = 32 << 10 };
/* The paint goes well past the limits, so that the report says how far a call went. It starts
 * below the frames of the watcher itself, which are counted as the call's. */
enum { PAINTED = 128 << 10, UNPAINTED = 256, PAINT = 0xa7 };

static unsigned char stack[512 << 10], *top;
static int failures;

/* The deepest that each line of calls.c went. */
static struct Record {
    Call call;
    size_t bytes;
} records[512];

static void before(const Call *call) {
    (void)call;
    top = stack + ((uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack);
    memset(top - PAINTED, PAINT, PAINTED - UNPAINTED);
}

static int after(const Call *call) {
    static const uint64_t painted = PAINT * 0x0101010101010101u;
    const unsigned char *deepest = top - PAINTED;
    while (deepest < top && memcmp(deepest, &painted, sizeof painted) == 0)
        deepest += sizeof painted;
    struct Record *record = records;
    while (record->call.text && record->call.text != call->text)
        record++;
    size_t bytes = (size_t)(top - deepest);
    if (bytes > record->bytes)
        *record = (struct Record){*call, bytes};
    return 0;
}

static void on_fibre(void) { failures += make_every_call((Watcher){before, after}); }

int main(int count, char **arguments) {
    int verbose = count > 1 && strcmp(arguments[1], "-v") == 0;
    ucontext_t here, fibre;
    getcontext(&fibre);
    fibre.uc_stack.ss_sp = stack;
    fibre.uc_stack.ss_size = sizeof stack;
    fibre.uc_link = &here;
    makecontext(&fibre, on_fibre, 0);
    swapcontext(&here, &fibre);

    size_t most[2] = {0, 0};
    for (const struct Record *record = records; record->call.text; record++) {
        int is_query = record->call.kind == QUERY;
        int is_over = record->bytes > (is_query ? QUERY_LIMIT : OTHER_LIMIT);
        if (is_over || verbose)
            printf("%6zu bytes%s: %s [%s]\n", record->bytes, is_over ? ", too many" : "",
                   record->call.text, record->call.subject);
        if (record->bytes > most[is_query])
            most[is_query] = record->bytes;
        failures += is_over;
    }
    printf("stack: at most %zu bytes for a query, and %zu for any other call\n", most[1], most[0]);
    fflush(stdout);
    failures += arcway_test_float_modes();
    return failures != 0;
}
