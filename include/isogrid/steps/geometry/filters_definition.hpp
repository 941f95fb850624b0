#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/steps/geometry/resize_definition.hpp"

// Resizing by filters that widen with the ratio. A filter gives the window of one output pixel along one
// axis.
namespace isogrid::detail {

/// A float sum of a million taps would lose most of each. So only this many are summed as floats, and their
/// sums as doubles.
inline constexpr int taps_in_float_sum = 128;

/// Input positions `first` to `last`, which may lie beyond the ends; the pixel at the end then stands for
/// them. Position p has the weight `Filter::weight(start + (p - first) * step)`, before the weights are
/// normalised.
struct FilterWindow {
  int first, last;
  float start, step;

  ISOGRID_HD ISOGRID_INLINE bool is_short() const { return last - first < taps_in_float_sum; }

  ISOGRID_HD ISOGRID_INLINE float argument(int position) const {
    return fma(static_cast<float>(position - first), step, start);
  }
};

/// From a position in 2^-32 pixels to the centre of a pixel.
ISOGRID_HD ISOGRID_INLINE float distance_to(int pixel, std::int64_t position) {
  return static_cast<float>((2 * Index{pixel} + 1) * (Index{1} << 31) - position) * 0x1p-32f;
}

/// Keys' cubic, with a slope of -0.5 at 1.
ISOGRID_HD ISOGRID_INLINE float keys_cubic(float x) {
  constexpr float a = -0.5f;
  x = abs(x);
  const float near = fma(fma(a + 2, x, -(a + 3)), unfused_product(x, x), 1.0f);
  const float far = unfused_product(fma(fma(x - 5, x, 8.0f), x, -4.0f), a);
  return select(x < 1, near, select(x < 2, far, 0.0f));
}

enum class FilterKind { area, linear_antialiased, cubic_antialiased };

/// The share of each input pixel that the output pixel covers. Its `step` is 1; `reach` is half of that
/// cover.
struct AreaFilter {
  static constexpr FilterKind kind = FilterKind::area;
  static constexpr const char* name = "resize area";
  static constexpr double radius = 0.5;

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
    return Radius == 1 ? max(1 - abs(x), 0.0f) : keys_cubic(x);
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

/// What `sum = add(sum, position)` comes to, over the positions of a window in order.
template <class Floats, class Add>
ISOGRID_HD ISOGRID_INLINE Floats sum_over(const FilterWindow& window, const Add& add) {
  WithChannel<Floats, double> total{};
  for (Index first = window.first;; first += taps_in_float_sum) {
    const auto last = static_cast<int>(min(first + taps_in_float_sum - 1, Index{window.last}));
    Floats part{};
    for (auto position = static_cast<int>(first); position <= last; ++position) part = add(part, position);
    if (window.is_short()) return part;
    total += part;
    if (last == window.last) return saturate_cast<float>(total);
  }
}

/// The weights of one output pixel along one axis, which add up to 1.
template <class Filter>
struct FilterWeights {
  FilterWindow window;
  float reach, total;

  ISOGRID_HD ISOGRID_INLINE FilterWeights(const AxisScale& scale, int index)
      : window{Filter::window(scale, index)},
        reach{scale.reach()},
        total{sum_over<float>(window,
                              [&](float sum, int position) { return unfused_sum(sum, raw(position)); })} {}

  ISOGRID_HD ISOGRID_INLINE float operator()(int position) const {
    return rounded_quotient(raw(position), total);
  }

 private:
  ISOGRID_HD ISOGRID_INLINE float raw(int position) const {
    return Filter::weight(window.argument(position), reach);
  }
};

/// Down each column of the window first, then along the results.
template <class Input, class Filter>
struct Filtered : Scaled<Input> {
  static constexpr Offers offers = Offers::single_values;
  using Value = WithChannel<typename Input::Value, float>;
  using Scaled<Input>::input, Scaled<Input>::x, Scaled<Input>::y;

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const FilterWeights<Filter> down{y, static_cast<int>(row)}, across{x, static_cast<int>(col)};
    return sum_over<Value>(across.window, [&](const Value& sum, int input_col) {
      const auto column = sum_over<Value>(down.window, [&](const Value& above, int input_row) {
        return add_weighted(above, input.at(y.clamped(input_row), x.clamped(input_col)), down(input_row));
      });
      return add_weighted(sum, column, across(input_col));
    });
  }
};

template <class Filter>
struct ByFilter {
  static constexpr StepTraits traits{.name = Filter::name,
                                     .footprint = Footprint::resample,
                                     .cost = 12,
                                     .role = Filter::kind == FilterKind::area ? Role::area : Role::none,
                                     .sizing = Sizing::uniform,
                                     .taps = 0,
                                     .scheme = Scheme::resampling,
                                     .works_in_floats = true};
  static constexpr double radius = Filter::radius;

  template <class Input>
  using Image = Filtered<Input, Filter>;
};

}  // namespace isogrid::detail
