#pragma once

#include "isogrid/core/qualifiers.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid {

/// The number of bits that are set. `popcount(a ^ b)` is the Hamming distance.
template <std::unsigned_integral T>
ISOGRID_HD ISOGRID_INLINE int popcount(T bits) {
#ifdef __CUDA_ARCH__
  return sizeof(T) > 4 ? __popcll(bits) : __popc(static_cast<unsigned>(bits));
#else
  return sizeof(T) > 4 ? __builtin_popcountll(bits) : __builtin_popcount(static_cast<unsigned>(bits));
#endif
}

namespace detail {

/// The position of the lowest bit that is set. There must be one.
ISOGRID_HD ISOGRID_INLINE int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

}  // namespace detail

}  // namespace isogrid
