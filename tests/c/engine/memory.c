/* Fails each allocation of each call in turn, and checks that the host's allocator is the only one.
 */
#include <stdlib.h>
#include <string.h>

#include "engine.h"

/* What is kept just before each block. */
typedef struct Header {
    void *whole;
    size_t bytes;
} Header;

typedef struct Heap {
    size_t blocks, bytes;
    /* The requests that this call has made, and the number of the one to refuse. */
    size_t requests, doomed;
} Heap;

static Heap heap, heap_before;
static size_t (*other_allocations)(void), others_before, refusals;
static const Call *current;
static int failures;

static void fault(const char *text) {
    static const char *last_call, *last_text;
    /* One fault tends to repeat for each allocation and each curve. */
    if (current->text != last_call || text != last_text)
        complain(current, text);
    last_call = current->text;
    last_text = text;
    failures++;
}

static void *allocate(void *user, size_t bytes, size_t alignment) {
    if (user != &heap)
        fault("allocate got the wrong user");
    if (bytes == 0)
        fault("it asked for no bytes");
    if (alignment == 0 || alignment > 64 || (alignment & (alignment - 1)))
        fault("a bad alignment");
    if (heap.requests++ == heap.doomed)
        return NULL;
    /* The block is aligned no better than was asked, and holds rubbish. */
    char *whole = malloc(sizeof(Header) + 3 * alignment + bytes), *block = whole + sizeof(Header);
    block += (3 * alignment - (uintptr_t)block % (2 * alignment)) % (2 * alignment);
    memcpy(block - sizeof(Header), &(Header){whole, bytes}, sizeof(Header));
    heap.blocks++;
    heap.bytes += bytes;
    return memset(block, 0xa5, bytes);
}

static void release(void *user, void *block, size_t bytes) {
    Header header;
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    if (user != &heap)
        fault("release got the wrong user");
    if (header.bytes != bytes)
        fault("release got a size that was not the one asked for");
    heap.blocks--;
    heap.bytes -= header.bytes;
    memset(block, 0x5a, header.bytes);
    free(header.whole);
}

static void before(const Call *call) {
    current = call;
    heap.requests = 0;
    heap_before = heap;
    others_before = other_allocations();
}

static int after(const Call *call) {
    int refused = heap.requests > heap.doomed;
    if (other_allocations() != others_before)
        fault("it went round the host's allocator");
    if (call->kind == QUERY && heap.requests > 0)
        fault("a query allocated");
    if (call->status != ARCWAY_STATUS_OK && heap.bytes != heap_before.bytes)
        fault("it failed and leaked");
    if (refused && call->status != ARCWAY_STATUS_OUT_OF_MEMORY)
        fault("a refusal was not reported");
    if (call->status != ARCWAY_STATUS_OK && call->handle)
        fault("it failed and gave a handle");
    int again = refused && call->status != ARCWAY_STATUS_OK;
    refusals += (size_t)refused;
    heap.doomed = again ? heap.doomed + 1 : 0;
    return again;
}

#define EXPECT(condition) ((condition) ? (void)0 : fault(#condition))

static void check_changes(const ArcwayAllocator *allocator) {
    static const Call call = {OTHER, "arcway_set_allocator", "", 0, 0, 0, NULL};
    static const ArcwayVec3 points[] = {{0, 0, 0}, {1, 0, 0}};
    current = &call;
    EXPECT(heap.blocks == 0 && heap.bytes == 0);
    heap.doomed = SIZE_MAX;

    /* Each handle in turn is the only one alive. */
    ArcwayTrajectory *trajectory;
    ArcwayProfile *profile;
    ArcwayCurve *curve;
    ArcwayPath *path;
    ArcwaySlot *slot;
    arcway_trajectory_linear(&trajectory);
    EXPECT(arcway_set_allocator(NULL) == ARCWAY_STATUS_CONFLICT);
    arcway_trajectory_release(trajectory);
    arcway_profile_eased(1, 1, ARCWAY_EASING_LINEAR, &profile);
    EXPECT(arcway_set_allocator(NULL) == ARCWAY_STATUS_CONFLICT);
    arcway_profile_release(profile);
    arcway_curve_polyline(points, 2, 0, &curve);
    EXPECT(arcway_set_allocator(allocator) == ARCWAY_STATUS_CONFLICT);
    arcway_path_bake(curve, NULL, &path);
    arcway_curve_release(curve);
    EXPECT(arcway_set_allocator(NULL) == ARCWAY_STATUS_CONFLICT);
    arcway_slot_new(path, &slot);
    arcway_path_release(path);
    EXPECT(arcway_set_allocator(NULL) == ARCWAY_STATUS_CONFLICT);
    arcway_slot_release(slot);

    ArcwayAllocator bad = *allocator;
    bad.release = NULL;
    EXPECT(arcway_set_allocator(&bad) == ARCWAY_STATUS_NULL_POINTER);
    bad.size = 8;
    EXPECT(arcway_set_allocator(&bad) == ARCWAY_STATUS_INVALID_ARGUMENT);

    EXPECT(arcway_set_allocator(NULL) == ARCWAY_STATUS_OK);
    before(&call);
    arcway_curve_polyline(points, 2, 0, &curve);
    EXPECT(curve && heap.requests == 0 && other_allocations() == others_before);
    EXPECT(arcway_set_allocator(allocator) == ARCWAY_STATUS_CONFLICT);
    arcway_curve_release(curve);
}

int arcway_test_memory(size_t (*count_other_allocations)(void)) {
    const ArcwayAllocator allocator = {sizeof allocator, 0, allocate, release, &heap};
    other_allocations = count_other_allocations;
    if (arcway_set_allocator(&allocator) != ARCWAY_STATUS_OK)
        return 1;
    int wrong_statuses = make_every_call((Watcher){before, after});
    check_changes(&allocator);
    EXPECT(refusals > 1000);
    return failures + wrong_statuses;
}
