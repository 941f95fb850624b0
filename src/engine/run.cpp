#include "engine/run.hpp"

#include <algorithm>
#include <list>

#include "engine/block.hpp"

namespace isogrid::detail::engine {
namespace {

/// Bounds the fibers of the suspended blocks on one OS thread.
constexpr int most_resident_threads = 16'384;

/// Enough to even out the load, and few enough that dealing costs nothing.
constexpr Index hands_per_worker = 32;

/// The blocks that one OS thread runs. A block is suspended while it spins, and others run in its place.
class Worker {
 public:
  Worker(const Launch& launch, const Schedule& schedule, BlockDealer& dealer)
      : launch_(launch), schedule_(schedule), dealer_(dealer), random_(schedule.seed) {}

  void run() {
    const std::size_t most_resident =
        most_resident_threads / std::max<Index>(launch_.grid.threads.count(), warp_size);
    while (!dealer_.cancelled()) {
      if (hand_.first == hand_.end) hand_ = dealer_.deal();
      const bool can_start = hand_.first < hand_.end && suspended_.size() < most_resident;
      if (!can_start && suspended_.empty()) return;
      if (!suspended_.empty()) resume_first_of(suspended_);
      if (can_start) start_block();
    }
  }

 private:
  void start_block() {
    if (spare_.empty()) spare_.emplace_back(launch_, schedule_);
    spare_.front().begin(position_in(launch_.grid.blocks, takes_last() ? --hand_.end : hand_.first++),
                         random_);
    resume_first_of(spare_);
  }

  bool takes_last() {
    // A block that spins most likely waits for an earlier one.
    if (!suspended_.empty() || schedule_.order == ThreadOrder::forward) return false;
    return schedule_.order == ThreadOrder::reversed || random_.below(2) == 0;
  }

  void resume_first_of(std::list<Block>& blocks) {
    std::list<Block>& destination = blocks.front().resume() ? spare_ : suspended_;
    destination.splice(destination.end(), blocks, blocks.begin());
  }

  const Launch& launch_;
  const Schedule& schedule_;
  BlockDealer& dealer_;
  BlockDealer::Hand hand_;
  Random random_;
  std::list<Block> suspended_;
  std::list<Block> spare_;
};

}  // namespace

std::optional<Position> running_position() {
  if (running.block == nullptr) return std::nullopt;
  return running.block->position();
}

BlockDealer::BlockDealer(Dim3 blocks, int workers)
    : count_(blocks.count()),
      hand_size_(workers == 1 ? count_ : std::max<Index>(1, count_ / (workers * hands_per_worker))) {}

BlockDealer::Hand BlockDealer::deal() {
  Index first = next_.load(std::memory_order_relaxed);
  while (first < count_ && !cancelled()) {
    const Index end = first + std::min(hand_size_, count_ - first);
    if (next_.compare_exchange_weak(first, end, std::memory_order_relaxed)) return {first, end};
  }
  return {};
}

void run_blocks(const Launch& launch, const Schedule& schedule, BlockDealer& dealer) {
  if (running.block == nullptr) FiberPool::of_this_thread().update_stack_size();
  try {
    Worker(launch, schedule, dealer).run();
  } catch (...) {
    dealer.cancel();
    throw;
  }
}

}  // namespace isogrid::detail::engine
