#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/steps/geometry/resize_definition.hpp"

// The ways to resize besides bilinear. A filter gives the window of one output pixel along one axis.
namespace isogrid::detail {

/// Input positions `first` to `last`, which may lie beyond the ends; the pixel at the end then stands for
/// them. Position p has the weight `Filter::weight(start + (p - first) * step)`, before the weights are
/// normalised.
struct FilterWindow {
  int first, last;
  float start, step;

  ISOGRID_HD ISOGRID_INLINE float argument(int position) const {
    return fma(static_cast<float>(position - first), step, start);
  }
};

ISOGRID_HD ISOGRID_INLINE int whole_of(std::int64_t position) { return static_cast<int>(position >> 32); }

/// From a position in 2^-32 pixels to the centre of a pixel.
ISOGRID_HD ISOGRID_INLINE float distance_to(int pixel, std::int64_t position) {
  return static_cast<float>((2 * Index{pixel} + 1) * (Index{1} << 31) - position) * 0x1p-32f;
}

/// Keys' cubic, whose slope at 1 is `a`.
ISOGRID_HD ISOGRID_INLINE float keys_cubic(float x, float a) {
  x = abs(x);
  const float near = fma(fma(a + 2, x, -(a + 3)), unfused_product(x, x), 1.0f);
  const float far = unfused_product(fma(fma(x - 5, x, 8.0f), x, -4.0f), a);
  return select(x < 1, near, select(x < 2, far, 0.0f));
}

enum class FilterKind { cubic, area, linear_antialiased, cubic_antialiased };

/// OpenCV's and PyTorch's cubic.
struct Cubic {
  static constexpr FilterKind kind = FilterKind::cubic;
  static constexpr const char* name = "resize cubic";
  static constexpr double radius = 2;

  ISOGRID_HD ISOGRID_INLINE static float weight(float x, float) { return keys_cubic(x, -0.75f); }

  ISOGRID_HD ISOGRID_INLINE static FilterWindow window(const AxisScale& scale, int index) {
    const int first = whole_of(scale.centre(index) - (Index{1} << 31)) - 1;
    return {first, first + 3, distance_to(first, scale.centre(index)), 1};
  }
};

/// The share of each input pixel that the output pixel covers. Its `step` is 1; `reach` is half of that
/// cover.
struct AreaFilter {
  static constexpr FilterKind kind = FilterKind::area;
  static constexpr const char* name = "resize area";
  static constexpr double radius = 0.75;

  ISOGRID_HD ISOGRID_INLINE static float weight(float x, float reach) {
    return clamp(reach - abs(x) + 0.5f, 0.0f, min(reach + reach, 1.0f));
  }

  ISOGRID_HD ISOGRID_INLINE static FilterWindow window(const AxisScale& scale, int index) {
    const std::int64_t centre = scale.centre(index);
    const int first = whole_of(centre - scale.half_step());
    return {first, max(whole_of(centre + scale.half_step() - 1), first), distance_to(first, centre), 1};
  }
};

/// Pillow's: when shrinking, the kernel widens to cover all the input, and it is cut off at the ends.
template <int Radius>
struct Antialiased {
  static constexpr FilterKind kind =
      Radius == 1 ? FilterKind::linear_antialiased : FilterKind::cubic_antialiased;
  static constexpr const char* name = Radius == 1 ? "resize linear_antialiased" : "resize cubic_antialiased";
  static constexpr double radius = Radius;

  ISOGRID_HD ISOGRID_INLINE static float weight(float x, float) {
    return Radius == 1 ? max(1 - abs(x), 0.0f) : keys_cubic(x, -0.5f);
  }

  ISOGRID_HD ISOGRID_INLINE static FilterWindow window(const AxisScale& scale, int index) {
    // In 2^-30 pixels, which leaves room for the widest kernel.
    constexpr std::int64_t one = Index{1} << 30;
    const std::int64_t centre = scale.centre(index) / 4, width = max(scale.half_step() / 2, one);
    const auto first = static_cast<int>(max((centre - Radius * width + one / 2) >> 30, Index{0}));
    const auto last = static_cast<int>(min((centre + Radius * width - one / 2) >> 30, Index{scale.last()}));
    const float step = rounded_quotient(0x1p30f, static_cast<float>(width));
    return {first, last, unfused_product(distance_to(first, scale.centre(index)), step), step};
  }
};

/// A float sum of a million taps would lose most of each. So only this many are summed as floats, and their
/// sums as doubles.
inline constexpr int taps_in_float_sum = 64;

template <class Total>
ISOGRID_HD ISOGRID_INLINE WithChannel<Total, float> weighted_mean(const Total& total,
                                                                  ChannelOf<Total> weights) {
  return make_pixel<WithChannel<Total, float>>([&](int c) {
    return rounded_quotient(static_cast<float>(channel(total, c)), static_cast<float>(weights));
  });
}

/// The weighted mean of `value_at(position)` over the window of an output pixel, summed in order.
template <class Filter, class F>
ISOGRID_HD ISOGRID_INLINE auto filter_along(const AxisScale& scale, int index, const F& value_at) {
  using Value = WithChannel<decltype(value_at(0)), float>;
  const FilterWindow window = Filter::window(scale, index);
  WithChannel<Value, double> total{};
  double weights = 0;
  for (Index first = window.first; first <= window.last; first += taps_in_float_sum) {
    const auto last = static_cast<int>(min(first + taps_in_float_sum - 1, Index{window.last}));
    Value part{};
    float weights_of_part = 0;
    for (auto position = static_cast<int>(first); position <= last; ++position) {
      const float weight = Filter::weight(window.argument(position), scale.reach());
      part = add_weighted(part, value_at(clamp(position, 0, scale.last())), weight);
      weights_of_part = unfused_sum(weights_of_part, weight);
    }
    total += part;
    weights += weights_of_part;
  }
  return weighted_mean(total, weights);
}

/// Down each column of the window first, then along the results.
template <class Input, class Filter>
struct Filtered : Scaled<Input> {
  static constexpr Offers offers = Offers::single_values;
  using Value = WithChannel<typename Input::Value, float>;

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return filter_along<Filter>(this->x, static_cast<int>(col), [&](int input_col) {
      return filter_along<Filter>(this->y, static_cast<int>(row),
                                  [&](int input_row) { return this->input.at(input_row, input_col); });
    });
  }
};

template <class Filter>
struct ByFilter {
  static constexpr StepTraits traits{.name = Filter::name,
                                     .footprint = Footprint::resample,
                                     .cost = 8,
                                     .sizing = Sizing::uniform,
                                     .taps = 0,
                                     .works_in_floats = true};
  static constexpr double radius = Filter::radius;

  template <class Input>
  using Image = Filtered<Input, Filter>;
};

/// The input pixel under an output pixel's center, or under its upper left corner.
template <bool Centered>
ISOGRID_HD ISOGRID_INLINE int nearest_pixel(const AxisScale& scale, Index index, int output_length) {
  if constexpr (Centered) return scale.pixel_under(2 * index + 1, output_length);
  // OpenCV's own steps. Their rounding sometimes falls short of a corner that lies on an edge.
  const double step = 1 / (static_cast<double>(output_length) / (scale.last() + 1));
  return min(static_cast<int>(static_cast<double>(index) * step), scale.last());
}

template <class Input, bool Centered>
struct Picked : Scaled<Input> {
  static constexpr Offers offers = Offers::single_values;
  using Value = typename Input::Value;

  ISOGRID_HD ISOGRID_INLINE int input_row(Index row) const {
    return nearest_pixel<Centered>(this->y, row, this->height);
  }
  ISOGRID_HD ISOGRID_INLINE int input_col(Index col) const {
    return nearest_pixel<Centered>(this->x, col, this->width);
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return this->input.at(input_row(row), input_col(col));
  }
};

template <bool Centered>
struct ByPicking {
  static constexpr StepTraits traits{.name = Centered ? "resize nearest" : "resize nearest_floor",
                                     .footprint = Footprint::resample,
                                     .cost = 8,
                                     .sizing = Sizing::uniform};

  template <class Input>
  using Image = Picked<Input, Centered>;
};

}  // namespace isogrid::detail
