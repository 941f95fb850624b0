// The source of pixels at any strides.

#include "cpu/stages/stage.hpp"
#include "pipeline/sources.hpp"

namespace isogrid::detail {

namespace {

class StridedStage : public Stage {
 public:
  StridedStage(const StageSite& site, PerItem<StridedLayout> find) : Stage{site.format()}, find_{find} {}

  void read(Index row, Index col, int count, Room room) override {
    for (int c = 0; c < format.planes(); ++c) {
      const std::byte* const first = layout_.address(row, col, c);
      if (layout_.col_stride == format.step()) {
        room[c] = const_cast<std::byte*>(first);
        continue;
      }
      with_size(format.step(), [=, to = room[c], stride = layout_.col_stride](auto size) {
#pragma GCC unroll 4
        for (Index i = 0; i < count; ++i) std::memcpy(to + i * size, first + i * stride, size);
      });
    }
  }

 private:
  void start(Index item) override {
    layout_ = find_(item);
    rows = layout_.rows;
    cols = layout_.cols;
  }

  PerItem<StridedLayout> find_;
  StridedLayout layout_{};
};

}  // namespace

Recipe strided_stage(PerItem<StridedLayout> layout) { return recipe_for<StridedStage>(layout); }

}  // namespace isogrid::detail
