#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

struct Gray {
  using Takes = ThreeOrFourChannels;
  static constexpr StepTraits traits{
      .name = "gray", .cost = 4, .channels = ChannelUse::mixed, .role = Role::gray};

  static constexpr double red = 0.299, blue = 0.114;

  template <class T, int N>
    requires(N == 3 || N == 4)
  ISOGRID_HD ISOGRID_INLINE T operator()(const Vec<T, N>& rgb) const {
    // A float would round an int or a double.
    using Real = std::conditional_t<sizeof(T) <= 2 || std::same_as<T, float>, float, double>;
    // As steps away from green, so that equal channels give exactly their value.
    const auto green = static_cast<Real>(rgb[1]);
    const auto step_to = [&](int c) { return unfused_sum(static_cast<Real>(rgb[c]), -green); };
    return saturate_cast<T>(isogrid::fma(static_cast<Real>(red), step_to(0),
                                         isogrid::fma(static_cast<Real>(blue), step_to(2), green)));
  }
};

template <int Rows, int Cols>
struct ColorMatrix {
  using Takes = Channels<Cols>;
  static constexpr StepTraits traits{.name = "color_matrix", .cost = Rows + 1, .channels = ChannelUse::mixed};

  Vec<Vec<float, Cols>, Rows> matrix;
  Vec<float, Rows> offset;

  template <PixelFor<Vec<float, Cols>> P>
  ISOGRID_HD ISOGRID_INLINE Vec<float, Rows> operator()(const P& pixel) const {
    return make_pixel<Vec<float, Rows>>([&](int row) {
      float total = offset[row];
      unrolled<Cols>(
          [&](int c) { total = isogrid::fma(matrix[row][c], static_cast<float>(channel(pixel, c)), total); });
      return total;
    });
  }
};

}  // namespace detail

/// The BT.601 luma of an RGB or RGBA pixel, in the type of its channels. Put `swap_rb` before it for BGR.
ISOGRID_CONSTANT detail::Gray gray{};
/// The same, in the British spelling.
ISOGRID_CONSTANT detail::Gray grey{};

/// matrix * pixel + offset, as floats. The matrix has a row for each channel of the result.
template <int Rows, int Cols>
ISOGRID_HD detail::ColorMatrix<Rows, Cols> color_matrix(const float (&matrix)[Rows][Cols],
                                                        Vec<float, Rows> offset = {}) {
  detail::ColorMatrix<Rows, Cols> op{{}, offset};
  for (int i = 0; i < Rows * Cols; ++i) op.matrix[i / Cols][i % Cols] = matrix[i / Cols][i % Cols];
  return op;
}

}  // namespace isogrid
