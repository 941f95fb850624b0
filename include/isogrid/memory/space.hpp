#pragma once

#include "isogrid/core/standard.hpp"

namespace isogrid {

/// Where memory lives. `Cpu` reaches all but `device`; `Cuda` and `Emulator` reach all but `host`.
enum class Space {
  host,     ///< Ordinary memory.
  device,   ///< A GPU's memory, or the emulator's.
  pinned,   ///< Page-locked host memory, which a GPU reads over the bus.
  managed,  ///< Moved by the driver to the side that touches it.
};

std::string_view to_string(Space space);

}  // namespace isogrid
