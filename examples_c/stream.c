/* Streams paths from a mapped pack file as an engine would: on a 32 KB fibre, with floating-point
 * traps on, and with all of arcway's memory in a fixed arena. It needs POSIX. */
#define _GNU_SOURCE
#define _XOPEN_SOURCE 600
#define _DARWIN_C_SOURCE
#include "example.h"

#include <fcntl.h>
#include <fenv.h>
#include <stdalign.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

enum { ROADS = 500, ROAD_SPACING = 20, IN_SIGHT = 16, CARS = 24, FRAMES = 2000 };
enum { FIBRE_BYTES = 32 << 10, ARENA_BYTES = 16 << 10, ALIGNMENT = 64 };

static void must_hold(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "failed to %s\n", what);
        exit(EXIT_FAILURE);
    }
}

/* ---- The tool's side: a pack is a table of contents, then each road's file. ---- */

typedef struct Entry {
    uint64_t offset, size;
} Entry;

static ArcwayPath *bake_road(int road) {
    ArcwayVec3 points[6];
    for (int i = 0; i < 6; i++)
        points[i] = (ArcwayVec3){road * ROAD_SPACING + 6 * sin(road + i), cos(road * i), 30.0 * i};
    ArcwayBakeOptions options = {.size = sizeof options, .tolerance = 1e-3};
    ArcwayCurve *curve;
    ArcwayPath *path;
    must(arcway_curve_catmull_rom(points, 6, 0, 0.5, &curve));
    must(arcway_path_bake(curve, &options, &path));
    arcway_curve_release(curve);
    return path;
}

static void write_pack(const char *name) {
    static Entry contents[ROADS];
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(name, "wb");
    must_hold(file != NULL, "create the pack");
    size_t end = sizeof contents, size;
    for (int road = 0; road < ROADS; road++) {
        ArcwayPath *path = bake_road(road);
        must(arcway_path_save(path, bytes, sizeof bytes, &size));
        arcway_path_release(path);
        size_t offset = (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        must_hold(fseek(file, (long)offset, SEEK_SET) == 0 && fwrite(bytes, size, 1, file) == 1,
                  "write a road");
        contents[road] = (Entry){offset, size};
        end = offset + size;
    }
    rewind(file);
    must_hold(fwrite(contents, sizeof contents, 1, file) == 1 && fclose(file) == 0,
              "write the pack");
}

/* ---- The arena: a free list for each size. An engine with several threads would lock it. ---- */

typedef struct Arena {
    alignas(ALIGNMENT) unsigned char bytes[ARENA_BYTES];
    void *free_lists[ARENA_BYTES / ALIGNMENT + 1];
    size_t used, blocks;
} Arena;

static size_t units_for(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT; }

static void *arena_allocate(void *user, size_t bytes, size_t alignment) {
    (void)alignment; /* It is never more than 64. */
    Arena *arena = user;
    if (bytes > ARENA_BYTES)
        return NULL;
    size_t units = units_for(bytes);
    void *block = arena->free_lists[units];
    if (block) {
        arena->free_lists[units] = *(void **)block;
    } else if (units * ALIGNMENT <= ARENA_BYTES - arena->used) {
        block = arena->bytes + arena->used;
        arena->used += units * ALIGNMENT;
    }
    arena->blocks += block != NULL;
    return block;
}

static void arena_release(void *user, void *block, size_t bytes) {
    Arena *arena = user;
    void **list = &arena->free_lists[units_for(bytes)];
    *(void **)block = *list;
    *list = block;
    arena->blocks--;
}

/* ---- The game: a camera passes the roads, and cars drive on those in sight. ---- */

typedef struct Road {
    ArcwayPath *path;
    int number;
    double travels[CARS], speeds[CARS], lanes[CARS];
    float transforms[CARS][12];
} Road;

static const uint8_t *pack;
static Road roads[IN_SIGHT];
static int opened;

static void stream_in(Road *road, int number) {
    Entry entry = ((const Entry *)pack)[number];
    must(arcway_path_view(pack + entry.offset, entry.size, &road->path));
    road->number = number;
    for (int car = 0; car < CARS; car++) {
        road->travels[car] = arcway_path_length(road->path) * car / CARS;
        road->speeds[car] = car % 2 ? 14 : -14;
        road->lanes[car] = car % 2 ? 1.5 : -1.5;
    }
    opened++;
}

static void drive(Road *road) {
    ArcwayCrowd crowd = {road->travels, road->speeds, road->lanes, CARS, ARCWAY_WRAP_LOOP, 0};
    must(arcway_path_advance_crowd(road->path, &crowd, 1.0 / 60, NULL, road->transforms[0],
                                   sizeof road->transforms[0]));
    const float *rows = road->transforms[0];
    ArcwayClosest closest;
    must(arcway_path_closest(road->path, &(ArcwayVec3){rows[3], rows[7], rows[11]}, &closest));
    must_hold(fabs(closest.gap - 1.5) < 0.01, "keep a car in its lane");
}

static void play(void) {
#ifdef __GLIBC__
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
#endif
    for (int frame = 0; frame <= FRAMES; frame++) {
        int first = frame * (ROADS - IN_SIGHT) / FRAMES;
        for (int number = first; number < first + IN_SIGHT; number++) {
            Road *road = &roads[number % IN_SIGHT];
            if (!road->path || road->number != number) {
                arcway_path_release(road->path);
                stream_in(road, number);
            }
            drive(road);
        }
    }
    for (int i = 0; i < IN_SIGHT; i++)
        arcway_path_release(roads[i].path);
}

/* The page below the stack is unusable, so an overflow stops the program. */
static void run_on_fibre(void (*work)(void)) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *stack =
        mmap(NULL, page + FIBRE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    must_hold(stack != MAP_FAILED && mprotect(stack, page, PROT_NONE) == 0, "make a stack");
    ucontext_t here, fibre;
    getcontext(&fibre);
    fibre.uc_stack.ss_sp = stack + page;
    fibre.uc_stack.ss_size = FIBRE_BYTES;
    fibre.uc_link = &here;
    makecontext(&fibre, work, 0);
    must_hold(swapcontext(&here, &fibre) == 0, "start the fibre");
    munmap(stack, page + FIBRE_BYTES);
}

int main(void) {
    write_pack("roads.pack");

    struct stat status;
    int file = open("roads.pack", O_RDONLY);
    must_hold(file >= 0 && fstat(file, &status) == 0, "open the pack");
    size_t size = (size_t)status.st_size;
    pack = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    must_hold(pack != MAP_FAILED, "map the pack");
    close(file);

    static Arena arena;
    ArcwayAllocator allocator = {sizeof allocator, 0, arena_allocate, arena_release, &arena};
    must(arcway_set_allocator(&allocator));
    run_on_fibre(play);
    must_hold(arena.blocks == 0, "give every block back");
    must(arcway_set_allocator(NULL));
    munmap((void *)pack, size);

    printf("Streamed %d roads from a pack of %zu KB, %d at a time, in %zu bytes of the arena.\n",
           opened, size >> 10, IN_SIGHT, arena.used);
    return 0;
}
