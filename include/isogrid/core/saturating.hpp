#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"

// Integer arithmetic that gives the exact result, or else the nearest that the result's type holds.
namespace isogrid::detail {

/// A signed type that holds every A and every B, and their sums and differences.
template <std::integral A, std::integral B>
using RoomyInteger = std::conditional_t<sizeof(A) < 8 && sizeof(B) < 8, std::int64_t, __int128_t>;

template <std::integral Result, class Roomy>
ISOGRID_HD ISOGRID_INLINE Result nearest_in(Roomy exact) {
  using Limits = std::numeric_limits<Result>;
  return static_cast<Result>(clamp<Roomy>(exact, Limits::min(), Limits::max()));
}

/// Moves `a` into the range from which no sum leaves Result's. For a constant `b` a loop works that out once,
/// and stays in the width of Result, which vectorizes well.
template <std::integral Result, std::integral A, class Roomy>
ISOGRID_HD ISOGRID_INLINE Result saturating_sum(A a, Roomy b) {
  using Limits = std::numeric_limits<Result>;
  if constexpr (Widens<A, Result> && sizeof(Result) == 4 && Limits::is_signed) {
    const auto lowest = nearest_in<Result>(Limits::min() - b),
               highest = nearest_in<Result>(Limits::max() - b);
    return static_cast<Result>(static_cast<std::uint32_t>(clamp<Result>(a, lowest, highest)) +
                               static_cast<std::uint32_t>(b));
  } else {
    return nearest_in<Result>(a + b);
  }
}

template <std::integral Result, std::integral A, std::integral B>
ISOGRID_HD ISOGRID_INLINE Result saturating_product(A a, B b) {
  if constexpr (std::same_as<Result, int>) {
    return nearest_in<Result>(std::int64_t{a} * b);
  } else if constexpr (std::is_unsigned_v<A> && std::is_unsigned_v<B>) {
    return nearest_in<Result>(std::conditional_t<sizeof(Result) < 8, std::uint64_t, __uint128_t>{a} * b);
  } else {
    return nearest_in<Result>(RoomyInteger<A, B>{a} * b);
  }
}

}  // namespace isogrid::detail
