#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/steps/geometry/resize_definition.hpp"

// Resizing to the very bytes that Pillow gives. Its weights are worked out in doubles, and rounded to 22 bits
// of fraction. Each of its two passes sums in integers, and rounds to bytes. Every product and sum of doubles
// here is rounded where Pillow's is, since a weight that is off by one would now and then show.
namespace isogrid::detail {

inline constexpr int pillow_fraction_bits = 22;

/// sin(pi x) / (pi x), to within a few of a double's last bits, and the same on every processor.
ISOGRID_HD ISOGRID_INLINE double sinc(double x) {
  constexpr double pi = 3.141592653589793;
  const double whole = rint(x), angle = unfused_product(unfused_sum(x, -whole), pi),
               square = unfused_product(angle, angle);
  // Taylor's series of sin(angle) / angle, from its last term on.
  double series = 1;
  unrolled<11>([&](int i) {
    const int n = 2 * (11 - i);
    series = fma(unfused_product(square, -1.0 / (n * (n + 1))), series, 1.0);
  });
  if (whole == 0) return series;
  const double sign = (static_cast<int>(whole) & 1) == 0 ? 1 : -1;
  return rounded_quotient(unfused_product(unfused_product(sign, angle), series), unfused_product(x, pi));
}

/// A triangle, Keys' cubic with a slope of -0.5, or Lanczos' of three lobes.
template <int Radius>
ISOGRID_HD ISOGRID_INLINE double pillow_filter(double x) {
  x = abs(x);
  if (x >= Radius) return 0;
  const auto times_plus = [](double a, double b, double c) { return unfused_sum(unfused_product(a, b), c); };
  if constexpr (Radius == 1)
    return unfused_sum(1.0, -x);
  else if constexpr (Radius == 2)
    return x < 1 ? times_plus(unfused_product(times_plus(1.5, x, -2.5), x), x, 1)
                 : unfused_product(times_plus(times_plus(unfused_sum(x, -5.0), x, 8), x, -4), -0.5);
  else
    return unfused_product(sinc(x), sinc(rounded_quotient(x, 3.0)));
}

/// One axis of a resize.
struct PillowAxis {
  int length;    ///< Of the input.
  double scale;  ///< Input pixels for each of the output.

  /// Pillow keeps the input's length in a float.
  ISOGRID_HD ISOGRID_INLINE PillowAxis(int input, int output)
      : length{input},
        scale{rounded_quotient(double{static_cast<float>(input)}, static_cast<double>(output))} {}
};

/// The input positions of one output pixel, which all lie inside the input.
template <int Radius>
struct PillowWindow {
  double center, step;
  int first, length;

  ISOGRID_HD ISOGRID_INLINE PillowWindow(const PillowAxis& axis, int index)
      : center{unfused_product(index + 0.5, axis.scale)}, step{rounded_quotient(1.0, max(axis.scale, 1.0))} {
    const double reach = unfused_product(double{Radius}, max(axis.scale, 1.0));
    const auto end = [&](double offset) {
      return static_cast<int>(clamp(unfused_sum(unfused_sum(center, offset), 0.5), 0, axis.length));
    };
    first = min(end(-reach), axis.length - 1);
    length = max(end(reach) - first, 1);
  }

  ISOGRID_HD ISOGRID_INLINE double total() const {
    double sum = 0;
    ISOGRID_NO_UNROLL
    for (int tap = 0; tap < length; ++tap) sum = unfused_sum(sum, raw(tap));
    return sum;
  }

  ISOGRID_HD ISOGRID_INLINE int weight(int tap, double of_total) const {
    const double share = of_total != 0 ? rounded_quotient(raw(tap), of_total) : raw(tap);
    return static_cast<int>(fma(share, double{1 << pillow_fraction_bits}, share < 0 ? -0.5 : 0.5));
  }

  ISOGRID_HD ISOGRID_INLINE void weigh(int* weights) const {
    const double sum = total();
    ISOGRID_NO_UNROLL
    for (int tap = 0; tap < length; ++tap) weights[tap] = weight(tap, sum);
  }

 private:
  ISOGRID_HD ISOGRID_INLINE double raw(int tap) const {
    return pillow_filter<Radius>(
        unfused_product(unfused_sum(unfused_sum(static_cast<double>(first + tap), -center), 0.5), step));
  }
};

/// The weighted sum of one pass.
template <class Value>
struct PillowSum {
  WithChannel<Value, int> sums =
      make_pixel<WithChannel<Value, int>>([](int) { return 1 << (pillow_fraction_bits - 1); });

  ISOGRID_HD ISOGRID_INLINE void add(const Value& pixel, int weight) {
    sums = make_pixel<WithChannel<Value, int>>(
        [&](int c) { return channel(sums, c) + channel(pixel, c) * weight; });
  }

  ISOGRID_HD ISOGRID_INLINE Value bytes() const {
    return make_pixel<Value>(
        [&](int c) { return saturate_cast<std::uint8_t>(channel(sums, c) >> pillow_fraction_bits); });
  }
};

/// From version 13 on, Pillow goes down the columns first if that takes away far more.
ISOGRID_HD ISOGRID_INLINE bool pillow_starts_down(Index rows, Index cols, Size to) {
  return rows > to.height && rows - to.height > 2 * (cols - to.width);
}

template <class Input, int Radius, bool MayStartDown>
struct PillowResized : Scaled<Input> {
  static constexpr Offers offers = Offers::single_values;
  using Value = typename Input::Value;
  using Window = PillowWindow<Radius>;
  using Scaled<Input>::input, Scaled<Input>::width, Scaled<Input>::height;

  ISOGRID_HD ISOGRID_INLINE PillowAxis down() const { return {static_cast<int>(input.rows()), height}; }
  ISOGRID_HD ISOGRID_INLINE PillowAxis across() const { return {static_cast<int>(input.cols()), width}; }

  ISOGRID_HD ISOGRID_INLINE bool starts_down() const {
    return MayStartDown && pillow_starts_down(input.rows(), input.cols(), {width, height});
  }

  ISOGRID_HD Value at(Index row, Index col) const {
    const bool turned = starts_down();
    const Window earlier{turned ? down() : across(), static_cast<int>(turned ? row : col)},
        later{turned ? across() : down(), static_cast<int>(turned ? col : row)};
    const double earlier_total = earlier.total(), later_total = later.total();
    PillowSum<Value> second;
    ISOGRID_NO_UNROLL
    for (int i = 0; i < later.length; ++i) {
      PillowSum<Value> first;
      ISOGRID_NO_UNROLL
      for (int k = 0; k < earlier.length; ++k) {
        const int along = earlier.first + k, line = later.first + i;
        first.add(input.at(turned ? along : line, turned ? line : along), earlier.weight(k, earlier_total));
      }
      second.add(first.bytes(), later.weight(i, later_total));
    }
    return second.bytes();
  }
};

template <int Radius, bool MayStartDown>
struct ByPillow {
  static constexpr const char* names[2][3] = {
      {"resize pillow12_bilinear", "resize pillow12_bicubic", "resize pillow12_lanczos"},
      {"resize pillow_bilinear", "resize pillow_bicubic", "resize pillow_lanczos"}};
  static constexpr StepTraits traits{.name = names[MayStartDown][Radius - 1],
                                     .footprint = Footprint::resample,
                                     .cost = 60,
                                     .role = Role::pillow,
                                     .sizing = Sizing::uniform,
                                     .taps = 0,
                                     .scheme = Scheme::resampling};
  static constexpr double radius = Radius;

  template <class Input>
  using Image = PillowResized<Input, Radius, MayStartDown>;
};

}  // namespace isogrid::detail
