#pragma once

#include "isogrid/core/error.hpp"
#include "isogrid/core/qualifiers.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid {

using Index = std::int64_t;

/// An int that any integer type initialises, with a range check instead of silent narrowing.
class CheckedInt;

namespace detail {

template <class I>
concept Integer = std::integral<I> || std::same_as<I, CheckedInt>;

[[noreturn]] void throw_out_of_range(const char* what, long double value, Index lowest, Index highest);

template <class To, Integer From>
ISOGRID_HD constexpr To checked(From value, const char* what, To lowest = std::numeric_limits<To>::min()) {
  constexpr Index highest = std::numeric_limits<To>::max();
  const auto wide = static_cast<Index>(value);
  const bool wrapped = std::is_unsigned_v<From> && wide < 0;
  if (wrapped || wide < lowest || wide > highest)
    ISOGRID_REFUSE(what, throw_out_of_range(what, static_cast<long double>(value), lowest, highest));
  return static_cast<To>(wide);
}

/// For a count of zero or more.
template <std::integral I>
ISOGRID_HD constexpr I divide_up(I count, std::type_identity_t<I> step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

template <std::integral I>
ISOGRID_HD constexpr I round_up(I count, std::type_identity_t<I> step) {
  return divide_up(count, step) * step;
}

}  // namespace detail

class CheckedInt {
 public:
  CheckedInt() = default;

  template <std::integral I>
  ISOGRID_HD constexpr CheckedInt(I value) : value_{detail::checked<int>(value, "a field of Size or Rect")} {}

  ISOGRID_HD constexpr operator int() const { return value_; }

  ISOGRID_HD constexpr CheckedInt& operator+=(Index step) { return *this = value_ + step; }
  ISOGRID_HD constexpr CheckedInt& operator-=(Index step) { return *this = value_ - step; }
  ISOGRID_HD constexpr CheckedInt& operator*=(int factor) { return *this = Index{value_} * factor; }
  ISOGRID_HD constexpr CheckedInt& operator/=(int divisor) { return *this = Index{value_} / divisor; }
  ISOGRID_HD constexpr CheckedInt& operator++() { return *this += 1; }
  ISOGRID_HD constexpr CheckedInt& operator--() { return *this -= 1; }
  ISOGRID_HD constexpr int operator++(int) { return ++*this - 1; }
  ISOGRID_HD constexpr int operator--(int) { return --*this + 1; }

 private:
  int value_;
};

}  // namespace isogrid
