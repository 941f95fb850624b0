#pragma once

#include <cstdlib>

#include "cpu/simd/layout.hpp"

namespace isogrid::detail {

/// Copies units that lie evenly spaced, forwards or backwards, one after another: several with one shuffle.
class Shuffler {
 public:
  Shuffler() = default;

  /// Each unit gives `size` bytes, of which byte i is its byte `place(i)`. That is an order of them.
  template <class Place>
  Shuffler(InstructionSet set, Index stride, Index size, const Place& place) : simd_{&layout_routines(set)} {
    if (size > simd_->shuffle_bytes || std::abs(stride) < size) return;
    const auto units = static_cast<int>((simd_->shuffle_bytes - size) / std::abs(stride)) + 1;
    pattern_ = {stride, static_cast<int>(size), units, {}};
    for (int unit = 0; unit < units; ++unit)
      for (int i = 0; i < size; ++i)
        pattern_.picks[unit * size + i] =
            static_cast<std::uint8_t>((stride < 0 ? unit + 1 - units : unit) * stride + place(i));
  }

  /// For units that stay as they are.
  Shuffler(InstructionSet set, Index stride, Index size)
      : Shuffler{set, stride, size, [](int i) { return i; }} {}

  /// How many one shuffle takes. It is of no use if that is 0.
  int units_at_once() const { return pattern_.units; }

  void copy(const std::byte* first_unit, int units, std::byte* to) const {
    simd_->shuffle(pattern_, first_unit, units, to);
  }

 private:
  const LayoutRoutines* simd_ = nullptr;
  ByteShuffle pattern_{};
};

}  // namespace isogrid::detail
