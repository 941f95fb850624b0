#pragma once

#include <cstddef>
#include <vector>

#include "engine/run.hpp"

namespace isogrid::detail::engine {

/// What a GPU's compiler sets aside for the collectives of a kernel: one piece of shared memory for each size
/// that they ask for. On the host the sizes are known only once the kernel runs.
class ReservedShared {
 public:
  /// Throws LaunchError if a new piece takes the launch over the GPU's limit.
  std::byte* piece(std::size_t bytes, const Launch& launch);

 private:
  struct Piece {
    std::size_t bytes;
    SharedMemory memory;
  };

  std::vector<Piece> pieces_;
  std::size_t total_bytes_ = 0;
};

}  // namespace isogrid::detail::engine
