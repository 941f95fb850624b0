#pragma once

// Running the blocks of a launch.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <span>

#include "engine/stalls.hpp"
#include "isogrid/kernel/engine.hpp"

namespace isogrid::detail::engine {

/// The blocks of a cluster take turns on one OS thread, which runs one cluster at a time.
struct Clusters {
  Dim3 shape{1, 1, 1};
  /// Holds the running block's shared memory. It is followed by a *mirror* of its size for each block of the
  /// cluster, which holds that block's while it is suspended.
  std::span<std::byte> window{};
};

struct Schedule {
  ThreadOrder order = ThreadOrder::forward;
  std::uint64_t seed = 0;
  bool poison_shared = false;
  Clusters clusters{};
};

struct Position {
  Dim3 block;
  Dim3 thread;
};

/// Where the `rank`th of a grid's blocks or of a block's threads lies, with x running fastest. It writes in
/// place: a returned Dim3 is stored in parts and loaded whole, which stalls until a kernel's stores have
/// drained.
inline void locate(Index rank, const Dim3& shape, Dim3& position) {
  const Index row = rank < shape.x ? 0 : rank / shape.x;
  const Index layer = row < shape.y ? 0 : row / shape.y;
  position.x = static_cast<int>(rank - row * shape.x);
  position.y = static_cast<int>(row - layer * shape.y);
  position.z = static_cast<int>(layer);
}

/// Of the thread that the caller is, if it is in a kernel.
std::optional<Position> running_position();

/// While it lives, the calling thread of a kernel keeps its turn even if it spins. The calls of a thread pool
/// have to return in the order they were made, which a switch to another fiber would break.
class KeepTurn {
 public:
  KeepTurn();
  KeepTurn(const KeepTurn&) = delete;
  KeepTurn& operator=(const KeepTurn&) = delete;
  ~KeepTurn();

 private:
  Block* block_;  ///< Null outside a kernel.
};

/// In a checked launch, this many bytes on either side of dynamic shared memory are left unused.
inline constexpr std::size_t shared_gap = 49'152;

/// One block's shared memory, uninitialised and of the exact size, so that AddressSanitizer sees an overrun.
/// The checker is told of it.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t bytes);
  std::byte* data() const { return bytes_.get() + gap_; }

 private:
  static constexpr std::align_val_t alignment{shared_alignment};
  struct Free {
    void operator()(std::byte* bytes) const { ::operator delete(bytes, alignment); }
  };
  std::size_t gap_;
  std::unique_ptr<std::byte, Free> bytes_;
};

/// Deals out the blocks of a grid to OS threads in rising order. So the first unfinished block always runs,
/// and a block may wait for an earlier one.
class BlockDealer {
 public:
  struct Hand {
    Index first = 0;
    Index end = 0;
  };

  /// A hand holds whole clusters.
  BlockDealer(Dim3 blocks, int workers, StallPolicy policy = {}, Index blocks_of_cluster = 1);

  /// Empty when all have been dealt, or after `cancel`.
  Hand deal();

  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }

  Stalls stalls;

 private:
  Index count_;
  Index hand_size_;
  std::atomic<Index> next_ = 0;
  std::atomic<bool> cancelled_ = false;
};

/// Runs blocks on the calling thread until the dealer has none left. Throws what a kernel throws.
void run_blocks(const Launch& launch, const Schedule& schedule, BlockDealer& dealer);

}  // namespace isogrid::detail::engine
