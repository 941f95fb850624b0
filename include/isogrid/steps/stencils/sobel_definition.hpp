#pragma once

#include "isogrid/steps/stencils/stencil_definition.hpp"

namespace isogrid::detail {

enum class Gradient { x, y, magnitude, squared_magnitude };

template <Gradient Which>
struct Sobel {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{
      .name = Which == Gradient::squared_magnitude ? "sobel, squared" : "sobel",
      .cost = 2,
      .role = Which == Gradient::magnitude ? Role::square_root : Role::none,
      .works_in_floats = true};
  static constexpr Border default_border = Border::reflect_101;

  static Sobel<Gradient::squared_magnitude> on_square() { return {}; }

  template <class P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, float> operator()(const Window<P, 3, 3>& window) const {
    return make_pixel<WithChannel<P, float>>([&](int c) {
      const auto at = [&](int down, int right) {
        return static_cast<float>(channel(window(down, right), c));
      };
      // Both derivatives are made of the two diagonals.
      const float falling = unfused_difference(at(1, 1), at(-1, -1));
      const float rising = unfused_difference(at(-1, 1), at(1, -1));
      const float x = fma(unfused_difference(at(0, 1), at(0, -1)), 2.0f, falling + rising);
      const float y = fma(unfused_difference(at(1, 0), at(-1, 0)), 2.0f, falling - rising);
      if constexpr (Which == Gradient::x || Which == Gradient::y) {
        return Which == Gradient::x ? x : y;
      } else {
        const float square = fma(x, x, unfused_product(y, y));
        return Which == Gradient::magnitude ? isogrid::sqrt(square) : square;
      }
    });
  }
};

}  // namespace isogrid::detail
