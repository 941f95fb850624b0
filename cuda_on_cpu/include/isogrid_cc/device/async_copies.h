#pragma once

// A thread's asynchronous copies. They are made at once here, and the checker holds the thread to its waits.

#include <string.h>

extern "C" {
void isogrid_check_async_copy(void* to, const void* from, size_t bytes, size_t zeros);
void isogrid_check_commit_copies();
void isogrid_check_wait_for_copies(size_t batches_left_in_flight);
void isogrid_check_bulk_store(void* to, const void* from, size_t bytes);
void isogrid_check_commit_bulk_stores();
void isogrid_check_wait_for_bulk_stores(size_t batches_left_in_flight, bool only_for_reads);
}

namespace isogrid::cc {

/// The checker reports a place that is not aligned.
[[gnu::always_inline]] inline char* aligned(char* place, size_t bytes) {
  if (bytes == 4) return static_cast<char*>(__builtin_assume_aligned(place, 4));
  if (bytes == 8) return static_cast<char*>(__builtin_assume_aligned(place, 8));
  return static_cast<char*>(__builtin_assume_aligned(place, 16));
}

#ifdef ISOGRID_CC_CHECK

inline void copy_async(void* to, const void* from, size_t bytes, size_t zeros) {
  isogrid_check_async_copy(to, from, bytes, zeros);
}
inline void commit_copies() { isogrid_check_commit_copies(); }
inline void wait_for_copies(size_t batches_left_in_flight) {
  isogrid_check_wait_for_copies(batches_left_in_flight);
}

#else

/// The last `zeros` of the bytes are not read, and are written as zero.
inline void copy_async(void* to, const void* from, size_t bytes, size_t zeros) {
  // Most often `bytes` is a constant, and so is the length of the first copy.
  if (zeros == 0) {
    memcpy(to, from, bytes);
  } else {
    memset(to, 0, bytes);
    if (zeros < bytes) memcpy(to, from, bytes - zeros);
  }
}
inline void commit_copies() {}
inline void wait_for_copies(size_t /*batches_left_in_flight*/) {}

#endif

}  // namespace isogrid::cc
