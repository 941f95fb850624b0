#pragma once

#include <string_view>

#include "isogrid/executors/cuda.hpp"
#include "isogrid/executors/emulator.hpp"
#include "isogrid/kernel/thread.hpp"

// launch_grid(exec, call, grid, body) calls `body(thread)` for every thread of the grid. It is the one door
// from a grid pattern to `Cuda` and `Emulator`, which is why both run the same body with the same indexes.
namespace isogrid::detail {

template <class Body>
void launch_grid(const Emulator&, std::string_view, const Grid& grid, const Body& body) {
  emulate(grid, body);
}

#ifdef __CUDACC__

__device__ inline Dim3 from_cuda(dim3 builtin) {
  Dim3 dim;
  dim.x = static_cast<int>(builtin.x);
  dim.y = static_cast<int>(builtin.y);
  dim.z = static_cast<int>(builtin.z);
  return dim;
}

template <class Body>
__global__ void grid_entry(const __grid_constant__ Body body) {
  Thread thread{{from_cuda(gridDim), from_cuda(blockDim)}, from_cuda(blockIdx), from_cuda(threadIdx)};
  body(thread);
}

template <class Body>
void launch_grid(const Cuda& exec, std::string_view call, const Grid& grid, const Body& body) {
  const DeviceScope scope{exec.device()};
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(grid.blocks.x, grid.blocks.y, grid.blocks.z);
  config.blockDim = dim3(grid.threads.x, grid.threads.y, grid.threads.z);
  config.stream = exec.stream();
  check_cuda(cudaLaunchKernelEx(&config, grid_entry<Body>, body), call);
}

#else

template <class Body>
void launch_grid(const Cuda&, std::string_view, const Grid&, const Body&) {
  static_assert(never<Body>,
                "isogrid: a launch on ig::Cuda has to be compiled by nvcc; move it to a .cu file");
}

#endif

}  // namespace isogrid::detail
