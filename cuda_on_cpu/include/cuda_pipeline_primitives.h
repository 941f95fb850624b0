#pragma once

#include "cuda_awbarrier_primitives.h"
#include "isogrid_cc/device/async_copies.h"

inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  isogrid::cc::copy_async(to, from, bytes, zeros);
}
inline void __pipeline_commit() { isogrid::cc::commit_copies(); }
inline void __pipeline_wait_prior(size_t batches) { isogrid::cc::wait_for_copies(batches); }
inline void __pipeline_arrive_on(__mbarrier_t* barrier) { isogrid::cc::tie_copies(barrier, nullptr); }
