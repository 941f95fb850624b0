// Stages that start a chain, or a pass after the first.
#include "cpu/stages/stage.hpp"
#include "isogrid/steps/sources/generate.hpp"
#include "isogrid/steps/sources/read.hpp"

namespace isogrid::detail {

namespace {

class MemoryStage : public Stage {
 public:
  MemoryStage(const StageSite& site, PlaneFinder find, bool packed)
      : Stage{site.format(packed)}, find_{find}, planes_(format.planes()) {}

  void read(Index row, Index col, int count, Room room) override {
    // The processor does not foresee a walk up or down a column of strips, unless they are short whole rows.
    const Index later_row = row + strips_ahead * (row - std::exchange(latest_row_, row));
    const bool is_short_row = count == cols && count * step_ <= 4096;
    const bool prefetches =
        std::exchange(latest_col_, col) == col && !is_short_row && later_row >= 0 && later_row < rows;
    for (const MemoryRows& plane : planes_) {
      *room++ = plane.first + row * plane.pitch + col * step_;
      if (prefetches) prefetch_bytes(plane.first + later_row * plane.pitch + col * step_, count * step_);
    }
  }

  std::optional<MemoryRows> in_memory() const override {
    return planes_.size() == 1 ? std::optional{planes_[0]} : std::nullopt;
  }

 private:
  static constexpr Index strips_ahead = 3;

  void start(Index item) override {
    const Extents<2> extents = find_(item, planes_.data());
    rows = extents[0];
    cols = extents[1];
  }

  PlaneFinder find_;
  std::vector<MemoryRows> planes_;
  Index step_ = format.step();
  Index latest_row_ = 0, latest_col_ = -1;
};

class GeneratedStage : public Stage {
 public:
  GeneratedStage(const StageSite& site, const void* parameters, Loop loop)
      : Stage{site.format()}, parameters_{parameters}, loop_{loop}, set_{site.set} {
    rows = site.node().shape.rows();
    cols = site.node().shape.cols();
  }

  void read(Index row, Index col, int count, Room room) override {
    loop_(set_, {parameters_, item_, row, col, count, nullptr, room});
  }

 private:
  void start(Index item) override { item_ = item; }

  const void* parameters_;
  Loop loop_;
  InstructionSet set_;
  Index item_ = 0;
};

}  // namespace

Recipe memory_stage(PlaneFinder find, bool packed) { return recipe_for<MemoryStage>(find, packed); }

Recipe generated_stage(const void* parameters, Loop loop) {
  return recipe_for<GeneratedStage>(parameters, loop);
}

StagePtr stored_stage(const StageSite& site) {
  const auto find = [](const StoredImages& images, Index item, MemoryRows* planes) {
    planes[0] = {images.start_of(item), images.pitch};
    return Extents<2>{Index{images.size_of(item).height}, Index{images.size_of(item).width}};
  };
  return std::make_unique<MemoryStage>(site, PlaneFinder{site.node().stored, find}, /*packed=*/true);
}

}  // namespace isogrid::detail
