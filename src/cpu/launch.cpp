#include "isogrid/patterns/cpu/launch.hpp"

#include <algorithm>

#include "engine/run.hpp"

namespace isogrid::detail {

void run_on_engine(const Cpu& exec, const engine::Launch& launch) {
  const int workers = static_cast<int>(std::min<Index>(exec.threads(), launch.grid.blocks.count()));
  engine::BlockDealer dealer{launch.grid.blocks, workers};
  parallel_for(exec, workers, 1, [&](Index, Index) { engine::run_blocks(launch, {}, dealer); });
}

void for_each_block(const Cpu& exec, const Grid& grid, FunctionRef<void(const Place&)> run) {
  parallel_for(exec, grid.blocks.count(), 1, [&](Index begin, Index end) {
    const engine::SharedMemory shared{grid.dynamic_shared_bytes};
    Place place{grid.blocks, grid.threads, {}, {0, 0, 0}, shared.data()};
    for (Index block = begin; block < end; ++block) {
      engine::locate(block, grid.blocks, place.block_idx);
      run(place);
    }
  });
}

}  // namespace isogrid::detail
