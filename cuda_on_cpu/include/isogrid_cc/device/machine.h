#pragma once

// Loads and stores with cache hints, address spaces, clocks and traps.

#include <time.h>

#include "isogrid_cc/device/atomic_access.h"
#include "isogrid_cc/device/clusters.h"
#include "isogrid_cc/device/warp.h"

extern "C" void isogrid_check_coherent_load(void* to, const void* from, std::size_t bytes,
                                            std::size_t alignment);

namespace isogrid::cc {

/// Keeps an argument out of deduction, so that it converts.
template <class T>
struct Same {
  using Type = T;
};

/// A load that passes the first cache by, so that a thread can wait on it.
template <class T>
ISOGRID_CC_MARK("atomic")
inline T coherent_load(const T* address, bool likely_spins) {
  may_spin(likely_spins);
#ifdef ISOGRID_CC_CHECK
  struct alignas(T) {
    unsigned char bytes[sizeof(T)];
  } loaded;
  isogrid_check_coherent_load(&loaded, address, sizeof loaded, alignof(T));
  return __builtin_bit_cast(T, loaded);
#else
  return *address;
#endif
}

bool is_constant(const void* address) noexcept;

/// Whether the address lies on the running thread's stack, or in the frame that takes its place.
bool is_local(const void* address) noexcept;

}  // namespace isogrid::cc

// --- Cache hints. Through the volatile, a program's own template of the same name is the better match.

#define ISOGRID_CC_LOAD(name, ...)                        \
  template <class T>                                      \
  inline T name(const volatile T* address) {              \
    const T* const plain = const_cast<const T*>(address); \
    return __VA_ARGS__;                                   \
  }
#define ISOGRID_CC_STORE(name)                                       \
  template <class T>                                                 \
  void name(T* address, typename isogrid::cc::Same<T>::Type value) { \
    *address = value;                                                \
  }

ISOGRID_CC_LOAD(__ldg, *plain)
ISOGRID_CC_LOAD(__ldca, *plain)
ISOGRID_CC_LOAD(__ldcs, *plain)
ISOGRID_CC_LOAD(__ldlu, *plain)
ISOGRID_CC_LOAD(__ldcg, isogrid::cc::coherent_load(plain, false))
ISOGRID_CC_LOAD(__ldcv, isogrid::cc::coherent_load(plain, true))
ISOGRID_CC_STORE(__stwb)
ISOGRID_CC_STORE(__stcg)
ISOGRID_CC_STORE(__stcs)
ISOGRID_CC_STORE(__stwt)

// --- Address spaces, which all lie in one here

inline unsigned __isShared(const void* address) { return isogrid::cc::is_shared(address) ? 1 : 0; }
inline unsigned __isConstant(const void* address) { return isogrid::cc::is_constant(address) ? 1 : 0; }
inline unsigned __isLocal(const void* address) { return isogrid::cc::is_local(address) ? 1 : 0; }
/// Each thread has its own copy of a `__grid_constant__` argument here, as of any other.
inline unsigned __isGridConstant(const void* /*address*/) { return 0; }
inline unsigned __isGlobal(const void* address) {
  return 1 - (__isClusterShared(address) | __isConstant(address) | __isLocal(address));
}

#define ISOGRID_CC_SPACE(space)                                                                              \
  inline size_t __cvta_generic_to_##space(const void* address) { return reinterpret_cast<size_t>(address); } \
  inline void* __cvta_##space##_to_generic(size_t address) { return __builtin_bit_cast(void*, address); }

ISOGRID_CC_SPACE(global)
ISOGRID_CC_SPACE(constant)
ISOGRID_CC_SPACE(grid_constant)
ISOGRID_CC_SPACE(local)

// Programs keep a shared address in 32 bits.
inline size_t __cvta_generic_to_shared(const void* address) {
  return reinterpret_cast<size_t>(address) - isogrid::cc::shared_window.first;
}
/// nvcc's own, which programs declare for themselves.
extern "C" inline unsigned __nvvm_get_smem_pointer(void* address) {
  return static_cast<unsigned>(__cvta_generic_to_shared(address));
}
inline void* __cvta_shared_to_generic(size_t address) {
  return __builtin_bit_cast(void*, isogrid::cc::shared_window.first + static_cast<unsigned>(address));
}

// --- Time

/// Real time, in cycles of the clock that the device reports.
long long clock64() noexcept __asm__("isogrid_clock64");

/// The same in a kernel, and the C library's elsewhere.
// NOLINTNEXTLINE(readability-redundant-declaration): it gives the function another symbol
extern "C" clock_t clock() noexcept __asm__("isogrid_clock");

/// A sleep may be as short as zero: this one only lets other threads run.
ISOGRID_CC_MARK("pause") inline void __nanosleep(unsigned /*nanoseconds*/) { isogrid::cc::may_spin(true); }

// --- Stopping

[[noreturn]] inline void __trap(ISOGRID_CC_SITE) {
  fail_kernel(isogrid::cc::Fault::launch_failure, nullptr, site);
}
[[noreturn]] inline void __brkpt(ISOGRID_CC_SITE) {
  fail_kernel(isogrid::cc::Fault::launch_failure, "__brkpt() was called", site);
}

// Hints to the GPU's compiler and profiler.
#define __assume(holds) static_cast<void>(sizeof(holds))
inline void __prof_trigger(int /*counter*/) {}
