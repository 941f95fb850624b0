#pragma once

#include <cstddef>
#include <cstdint>

#include "isogrid/kernel/thread.hpp"

// The shared memory through which the warps of a group talk. Every exchange has one shape: threads write
// `posted`, a barrier, one thread of each group turns that into `answers`, a barrier, threads read `answers`.
namespace isogrid::detail {

inline constexpr int max_block_warps = max_block_threads / warp_size;

/// A place for each warp but the first, whose part travels in registers.
template <class T>
struct WarpSlots {
  T* second;

  ISOGRID_HD ISOGRID_INLINE T& operator[](int warp) const { return second[warp - 1]; }
};

template <class T>
struct Mailboxes {
  WarpSlots<T> posted;
  WarpSlots<T> answers;
};

namespace engine {

/// The running block's own memory of this size.
std::byte* reserved_shared(std::size_t bytes);

}  // namespace engine

/// Types of one size share their memory.
template <std::size_t bytes>
ISOGRID_HD ISOGRID_INLINE std::byte* reserved_shared() {
#ifdef __CUDA_ARCH__
  // The lowest bit of the size is at least the alignment of any type that fills it 64 times.
  __shared__ __align__((bytes & -bytes) / 64) std::byte memory[bytes];
  return memory;
#else
  return engine::reserved_shared(bytes);
#endif
}

/// Scratch that the library sets aside. Its two halves let one collective follow another with no barrier
/// between: a thread may post for the next while another still reads its answer from the last.
struct ReservedScratch {
  template <class T>
  ISOGRID_HD ISOGRID_INLINE Mailboxes<T> open(int /*block_size*/, Site) const {
    static_assert(
        sizeof(T) <= 256,
        "isogrid: a collective reserves shared memory for values of up to 256 bytes; for larger ones, "
        "pass ig::with_scratch(group, memory)");
    T* const slots = reinterpret_cast<T*>(reserved_shared<2 * max_block_warps * sizeof(T)>());
    return {{slots}, {slots + max_block_warps}};
  }

  ISOGRID_HD ISOGRID_INLINE void close(Site) const {}
};

[[noreturn]] void throw_short_scratch(std::size_t bytes, int warps, std::size_t value_bytes);

/// The caller's shared memory. A barrier on either side lets the kernel use it for something else meanwhile.
struct LentScratch {
  std::byte* memory;
  std::size_t bytes;

  template <class T>
  ISOGRID_HD ISOGRID_INLINE void check(int block_size) const {
    const int warps = divide_up(block_size, warp_size);
    if (bytes < warps * sizeof(T))
      ISOGRID_REFUSE("with_scratch: too few bytes; give one value for each warp",
                     throw_short_scratch(bytes, warps, sizeof(T)));
  }

  template <class T>
  ISOGRID_HD ISOGRID_INLINE Mailboxes<T> open(int block_size, Site site) const {
    check<T>(block_size);
    sync_block(site);
    // The first warp needs no slot, which leaves room to align the others.
    const std::size_t gap = -reinterpret_cast<std::uintptr_t>(memory) % alignof(T);
    T* const slots = reinterpret_cast<T*>(memory + gap);
    return {{slots}, {slots}};
  }

  ISOGRID_HD ISOGRID_INLINE static void close(Site site) { sync_block(site); }
};

}  // namespace isogrid::detail
