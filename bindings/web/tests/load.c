/* Prints the length of the baked path on standard input. */
#include <arcway.h>
#include <stdio.h>

int main(void) {
    static uint8_t bytes[1 << 22];
    const size_t size = fread(bytes, 1, sizeof bytes, stdin);
    ArcwayPath *path = NULL;
    if (arcway_path_load(bytes, size, &path) != ARCWAY_STATUS_OK) {
        fprintf(stderr, "%s\n", arcway_last_error());
        return 1;
    }
    printf("length %.17g\n", arcway_path_length(path));
    arcway_path_release(path);
    return 0;
}
