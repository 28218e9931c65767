// Slots, for paths that are edited or reloaded while in use.
#ifndef ARCWAY_SLOT_HPP
#define ARCWAY_SLOT_HPP

#include "path.hpp"

namespace arcway {

/// Holds one path, which any thread may read or replace. Copies share the one slot.
class Slot : public Handle<Slot, ArcwaySlot, arcway_slot_retain, arcway_slot_release> {
  public:
    static Result<Slot> make(const Path &path) {
        return detail::handle<Slot>(arcway_slot_new, path.get());
    }

    Status publish(const Path &path) const { return arcway_slot_publish(get(), path.get()); }
    Status publish_if(const Path &path, uint64_t edited) const {
        return arcway_slot_publish_if(get(), path.get(), edited);
    }
    Result<Path> acquire() const { return detail::handle<Path>(arcway_slot_acquire, get()); }
    uint64_t version() const { return arcway_slot_version(get()); }
};

} // namespace arcway
#endif
