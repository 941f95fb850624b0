#pragma once

// A thread's asynchronous copies. They are made at once here, and the checker holds the thread to its waits.

#include <string.h>

extern "C" {
void isogrid_check_async_copy(void* to, const void* from, size_t bytes, size_t zeros);
void isogrid_check_commit_copies();
void isogrid_check_wait_for_copies(size_t batches_left_in_flight);
}

#ifdef ISOGRID_CC_CHECK

inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  isogrid_check_async_copy(to, from, bytes, zeros);
}
inline void __pipeline_commit() { isogrid_check_commit_copies(); }
inline void __pipeline_wait_prior(size_t batches) { isogrid_check_wait_for_copies(batches); }

#else

/// The last `zeros` of the bytes are not read, and are written as zero.
inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  memcpy(to, from, bytes - zeros);
  memset(static_cast<char*>(to) + bytes - zeros, 0, zeros);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(size_t /*batches*/) {}

#endif
