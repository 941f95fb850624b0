#pragma once

#include <atomic>
#include <cstdint>

#include "isogrid_cc/language/records.hpp"
#include "launch/output.hpp"

namespace isogrid::cc {

/// What the OS threads of one launch share.
struct RunningGrid {
  const Kernel& kernel;
  LaunchShape shape;
  bool cooperative;
  bool runs_gangs;  ///< By `DeviceCode::run_block`. The engine then sees one thread in each block.
  std::atomic<std::uint64_t> barrier_arrivals = 0;  ///< Of blocks, over all grid barriers.
  GridOutput output{};
};

/// The grid whose blocks this OS thread runs, or null. Safe in a signal handler.
RunningGrid* running_grid();

}  // namespace isogrid::cc
