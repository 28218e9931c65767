// arcway for C++17: owning handles, ranges and your own vector type, over the calls in arcway.h.
// It needs neither exceptions nor RTTI. Each method is the C call of the same name, whose comment
// gives its units and failures; enums are the C constants. See docs/cpp.md.
#ifndef ARCWAY_HPP
#define ARCWAY_HPP

#include "arcway/curve.hpp"
#include "arcway/path.hpp"
#include "arcway/profile.hpp"
#include "arcway/slot.hpp"
#include "arcway/trajectory.hpp"

namespace arcway {

inline uint32_t version() { return arcway_version(); }
inline const char *version_string() { return arcway_version_string(); }
/// Whether the running library serves these headers.
inline Status check_version() { return arcway_version_check(ARCWAY_VERSION); }

using Allocator = Sized<ArcwayAllocator>;
/// For the whole process, while no handle is alive. Lists that this layer returns are not covered:
/// they are `std::vector`s.
inline Status set_allocator(const Allocator &allocator) { return arcway_set_allocator(&allocator); }
/// Restores the default allocator.
inline Status reset_allocator() { return arcway_set_allocator(nullptr); }

} // namespace arcway
#endif
