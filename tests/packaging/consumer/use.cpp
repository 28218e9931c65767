#include <arcway.hpp>
#include <cstdio>

int main() {
    const arcway::Vec3 points[] = {{0, 0, 0}, {3, 4, 0}};
    const auto path = arcway::Path::bake(*arcway::Curve::polyline(points));
    std::printf("%g\n", path->length());
}
