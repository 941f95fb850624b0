#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

Format of_floats(Format format) {
  const int channels = format.type.channels;
  return {{ChannelType::floating, sizeof(float), channels, false, channels * int{sizeof(float)}},
          format.packed};
}

void Strip::grow(Index count) {
  const Index stride = round_up((count + strip_slack) * format_.step(), 64);
  memory_.reset();
  capacity_ = 0;
  memory_ = std::make_unique<ScratchBlock>(stride * starts_.size());
  for (Index plane = 0; plane < std::ssize(starts_); ++plane)
    starts_[plane] = static_cast<std::byte*>(memory_->data()) + plane * stride;
  capacity_ = count;
}

Planes Strip::fill(Stage& stage, Index row, Index col, int count) {
  copy_planes(format_, read(stage, row, col, count), starts_.data(), count);
  return room(count);
}

StagePtr Site::stage(Layout layout, bool fixed_point) const {
  if (node().edge != Edge::stored) return computed(layout, fixed_point);
  StagePtr stored = stored_stage(*this);
  stored->broadcasts = node().shape.items() == 1;
  return in_layout(std::move(stored), layout, set);
}

StagePtr Site::computed(Layout layout, bool fixed_point) const {
  StagePtr made = node().stage->make({chain, step, set, fork, layout});
  made->broadcasts = node().shape.items() == 1;
  if (made->format.fixed_point && !fixed_point) made = as_floats(std::move(made), set);
  return in_layout(std::move(made), layout, set);
}

}  // namespace isogrid::detail
