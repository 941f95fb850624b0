#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/thread.hpp"

// How a thread of a GPU starts on the body of a grid, whether nvcc has compiled it or NVRTC.
namespace isogrid::detail {

/// A body with `static constexpr bool starts_early = true` has its blocks set up while the kernel before it
/// drains, on GPUs from the H100 on; that saves about 1 us. They touch no memory until that kernel has
/// finished. Not for bodies that load through `__ldg` or `__restrict__`, which the compiler may move above
/// the wait.
template <class Body>
concept StartsEarly = Body::starts_early;

#ifdef __CUDACC__

__device__ inline Dim3 from_cuda(dim3 builtin) {
  Dim3 dim;
  dim.x = static_cast<int>(builtin.x);
  dim.y = static_cast<int>(builtin.y);
  dim.z = static_cast<int>(builtin.z);
  return dim;
}

template <class Body>
__device__ __forceinline__ void run_gpu_thread(const Body& body) {
#if __CUDA_ARCH__ >= 900 && !defined(__ISOGRID_CC__)
  if constexpr (StartsEarly<Body>) asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  extern __shared__ __align__(shared_alignment) std::byte dynamic_shared_memory[];
  Thread thread{{from_cuda(gridDim), from_cuda(blockDim), from_cuda(blockIdx), from_cuda(threadIdx),
                 dynamic_shared_memory}};
  body(thread);
}

#endif

}  // namespace isogrid::detail
