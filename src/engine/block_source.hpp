#pragma once

#include "engine/random.hpp"
#include "engine/run.hpp"

namespace isogrid::detail::engine {

/// The blocks that one OS thread has yet to start, in the order of the schedule.
class BlockSource {
 public:
  BlockSource(BlockDealer& dealer, const Schedule& schedule)
      : dealer_(dealer), order_(schedule.order), random_(schedule.seed) {}

  bool empty() {
    if (hand_.first == hand_.end) hand_ = dealer_.deal();
    return hand_.first == hand_.end || dealer_.cancelled();
  }

  /// The rank of a block in its grid. A shuffle takes from either end at random, which needs no memory.
  Index take() {
    // A block that spins most likely waits for an earlier one.
    if (order_ == ThreadOrder::forward || some_block_spins) return hand_.first++;
    return order_ == ThreadOrder::reversed || random_.below(2) == 0 ? --hand_.end : hand_.first++;
  }

  Random& random() { return random_; }

  bool some_block_spins = false;

 private:
  BlockDealer& dealer_;
  BlockDealer::Hand hand_;
  ThreadOrder order_;
  Random random_;
};

}  // namespace isogrid::detail::engine
