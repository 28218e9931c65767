// Every part of arcway.hpp, against shapes whose answers are known.
#include <arcway.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>

#ifdef WITH_GLM
#include <glm/glm.hpp>
#endif

using namespace arcway;

static int failures;
static size_t allocations;

void *operator new(size_t size) {
    allocations++;
    return std::malloc(size);
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

static void check(bool holds, const char *text, int line) {
    if (!holds) {
        std::fprintf(stderr, "line %d: %s (last error: %s)\n", line, text, arcway_last_error());
        failures++;
    }
}

static bool near(double a, double b) { return std::fabs(a - b) < 1e-4; }
static bool near(Point a, Point b) { return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z); }

static bool fails(Status status, ArcwayStatus code, const char *words) {
    return !status && status.code() == code && std::strstr(status.message(), words);
}
static bool unequal(Status status) {
    return fails(status, ARCWAY_STATUS_INVALID_ARGUMENT, "different sizes");
}
static bool no_room(Status status) { return fails(status, ARCWAY_STATUS_BUFFER_TOO_SMALL, "out"); }

static const double pi = std::acos(-1.0);

static double length_of(const Result<Curve> &curve) { return Path::bake(*curve)->length(); }
// Ten along +X, then ten along +Y.
static Curve corner() { return *Curve::polyline({{0, 0}, {10, 0}, {10, 10}}); }
// Radius 2 about the origin, from +X towards +Y.
static Path ring() { return *Path::bake(*Curve::circle({0, 0, 0}, {2, 0, 0}, {0, 0, 1})); }

struct Flat {
    float x, y;
};
struct UnrealLike {
    double X, Y, Z;
};
using Triple = std::array<float, 3>;

template <> struct arcway::VectorTraits<Triple> {
    using Scalar = float;
    static constexpr size_t dimensions = 3;
    static Vec3 read(const Triple &v) { return {v[0], v[1], v[2]}; }
    static Triple make(const Vec3 &p) { return {float(p.x), float(p.y), float(p.z)}; }
};

template <class V> static void takes_and_gives() {
    const double z = VectorTraits<V>::dimensions == 3 ? 7 : 0;
    const std::vector<V> points = {to<V>({0, 0, 7}), to<V>({6, 8, 7})};
    const Path path = *Path::bake(*Curve::polyline(points));
    CHECK(near(*path.position<V>(5), {3, 4, z}));
    CHECK(near(path.closest(points[1])->distance, 10));
    CHECK(near(path.curve()->points<V>()->back(), {6, 8, z}));
    CHECK(near(length_of(Curve::polyline(std::list<V>(points.begin(), points.end()))), 10));
    CHECK(near(length_of(Curve::polyline({points[0], points[1]})), 10));

    V out[2];
    CHECK(path.positions({5, 10}, out, {1, 0}) && near(out[0], {2, 4, z}) &&
          near(out[1], {5, 8, z}));
    struct Car {
        int before = 1;
        V position;
        int after = 2;
    } cars[2];
    CHECK(path.positions({0, 5}, field(cars, &Car::position)) && near(cars[1].position, {3, 4, z}));
    CHECK(cars[0].after == 2 && cars[1].before == 1 && cars[1].after == 2);
}

static void vector_types() {
    takes_and_gives<Vec3>();
    takes_and_gives<Flat>();
    takes_and_gives<UnrealLike>();
    takes_and_gives<Triple>();
#ifdef WITH_GLM
    takes_and_gives<glm::vec2>();
    takes_and_gives<glm::vec3>();
    takes_and_gives<glm::vec4>();
    takes_and_gives<glm::dvec2>();
    takes_and_gives<glm::dvec3>();

    Placement placement;
    placement.layout = ARCWAY_LAYOUT_COLUMNS_4X4;
    placement.origin = Point(glm::vec3(1, 0, 0));
    std::vector<glm::mat4> models(2);
    CHECK(Path::bake(corner())->transforms({2, 5}, placement, models));
    CHECK(near(models[1] * glm::vec4(0, 0, -2, 1), {6, 0, 0}));
#endif
}

static void handles_and_failures() {
    static_assert(sizeof(Path) == sizeof(void *) && std::is_nothrow_move_constructible_v<Path>);
    CHECK(check_version() && version() == ARCWAY_VERSION && *version_string());

    Path first = *Path::bake(corner()), copy = first;
    const Path moved = std::move(first);
    CHECK(!first && copy.get() == moved.get());
    first = Path::share(copy.get());
    first = *&first;
    copy = Path::adopt(first.detach());
    CHECK(!first && copy.length() == 20);

    const auto bad = Curve::polyline({{0, 0}, {NAN, 0}});
    CHECK(fails(bad, ARCWAY_STATUS_NOT_FINITE, "points") && !*bad);
    CHECK(fails(Path::bake(*bad), ARCWAY_STATUS_NULL_POINTER, "curve"));
    CHECK(fails(Path().entries(), ARCWAY_STATUS_NULL_POINTER, "path"));
    CHECK(!Path().position(1) && near(*Path().position(1), {0, 0, 0}));
    CHECK(!corner().with_points({{0, 0}}) && !copy.rebake({}) && !Path::load({}));
    CHECK(!*copy.position(1).message());

    Vec3 one[1];
    std::vector<Vec3> none;
    CHECK(no_room(copy.positions({1, 2}, one)) && copy.positions({}, none));
}

static void trajectories() {
    const Leg lob = leg({0, 0}, {10, 0}, {0, 2});
    const Trajectory arch = *Trajectory::polynomial({-4});
    CHECK(near(*arch.position(lob, 0.5), {5, 2}) && near(*arch.velocity(lob, 0), {10, 8}));
    CHECK(near(*Trajectory::sine(1, 3)->position(lob, 0.25), {2.5, 6}));
    CHECK(near(*Trajectory::spline({3})->position(lob, 0.5), {5, 6}));
    CHECK(Trajectory::random_spline(1, 5, 2)->parameters()->size() == 5);
    CHECK(near(*Trajectory::make(*arch.kind(), *arch.parameters())->position(lob, 0.5), {5, 2}));
    CHECK(near(*Trajectory::load(*arch.save())->position(lob, 0.5), {5, 2}));
    CHECK(near(sideways_leg({0, 0}, {10, 0}, {0, 0, 1})->offset, {0, 1}));
    CHECK(*Curve::trajectory(arch, lob)->source_trajectory()->kind() == *arch.kind());

    Flat out[2];
    CHECK(arch.positions({lob, lob}, {0.5, 1}, out) && near(out[0], {5, 2}));
    CHECK(arch.velocities({lob, lob}, {0.5, 1}, out) && near(out[1], {10, -8}));
    CHECK(unequal(arch.positions({lob}, {0.5, 1}, out)) && unequal(arch.velocities({}, {1}, out)));

    const Trajectory line = *Trajectory::linear();
    const UnrealLike targets[] = {{10, 0, 0}};
    Homing shots[] = {*line.launch(lob)};
    CHECK(line.home(shots[0], targets[0], 3) && line.home_batch(shots, targets, {4}));
    CHECK(near(shots[0].position, {7, 0}) && unequal(line.home_batch(shots, targets, {})));
}

static void curves() {
    const Vec3 line[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
    CHECK(near(length_of(Curve::bezier(line)), 3) && near(length_of(Curve::b_spline(line)), 1));
    CHECK(Curve::catmull_rom(line, true, 1)->info()->parameter == 1);
    CHECK(Curve::spline(line, true)->info()->closed);
    CHECK(near(length_of(Curve::make(ARCWAY_CURVE_KIND_POLYLINE, line, true, 0)), 6));
    CHECK(near(length_of(Curve::rounded_polyline(*corner().points(), false, 2)), 16 + pi));
    CHECK(near(length_of(Curve::arc({0, 0}, {2, 0}, {0, 0, 1}, 1)), 2));
    CHECK(near(length_of(Curve::arc_through({1, 0}, {0, 1}, {-1, 0})), pi));
    CHECK(near(length_of(corner().with_points(line)), 3));
    CHECK(near(length_of(Curve::load(*corner().save())), 20));

    const Curve hermite = *Curve::hermite({{0, 0}, {1, 0}}, {{9, 9}, {1, 0}}, {{1, 2}, {9, 9}});
    CHECK(near(*hermite.position(1), {1, 0}) && near(*hermite.derivative(0), {1, 2}));
    CHECK(near(*hermite.second_derivative(0), {0, -8}));
    CHECK(unequal(Curve::hermite(line, line, {{1, 0}})));

    const Curve marked =
        *corner()
             .with_ups({{0, 0, 1}, {0, 0, 1}, {0, 0, 1}})
             ->with_rolls({0, 1, 2})
             ->with_markers({0.5})
             ->with_channel(ARCWAY_ANCHOR_DISTANCES, ARCWAY_INTERPOLATION_LINEAR, {0, 20}, {1, 5});
    CHECK(marked.ups()->size() == 3 && marked.rolls()->back() == 2 &&
          marked.markers()->at(0) == 0.5);
    CHECK(*marked.channel_count() == 1 && marked.channel_info(0)->count == 2);
    CHECK(marked.channel_keys(0)->back() == 20 && marked.channel_values(0)->back() == 5);
    CHECK(marked.with_channel(ARCWAY_ANCHOR_KNOTS, 0, {}, {1, 2, 3}));
    CHECK(unequal(marked.with_channel(ARCWAY_ANCHOR_DISTANCES, 0, {0}, {1, 2})));

    const Path path = *Path::bake(marked);
    double values[2];
    Crossing buffer[2];
    CHECK(near(*path.channel(0, 5), 2) && near(path.markers()->at(0), 5));
    CHECK(path.channel_values(0, {5, 10}, values) && near(values[1], 3));
    CHECK(path.stored_crossings(ARCWAY_WRAP_AUTO, 0, 6, buffer)->size() == 1);
}

static void queries_allocate_nothing() {
    const Path path = ring(), bent = *Path::bake(corner());
    const size_t before = allocations;
    CHECK(near(*path.position(pi), {0, 2}) && near(*path.tangent(pi), {-1, 0}));
    CHECK(near(*path.normal(pi), {0, -1}) && near(*path.curvature(pi), {0, -0.5}));
    CHECK(near(*path.heading(0), pi / 2) && near(*path.parameter(pi), 1));
    CHECK(near(*path.distance(1), pi) && near(path.kinematics(0, 2, 1)->acceleration, {-2, 1}));
    CHECK(near(std::fabs(rotation(*bent.frame(1), ARCWAY_AXIS_X, ARCWAY_AXIS_Y)->w), 1));

    Vec3 out[4];
    double angles[1];
    Frame frames[1];
    Kinematics motions[1];
    CHECK(path.tangents({pi}, out) && near(out[0], {-1, 0}));
    CHECK(path.normals({pi}, out) && near(out[0], {0, -1}));
    CHECK(path.curvatures({pi}, out) && near(out[0], {0, -0.5}));
    CHECK(path.even_points(out) && near(out[3], {0, -2}));
    CHECK(path.headings({0}, angles) && near(angles[0], pi / 2));
    CHECK(path.frames({pi}, frames) && near(frames[0].forward, {-1, 0}));
    CHECK(path.kinematics({0}, {2}, {}, motions) && near(motions[0].acceleration, {-2, 0}));
    CHECK(unequal(path.kinematics({0}, {2}, {1, 1}, motions)));
    CHECK(no_room(path.kinematics({0, 1}, {2, 2}, {}, motions)));

    const Vec3 points[] = {{9, 5, 0}};
    Closest found[1];
    Stretch stretches[1];
    CHECK(near(bent.closest_within(points[0], 0, 10)->distance, 9));
    CHECK(bent.closest_batch(points, found) && near(found[0].distance, 15));
    CHECK(bent.closest_within_batch(points, {Stretch{0, 10}}, found) && near(found[0].distance, 9));
    CHECK(unequal(bent.closest_within_batch(points, {}, found)));
    CHECK(near(bent.ahead(7, 5)->distance, 14) && near(bent.ahead({4, 3}, 4, 5)->distance, 8));
    CHECK(bent.stretches_within({4, 3}, 5, stretches)->total == 1 && near(stretches[0].to, 8));
    CHECK(near(bent.bounds()->high, {10, 10}) && bent.wrap(ARCWAY_WRAP_LOOP, 45)->lap == 2);
    CHECK(near(bent.track(ARCWAY_WRAP_AUTO, 2, {9, 0}, 3)->travel, 5));

    Crossing buffer[2];
    const auto crossed = bent.crossings(ARCWAY_WRAP_LOOP, 0, 60, {5}, buffer);
    double travel = 0;
    for (const Crossing &crossing : *crossed) {
        travel += crossing.travel;
    }
    CHECK(crossed->total == 3 && travel == 5 + 25);
    CHECK(allocations == before);
}

static void transforms_and_crowds() {
    const Path path = *Path::bake(corner());
    Placement placement;
    // The header's size for each layout is the library's: room for it works, and less is refused.
    for (; placement.layout <= ARCWAY_LAYOUT_POSE_2D; placement.layout++) {
        float floats[16];
        size_t needed = 1;
        while (arcway_path_transforms(path.get(), &pi, 1, &placement, floats, needed * 4) &&
               needed < 16) {
            needed++;
        }
        CHECK(path.transforms({1}, placement, Span<float>(floats, needed)));
        CHECK(no_room(path.transforms({1}, placement, Span<float>(floats, needed - 1))));
    }
    struct Sprite {
        Flat place;
        int rest[16];
    } sprites[2];
    CHECK(
        fails(path.transforms({1}, placement, sprites), ARCWAY_STATUS_INVALID_ARGUMENT, "layout"));
    CHECK(no_room(path.transforms({1}, {}, field(sprites, &Sprite::place))));

    double travels[] = {0, 8}, speeds[] = {1, 4};
    Crowd crowd{travels, speeds};
    CrowdCrossing buffer[1];
    const auto places = field(sprites, &Sprite::place);
    placement.layout = ARCWAY_LAYOUT_POSITION_2D;
    CHECK(path.advance_crowd(crowd, 1, placement, places) && near(sprites[1].place, {10, 2}));
    const auto full =
        path.advance_crowd_with_markers(crowd, 1, placement, places, {1.5, 13}, buffer);
    CHECK(!full && full->empty() && full->total == 2 && travels[1] == 12);
    const auto crossed = path.advance_crowd_with_markers(crowd, 1, placement, places, {13}, buffer);
    CHECK(crossed->size() == 1 && buffer[0].follower == 1 && travels[1] == 16);
    CHECK(no_room(path.advance_crowd_with_markers(crowd, 1, {}, places, {}, buffer)));
    crowd.lanes = {speeds, 1};
    CHECK(unequal(path.advance_crowd(crowd, 1, placement, places)));
}

static void paths_from_paths() {
    BakeOptions options;
    options.tolerance = 1e-5;
    options.blend = ARCWAY_BLEND_EVEN;
    const Path path = *Path::bake(corner(), options);
    CHECK(path.options()->blend == ARCWAY_BLEND_EVEN);
    CHECK(path.options()->tolerance == 1e-5 && path.report()->version == path.version());
    CHECK(path.audit()->passed && path.entries()->back().distance == 20);
    CHECK(Path::load(*path.save())->version() == path.version());
    CHECK(near(path.polyline<Flat>(0.1, {1, 1})->back(), {9, 9}));

    const Affine doubled = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {0, 0, 0}};
    const Path large = *path.rebake(*corner().transformed(doubled)), slice = *path.slice(5, 12);
    CHECK(near(large.length(), 40) && near(path.transformed(doubled)->length(), 40));
    CHECK(near(*path.map_distance(large, 5, ARCWAY_KEEP_FRACTION), 10));
    CHECK(near(path.map_travel(large, ARCWAY_WRAP_LOOP, 25, ARCWAY_KEEP_DISTANCE)->travel, 45));
    CHECK(near(slice.to_parent(1)->distance, 6) && near(*slice.from_parent(0, 6), 1));
    CHECK(near(Path::join({slice, *slice.reversed()})->length(), 14));
    Offset inside;
    inside.planar = 1;
    inside.sideways = 1;
    CHECK(near(ring().offset(inside)->length(), 2 * pi));

    const Slot slot = *Slot::make(path);
    CHECK(slot.publish(large) && slot.version() == large.version());
    CHECK(slot.publish_if(slice, path.version()).code() == ARCWAY_STATUS_CONFLICT);
    CHECK(slot.acquire()->get() == large.get());
}

static void profiles() {
    SpeedLimits limits;
    limits.top_speed = 2;
    limits.acceleration = 1;
    const auto run = Profile::fastest(*Path::bake(*Curve::polyline({{0, 0}, {10, 0}})), limits);
    CHECK(near(run->duration(), 7) && run->length() == 10);

    const Profile eased = *Profile::eased(8, 2, ARCWAY_EASING_QUADRATIC_IN);
    ProfileState states[1];
    double numbers[1];
    CHECK(near(eased.state(1)->speed, 4) && near(*eased.time(2), 1));
    CHECK(eased.states({1}, states) && near(states[0].acceleration, 4));
    CHECK(eased.distances({1}, numbers) && near(numbers[0], 2));
    CHECK(eased.times({2}, numbers) && near(numbers[0], 1));
    CHECK(near(Profile::timetable({0, 2, 5}, {0, 3, 4})->state(2)->distance, 3));
    CHECK(unequal(Profile::timetable({0, 2}, {0, 3, 4})));
}

static void allocators_and_views() {
    int blocks = 0;
    arcway::Allocator allocator;
    allocator.user = &blocks;
    allocator.allocate = [](void *user, size_t bytes, size_t) {
        ++*static_cast<int *>(user);
        return ::operator new (bytes, std::align_val_t{64});
    };
    allocator.release = [](void *user, void *block, size_t) {
        --*static_cast<int *>(user);
        ::operator delete (block, std::align_val_t{64});
    };
    CHECK(arcway::set_allocator(allocator));
    {
        alignas(64) static uint8_t bytes[1 << 16];
        const auto file = *ring().save();
        std::memcpy(bytes, file.data(), file.size());
        const auto path = Path::view({bytes, file.size()});
        CHECK(blocks > 0 && near(path->length(), 4 * pi));
        CHECK(fails(arcway::reset_allocator(), ARCWAY_STATUS_CONFLICT, "alive"));
    }
    CHECK(blocks == 0 && arcway::reset_allocator());
}

int main() {
    allocators_and_views();
    vector_types();
    handles_and_failures();
    trajectories();
    curves();
    queries_allocate_nothing();
    transforms_and_crowds();
    paths_from_paths();
    profiles();
    return failures != 0;
}
