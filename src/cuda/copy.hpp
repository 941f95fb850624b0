#pragma once

#include "cuda/context.hpp"
#include "isogrid/memory/executor.hpp"

namespace isogrid::detail {

/// Between any two spaces, and any two GPUs. The stream's context must be current.
void copy_on(const Stream& stream, const Rows& from, const Rows& to);

/// Where CUDA says that an address lies.
struct Location {
  Space space;
  int device;
};

Location location_of(const void* address);

}  // namespace isogrid::detail
