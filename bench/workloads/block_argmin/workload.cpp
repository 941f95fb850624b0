#include "workloads/block_argmin/workload.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace bench::block_argmin {
namespace {

std::vector<int> reference(const float* keys) {
  std::vector<int> winners;
  for (int block = 0; block < blocks; ++block, keys += threads) {
    std::array<int, threads> ranks{};
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::stable_sort(ranks, {}, [keys](int rank) { return keys[rank]; });
    winners.insert(winners.end(), ranks.begin(), ranks.begin() + rounds);
  }
  return winners;
}

}  // namespace

Data::Data() : keys(random_floats(blocks * threads)), winners(reference(keys.data())) {}

Data& data() {
  static Data all;
  return all;
}

}  // namespace bench::block_argmin
