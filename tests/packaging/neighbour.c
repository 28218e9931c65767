/* Linked with use.c, arcway and the library in neighbour.rs. */
#include <stdlib.h>

int neighbour_catches_its_panic(void);

__attribute__((constructor)) static void call_the_neighbour(void) {
    if (!neighbour_catches_its_panic()) {
        abort();
    }
}
