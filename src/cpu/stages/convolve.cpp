// Weighted sums over windows, and Sobel's derivatives.
#include "isogrid/steps/stencils/convolve.hpp"

#include <bit>

#include "cpu/simd/filter.hpp"
#include "cpu/stages/window.hpp"
#include "isogrid/steps/stencils/sobel.hpp"

namespace isogrid::detail {

namespace {

StagePtr in_floats(const StageSite& site, const CpuBorder& border, std::span<const float> weights) {
  StagePtr input = std::make_unique<Bordered>(site.before(), site.either(), border);
  // A column's taps lie in rows that stay where they are, and cost less to convert each time than to keep as
  // floats.
  if (site.window_cols() > 1) input = as_floats(std::move(input), site.set);
  const int step = input->format.channels_in_plane();
  const bool is_along =
      site.window_rows() == 1 && input->format.channel_bytes() == sizeof(float) && step <= 4;
  TapStage::TwoRowFilter two_rows;
  if (site.window_cols() == 1 && weights.size() > 1 && site.leeway.channel_bytes == sizeof(float))
    two_rows = [sum = filter_routines(site.set).sum_two_rows, weights](const Taps& taps, int count,
                                                                       std::byte* upper, std::byte* lower) {
      sum(taps, weights.data(), count, upper, lower);
    };
  return std::make_unique<TapStage>(
      site.rounded_format(false), std::move(input), TapLayout::of(site), border.mode,
      [=, &simd = filter_routines(site.set), bytes = site.leeway.channel_bytes](const Taps& taps, int count,
                                                                                std::byte* to) {
        if (is_along)
          simd.sum_along(taps, step, weights.data(), count, {to, bytes});
        else
          simd.sum_floats(taps, weights.data(), count, {to, bytes});
      },
      std::move(two_rows));
}

/// The bits to drop, if rounding to bytes is just that, with nothing to saturate; else 0.
int shift_to_bytes(const FixedPoint& fixed) {
  const bool is_shift =
      fixed.lowest >= 0 && fixed.unit >= 0x1p-8f && static_cast<float>(fixed.highest) * fixed.unit <= 255;
  return is_shift ? std::countr_zero(static_cast<unsigned>(1 / fixed.unit)) : 0;
}

StagePtr in_fixed_point(const StageSite& site, const CpuBorder& border, std::span<const float> weights,
                        const FixedPoint& exact) {
  std::vector<std::uint16_t> whole;
  for (const float weight : weights)
    whole.push_back(
        static_cast<std::uint16_t>(static_cast<int>(weight * static_cast<float>(exact.weight_scale))));
  const int shift = site.leeway.channel_bytes == 1 ? shift_to_bytes(exact) : 0;
  return std::make_unique<TapStage>(
      shift > 0 ? site.rounded_format(false) : Format{site.format().type, false, exact},
      std::make_unique<Bordered>(site.before(), site.either(), border, Leeway{.fixed_point = true}),
      TapLayout::of(site), border.mode,
      [sum = filter_routines(site.set).sum_words, whole, shift](const Taps& taps, int count, std::byte* to) {
        sum(taps, whole.data(), shift, count, to);
      });
}

}  // namespace

Recipe weighted_sum_stage(std::span<const float> weights, CpuBorder border) {
  return window_recipe(std::move(border), [weights](const StageSite& site, const CpuBorder& outside) {
    const std::optional<FixedPoint>& exact = site.node().fixed_point;
    return exact ? in_fixed_point(site, outside, weights, *exact) : in_floats(site, outside, weights);
  });
}

Recipe sobel_stage(Gradient which, CpuBorder border) {
  return window_recipe(std::move(border), [which](const StageSite& site, const CpuBorder& outside) {
    // A constant border need not be a number that fixed point has.
    auto input = std::make_unique<Bordered>(site.before(), site.either(), outside,
                                            Leeway{.fixed_point = outside.mode.has_value()});
    const FixedPoint words = input->format.fixed_point.value_or(FixedPoint{});
    return std::make_unique<TapStage>(
        site.format(), std::move(input), TapLayout::of(site), outside.mode,
        [sobel = filter_routines(site.set).sobel, which, words](const Taps& taps, int count, std::byte* to) {
          sobel(which, taps, words.lowest < 0, words.unit, count, to);
        });
  });
}

}  // namespace isogrid::detail
