#include "isogrid/patterns/cpu/passes.hpp"

#include <atomic>

#include "cpu/simd/layout.hpp"
#include "cpu/stages/sink.hpp"
#include "cpu/statistics.hpp"
#include "planner/storage.hpp"

namespace isogrid::detail {

namespace {

/// Cuts an image into tiles, each some rows of one strip, and numbers them in row-major order.
struct Tiling {
  Index rows, cols, tile_rows, tile_cols;
  Index across = divide_up(cols, tile_cols), per_item = across * divide_up(rows, tile_rows);

  /// The tiles that hold about so many pixels. Short rows cost as much as those of 64.
  Index holding(Index pixels) const {
    return divide_up(pixels, min(rows, tile_rows) * max(min(cols, tile_cols), Index{64}));
  }

  // These two are for tiles `begin` to `end - 1` of the open item, which may be smaller than the largest.

  void put_along_rows(Index begin, Index end, SinkStage& sink) const {
    Index top = begin / across * tile_rows, col = begin % across * tile_cols;
    for (Index tile = begin; tile < end; ++tile) {
      put(top, col, sink);
      col += tile_cols;
      if (col >= cols) {
        col = 0;
        top += tile_rows;
      }
    }
  }

  /// In this order, the rows and the tables that stages keep serve the next tile too.
  void put_down_columns(Index begin, Index end, SinkStage& sink) const {
    for (Index first = begin; first < min(begin + across, end); ++first)
      for (Index tile = first; tile < end; tile += across)
        put(tile / across * tile_rows, tile % across * tile_cols, sink);
  }

  void put(Index top, Index col, SinkStage& sink) const {
    const auto count = static_cast<int>(min(sink.input->cols - col, tile_cols));
    const Index bottom = min(top + tile_rows, sink.input->rows);
    for (Index row = top; count > 0 && row < bottom; ++row) sink.put(row, col, count);
  }
};

/// Deals tiles out in shares that shrink towards the end, as OpenMP's guided schedule does. Each thread then
/// makes its stages once, where oneTBB's own ranges would have it make them for each.
class Shares {
 public:
  Shares(Index tiles, Index grain, int threads)
      : tiles_{tiles}, grain_{grain}, takers_{min(Index{threads}, divide_up(tiles, grain))} {}

  Index takers() const { return takers_; }

  /// The first tile of a share, and the one after its last.
  std::optional<std::pair<Index, Index>> take() {
    for (Index begin = next_.load(); begin < tiles_;) {
      const Index end = min(begin + max((tiles_ - begin) / (2 * takers_), divide_up(grain_, 2)), tiles_);
      if (next_.compare_exchange_weak(begin, end)) return std::pair{begin, end};
    }
    return std::nullopt;
  }

 private:
  Index tiles_, grain_, takers_;
  std::atomic<Index> next_ = 0;
};

void run_pass(const Cpu& exec, const Nodes& chain, std::size_t last, Items items, const SinkRecipe& sink,
              bool in_place) {
  const Node& node = chain[last];
  const Size largest = node.shape.largest().value_or(Size{});
  const CpuTiles tiles = choose_tiles(std::span{chain}.first(last + 1), items.count, exec.threads());
  const Tiling tiling{node.shape.uniform() ? node.shape.rows() : Index{largest.height},
                      node.shape.uniform() ? node.shape.cols() : Index{largest.width},
                      sink.pairs_rows ? round_up(tiles.rows, 2) : tiles.rows, tiles.cols};
  const bool streams =
      items.count * tiling.rows * tiling.cols > cacheable_bytes / node.declared.gives.bytes && !in_place;
  const WriteMode mode{streams, tiles.keeps_rows, in_place};
  const InstructionSet set = exec.instruction_set();
  const Index per_item = tiling.per_item;

  // Less than some tens of microseconds is not worth waking another thread for. A chain that keeps rows
  // spends several times as long on a pixel.
  const Index grain = tiling.holding(tiles.keeps_rows ? 1 << 13 : 1 << 16);
  Shares shares{items.count * per_item, grain, exec.threads()};
  parallel_for(exec, shares.takers(), 1, [&](Index, Index) {
    std::unique_ptr<SinkStage> stage;
    while (const auto share = shares.take()) {
      if (!stage) stage = sink.make({&chain, last, set}, mode);
      const auto [begin, end] = *share;
      for (Index item = begin / per_item; item * per_item < end; ++item) {
        stage->input->open(items.first + item);
        stage->start(items.first + item);
        const Index first = max(begin - item * per_item, Index{0}),
                    after = min(end - item * per_item, per_item);
        if (tiles.keeps_rows)
          tiling.put_down_columns(first, after, *stage);
        else
          tiling.put_along_rows(first, after, *stage);
      }
    }
    if (streams) layout_routines(set).finish_streaming();
  });
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void store_steps(const Cpu& exec, const Nodes& chain) {
  for (std::size_t step = 0; step < chain.size(); ++step) {
    for (const Nodes& input : chain[step].inputs) store_steps(exec, input);
    if (chain[step].traits().needs_statistics) gather_statistics(exec, chain, step);
    if (chain[step].edge == Edge::stored && !chain[step].stored_already)
      run_pass(exec, chain, step, chain[step].stored.items, *storing_sink(), false);
  }
}

/// Calls `finish(items)` for each part of the batch, once what it needs has been stored.
void each_part(const Cpu& exec, Nodes& chain, Walk walk, FunctionRef<void(Items)> finish) {
  const Plan plan = plan_for_cpu(chain, walk);
  const Index items = chain.back().shape.items();
  if (plan.workspace_bytes == 0) {
    finish({0, items});
    return;
  }
  const ScratchBlock workspace{plan.workspace_bytes};
  for (Index first = 0; first < items; first += plan.items_at_once) {
    const Items part{first, min(plan.items_at_once, items - first)};
    place_stored_steps(chain, part, static_cast<std::byte*>(workspace.data()));
    store_steps(exec, chain);
    finish(part);
  }
}

/// A walk that would drop the rows or the tiles that the stages keep gets them from bands instead.
CpuValues values_for(Walk walk, const Nodes& chain, InstructionSet set) {
  if (chain.back().edge == Edge::stored) return {chain, set, false};
  const CpuTiles tiles = choose_tiles(chain, 1, 1);
  const bool along_rows = walk == Walk::rows || walk == Walk::rows_twice;
  if (along_rows ? tiles.keeps_rows : walk == Walk::bands && tiles.by_tiles)
    return {chain, set, false, tiles};
  return {chain, set, tiles.keeps_rows};
}

}  // namespace

void transform_on_cpu(const Cpu& exec, CpuProgram& program, bool in_place) {
  each_part(exec, program.nodes, Walk::tiles, [&](Items part) {
    run_pass(exec, program.nodes, program.nodes.size() - 1, part, *program.sink, in_place);
  });
}

void with_cpu_values(const Cpu& exec, Nodes& chain, Walk walk, FunctionRef<void(const CpuValues&)> use) {
  each_part(exec, chain, walk, [&](Items) { use(values_for(walk, chain, exec.instruction_set())); });
}

}  // namespace isogrid::detail
