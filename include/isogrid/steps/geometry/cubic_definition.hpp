#pragma once

#include "isogrid/steps/geometry/resize_definition.hpp"

namespace isogrid::detail {

/// Keys' cubic with a slope of -0.75 at 1, as in OpenCV and PyTorch: the weights of four adjacent input
/// pixels. They may lie beyond the ends; the pixel at the end then stands for them.
struct CubicTaps {
  static constexpr int count = 4;

  int first;
  float weights[count];

  /// For the position that lies a fraction `past` the center of pixel `second`.
  ISOGRID_HD ISOGRID_INLINE CubicTaps(int second, float past) : first{second - 1} {
    const float before = 1 - past;
    const auto near = [](float x) { return fma(fma(1.25f, x, -2.25f), unfused_product(x, x), 1.0f); };
    const float far = unfused_product(unfused_product(past, before), -0.75f);
    weights[0] = unfused_product(far, before);
    weights[1] = near(past);
    weights[2] = near(before);
    weights[3] = unfused_product(far, past);
  }

  ISOGRID_HD ISOGRID_INLINE CubicTaps(const AxisScale& scale, int index)
      : CubicTaps{scale.centre(index) - (Index{1} << 31)} {}

  /// For a tap that is known only at run time, which as an index would move the weights out of registers.
  ISOGRID_HD ISOGRID_INLINE float weight(int tap) const {
    return select(tap < 2, select(tap == 0, weights[0], weights[1]),
                  select(tap == 2, weights[2], weights[3]));
  }

  /// Of `value_at(0)` to `value_at(3)`.
  template <class F>
  ISOGRID_HD ISOGRID_INLINE auto weighted_sum(const F& value_at) const {
    WithChannel<std::remove_cvref_t<decltype(value_at(0))>, float> sum{};
    unrolled<count>([&](int tap) { sum = add_weighted(sum, value_at(tap), weights[tap]); });
    return sum;
  }

 private:
  /// In 2^-32 pixels, of which a float holds 24 bits of fraction exactly.
  ISOGRID_HD ISOGRID_INLINE explicit CubicTaps(std::int64_t position)
      : CubicTaps{whole_of(position),
                  unfused_product(static_cast<float>(static_cast<int>(position >> 8 & 0xffffff)), 0x1p-24f)} {
  }
};

/// Along the four rows first, then between them.
template <class Input>
struct CubicResized : Scaled<Input> {
  static constexpr Offers offers = Offers::single_values;
  using Value = WithChannel<typename Input::Value, float>;
  using Scaled<Input>::input, Scaled<Input>::x, Scaled<Input>::y;

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const CubicTaps down{y, static_cast<int>(row)}, across{x, static_cast<int>(col)};
    Value sum{};
    // A real loop, so that the steps before it are not inlined sixteen times.
    ISOGRID_NO_UNROLL
    for (int tap = 0; tap < CubicTaps::count; ++tap)
      sum = add_weighted(sum, along(down.first + tap, across), down.weights[tap]);
    return sum;
  }

  /// For any row.
  ISOGRID_HD ISOGRID_INLINE Value along(int row, const CubicTaps& taps) const {
    return taps.weighted_sum([&](int tap) { return input.at(y.clamped(row), x.clamped(taps.first + tap)); });
  }
};

struct Bicubic {
  static constexpr StepTraits traits{.name = "resize cubic",
                                     .footprint = Footprint::resample,
                                     .cost = 60,
                                     .sizing = Sizing::uniform,
                                     .taps = 16,
                                     .scheme = Scheme::cubic,
                                     .works_in_floats = true};

  template <class Input>
  using Image = CubicResized<Input>;
};

}  // namespace isogrid::detail
