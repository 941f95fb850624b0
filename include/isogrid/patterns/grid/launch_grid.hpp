#pragma once

#include <string_view>

#include "isogrid/executors/cuda.hpp"
#include "isogrid/executors/emulator.hpp"
#include "isogrid/patterns/grid/gpu_thread.hpp"

// launch_grid(exec, call, grid, body) calls `body(thread)` for every thread of the grid. It is the one door
// from a grid pattern to `Cuda` and `Emulator`, which is why both run the same body with the same indexes.
// A body's `static constexpr int max_threads` becomes its __launch_bounds__.
namespace isogrid::detail {

#ifdef ISOGRID_CHECK
/// A checked row has one thread. Out of line, a kernel would have its `Thread` in memory, and the checker
/// would see every look at it.
template <class Body>
#ifdef __OPTIMIZE__
[[gnu::flatten]]
#endif
void run_emulated_row(const void* body, const engine::Row& row) {
  Thread thread{row.first};
  (*static_cast<const Body*>(body))(thread);
}
#else
template <class Body>
void run_emulated_row(const void* body, const engine::Row& row) {
  engine::run_threads(row, *static_cast<const Body*>(body));
}
#endif

inline std::size_t shared_limit_of(const Emulator&) { return h100_shared_bytes; }

template <class Body>
void launch_grid(const Emulator& exec, std::string_view call, const Grid& grid, const Body& body) {
  check_shared(call, 0, grid.dynamic_shared_bytes, h100_shared_bytes);
  if (!check_shape(call, grid, max_threads_of<Body>)) return;
  emulate(exec, {call, grid, &body, run_emulated_row<Body>}, sizeof(Body));
  finish_launch(exec, call);
}

/// Stands for an executor, and hands what would be launched on it to a function.
template <class Take>
struct Intercepting {
  Take take;
};

template <class Take, class Body>
void launch_grid(const Intercepting<Take>& exec, std::string_view, const Grid& grid, const Body& body) {
  exec.take(grid, body);
}

#ifdef __CUDACC__

/// The runtime also remembers each failure for cudaGetLastError. One that we report must not show up there,
/// as if the caller's next launch had caused it.
inline void check_cuda(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw_cuda_error(status, cudaGetErrorName(status), cudaGetErrorString(status), call);
}

template <class Body>
__global__ void __launch_bounds__(max_threads_of<Body>) grid_entry(const __grid_constant__ Body body) {
  run_gpu_thread(body);
}

inline cudaFuncAttributes attributes_of(const void* entry, std::string_view call) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, entry), call);
  return attributes;
}

/// A kernel must opt in to more than 48 KiB. It asks for all there is, so that launches of several sizes from
/// several host threads cannot undo each other's request.
inline void allow_shared(const Cuda& exec, std::string_view call, const void* entry, std::size_t bytes) {
  const std::size_t limit = shared_limit_of(exec), declared = attributes_of(entry, call).sharedSizeBytes;
  check_shared(call, declared, bytes, limit);
  const auto most = static_cast<int>(limit - declared);
  check_cuda(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, most), call);
}

/// What a launch has to know of the code that its GPU runs.
struct Compiled {
  bool starts_early = false;
  std::size_t static_shared_bytes = 0;  ///< The scratch of its collectives.
};

template <class Body>
Compiled compiled_for(const Cuda& exec, std::string_view call) {
  thread_local int asked_device = -1;
  thread_local Compiled compiled;
  if (asked_device != exec.device()) {
    const DeviceScope scope{exec};
    const cudaFuncAttributes kernel = attributes_of(reinterpret_cast<const void*>(grid_entry<Body>), call);
    // Code compiled for an older GPU lacks the wait, even where a newer one runs it.
    compiled = {StartsEarly<Body> && kernel.ptxVersion >= 90, kernel.sharedSizeBytes};
    asked_device = exec.device();
  }
  return compiled;
}

inline void launch_entry(const Cuda& exec, std::string_view call, const Grid& grid, const void* entry,
                         const void* body, Compiled compiled) {
  constexpr std::size_t allowed_unasked = 48 * 1024;
  const DeviceScope scope{exec};
  const ProfilerRange range{call};
  if (grid.dynamic_shared_bytes > allowed_unasked - compiled.static_shared_bytes)
    allow_shared(exec, call, entry, grid.dynamic_shared_bytes);

  void* arguments[] = {const_cast<void*>(body)};
  cudaLaunchAttribute start_early{};
  start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  start_early.val.programmaticStreamSerializationAllowed = 1;
  // Under --default-stream per-thread, null would be another stream here than it is in the library.
  const cudaStream_t stream = exec.stream() != nullptr ? exec.stream() : cudaStreamLegacy;
  const cudaLaunchConfig_t config{dim3(grid.blocks.x, grid.blocks.y, grid.blocks.z),
                                  dim3(grid.threads.x, grid.threads.y, grid.threads.z),
                                  grid.dynamic_shared_bytes,
                                  stream,
                                  &start_early,
                                  compiled.starts_early ? 1U : 0U};
  const cudaError_t status = cudaLaunchKernelExC(&config, entry, arguments);
  if (status == cudaErrorLaunchOutOfResources) {
    static_cast<void>(cudaGetLastError());
    const cudaFuncAttributes kernel = attributes_of(entry, call);
    throw_too_many_registers(call, grid, kernel.numRegs, kernel.maxThreadsPerBlock);
  }
  check_cuda(status, call);
  finish_launch(exec, call);
}

template <class Body>
void launch_grid(const Cuda& exec, std::string_view call, const Grid& grid, const Body& body) {
  if (!check_shape(call, grid, max_threads_of<Body>)) return;
  launch_entry(exec, call, grid, reinterpret_cast<const void*>(grid_entry<Body>), &body,
               compiled_for<Body>(exec, call));
}

#else

template <class Body>
void launch_grid(const Cuda&, std::string_view, const Grid&, const Body&) {
  static_assert(never<Body>,
                "isogrid: a launch on ig::Cuda has to be compiled by nvcc; move it to a .cu file");
}

#endif

}  // namespace isogrid::detail
