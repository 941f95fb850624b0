#pragma once

// What programs built by isogrid-cc need of a block, beyond the library's kernels. All are for the running
// thread.

#include <array>
#include <cstdint>
#include <exception>
#include <span>

#include "isogrid/kernel/waiting.hpp"

namespace isogrid::detail::engine {

/// A barrier that counts the threads that came to it, and those of them that say `yes`.
Votes vote(bool yes, Site site) noexcept;

/// Lets the other threads go first, and those of other blocks.
void yield() noexcept;

/// What a thread sleeps for: that some bits of a word are no longer as it has seen them.
struct Awaited {
  const std::uint64_t* word;
  std::uint64_t mask;
  std::uint64_t seen;
  /// Another block may bring the change, so the sleep also ends once nothing else in this block can run.
  bool may_give_up;

  bool has_come() const { return (*word & mask) != seen; }
};

/// Returns whether the change has come.
bool sleep(const Awaited& awaited, Site site) noexcept;

constexpr int named_barriers = 16;

/// All zero when a block starts.
struct NamedBarrier {
  std::uint64_t phase;
  unsigned arrived;
  std::array<int, 2> yes;  ///< Phases use them in turn.
};

NamedBarrier& named_barrier(int name);

/// The innermost level of the thread's path; null unless it keeps one.
const Path*& path() noexcept;

/// Waits until no lane of the warp is further behind, by path and then by line. Returns the lanes that are at
/// the same place. It orders no memory.
std::uint32_t converge(Site site) noexcept;

/// The memory of the fiber that the thread runs on.
std::span<const std::byte> own_stack() noexcept;

/// Abandons the block's threads where they are, and makes `run_blocks` throw. A signal handler may call it.
[[noreturn]] void fail(std::exception_ptr failure) noexcept;

}  // namespace isogrid::detail::engine
