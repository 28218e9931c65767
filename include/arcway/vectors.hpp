// Conversions between the engine's vectors and arcway's.
#ifndef ARCWAY_VECTORS_HPP
#define ARCWAY_VECTORS_HPP

#include <type_traits>

#include "../arcway.h"

namespace arcway {

using Vec3 = ArcwayVec3;

/// How to read and make a `V`. Types with fields x, y and perhaps z, or X, Y and perhaps Z, are
/// known already. For another, specialise this with the same members as below.
template <class V, class = void> struct VectorTraits {};

namespace detail {
template <class V, class = void> inline constexpr bool has_z = false;
template <class V> inline constexpr bool has_z<V, std::void_t<decltype(V::z)>> = true;
template <class V, class = void> inline constexpr bool has_capital_z = false;
template <class V> inline constexpr bool has_capital_z<V, std::void_t<decltype(V::Z)>> = true;

template <class V, class Number, bool solid, class Fields> struct FieldTraits {
    using Scalar = Number;
    static constexpr size_t dimensions = solid ? 3 : 2;

    static Vec3 read(const V &vector) {
        Vec3 point{static_cast<double>(Fields::x(vector)), static_cast<double>(Fields::y(vector)),
                   0};
        if constexpr (solid) {
            point.z = static_cast<double>(Fields::z(vector));
        }
        return point;
    }

    static V make(const Vec3 &point) {
        V vector{};
        Fields::x(vector) = static_cast<Scalar>(point.x);
        Fields::y(vector) = static_cast<Scalar>(point.y);
        if constexpr (solid) {
            Fields::z(vector) = static_cast<Scalar>(point.z);
        }
        return vector;
    }
};

struct SmallFields {
    template <class V> static auto &x(V &vector) { return vector.x; }
    template <class V> static auto &y(V &vector) { return vector.y; }
    template <class V> static auto &z(V &vector) { return vector.z; }
};

struct CapitalFields {
    template <class V> static auto &x(V &vector) { return vector.X; }
    template <class V> static auto &y(V &vector) { return vector.Y; }
    template <class V> static auto &z(V &vector) { return vector.Z; }
};
} // namespace detail

template <class V>
struct VectorTraits<V, std::enable_if_t<std::is_arithmetic_v<decltype(V::y)>>>
    : detail::FieldTraits<V, decltype(V::y), detail::has_z<V>, detail::SmallFields> {};

template <class V>
struct VectorTraits<V, std::enable_if_t<std::is_arithmetic_v<decltype(V::Y)> &&
                                        std::is_arithmetic_v<decltype(V::X)>>>
    : detail::FieldTraits<V, decltype(V::Y), detail::has_capital_z<V>, detail::CapitalFields> {};

/// One of arcway's vectors as the engine's. A 2D type drops z.
template <class V> V to(const Vec3 &point) { return VectorTraits<V>::make(point); }

/// A vector argument: any known vector type, or {x, y, z}. It can be assigned to a `Vec3` field.
struct Point : Vec3 {
    constexpr Point() : Vec3{0, 0, 0} {}
    constexpr Point(double x_, double y_, double z_ = 0) : Vec3{x_, y_, z_} {}
    template <class V, class = typename VectorTraits<V>::Scalar>
    Point(const V &vector) : Vec3(VectorTraits<V>::read(vector)) {}
};

} // namespace arcway
#endif
