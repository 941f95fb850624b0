// The launch shapes that gather a step's statistics on a grid.
#include <algorithm>

#include "isogrid/memory/copy.hpp"
#include "isogrid/patterns/grid/kernels.hpp"

namespace isogrid::detail {

StatisticsGrids start_statistics(const Executor& exec, const Statistics& statistics, const Shape& input) {
  // A block's counts have 32 bits.
  constexpr Index threads = GatherStatistics::max_threads, enough_blocks = 1024,
                  most_for_block = Index{1} << 30;
  isogrid::fill(exec, View<std::uint64_t, 1>{statistics.histogram(0), {statistics.counts()}, Space::device},
                0);
  const Size largest = input.largest().value_or(Size{.width = 256, .height = 256});
  const Index tiles = statistics.items.count * statistics.tiles_of_item(),
              layers = divide_up(tiles, max_blocks_yz);
  const Index pixels = Index{largest.width} * largest.height / statistics.tiles_of_item();
  const Index blocks =
      std::clamp(pixels / (16 * threads), Index{1}, divide_up(enough_blocks, max(tiles, Index{1})));
  return {.gather = {{max(blocks, divide_up(pixels, most_for_block)), divide_up(tiles, max(layers, Index{1})),
                      layers},
                     {threads},
                     sizeof(std::uint32_t) * Statistics::levels * statistics.channels},
          .tables = {{divide_up(statistics.tables(), MakeTables::max_threads)}, {MakeTables::max_threads}}};
}

}  // namespace isogrid::detail
