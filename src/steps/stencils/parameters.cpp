#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "core/text.hpp"
#include "isogrid/steps/stencils/convolve.hpp"

namespace isogrid::detail {

void require_local_border(Border border) {
  if (border == Border::wrap)
    throw ValueError{"stencil: Border::wrap is not offered; pad with it first, and crop afterwards"};
}

int checked_side(WindowSide side, int limit) {
  if (side.length < 1 || side.length > limit || side.length % 2 == 0)
    throw ValueError{
        text("WindowSide: ", int{side.length}, "; give an odd one from 1 to the filter's limit of ", limit)};
  return side.length;
}

void find_gaussian_weights(float sigma, std::span<float> weights) {
  if (sigma < 0 || !std::isfinite(sigma))
    throw ValueError{text("gaussian: a sigma of ", sigma, "; give a positive one, or 0 for the default")};

  // Up to a side of 9, OpenCV's default is a table and not its formula.
  const std::vector<std::vector<double>> tables{
      {1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}, {4, 13, 30, 51, 60, 51, 30, 13, 4}};
  const int radius = static_cast<int>(weights.size()) / 2;
  std::vector<double> exact;
  if (sigma == 0 && radius < std::ssize(tables)) {
    exact = tables[radius];
  } else {
    const double spread = sigma > 0 ? sigma : 0.3 * (radius - 1) + 0.8;
    for (int x = -radius; x <= radius; ++x) exact.push_back(std::exp(-0.5 * x * x / (spread * spread)));
  }
  const double total = std::accumulate(exact.begin(), exact.end(), 0.0);
  std::ranges::transform(exact, weights.begin(),
                         [&](double weight) { return static_cast<float>(weight / total); });
}

}  // namespace isogrid::detail
