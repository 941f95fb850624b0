#include "isogrid/ops/threshold.hpp"

#include <cmath>

namespace isogrid::detail {

float limit_on_square(double limit) {
  if (limit < 0) return -1;
  // Floats that are not negative are in the order of their bits, so this bisects.
  std::uint32_t within = 0, beyond = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity()) + 1;
  while (beyond - within > 1) {
    const std::uint32_t middle = std::midpoint(within, beyond);
    (std::sqrt(std::bit_cast<float>(middle)) > limit ? beyond : within) = middle;
  }
  return std::bit_cast<float>(within);
}

}  // namespace isogrid::detail
