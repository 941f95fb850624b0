#pragma once

#include <cstddef>
#include <type_traits>

#include "isogrid/kernel/block.hpp"

namespace isogrid::detail {

template <class Kernel>
concept HasShared = requires { typename Kernel::Shared; };

template <class Kernel>
using SharedOf = typename Kernel::Shared;

/// Whether the kernel is written for a `Thread`, or for a `Block`.
template <class Kernel, class Handle>
concept KernelFor = (HasShared<Kernel> && std::is_invocable_v<const Kernel&, Handle&, SharedOf<Kernel>&>) ||
                    (!HasShared<Kernel> && std::is_invocable_v<const Kernel&, Handle&>);

/// `Shared` lies at the start of the dynamic shared memory, where it may be larger than 48 KiB.
template <class Kernel>
inline constexpr std::size_t static_shared_bytes = 0;

template <HasShared Kernel>
inline constexpr std::size_t static_shared_bytes<Kernel> =
    round_up(sizeof(SharedOf<Kernel>), shared_alignment);

/// A user's kernel of either style, as the body of a grid. Unless it is `for_gpu`, it may be host code.
template <class Kernel, bool for_gpu>
struct KernelBody {
  static constexpr int max_threads = max_threads_of<Kernel>;
  static constexpr bool starts_early = requires { requires Kernel::starts_early; };

  Kernel kernel;

  ISOGRID_HD ISOGRID_INLINE void operator()(const Thread& thread) const {
    run(place_of(thread), BlockMode::per_thread);
  }

  ISOGRID_HD ISOGRID_INLINE void run(Place place, [[maybe_unused]] BlockMode mode) const {
    std::byte* const shared = place.shared;
    place.shared += static_shared_bytes<Kernel>;
    if constexpr (KernelFor<Kernel, Thread>) {
      Thread thread{place};
      call(thread, shared);
    } else {
      Block block{place, mode};
      call(block, shared);
    }
  }

  template <class Handle>
  ISOGRID_HD ISOGRID_INLINE void call(Handle& handle, [[maybe_unused]] std::byte* shared) const {
    if constexpr (HasShared<Kernel>)
      invoke(handle, *reinterpret_cast<SharedOf<Kernel>*>(shared));
    else
      invoke(handle);
  }

  template <class... Arguments>
  ISOGRID_HD ISOGRID_INLINE void invoke([[maybe_unused]] Arguments&... arguments) const {
#ifdef __CUDA_ARCH__
    if constexpr (for_gpu) call_user(kernel, arguments...);
#else
    ISOGRID_INLINE_CALL kernel(arguments...);
#endif
  }
};

}  // namespace isogrid::detail
