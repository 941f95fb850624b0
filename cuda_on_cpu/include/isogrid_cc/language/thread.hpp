#pragma once

// What a thread of a kernel knows of itself, and how it waits. Device functions reach the engine only through
// these calls.

#include "isogrid/kernel/waiting.hpp"
#include "isogrid_cc/language/marks.h"
#include "vector_types.h"

[[gnu::tls_model("initial-exec")]] extern __thread uint3 threadIdx;
[[gnu::tls_model("initial-exec")]] extern __thread uint3 blockIdx;
[[gnu::tls_model("initial-exec")]] extern __thread dim3 blockDim;
[[gnu::tls_model("initial-exec")]] extern __thread dim3 gridDim;

/// The rewriter takes this out of a program that defines its own, so these headers use `warp_size`.
constexpr int warpSize = 32;

/// A last parameter, which takes the caller's place for reports.
#define ISOGRID_CC_SITE isogrid::cc::Site site = isogrid::cc::Site::here()

namespace isogrid::cc {

using detail::Site;

constexpr int warp_size = 32;

/// What the device says that it has.
constexpr int multiprocessors = 4;

/// Whether the caller runs in a kernel. These headers ask this and never test `__CUDA_ARCH__`, since a file
/// that reads the same with and without that macro is parsed only once.
bool on_device() noexcept ISOGRID_CC_PRIMITIVE(on_device);

[[gnu::pure]] unsigned thread_rank() noexcept ISOGRID_CC_PRIMITIVE(thread_rank);
ISOGRID_INLINE unsigned lane_id() { return thread_rank() % warp_size; }

/// Waits for every thread of the block that has not returned. It is inlined, since the checker tells
/// barriers apart by the addresses of their calls.
[[gnu::always_inline]] inline void barrier(Site site) {
  const uint3 own = threadIdx;
  detail::engine::barrier(site);
  threadIdx = own;
}

/// A barrier that counts the threads that say `yes`.
int voting_barrier(bool yes, Site site) noexcept ISOGRID_CC_PRIMITIVE(voting_barrier);

/// The lanes of the caller's warp that come to this place together with it.
unsigned active_mask(Site site) noexcept ISOGRID_CC_PRIMITIVE(active_mask);

/// The thread may be spinning on another: call it after an atomic that changed nothing, and in a sleep. Does
/// nothing outside a kernel.
void poll() noexcept ISOGRID_CC_PRIMITIVE(poll);

/// Ends the calling thread: the device compiler has each function return from here, up to the kernel.
void exit_thread() noexcept ISOGRID_CC_PRIMITIVE(exit);

bool launch_is_cooperative() noexcept;

/// Waits for every thread of the grid. Fails the kernel unless the launch is cooperative.
void grid_barrier(Site site) noexcept ISOGRID_CC_PRIMITIVE(grid_barrier);

struct AddressRange {
  std::uintptr_t first;
  std::size_t bytes;
};

/// Holds all the shared memory, static and dynamic, of the block that this OS thread runs.
[[gnu::tls_model("initial-exec")]] extern __thread AddressRange shared_window;

ISOGRID_INLINE bool is_shared(const volatile void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - shared_window.first < shared_window.bytes;
}

/// How a kernel ends early. The values are those of cudaError_t.
enum class Fault : int {
  none = 0,
  illegal_address = 700,
  assertion = 710,
  illegal_instruction = 715,
  misaligned_address = 716,
  launch_failure = 719,  ///< A trap, or threads that wait for good.
};

/// Ends the whole grid and runs no destructors. A `reason` goes to the error stream, with the thread's place.
[[noreturn]] void fail_kernel(Fault fault, const char* reason, Site site) noexcept;

}  // namespace isogrid::cc
