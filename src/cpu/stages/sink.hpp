#pragma once

#include "cpu/stages/stage.hpp"
#include "isogrid/chain/sink.hpp"

namespace isogrid::detail {

/// What holds for all the strips that one pass writes.
struct WriteMode {
  bool streams = false;     ///< Past the caches, which saves reading in each line only to overwrite it.
  bool walks_down = false;  ///< A column of strips, rather than along the rows.
  bool in_place = false;    ///< The sink is also a source.
};

/// Takes strips from the last stage of a chain, on one thread.
class SinkStage {
 public:
  explicit SinkStage(StagePtr last) : input{std::move(last)} {}
  SinkStage(const SinkStage&) = delete;
  SinkStage& operator=(const SinkStage&) = delete;
  virtual ~SinkStage() = default;

  /// After `input` has turned to the item.
  virtual void start(Index item) = 0;

  /// An even row of a strip is followed by the one under it.
  virtual void put(Index row, Index col, int count) = 0;

  StagePtr input;
};

class SinkRecipe {
 public:
  std::function<std::unique_ptr<SinkStage>(const StageSite& last, const WriteMode&)> make;
  bool pairs_rows = false;
};

template <class Made, class... Parameters>
CpuSink sink_recipe(bool pairs_rows, Parameters... parameters) {
  return std::make_shared<SinkRecipe>(
      SinkRecipe{[... kept = std::move(parameters)](const StageSite& last, const WriteMode& mode) {
                   return std::make_unique<Made>(last, mode, kept...);
                 },
                 pairs_rows});
}

/// Writes a step's values to the workspace.
CpuSink storing_sink();

}  // namespace isogrid::detail
