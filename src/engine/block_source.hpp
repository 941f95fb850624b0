#pragma once

#include "engine/random.hpp"
#include "engine/run.hpp"

namespace isogrid::detail::engine {

/// The blocks that one OS thread has yet to start, in the order of the schedule.
class BlockSource {
 public:
  BlockSource(BlockDealer& dealer, const Schedule& schedule)
      : dealer_(dealer),
        blocks_of_cluster_(schedule.clusters.shape.count()),
        order_(blocks_of_cluster_ > 1 ? ThreadOrder::forward : schedule.order),
        random_(schedule.seed) {}

  bool empty() {
    if (hand_.first == hand_.end) hand_ = dealer_.deal();
    return hand_.first == hand_.end || dealer_.cancelled();
  }

  /// Of the next block, if there is one.
  bool starts_cluster() const { return blocks_of_cluster_ > 1 && hand_.first % blocks_of_cluster_ == 0; }

  /// The rank of a block in its grid, counted cluster by cluster. A shuffle takes from either end at random,
  /// which needs no memory.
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
  Index blocks_of_cluster_;
  ThreadOrder order_;
  Random random_;
};

}  // namespace isogrid::detail::engine
