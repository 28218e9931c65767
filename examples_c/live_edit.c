/* One thread drags a corner of a loop about, while followers go round it on another. */
#define _POSIX_C_SOURCE 200809L
#include "example.h"

#include <pthread.h>
#include <stdatomic.h>

enum { CORNERS = 24, FOLLOWERS = 100, EDITS = 200 };

static atomic_int editing = 1;

static ArcwayVec3 corner(int index, double radius) {
    const double angle = 2 * acos(-1) * index / CORNERS;
    return (ArcwayVec3){radius * cos(angle), 0, radius * sin(angle)};
}

static void *edit(void *slot) {
    for (int step = 1; step <= EDITS; step++) {
        ArcwayPath *path, *edited_path;
        ArcwayCurve *curve, *edited_curve;
        ArcwayVec3 points[CORNERS];
        size_t count;
        must(arcway_slot_acquire(slot, &path));
        must(arcway_path_curve(path, &curve));
        must(arcway_curve_points(curve, points, CORNERS, &count));
        points[0] = corner(0, 100 + 0.25 * step);
        must(arcway_curve_with_points(curve, points, count, &edited_curve));
        must(arcway_path_rebake(path, edited_curve, &edited_path));
        /* With a second editor, this could give ARCWAY_STATUS_CONFLICT: then acquire and edit
         * again. */
        must(arcway_slot_publish_if(slot, edited_path, arcway_path_version(path)));
        arcway_path_release(edited_path);
        arcway_curve_release(edited_curve);
        arcway_curve_release(curve);
        arcway_path_release(path);
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    }
    editing = 0;
    return NULL;
}

/* Carries the followers to a new path, and returns how many of them it displaced. */
static int carry(const ArcwayPath *from, const ArcwayPath *to, double *distances) {
    int displaced = 0;
    for (int i = 0; i < FOLLOWERS; i++) {
        ArcwayVec3 before, after;
        must(arcway_path_position(from, distances[i], &before));
        must(arcway_path_map_distance(from, to, distances[i], ARCWAY_KEEP_PLACE, &distances[i]));
        must(arcway_path_position(to, distances[i], &after));
        displaced += hypot(after.x - before.x, after.z - before.z) > 1e-9;
    }
    return displaced;
}

int main(void) {
    ArcwayVec3 points[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        points[i] = corner(i, 100);
    }
    ArcwayCurve *curve;
    ArcwayPath *path;
    ArcwaySlot *slot;
    must(arcway_curve_catmull_rom(points, CORNERS, 1, 0.5, &curve));
    must(arcway_path_bake(curve, NULL, &path));
    must(arcway_slot_new(path, &slot));
    arcway_curve_release(curve);

    const double first_length = arcway_path_length(path);
    double distances[FOLLOWERS];
    for (int i = 0; i < FOLLOWERS; i++) {
        distances[i] = first_length * i / FOLLOWERS;
    }

    pthread_t editor;
    if (pthread_create(&editor, NULL, edit, slot) != 0) {
        fputs("cannot start a thread\n", stderr);
        return EXIT_FAILURE;
    }
    int frames = 0, swaps = 0, displaced = 0;
    for (int last = 0; !last; frames++) {
        last = !editing;
        if (arcway_slot_version(slot) != arcway_path_version(path)) {
            ArcwayPath *latest;
            must(arcway_slot_acquire(slot, &latest));
            displaced += carry(path, latest, distances);
            arcway_path_release(path);
            path = latest;
            swaps++;
        }
        for (int i = 0; i < FOLLOWERS; i++) {
            distances[i] += 10.0 / 60;
        }
        float positions[FOLLOWERS][3];
        must(arcway_path_positions(path, distances, FOLLOWERS, NULL, positions[0],
                                   sizeof positions[0]));
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    pthread_join(editor, NULL);

    printf("%d frames saw %d new paths, as the loop grew from %.1f to %.1f\n", frames, swaps,
           first_length, arcway_path_length(path));
    printf("each displaced about %.0f of %d followers: those beside the dragged corner\n",
           (double)displaced / swaps, FOLLOWERS);
    arcway_path_release(path);
    arcway_slot_release(slot);
    return EXIT_SUCCESS;
}
