#pragma once

#include <cstdint>
#include <isogrid/isogrid.hpp>

// A metric cuts a descriptor into words, and sums a cost over them. A word of zeros adds nothing.
namespace examples::match {

namespace ig = isogrid;

/// Euclidean distance between floats, as for SIFT. It sums squared differences: the quicker sum of products
/// cancels, and loses the very distances that matter, the small ones.
struct L2 {
  using Element = float;
  using Word = float;
  using Cost = float;
  static constexpr int elements_per_word = 1;

  ISOGRID_HD static Word word(ig::View<const Element, 2> set, int row, int word) { return set(row, word); }
  ISOGRID_HD static Cost add(Cost cost, Word a, Word b) { return ig::fma(a - b, a - b, cost); }
  ISOGRID_HD static float distance(Cost cost) { return ig::sqrt(cost); }
};

/// The number of bits that differ between bytes, as for ORB.
struct Hamming {
  using Element = std::uint8_t;
  using Word = std::uint64_t;
  using Cost = int;
  static constexpr int elements_per_word = 8;

  ISOGRID_HD static Word word(ig::View<const Element, 2> set, int row, int word) {
    Word bits = 0;
    for (int byte = 8 * word; byte < 8 * word + 8 && byte < set.extent(1); ++byte)
      bits = bits << 8 | set(row, byte);
    return bits;
  }
  ISOGRID_HD static Cost add(Cost cost, Word a, Word b) { return cost + ig::popcount(a ^ b); }
  ISOGRID_HD static float distance(Cost cost) { return static_cast<float>(cost); }
};

}  // namespace examples::match
