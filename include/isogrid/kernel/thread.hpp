#pragma once

#include "isogrid/kernel/grid.hpp"

namespace isogrid {

/// A kernel's handle on the thread that runs it.
class Thread {
 public:
  ISOGRID_HD Thread(Grid grid, Dim3 block, Dim3 thread) : grid_{grid}, block_{block}, thread_{thread} {}

  ISOGRID_HD Dim3 thread_idx() const { return thread_; }
  ISOGRID_HD Dim3 block_idx() const { return block_; }
  ISOGRID_HD Dim3 block_dim() const { return grid_.threads; }
  ISOGRID_HD Dim3 grid_dim() const { return grid_.blocks; }

 private:
  Grid grid_;
  Dim3 block_, thread_;
};

}  // namespace isogrid
