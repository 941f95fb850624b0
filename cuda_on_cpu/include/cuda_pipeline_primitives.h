#pragma once

#include "cuda_awbarrier_primitives.h"
#include "isogrid_cc/device/async_copies.h"

inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  using isogrid::cc::aligned;
  char* const source = static_cast<char*>(const_cast<void*>(from));
  isogrid::cc::copy_async(aligned(static_cast<char*>(to), bytes),
                          zeros < bytes ? aligned(source, bytes) : source, bytes, zeros);
}
inline void __pipeline_commit() { isogrid::cc::commit_copies(); }
inline void __pipeline_wait_prior(size_t batches) { isogrid::cc::wait_for_copies(batches); }
inline void __pipeline_arrive_on(__mbarrier_t* barrier) { isogrid::cc::tie_copies(barrier, nullptr); }
