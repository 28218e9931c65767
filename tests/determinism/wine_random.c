/* A stand-in for bcryptprimitives.dll, which Rust's runtime imports and Wine 8 lacks. For tests
 * only: Windows has the real one. */
#include <stddef.h>

char SystemFunction036(void *buffer, unsigned long size);

int ProcessPrng(void *buffer, size_t size) {
    return SystemFunction036(buffer, (unsigned long)size);
}
