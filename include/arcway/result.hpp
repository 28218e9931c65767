// How the C++ layer reports failure, without exceptions.
#ifndef ARCWAY_RESULT_HPP
#define ARCWAY_RESULT_HPP

#include <utility>

#include "../arcway.h"

namespace arcway {

/// Whether a call succeeded. True if it did.
class [[nodiscard]] Status {
  public:
    constexpr Status(ArcwayStatus code, const char *message = nullptr)
        : code_(code), message_(message) {}

    constexpr explicit operator bool() const { return code_ == ARCWAY_STATUS_OK; }
    /// One of `ARCWAY_STATUS_*`.
    constexpr ArcwayStatus code() const { return code_; }
    /// The cause in words. Read it on the calling thread, before another call fails there.
    const char *message() const { return *this ? "" : message_ ? message_ : arcway_last_error(); }

  private:
    ArcwayStatus code_;
    const char *message_;
};

namespace detail {
/// A base, so that the value exists before the status that the call which writes it returns.
template <class T> struct Holder { T value_; };
} // namespace detail

/// A status and a value. After a failure the value is still safe to use: it is finite numbers, an
/// empty list, or an empty handle, which every call refuses.
template <class T> class [[nodiscard]] Result : private detail::Holder<T>, public Status {
  public:
    Result(Status status, T value) : detail::Holder<T>{std::move(value)}, Status(status) {}
    /// Lets a C call write the value where it will stay, which saves a copy.
    template <class Call, class... Args>
    Result(std::in_place_t, Call call, Args... args) : Status(call(args..., &value_)) {}

    const T &operator*() const & { return value_; }
    T &operator*() & { return value_; }
    T operator*() && { return std::move(value_); }
    const T *operator->() const { return &value_; }
    T *operator->() { return &value_; }

  private:
    using detail::Holder<T>::value_;
};

} // namespace arcway
#endif
