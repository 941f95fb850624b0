#pragma once

#include "isogrid/core/math.hpp"

// Maps between positions. As in OpenCV, whole numbers are the centres of pixels, and x comes before y.
namespace isogrid {

struct Affine {
  float m[2][3] = {{1, 0, 0}, {0, 1, 0}};

  ISOGRID_HD ISOGRID_INLINE Vec<float, 2> operator()(float x, float y) const {
    return {fma(m[0][0], x, fma(m[0][1], y, m[0][2])), fma(m[1][0], x, fma(m[1][1], y, m[1][2]))};
  }
};

struct Perspective {
  float m[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  ISOGRID_HD ISOGRID_INLINE Vec<float, 2> operator()(float x, float y) const {
    const auto row = [&](int i) { return fma(m[i][0], x, fma(m[i][1], y, m[i][2])); };
    return {detail::rounded_quotient(row(0), row(2)), detail::rounded_quotient(row(1), row(2))};
  }
};

/// Worked out in doubles. A singular matrix gives one that is not finite, under which a warp is all border.
ISOGRID_HD inline Perspective inverse(const Perspective& map) {
  // Products of two floats are exact as doubles, so these come out the same whether or not they are fused.
  const auto cofactor = [&](int row, int col) {
    const auto at = [&](int down, int right) { return double{map.m[(row + down) % 3][(col + right) % 3]}; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  double determinant = 0;
  for (int col = 0; col < 3; ++col) determinant = fma(double{map.m[0][col]}, cofactor(0, col), determinant);
  Perspective inverted;
  for (int i = 0; i < 9; ++i)
    inverted.m[i / 3][i % 3] = static_cast<float>(cofactor(i % 3, i / 3) / determinant);
  return inverted;
}

ISOGRID_HD inline Affine inverse(const Affine& map) {
  Perspective whole;
  for (int i = 0; i < 6; ++i) whole.m[i / 3][i % 3] = map.m[i / 3][i % 3];
  whole = inverse(whole);
  Affine inverted;
  for (int i = 0; i < 6; ++i) inverted.m[i / 3][i % 3] = whole.m[i / 3][i % 3];
  return inverted;
}

}  // namespace isogrid
