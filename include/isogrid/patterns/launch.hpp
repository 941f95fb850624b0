#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/kernel/atomic.hpp"
#include "isogrid/memory/bounds.hpp"
#include "isogrid/ops/operation.hpp"
#include "isogrid/patterns/cpu/launch.hpp"
#include "isogrid/patterns/grid/kernel_body.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/launcher.hpp"

namespace isogrid {

namespace detail {

template <class Kernel>
concept SharedIsPlain = !HasShared<Kernel> || (std::is_trivially_copyable_v<SharedOf<Kernel>> &&
                                               std::is_trivially_default_constructible_v<SharedOf<Kernel>> &&
                                               alignof(SharedOf<Kernel>) <= shared_alignment);

}  // namespace detail

inline namespace ISOGRID_BOUNDS_NAMESPACE {

/// Runs a cooperative kernel on a grid. A grid with no thread runs nothing.
///
/// The kernel's const call operator takes a `Thread&` or a `Block&`; if it declares a struct `Shared`, a
/// `Shared&` follows. `static constexpr int max_threads` bounds its blocks, and with them its registers.
/// Throws LaunchError past a GPU's limits. What a kernel throws on the host reaches the caller.
template <std::derived_from<Executor> Exec, class Kernel>
void launch(const Exec& exec, Grid grid, const Kernel& kernel) {
  constexpr bool thread_style = detail::KernelFor<Kernel, Thread>;
  if constexpr (!thread_style && !detail::KernelFor<Kernel, Block>) {
    static_assert(detail::never<Kernel>,
                  "isogrid: a kernel needs a const operator() that takes (ig::Thread&) or (ig::Block&), and "
                  "then (Shared&) if it declares a struct Shared");
  } else if constexpr (!detail::SharedIsPlain<Kernel>) {
    static_assert(detail::never<Kernel>,
                  "isogrid: a kernel's Shared is uninitialised memory: it can have no constructor, no member "
                  "initializer, and no alignment above 128 bytes");
  } else if constexpr (std::same_as<Exec, Cuda> && !detail::trivially_copyable<Kernel>) {
    static_assert(
        detail::never<Kernel>,
        "isogrid: a kernel for ig::Cuda must be trivially copyable; let it hold a View, not a container");
  } else if constexpr (detail::can_launch<Exec>()) {
    constexpr std::size_t static_bytes = detail::static_shared_bytes<Kernel>;
    detail::check_shared("launch", static_bytes, grid.dynamic_shared_bytes, detail::h100_shared_bytes);
    grid.dynamic_shared_bytes += static_bytes;
    const detail::KernelBody<std::decay_t<Kernel>, std::same_as<Exec, Cuda>> body{kernel};

    if constexpr (!std::same_as<Exec, Cpu>) {
      detail::launch_grid(exec, "launch", grid, body);
    } else if (detail::check_shape("launch", grid, detail::max_threads_of<Kernel>)) {
      // Only the engine can tell a failed bounds check which thread runs.
      if constexpr (thread_style || detail::checks_bounds)
        detail::launch_threads(exec, "launch", grid, body);
      else
        detail::launch_blocks(exec, grid, body);
    }
  }
}

}  // namespace ISOGRID_BOUNDS_NAMESPACE

}  // namespace isogrid
