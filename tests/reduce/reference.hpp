#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <vector>

#include "support/support.hpp"

namespace isogrid {

template <class Key>
std::ostream& operator<<(std::ostream& out, const Located<Key>& located) {
  return out << +located.key << " at " << located.index;
}

}  // namespace isogrid

namespace isogrid::test {

/// The documented tree, written from its definition: the sum of each row of `cols`, then of those sums.
float tree_sum(std::span<const float> values, Index cols);

/// The first least or greatest of values that are not NaN.
Located<float> plain_argmin(std::span<const float> values);
Located<float> plain_argmax(std::span<const float> values);

/// The values that go into each result of a reduction along an axis.
std::vector<std::vector<float>> lines_along(std::span<const float> values, std::span<const Index> extents,
                                            int axis);

/// Of both signs and many magnitudes, so that any other order of summing shows. Many are equal.
std::vector<float> rough_floats(Index count, unsigned seed = 1);

/// Associative, but not commutative: a hash of the values and their indexes that changes if any is lost,
/// repeated or out of order.
struct Fingerprint {
  struct State {
    std::uint32_t hash, scale;
  };

  ISOGRID_HD static State identity() { return {0, 1}; }
  ISOGRID_HD static State lift(float value, Index index) {
    return {detail::bit_cast<std::uint32_t>(value) + 7 * static_cast<std::uint32_t>(index), 1'000'003};
  }
  ISOGRID_HD static State combine(State earlier, State later) {
    return {earlier.hash * later.scale + later.hash, earlier.scale * later.scale};
  }
  ISOGRID_HD static std::uint32_t finish(State state) { return state.hash; }
};

std::uint32_t plain_fingerprint(std::span<const float> values);

}  // namespace isogrid::test
