// Stages that change how values lie in memory, or the type of their channels.
#include "cpu/simd/layout.hpp"
#include "cpu/simd/point.hpp"
#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

namespace {

class Relayout : public Stage {
 public:
  Relayout(StagePtr input, InstructionSet set)
      : Stage{{input->format.type, !input->format.packed, input->format.fixed_point}},
        input_{std::move(input)},
        simd_{layout_routines(set)} {}

  void read(Index row, Index col, int count, Room room) override {
    const Planes from = strip_.read(*input_, row, col, count);
    const PixelFormat pixel = format.pixel();
    if (pixel.channels > 4 || pixel.channel_bytes == 3 || pixel.channel_bytes > 4)
      one_by_one(from, count, room);
    else if (format.packed)
      simd_.interleave(pixel, from, count, room[0]);
    else
      simd_.deinterleave(pixel, from[0], count, room);
  }

 private:
  void start(Index item) override { follow(*input_, item); }

  void one_by_one(Planes from, int count, Planes to) const {
    with_size(format.channel_bytes(), [=, channels = format.type.channels, packs = format.packed](auto size) {
      for (Index c = 0; c < channels; ++c) {
        const std::byte* const source = packs ? from[c] : from[0] + c * size;
        std::byte* const target = packs ? to[0] + c * size : to[c];
        const Index source_step = packs ? size : channels * size,
                    target_step = packs ? channels * size : size;
        for (Index i = 0; i < count; ++i)
          std::memcpy(target + i * target_step, source + i * source_step, size);
      }
    });
  }

  StagePtr input_;
  const LayoutRoutines& simd_;
  Strip strip_{input_->format};
};

class Conversion : public Stage {
 public:
  Conversion(StagePtr input, int channel_bytes, InstructionSet set)
      : Stage{with_channel_bytes(input->format, channel_bytes)},
        input_{std::move(input)},
        simd_{point_routines(set)} {}

  void read(Index row, Index col, int count, Room room) override {
    const Planes from = strip_.read(*input_, row, col, count);
    const int values = count * format.channels_in_plane();
    for (int plane = 0; plane < format.planes(); ++plane) {
      const Destination to{room[plane], format.type.channel_bytes};
      if (const std::optional<FixedPoint>& fixed = input_->format.fixed_point)
        simd_.scale_words(from[plane], fixed->lowest < 0, fixed->unit, values, to);
      else
        simd_.cast(from[plane], input_->format.type.channel_bytes, values, to);
    }
  }

 private:
  void start(Index item) override { follow(*input_, item); }

  StagePtr input_;
  const PointRoutines& simd_;
  Strip strip_{input_->format};
};

}  // namespace

StagePtr in_layout(StagePtr input, Layout layout, InstructionSet set) {
  if (layout == Layout::any || input->format.type.channels == 1 ||
      input->format.packed == (layout == Layout::packed))
    return input;
  return std::make_unique<Relayout>(std::move(input), set);
}

StagePtr converted(StagePtr input, int channel_bytes, InstructionSet set) {
  if (input->format.type.channel_bytes == channel_bytes && !input->format.fixed_point) return input;
  return std::make_unique<Conversion>(std::move(input), channel_bytes, set);
}

Recipe cast_stage() {
  return recipe_from([](const StageSite& site) {
    const int bytes = site.format().type.channel_bytes;
    // The layout changes on the side where the pixels are narrower.
    if (bytes > site.before().format().type.channel_bytes)
      return converted(site.before().stage(site.either()), bytes, site.set);
    return converted(
        site.before().stage_preferring(site.wanted, {.fixed_point = true, .channel_bytes = bytes}), bytes,
        site.set);
  });
}

}  // namespace isogrid::detail
