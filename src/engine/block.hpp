#pragma once

#include <array>
#include <cstddef>
#include <exception>
#include <string>
#include <vector>

#include "engine/block_source.hpp"
#include "engine/convergence.hpp"
#include "engine/cuda_waits.hpp"
#include "engine/fiber_pool.hpp"
#include "engine/reserved_shared.hpp"
#include "engine/warp.hpp"

namespace isogrid::detail::engine {

/// Schedules the threads of one block at a time, and owns their shared memory.
///
/// The threads that can run form a queue through `Lane::next`, headed by the one that runs. A barrier only
/// passes on to the next in the queue; it is complete when nothing else is left to run. While the threads
/// stay converged the same queue serves again, as a ring. All else is decided in `choose_next`, at the
/// queue's end.
class Block {
 public:
  Block(const Launch& launch, const Schedule& schedule, BlockSource& source);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  /// Takes the next block from the source.
  void begin();

  /// Runs until every thread has returned (true), or until those that can run only spin (false).
  /// Unless another block spins, it goes on to the source's next block without leaving the fiber.
  /// Throws what a thread threw, or a LaunchError if the threads wait for good.
  bool resume();

  // Of a block that does not run.
  int waiting_threads() const { return live_lanes_; }
  std::size_t spinning_threads() const { return pollers_.size(); }
  /// How often a thread has slept and found what it waited for.
  std::uint64_t wakes() const { return wakes_; }
  /// A hash of its threads' stacks, which hold their registers too. A thread that gets on changes it.
  std::uint64_t fingerprint() const;

  std::byte* reserved_shared(std::size_t bytes) { return reserved_.piece(bytes, launch_); }

  // Called on a fiber, for the running thread.
  [[noreturn]] static void fiber_main(Entry& entry);
  Switch arrive_at_barrier(Site site) noexcept;
  void wait_in_warp(const WarpCall& call, Site site) noexcept;
  void poll();
  void yield();
  bool sleep(const Awaited& awaited, Site site);
  NamedBarrier& named_barrier(int name);
  Votes vote(bool yes, Site site);
  const Path*& path();
  std::uint32_t converge(Site site);
  [[noreturn]] void fail(std::exception_ptr failure);
  Position position() const;
  std::span<const std::byte> own_stack() const;

 private:
  friend class KeepTurn;

  struct Sleeper {
    Lane* lane;
    const Awaited* awaited;
  };

  void locate_block(Index rank);
  Lane& running_lane();
  bool has_threads_to_start();
  const Context& run_threads(Fiber& fiber);
  void run_watched_thread();
  const Context& choose_next(Lane* queue);
  const Context& start_fiber();
  Lane* complete_short_warps();
  Lane* wake_sleepers();
  void let_sleepers_give_up();
  Lane* release_convergers();
  Lane* release_pollers();
  Lane* release_barrier();
  void poison_shared_memory();
  std::byte* mirror_of(std::span<std::byte> piece) const;
  void save_block_memory();
  void restore_block_memory();
  std::string describe_deadlock() const;
  int running_rank() const;

  Launch launch_;
  Schedule schedule_;
  BlockSource& source_;
  FiberPool& pool_;
  SharedMemory shared_;
  ReservedShared reserved_;
  Row row_;  ///< The threads of the present loop.

  int thread_count_;
  std::vector<Lane> lanes_;       ///< By rank.
  std::vector<Dim3> thread_idx_;  ///< By rank.
  std::vector<int> order_;        ///< Ranks in the order they run.
  std::vector<Warp> warps_;
  std::vector<Lane*> pollers_;
  std::vector<std::uint8_t> polls_;  ///< By rank; empty until a thread polls.
  int started_ = 0;                  ///< How many of `order_`, not counting the present loop.
  int live_lanes_ = 0;               ///< Threads that have a fiber.
  int kept_turns_ = 0;               ///< The `KeepTurn`s of the running thread.
  Lane* ring_ = nullptr;             ///< All live lanes, if they are still linked in order.
  StackInfo* loop_stack_ = nullptr;  ///< The stack of the present loop.

  std::vector<Sleeper> sleepers_;
  std::uint64_t wakes_ = 0;
  std::vector<NamedBarrier> named_barriers_;  ///< Empty until a thread comes to one.
  Index rank_in_cluster_ = 0;

  Convergence convergence_;
  int patience_spent_ = 0;          ///< Turns that pollers have had since converging lanes last went on.
  std::vector<const Path*> paths_;  ///< By rank; empty until a thread asks.
  std::array<Votes, 2> tallies_{};  ///< Voting barriers use them in turn.
  int open_tally_ = 0;
  std::vector<std::byte> saved_memory_;  ///< The launch's `block_memory`, while this block is suspended.

  StackInfo launch_stack_;
  Context launch_context_{.stack = &launch_stack_};
  std::exception_ptr failure_;
};

}  // namespace isogrid::detail::engine
