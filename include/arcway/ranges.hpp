// The arguments that stand for arrays. Each is made implicitly from the caller's own container,
// which must outlive it.
#ifndef ARCWAY_RANGES_HPP
#define ARCWAY_RANGES_HPP

#include <initializer_list>
#include <iterator>
#include <vector>

#include "vectors.hpp"

namespace arcway {

namespace detail {
template <class Range>
using Item = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;

// Arrays of a derived type have another stride, so only `const` may be added.
template <class From, class To>
using IfSameItem = std::enable_if_t<std::is_same_v<From, To> || std::is_same_v<const From, To>>;

template <class Range, class = void> inline constexpr bool holds_vec3_layout = false;
template <class Range>
inline constexpr bool holds_vec3_layout<
    Range, std::enable_if_t<std::is_same_v<
               typename VectorTraits<std::remove_const_t<Item<Range>>>::Scalar, double>>> =
    VectorTraits<std::remove_const_t<Item<Range>>>::dimensions == 3 &&
    sizeof(Item<Range>) == sizeof(Vec3);
} // namespace detail

/// Items side by side: an array, a container with data() and size(), or {pointer, count}.
template <class T> class Span {
  public:
    constexpr Span() = default;
    constexpr Span(T *first, size_t count) : first_(first), count_(count) {}
    template <class Range, class = detail::IfSameItem<detail::Item<Range>, T>>
    constexpr Span(Range &&range) : Span(std::data(range), static_cast<size_t>(std::size(range))) {}
    constexpr Span(const std::initializer_list<std::remove_const_t<T>> &list)
        : Span(std::data(list), list.size()) {}

    constexpr T *data() const { return first_; }
    constexpr size_t size() const { return count_; }
    constexpr bool empty() const { return count_ == 0; }
    constexpr T *begin() const { return first_; }
    constexpr T *end() const { return first_ + count_; }
    constexpr T &operator[](size_t index) const { return first_[index]; }

  private:
    T *first_ = nullptr;
    size_t count_ = 0;
};

using Numbers = Span<const double>;
using Bytes = Span<const uint8_t>;

/// The part of the caller's buffer that a query filled.
template <class T> struct Found : Span<T> {
    /// How many there were, which is more than size() if the buffer was too small.
    size_t total;
};

/// An output whose items are `stride` bytes apart: a container, or a `field` of one.
template <class T> struct Strided {
    constexpr Strided(T *first_, size_t count_, size_t stride_)
        : first(first_), count(count_), stride(stride_) {}
    template <class Range, class = detail::IfSameItem<detail::Item<Range>, T>>
    constexpr Strided(Range &&range)
        : Strided(std::data(range), static_cast<size_t>(std::size(range)), sizeof(T)) {}

    T *first;
    size_t count, stride;
};
template <class Range> Strided(Range &&) -> Strided<detail::Item<Range>>;

/// One field of each struct in a container, as an output: `field(cars, &Car::position)`.
template <class Range, class T, class Struct> Strided<T> field(Range &range, T Struct::*member) {
    const Span<detail::Item<Range>> items(range);
    return {items.empty() ? nullptr : &(items[0].*member), items.size(), sizeof items[0]};
}

/// An output of vectors, in two or three floats or doubles that open each item.
struct VectorsOut {
    template <class V>
    VectorsOut(Strided<V> items) : first(items.first), count(items.count), stride(items.stride) {
        using Scalar = typename VectorTraits<V>::Scalar;
        constexpr bool single = std::is_same_v<Scalar, float>;
        static_assert(single || std::is_same_v<Scalar, double>, "a batch writes floats or doubles");
        static_assert(!std::is_polymorphic_v<V>, "a batch writes at the start of each item");
        format = VectorTraits<V>::dimensions == 2
                     ? (single ? ARCWAY_FORMAT_FLOAT2 : ARCWAY_FORMAT_DOUBLE2)
                     : (single ? ARCWAY_FORMAT_FLOAT3 : ARCWAY_FORMAT_DOUBLE3);
    }
    template <class Range, class V = detail::Item<Range>>
    VectorsOut(Range &&range) : VectorsOut(Strided<V>(range)) {}

    void *first;
    size_t count, stride;
    uint32_t format;
};

/// An output of transforms: items made of floats, such as matrices, or one flat array of floats.
class TransformsOut {
  public:
    template <class T>
    TransformsOut(Strided<T> items)
        : first_(items.first), count_(items.count), stride_(items.stride), size_(sizeof(T)) {}
    template <class Range, class T = detail::Item<Range>>
    TransformsOut(Range &&range) : TransformsOut(Strided<T>(range)) {}

    /// The places for transforms in an `ARCWAY_LAYOUT_*`. There are none if an item is too small.
    Strided<float> in_layout(uint32_t layout) const {
        constexpr size_t floats[] = {12, 12, 16, 3, 4, 7, 8, 6, 2, 3};
        // The library names an unknown layout in its own failure.
        const size_t needed = sizeof(float) * (layout < std::size(floats) ? floats[layout] : 1);
        float *const first = static_cast<float *>(first_);
        if (stride_ == sizeof(float)) {
            return {first, count_ * sizeof(float) / needed, needed};
        }
        return {first, size_ < needed ? 0 : count_, stride_};
    }

  private:
    void *first_;
    size_t count_, stride_, size_;
};

/// The points of a query, which never allocates: vectors of three doubles, side by side.
struct PackedPoints : Span<const Vec3> {
    template <class Range, class = std::enable_if_t<detail::holds_vec3_layout<const Range>>>
    PackedPoints(const Range &range)
        : Span(reinterpret_cast<const Vec3 *>(std::data(range)),
               static_cast<size_t>(std::size(range))) {}
};

/// The points of a new curve: any range of any known vector type, converted if need be.
class Points {
  public:
    Points(std::initializer_list<Point> list) : copy_(list.begin(), list.end()), view_(copy_) {}
    template <class Range, class = decltype(Point(*std::begin(std::declval<const Range &>())))>
    Points(const Range &range) {
        if constexpr (detail::holds_vec3_layout<const Range>) {
            view_ = PackedPoints(range);
        } else {
            for (const auto &vector : range) {
                copy_.push_back(Point(vector));
            }
            view_ = copy_;
        }
    }
    Points(const Points &) = delete;
    Points &operator=(const Points &) = delete;

    const Vec3 *data() const { return view_.data(); }
    size_t size() const { return view_.size(); }

  private:
    std::vector<Vec3> copy_;
    Span<const Vec3> view_;
};

} // namespace arcway
#endif
