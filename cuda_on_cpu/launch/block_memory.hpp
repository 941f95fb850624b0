#pragma once

// The memory that the blocks of one OS thread use in turn.

#include <cstddef>
#include <span>
#include <vector>

#include "isogrid_cc/language/records.hpp"

namespace isogrid::cc {

struct SharedPiece {
  std::span<std::byte> memory;
  const char* name;  ///< Null for the dynamic shared memory.
};

/// Gives the calling OS thread's blocks the shared variables that this kernel can reach, and no others. With
/// `spaced`, an access that misses one does not hit the next. A cluster's mirrors follow `shared_window`.
std::vector<SharedPiece> place_shared_memory(const Kernel& kernel, const LaunchShape& shape, bool spaced);

/// For `DeviceCode::run_block`. They last until the next call on this OS thread.
void* reserve_frames(std::size_t bytes);
bool is_in_frames(const void* address);

}  // namespace isogrid::cc
