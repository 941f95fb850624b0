#pragma once

#include "isogrid/core/integers.hpp"

namespace isogrid {

/// CUDA's x, y, z: the shape of a grid or a block, or a position in one. x varies fastest.
struct Dim3 {
  int x = 1, y = 1, z = 1;

  constexpr Dim3() = default;

  template <detail::Integer X, detail::Integer Y = int, detail::Integer Z = int>
  ISOGRID_HD constexpr Dim3(X along_x, Y along_y = 1, Z along_z = 1)
      : x{detail::checked<int>(along_x, "x of a Dim3")},
        y{detail::checked<int>(along_y, "y of a Dim3")},
        z{detail::checked<int>(along_z, "z of a Dim3")} {}

  ISOGRID_HD constexpr Index count() const { return Index{x} * y * z; }

  constexpr bool operator==(const Dim3&) const = default;
};

}  // namespace isogrid
