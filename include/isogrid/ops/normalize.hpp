#pragma once

#include "isogrid/core/error.hpp"
#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

[[noreturn]] void throw_bad_deviation(float deviation);

ISOGRID_HD inline float reciprocal_of_deviation(float deviation) {
  const float reciprocal = rounded_quotient(1.0f, deviation);
  const bool usable = abs(reciprocal) > 0 && abs(reciprocal) <= std::numeric_limits<float>::max();
  if (!usable)
    ISOGRID_REFUSE("normalize: a deviation that cannot be divided by", throw_bad_deviation(deviation));
  return reciprocal;
}

template <class Parameters>
struct Normalize {
  using Takes = TakenWith<Parameters>;
  static constexpr StepTraits traits{.name = "normalize", .cost = 3, .channels = channels_with<Parameters>};

  Parameters mean, scale;

  template <PixelFor<Parameters> P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, float> operator()(const P& pixel) const {
    return make_pixel<WithChannel<P, float>>([&](int c) {
      return unfused_product(unfused_difference(static_cast<float>(channel(pixel, c)), channel(mean, c)),
                             channel(scale, c));
    });
  }
};

}  // namespace detail

/// (value - mean) / deviation, as floats; the division is a product with the reciprocal. Throws ValueError
/// for a deviation that is zero or not finite.
template <int N = 3>
ISOGRID_HD detail::Normalize<Vec<float, N>> normalize(const Vec<float, N>& mean,
                                                      const Vec<float, N>& deviation) {
  return {mean, detail::make_pixel<Vec<float, N>>(
                    [&](int c) { return detail::reciprocal_of_deviation(deviation[c]); })};
}

/// The same for every channel.
ISOGRID_HD inline detail::Normalize<float> normalize(float mean, float deviation) {
  return {mean, detail::reciprocal_of_deviation(deviation)};
}

}  // namespace isogrid
