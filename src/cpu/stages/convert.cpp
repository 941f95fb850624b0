// Stages that change how values lie in memory, or the type of their channels.
#include <bit>

#include "cpu/simd/simd.hpp"
#include "cpu/stages/stage.hpp"
#include "isogrid/core/cast.hpp"

namespace isogrid::detail {

namespace {

class Relayout : public Stage {
 public:
  Relayout(StagePtr input, InstructionSet set)
      : Stage{{input->format.type, !input->format.packed, input->format.fixed_point}},
        input_{std::move(input)},
        simd_{simd_for(set)} {}

  void read(Index row, Index col, int count, Room room) override {
    const Planes from = strip_.read(*input_, row, col, count);
    const PixelFormat pixel{format.type.channels, format.channel_bytes()};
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
  const Simd& simd_;
  Strip strip_{input_->format};
};

using Converter = void (*)(InstructionSet, const std::byte* from, float unit, int count, std::byte* to);

template <class From, class To>
void cast_plane(InstructionSet set, const std::byte* from, float /*unit*/, int count, std::byte* to) {
  compute_plane(set, to, count, [from](int i) { return saturate_cast<To>(value_at<From>(from, i)); });
}

template <class From, class To>
void scale_plane(InstructionSet set, const std::byte* from, float unit, int count, std::byte* to) {
  compute_plane(set, to, count,
                [=](int i) { return saturate_cast<To>(static_cast<float>(value_at<From>(from, i)) * unit); });
}

Converter converter(const Format& from, const PixelType& to) {
  return with_channel(to, [&]<class To>(To) -> Converter {
    if (from.fixed_point)
      return from.fixed_point->lowest < 0 ? scale_plane<std::int16_t, To> : scale_plane<std::uint16_t, To>;
    return with_channel(from.type, []<class From>(From) -> Converter { return cast_plane<From, To>; });
  });
}

/// Whether rounding to bytes is a shift of 16-bit integers, with nothing to saturate.
bool shifts_to_bytes(const Format& from, const PixelType& to) {
  const std::optional<FixedPoint>& fixed = from.fixed_point;
  return fixed && to.channel_bytes == 1 && fixed->lowest >= 0 && fixed->unit < 1 && fixed->unit >= 0x1p-8f &&
         static_cast<float>(fixed->highest) * fixed->unit <= 255;
}

class Conversion : public Stage {
 public:
  Conversion(StagePtr input, const PixelType& type, InstructionSet set)
      : Stage{{type, input->format.packed}},
        input_{std::move(input)},
        set_{set},
        convert_{converter(input_->format, type)},
        unit_{input_->format.fixed_point.value_or(FixedPoint{}).unit},
        shift_{shifts_to_bytes(input_->format, type) ? std::countr_zero(static_cast<unsigned>(1 / unit_))
                                                     : 0} {}

  explicit Conversion(const Site& site)
      : Conversion{site.before().stage(site.either(), /*fixed_point=*/true), site.format().type, site.set} {}

  void read(Index row, Index col, int count, Room room) override {
    const Planes from = strip_.read(*input_, row, col, count);
    const int values = count * format.channels_in_plane();
    for (int plane = 0; plane < format.planes(); ++plane) {
      if (shift_ > 0)
        simd_for(set_).round_to_bytes(from[plane], shift_, values, room[plane]);
      else
        convert_(set_, from[plane], unit_, values, room[plane]);
    }
  }

 private:
  void start(Index item) override { follow(*input_, item); }

  StagePtr input_;
  InstructionSet set_;
  Converter convert_;
  float unit_;
  int shift_;
  Strip strip_{input_->format};
};

}  // namespace

StagePtr in_layout(StagePtr input, Layout layout, InstructionSet set) {
  if (layout == Layout::any || input->format.type.channels == 1 ||
      input->format.packed == (layout == Layout::packed))
    return input;
  return std::make_unique<Relayout>(std::move(input), set);
}

StagePtr as_floats(StagePtr input, InstructionSet set) {
  if (input->format.type.has_channels_of<float>() && !input->format.fixed_point) return input;
  const PixelType floats = of_floats(input->format).type;
  return std::make_unique<Conversion>(std::move(input), floats, set);
}

Recipe cast_stage() { return recipe_for<Conversion>(); }

}  // namespace isogrid::detail
