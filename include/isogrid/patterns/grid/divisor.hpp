#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid::detail {

/// Divides numbers under 2^31 by a multiplication and a shift. A GPU has no instruction that divides.
class Divisor {
 public:
  /// From 1 to 2^31.
  explicit Divisor(std::uint32_t value)
      : value_{value},
        shift_{31 + static_cast<int>(std::bit_width(value - 1))},
        multiplier_{static_cast<std::uint32_t>(divide_up(std::uint64_t{1} << shift_, value))} {}

  ISOGRID_HD std::uint32_t value() const { return value_; }

  ISOGRID_HD ISOGRID_INLINE std::uint32_t quotient(std::uint32_t number) const {
    return static_cast<std::uint32_t>(std::uint64_t{number} * multiplier_ >> shift_);
  }

 private:
  std::uint32_t value_;
  int shift_;
  std::uint32_t multiplier_;
};

}  // namespace isogrid::detail
