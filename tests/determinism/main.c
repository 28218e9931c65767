/* scenario [save FILE]  prints the hash, and writes the saved paths
 * scenario load FILE... checks that files from other platforms load and give the same answers */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "arcway.h"
#include "scenario.h"

static int save(const char *name) {
    FILE *file = fopen(name, "wb");
    return file && fwrite(scenario_file(), scenario_file_size(), 1, file) == 1 && !fclose(file);
}

static int load(const char *name) {
    FILE *file = fopen(name, "rb");
    const size_t size = file ? fread(scenario_file(), 1, scenario_file_size(), file) : 0;
    return file && !fclose(file) && scenario_load(size);
}

int main(int count, char **arguments) {
    const uint64_t hash = scenario_run();
    const int loading = count > 1 && strcmp(arguments[1], "load") == 0;
    if (!hash) {
        fprintf(stderr, "a call failed: %s\n", arcway_last_error());
        return 1;
    }
    for (int i = 2; i < count; i++) {
        if (!(loading ? load : save)(arguments[i])) {
            fprintf(stderr, "could not %s %s\n", arguments[1], arguments[i]);
            return 1;
        }
    }
    if (!loading) {
        printf("%016" PRIx64 "\n", hash);
    }
    return 0;
}
