/* Every call gives the same bits with traps on and with flush-to-zero on, and keeps the mode. */
#include <signal.h>
#include <stdlib.h>

#include "engine.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
/* MXCSR. The exception flags are no part of the mode. */
enum { DEFAULT = 0x1f80, TRAPS = DEFAULT & ~0x0280, FLUSH = DEFAULT | 0x8040 };
static uint64_t get_mode(void) { return _mm_getcsr() & ~0x3fu; }
static void set_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
/* FPCR. Many processors have no traps, and ignore those bits. */
enum { DEFAULT = 0, TRAPS = 0x300, FLUSH = 1 << 24 };
static uint64_t get_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
enum { DEFAULT, TRAPS, FLUSH };
static uint64_t get_mode(void) { return DEFAULT; }
static void set_mode(uint64_t mode) { (void)mode; }
#endif

static uint64_t usual_outputs[1 << 17], mode, mode_before;
static size_t calls;
static const Call *current;
static int failures;

static void trapped(int signal_number) {
    (void)signal_number;
    complain(current, "it trapped");
    _Exit(EXIT_FAILURE);
}

static void before(const Call *call) {
    current = call;
    set_mode(mode);
    mode_before = get_mode();
}

static int after(const Call *call) {
    const char *fault = get_mode() != mode_before ? "it changed the mode" : NULL;
    set_mode(DEFAULT);
    if (calls == sizeof usual_outputs / sizeof *usual_outputs)
        abort();
    if (mode == DEFAULT)
        usual_outputs[calls] = call->outputs;
    if (usual_outputs[calls++] != call->outputs)
        fault = "its bits depend on the mode";
    if (fault) {
        complain(call, fault);
        failures++;
    }
    return 0;
}

int arcway_test_float_modes(void) {
    static const uint64_t modes[] = {DEFAULT, TRAPS, FLUSH};
    void (*handler)(int) = signal(SIGFPE, trapped);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        mode = modes[i];
        calls = 0;
        int wrong_statuses = make_every_call((Watcher){before, after});
        failures += wrong_statuses;
    }
    signal(SIGFPE, handler);
    return failures;
}
