// Times arcway.hpp beside the C calls that it wraps. Each side takes a result, checks it and stores
// it, except in the row where C writes straight into the destination.
#include <arcway.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

struct Float3 {
    float x, y, z;
};

constexpr size_t count = 4096;

static void require(bool succeeded) {
    if (!succeeded) {
        std::abort();
    }
}

// Nanoseconds for each call of `work`, over one pass.
template <class Work> static double pass(Work work) {
    const auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < count; i++) {
        work(i);
    }
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    return taken.count() / count;
}

// Other programs can only add to a time, so the least is the steadiest.
template <class Cpp, class C> static void race(const char *label, Cpp cpp, C c) {
    double ours = INFINITY, peer = INFINITY;
    for (int turn = 0; turn < 300; turn++) {
        ours = std::min(ours, pass(cpp));
        peer = std::min(peer, pass(c));
    }
    std::printf("%-28s%10.2f%10.2f%10.2f\n", label, ours, peer, ours / peer);
}

// Not static, so that the compiler must store every result.
arcway::Vec3 doubles[count];
Float3 floats[count + 8];
arcway::Frame frames[count];
double distances[count + 8], gaps[count];

int main() {
    std::vector<arcway::Vec3> points;
    for (double i = 0; i < 64; i++) {
        points.push_back({30 * i, std::sin(i), 20 * std::cos(1.3 * i)});
    }
    const arcway::Path path = *arcway::Path::bake(*arcway::Curve::catmull_rom(points));
    ArcwayPath *const raw = path.get();
    std::mt19937 random(7);
    for (double &distance : distances) {
        distance = std::uniform_real_distribution<double>(0, path.length())(random);
    }

    std::printf("%-28s%10s%10s%10s\n", "ns a call", "C++", "C", "C++ / C");
    race(
        "position, as doubles",
        [&](size_t i) {
            const auto p = path.position(distances[i]);
            require(bool(p));
            doubles[i] = *p;
        },
        [&](size_t i) {
            ArcwayVec3 p;
            require(!arcway_path_position(raw, distances[i], &p));
            doubles[i] = p;
        });
    race(
        "  C writing in place", [&](size_t i) { doubles[i] = *path.position(distances[i]); },
        [&](size_t i) { arcway_path_position(raw, distances[i], &doubles[i]); });
    race(
        "position, as floats",
        [&](size_t i) {
            const auto p = path.position<Float3>(distances[i]);
            require(bool(p));
            floats[i] = *p;
        },
        [&](size_t i) {
            ArcwayVec3 p;
            require(!arcway_path_position(raw, distances[i], &p));
            floats[i] = {float(p.x), float(p.y), float(p.z)};
        });
    race(
        "frame",
        [&](size_t i) {
            const auto frame = path.frame(distances[i]);
            require(bool(frame));
            frames[i] = *frame;
        },
        [&](size_t i) {
            ArcwayFrame frame;
            require(!arcway_path_frame(raw, distances[i], &frame));
            frames[i] = frame;
        });
    race(
        "closest, from floats",
        [&](size_t i) {
            const auto found = path.closest(floats[i]);
            require(bool(found));
            gaps[i] = found->gap;
        },
        [&](size_t i) {
            const ArcwayVec3 p = {floats[i].x, floats[i].y, floats[i].z};
            ArcwayClosest found;
            require(!arcway_path_closest(raw, &p, &found));
            gaps[i] = found.gap;
        });
    race(
        "a batch of 8 positions",
        [&](size_t i) {
            require(bool(path.positions({&distances[i], 8}, arcway::Span(&floats[i], 8))));
        },
        [&](size_t i) {
            require(!arcway_path_positions(raw, &distances[i], 8, nullptr, &floats[i].x, 12));
        });
    race(
        "copy and drop a handle", [&](size_t) { const arcway::Path copy = path; },
        [&](size_t) {
            arcway_path_retain(raw);
            arcway_path_release(raw);
        });
}
