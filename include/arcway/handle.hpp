// What every handle shares: ownership, and the few shapes that a C call can have.
#ifndef ARCWAY_HANDLE_HPP
#define ARCWAY_HANDLE_HPP

#include "ranges.hpp"
#include "result.hpp"

namespace arcway {

/// A C struct with its `size` set and every other field at its default.
template <class Struct> struct Sized : Struct {
    constexpr Sized() : Struct{} { this->size = sizeof(Struct); }
};

/// One hold on a C handle. A copy shares the object, and a default one is empty.
template <class Self, class Object, void (*retain)(Object *), void (*release)(Object *)>
class Handle {
  public:
    using Raw = Object;

    Handle() = default;
    Handle(const Handle &other) noexcept : raw_(other.raw_) { retain(raw_); }
    Handle(Handle &&other) noexcept : raw_(other.detach()) {}
    Handle &operator=(Handle other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle() {
        if (raw_) {
            release(raw_);
        }
    }

    /// Takes over the caller's hold on a C handle.
    static Self adopt(Raw *raw) {
        Self self;
        self.raw_ = raw;
        return self;
    }
    /// Adds a hold of its own to a C handle.
    static Self share(Raw *raw) {
        retain(raw);
        return adopt(raw);
    }
    /// The C handle, which this still owns.
    Raw *get() const { return raw_; }
    /// The C handle, which the caller must now release.
    [[nodiscard]] Raw *detach() { return std::exchange(raw_, nullptr); }
    explicit operator bool() const { return raw_ != nullptr; }

  private:
    Raw *raw_ = nullptr;
};

namespace detail {
inline constexpr Status unequal{ARCWAY_STATUS_INVALID_ARGUMENT,
                                "the input ranges have different sizes"};
inline constexpr Status no_room{ARCWAY_STATUS_BUFFER_TOO_SMALL,
                                "out has too few items for the inputs, or items too small"};

/// A call whose last argument gets a value, even when it fails.
template <class T, class Call, class... Args> inline Result<T> value(Call call, Args... args) {
    return {std::in_place, call, args...};
}

template <class V, class Call, class... Args> inline Result<V> vector(Call call, Args... args) {
    if constexpr (std::is_same_v<V, Vec3>) {
        return value<Vec3>(call, args...);
    } else {
        Vec3 out;
        const ArcwayStatus status = call(args..., &out);
        return {status, to<V>(out)};
    }
}

template <class H, class Call, class... Args> Result<H> handle(Call call, Args... args) {
    typename H::Raw *out = nullptr;
    const ArcwayStatus status = call(args..., &out);
    return {status, H::adopt(out)};
}

/// A call that ends in (out, capacity, total), asked first for its size.
template <class T, class Call, class... Args> Result<std::vector<T>> list(Call call, Args... args) {
    size_t total = 0;
    if (const ArcwayStatus status = call(args..., nullptr, size_t{0}, &total)) {
        return {status, {}};
    }
    std::vector<T> out(total);
    const ArcwayStatus status = call(args..., out.data(), out.size(), &total);
    return {status, std::move(out)};
}

template <class V, class Call, class... Args>
Result<std::vector<V>> vectors(Call call, Args... args) {
    const auto points = list<Vec3>(call, args...);
    std::vector<V> out;
    out.reserve(points->size());
    for (const Vec3 &point : *points) {
        out.push_back(to<V>(point));
    }
    return {points, std::move(out)};
}

/// A call that ends in (out, capacity, total), into the caller's buffer.
template <class T, class Call, class... Args>
inline Result<Found<T>> found(Span<T> buffer, Call call, Args... args) {
    size_t total = 0;
    const ArcwayStatus status = call(args..., buffer.data(), buffer.size(), &total);
    return {status, {Span<T>(buffer.data(), total < buffer.size() ? total : buffer.size()), total}};
}

/// A call that ends in (out, stride), and writes `count` items.
template <class T, class Call, class... Args>
inline Status batch(size_t count, Strided<T> out, Call call, Args... args) {
    return out.count < count ? no_room : call(args..., out.first, out.stride);
}

/// A call that ends in (format, out, stride), and writes `count` vectors.
template <class Call, class... Args>
inline Status batch(size_t count, VectorsOut out, Call call, Args... args) {
    return out.count < count ? no_room : call(args..., out.format, out.first, out.stride);
}
} // namespace detail

} // namespace arcway
#endif
