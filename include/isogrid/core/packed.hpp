#pragma once

#include <concepts>
#include <cstdint>

#include "isogrid/core/vec.hpp"

// An unsigned word as a row of smaller unsigned parts: four bytes or two halves of a std::uint32_t, which a
// GPU handles in one instruction. A word may be a single part, and is then what a CPU's vectoriser wants.
namespace isogrid {

namespace detail {

template <class Part, class Word, class Op>
ISOGRID_HD ISOGRID_INLINE Word each_part(Word a, Word b, const Op& op) {
  static_assert(sizeof(Part) <= sizeof(Word), "isogrid: a packed word cannot be narrower than its parts");
  constexpr int part_bits = 8 * sizeof(Part);
  Word result = 0;
  unrolled<8 * sizeof(Word) / part_bits>([&](int part) {
    const int shift = part * part_bits;
    result |= static_cast<Word>(op(static_cast<Part>(a >> shift), static_cast<Part>(b >> shift))) << shift;
  });
  return result;
}

}  // namespace detail

/// The smaller of each pair of parts: `packed_min<std::uint16_t>(a, b)` is CUDA's `__vminu2`.
template <std::unsigned_integral Part, std::unsigned_integral Word>
ISOGRID_HD ISOGRID_INLINE Word packed_min(Word a, Word b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4 && sizeof(Part) == 1) return __vminu4(a, b);
  if constexpr (sizeof(Word) == 4 && sizeof(Part) == 2) return __vminu2(a, b);
#endif
  return detail::each_part<Part>(a, b, [](Part x, Part y) { return y < x ? y : x; });
}

/// The distance between each pair of parts: `packed_abs_diff<std::uint8_t>(a, b)` is CUDA's `__vabsdiffu4`.
template <std::unsigned_integral Part, std::unsigned_integral Word>
ISOGRID_HD ISOGRID_INLINE Word packed_abs_diff(Word a, Word b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4 && sizeof(Part) == 1) return __vabsdiffu4(a, b);
  if constexpr (sizeof(Word) == 4 && sizeof(Part) == 2) return __vabsdiffu2(a, b);
#endif
  return detail::each_part<Part>(a, b, [](Part x, Part y) {
    const Part low = y < x ? y : x, high = y < x ? x : y;
    return static_cast<Part>(high - low);
  });
}

/// Each part shifted right, with zeros coming in.
template <std::unsigned_integral Part, int bits, std::unsigned_integral Word>
ISOGRID_HD ISOGRID_INLINE Word packed_shift_right(Word word) {
  static_assert(bits >= 0 && bits < 8 * sizeof(Part), "isogrid: a packed shift must be shorter than a part");
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4 && sizeof(Part) == 2 && bits == 8) return __byte_perm(word, 0, 0x4341);
#endif
  const Word kept =
      detail::each_part<Part>(Word{}, Word{}, [](Part, Part) { return static_cast<Part>(~Part{}) >> bits; });
  return (word >> bits) & kept;
}

}  // namespace isogrid
