#pragma once

#include "isogrid/core/dim3.hpp"

namespace isogrid {

/// The shape of a launch.
struct Grid {
  Dim3 blocks{};
  Dim3 threads{};  ///< In each block.

  constexpr bool operator==(const Grid&) const = default;
};

namespace detail {

inline constexpr int warp_size = 32;
inline constexpr int max_blocks_x = 2'147'483'647;
inline constexpr int max_blocks_yz = 65'535;

}  // namespace detail

}  // namespace isogrid
