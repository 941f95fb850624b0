#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

Format with_channel_bytes(Format format, int bytes) {
  const int channels = format.type.channels;
  const ChannelType kind = bytes == sizeof(float) ? ChannelType::floating : ChannelType::unsigned_integer;
  return {{kind, bytes, channels, false, channels * bytes}, format.packed};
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

StagePtr StageSite::stage(Layout layout, Leeway allowed) const {
  return in_layout(stage_preferring(layout, allowed), layout, set);
}

StagePtr StageSite::stage_preferring(Layout layout, Leeway allowed) const {
  if (node().edge != Edge::stored) return computed(layout, allowed);
  StagePtr stored = stored_stage(*this);
  stored->broadcasts = node().shape.items() == 1;
  return stored;
}

StagePtr StageSite::computed(Layout layout, Leeway allowed) const {
  StagePtr made = node().stage->make({chain, step, set, fork, layout, allowed});
  made->broadcasts = node().shape.items() == 1;
  return made->format.fixed_point && !allowed.fixed_point ? as_floats(std::move(made), set) : std::move(made);
}

}  // namespace isogrid::detail
