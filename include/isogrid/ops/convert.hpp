#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/error.hpp"
#include "isogrid/core/float16.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

template <class T>
struct Cast {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "cast", .cost = 3, .role = Role::cast};

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, T> operator()(const P& pixel) const {
    return saturate_cast<T>(pixel);
  }
};

template <class T>
struct Quantize {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "quantize", .cost = 16};

  float scale, zero_point;

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, T> operator()(const P& pixel) const {
    return make_pixel<WithChannel<P, T>>([&](int c) {
      return saturate_cast<T>(isogrid::rint(rounded_quotient(static_cast<float>(channel(pixel, c)), scale)) +
                              zero_point);
    });
  }
};

[[noreturn]] void throw_bad_quantization_scale(float scale);

}  // namespace detail

/// `saturate_cast<T>` as an operation.
template <class T>
ISOGRID_CONSTANT detail::Cast<T> cast{};

/// saturate(round(value / scale) + zero_point), as ONNX's QuantizeLinear. Throws ValueError unless the scale
/// is positive.
template <std::integral T>
ISOGRID_HD detail::Quantize<T> quantize(float scale, int zero_point = 0) {
  if (!(scale > 0))
    ISOGRID_REFUSE("quantize: the scale must be positive", detail::throw_bad_quantization_scale(scale));
  return {scale, static_cast<float>(zero_point)};
}

}  // namespace isogrid
