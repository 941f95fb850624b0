// Puts each way to resize together from the stages that suit it.
#include "isogrid/steps/geometry/resize.hpp"

#include "cpu/simd/resample.hpp"
#include "cpu/stages/bilinear.hpp"
#include "cpu/stages/resample.hpp"
#include "cpu/stages/shuffle.hpp"

namespace isogrid::detail {

namespace {

void weigh_linear(InstructionSet, const AxisScale& scale, int index, TakeWeights take) {
  const LinearTap tap = scale.linear(index);
  take(tap.first, std::array{tap.weight, 0.0f});
}

void weigh_cubic(InstructionSet set, const AxisScale& scale, int index, TakeWeights take) {
  vectorized(set, [&] {
    const CubicTaps taps{scale, index};
    take(taps.first, taps.weights);
  });
}

template <class Filter>
void weigh_by(InstructionSet set, const AxisScale& scale, int index, TakeWeights take) {
  vectorized(set, [&] {
    const FilterWeights<Filter> weight{scale, index};
    float part[taps_in_float_sum];
    for (Index first = weight.window.first; first <= weight.window.last; first += taps_in_float_sum) {
      const auto length = static_cast<int>(min(weight.window.last + 1 - first, Index{taps_in_float_sum}));
      for (int k = 0; k < length; ++k) part[k] = weight(static_cast<int>(first) + k);
      take(static_cast<int>(first), {part, static_cast<std::size_t>(length)});
    }
  });
}

/// The mean of each 2 x 2 pixels, in their own type.
class HalvingStage : public Stage {
 public:
  HalvingStage(const StageSite& site, bool blends)
      : Stage{site.rounded_format(/*packed=*/true)},
        blends_{blends},
        simd_{resample_routines(site.set)},
        input_{site.before().stage(Layout::packed)},
        pairing_{site.set, 2 * format.step(), 2 * format.step(),
                 [size = format.channel_bytes(), step = static_cast<int>(format.step())](int i) {
                   return i / size % 2 * step + i / (2 * size) * size + i % size;
                 }} {}

  /// Whether the site's step comes to that.
  static bool suits(const StageSite& site) {
    const Node &input = site.before().node(), &output = site.node();
    const PixelType& type = input.declared.gives;
    return resample_routines(site.set).halve != nullptr && is_half_of(output.shape, input.shape) &&
           type.channel_bytes == site.leeway.channel_bytes && !site.leeway.blends &&
           type.channels <= (type.channel_bytes == sizeof(float) ? 1 : 4);
  }

  void read(Index row, Index col, int count, Room room) override {
    std::byte* pairs[2];
    for (int k = 0; k < 2; ++k) {
      pairs[k] = strips_[k].read(*input_, 2 * row + k, 2 * col, 2 * count)[0];
      if (format.type.channels == 1) continue;
      std::byte* const paired = paired_[k].room(2 * count)[0];
      pairing_.copy(std::exchange(pairs[k], paired), count, paired);
    }
    simd_.halve({pairs, 2, format.channel_bytes()}, blends_, count * format.type.channels, room[0]);
  }

 private:
  void start(Index item) override {
    follow(*input_, item);
    rows /= 2;
    cols /= 2;
  }

  bool blends_;
  const ResampleRoutines& simd_;
  StagePtr input_;
  Shuffler pairing_;  ///< Puts each channel of a pixel beside that of the next.
  Strip strips_[2] = {Strip{format}, Strip{format}}, paired_[2] = {Strip{format}, Strip{format}};
};

/// For windows of a few taps, so that only the rows under them are resampled along their length.
StagePtr across_then_down(const StageSite& site, Size size, Resampler resampler) {
  const auto input = [site] { return site.before().stage(site.packed_if_few()); };
  return resampled_down(resampled_across(input, resampler, size.width, site.set), resampler, size.height,
                        site.leeway.channel_bytes, site.set);
}

/// For windows that cover all the input, which is quickest to go through down its columns.
StagePtr down_then_across(const StageSite& site, Size size, Resampler resampler) {
  const auto columns = [=] {
    return resampled_down(site.before().stage(site.packed_if_few()), resampler, size.height, sizeof(float),
                          site.set);
  };
  return resampled_across(columns, resampler, size.width, site.set);
}

}  // namespace

Recipe bilinear_stage(Size size) {
  return recipe_from([size](const StageSite& site) -> StagePtr {
    if (HalvingStage::suits(site)) return std::make_unique<HalvingStage>(site, /*blends=*/true);
    const Node& input = site.before().node();
    const bool has_fast_path = input.declared.gives.channel_bytes == 1 || site.leeway.blends ||
                               (*site.chain)[0].traits().decodes_yuv;
    if (has_fast_path) return make_bilinear(site, [size](Index, Size) { return size; });
    return across_then_down(site, size, {weigh_linear, /*blends=*/true});
  });
}

Recipe cubic_stage(Size size) {
  return recipe_from([size](const StageSite& site) { return across_then_down(site, size, {weigh_cubic}); });
}

Recipe filter_stage(Size size, FilterKind filter) {
  return recipe_from([=](const StageSite& site) -> StagePtr {
    if (filter == FilterKind::area && HalvingStage::suits(site))
      return std::make_unique<HalvingStage>(site, /*blends=*/false);
    // In the order of `FilterKind`.
    constexpr std::array weighers{weigh_by<AreaFilter>, weigh_by<Antialiased<1>>, weigh_by<Antialiased<2>>};
    return down_then_across(site, size, {weighers.at(static_cast<std::size_t>(filter))});
  });
}

}  // namespace isogrid::detail
