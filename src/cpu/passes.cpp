#include "isogrid/patterns/cpu/passes.hpp"

#include "cpu/simd/simd.hpp"
#include "cpu/stages/sink.hpp"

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

  /// For tiles `begin` to `end - 1` of the open item, which may be smaller than the largest.
  void put(Index begin, Index end, SinkStage& sink) const {
    const Index own_rows = sink.input->rows, own_cols = sink.input->cols;
    Index top = begin / across * tile_rows, col = begin % across * tile_cols;
    for (Index tile = begin; tile < end; ++tile) {
      const auto count = static_cast<int>(min(own_cols - col, tile_cols));
      for (Index row = top; count > 0 && row < min(top + tile_rows, own_rows); ++row)
        sink.put(row, col, count);
      col += tile_cols;
      if (col >= cols) {
        col = 0;
        top += tile_rows;
      }
    }
  }
};

void run_pass(const Cpu& exec, const Nodes& chain, std::size_t last, Items items, const SinkRecipe& sink,
              bool in_place) {
  // An output that the last-level cache can hold is better left there for whoever reads it next.
  constexpr Index cacheable_bytes = Index{16} << 20;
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
  parallel_for(exec, items.count * per_item, grain, [&](Index begin, Index end) {
    const std::unique_ptr<SinkStage> stage = sink.make({&chain, last, set}, mode);
    for (Index item = begin / per_item; item * per_item < end; ++item) {
      stage->input->open(items.first + item);
      stage->start(items.first + item);
      tiling.put(max(begin - item * per_item, Index{0}), min(end - item * per_item, per_item), *stage);
    }
    if (streams) simd_for(set).finish_streaming();
  });
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void store_steps(const Cpu& exec, const Nodes& chain) {
  for (std::size_t step = 0; step < chain.size(); ++step) {
    for (const Nodes& input : chain[step].inputs) store_steps(exec, input);
    if (chain[step].edge == Edge::stored)
      run_pass(exec, chain, step, chain[step].stored.items, *storing_sink(), false);
  }
}

/// Calls `finish(items)` for each part of the batch, once what it needs has been stored.
void each_part(const Cpu& exec, Nodes& chain, bool in_parts, FunctionRef<void(Items)> finish) {
  const Plan plan = plan_for_cpu(chain, in_parts);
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

}  // namespace

void transform_on_cpu(const Cpu& exec, CpuProgram& program, bool in_place) {
  each_part(exec, program.nodes, /*in_parts=*/true, [&](Items part) {
    run_pass(exec, program.nodes, program.nodes.size() - 1, part, *program.sink, in_place);
  });
}

void with_cpu_values(const Cpu& exec, Nodes& chain, FunctionRef<void(const CpuValues&)> use) {
  each_part(exec, chain, /*in_parts=*/false,
            [&](Items) { use({chain, exec.instruction_set(), choose_tiles(chain, 1, 1).keeps_rows}); });
}

StripReader::StripReader(const CpuValues& values)
    : stage_{Site{&values.chain, values.chain.size() - 1, values.set}.stage(Layout::planar)} {}

StripReader::~StripReader() = default;

Extents<2> StripReader::extents(Index item) {
  stage_->open(item);
  return {stage_->rows, stage_->cols};
}

void StripReader::read(Index item, Index row, Index col, int count, std::byte** planes) {
  stage_->open(item);
  stage_->read(row, col, count, planes);
}

float sum_strip(InstructionSet set, const std::byte* floats) { return simd_for(set).sum_strip(floats); }

}  // namespace isogrid::detail
