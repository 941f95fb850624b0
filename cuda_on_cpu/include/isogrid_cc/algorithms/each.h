#pragma once

// The algorithms of this folder serve both Thrust and CUB. They run as kernels, so that users' functors are
// device code and the checker sees what they do. They reach elements through `get(index)` and
// `put(index, value)`.

#include <new>

#include "cuda_runtime.h"
#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc::algorithms {

using Count = long long;

inline Count parts_of(Count count, Count size) { return (count + size - 1) / size; }
inline Count least(Count a, Count b) { return b < a ? b : a; }

template <class T>
void construct(T* place, const T& value) {
  ::new (static_cast<void*>(place)) T(value);
}

#ifdef __CUDACC__

constexpr int threads_of_a_block = 128;

template <class Work>
__global__ void each_index(Count count, Work work) {
  const Count index = Count{blockIdx.x} * threads_of_a_block + threadIdx.x;
  if (index < count) work(index);
}

/// Calls `work(index)` in a thread of its own for each index. Called in a kernel, it is a plain loop.
template <class Work>
void each(Count count, cudaStream_t stream, Work work) {
  if (on_device()) {
    for (Count index = 0; index < count; ++index) work(index);
  } else if (count > 0) {
    const auto blocks = static_cast<unsigned>(parts_of(count, threads_of_a_block));
    each_index<<<blocks, static_cast<unsigned>(least(count, threads_of_a_block)), 0, stream>>>(count, work);
  }
}

#else

template <class Work>
void each(Count /*count*/, cudaStream_t /*stream*/, Work /*work*/) {
  static_assert(sizeof(Work) == 0,
                "isogrid-cc: an algorithm on the device must be compiled as CUDA, as under nvcc");
}

#endif

/// Calls `work()` in one thread.
template <class Work>
void once(cudaStream_t stream, Work work) {
  each(1, stream, [work](Count) mutable { work(); });
}

}  // namespace isogrid::cc::algorithms
