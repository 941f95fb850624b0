#pragma once

#include "isogrid/core/extents.hpp"
#include "isogrid/core/standard.hpp"

// Linking isogrid::debug defines ISOGRID_DEBUG. A switch at run time would stop loops from vectorising.
// What differs has a namespace or a template argument of its own, so that the linker never takes one for the
// other.
#ifdef ISOGRID_DEBUG
#define ISOGRID_BOUNDS_NAMESPACE with_bounds_checks
#else
#define ISOGRID_BOUNDS_NAMESPACE without_bounds_checks
#endif

namespace isogrid::detail {

#ifdef ISOGRID_DEBUG
constexpr bool checks_bounds = true;
#else
constexpr bool checks_bounds = false;
#endif

/// Throws a ShapeError, which in a kernel names the block and the thread.
[[noreturn]] void throw_out_of_bounds(std::span<const Index> index, std::span<const Index> extents);

template <int Rank>
ISOGRID_HD void check_bounds(Coord<Rank> at, const Extents<Rank>& extents) {
  for (int axis = 0; axis < Rank; ++axis) {
    if (at[axis] >= 0 && at[axis] < extents[axis]) continue;
#ifdef __CUDA_ARCH__
    printf(
        "isogrid: View: index %lld is outside extent %lld of axis %d, in block (%u, %u, %u), thread (%u, %u, "
        "%u)\n",
        static_cast<long long>(at[axis]), static_cast<long long>(extents[axis]), axis, blockIdx.x, blockIdx.y,
        blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
    __trap();
#else
    throw_out_of_bounds({&at[0], Rank}, extents);
#endif
  }
}

}  // namespace isogrid::detail
