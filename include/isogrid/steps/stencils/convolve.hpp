#pragma once

#include <algorithm>
#include <span>

#include "isogrid/steps/stencils/convolve_definition.hpp"
#include "isogrid/steps/stencils/stencil.hpp"

// Linear filters, to floats. As in OpenCV, weights are laid over the image as they are written, not mirrored.
namespace isogrid {

namespace detail {

Recipe weighted_sum_stage(std::span<const float> weights, CpuBorder border);

template <int Rows, int Cols>
Recipe window_stage(const WeightedSum<Rows, Cols>& sum, CpuBorder border) {
  return weighted_sum_stage(sum.weights, std::move(border));
}

template <int Rows, int Cols>
std::span<const float> weights_in_use(const Narrowed<WeightedSum<Rows, Cols>, Rows, Cols>& sum) {
  return std::span{sum.function.weights}.subspan((Rows * Cols - sum.side) / 2, sum.side);
}

template <int Rows, int Cols>
Recipe window_stage(const Narrowed<WeightedSum<Rows, Cols>, Rows, Cols>& sum, CpuBorder border) {
  return narrowed_stage(weighted_sum_stage(weights_in_use(sum), std::move(border)), sum.side);
}

/// OpenCV's weights. Throws ValueError for a sigma that is negative or not finite.
void find_gaussian_weights(float sigma, std::span<float> weights);

}  // namespace detail

template <int Rows, int Cols, detail::BorderRule B = Border>
auto convolve(const float (&weights)[Rows][Cols], B border = Border::reflect_101) {
  detail::WeightedSum<Rows, Cols> filter{};
  for (int i = 0; i < Rows * Cols; ++i) filter.weights[i] = weights[i / Cols][i % Cols];
  return isogrid::stencil<Rows, Cols>(filter, border);
}

/// A filter along the rows and one down the columns.
template <int Cols, int Rows, detail::BorderRule B = Border>
auto separable(const float (&across)[Cols], const float (&down)[Rows], B border = Border::reflect_101) {
  detail::TwoPasses<detail::WeightedSum<Rows, 1>, Rows, detail::WeightedSum<1, Cols>, Cols, B> passes{
      {}, {}, {}, border};
  std::copy_n(across, Cols, passes.across.weights);
  std::copy_n(down, Rows, passes.down.weights);
  return passes;
}

namespace detail {

template <int Side>
struct MakeGaussian : StepMaker {
  template <BorderRule B = Border>
  auto operator()(float sigma = 0, B border = Border::reflect_101) const {
    float weights[Side];
    find_gaussian_weights(sigma, weights);
    return isogrid::separable(weights, weights, border);
  }

  template <BorderRule B = Border>
  auto operator()(WindowSide side, float sigma = 0, B border = Border::reflect_101) const {
    const int length = checked_side(side, Side);
    float weights[Side]{};
    find_gaussian_weights(sigma, std::span{weights}.subspan((Side - length) / 2, length));
    return narrowed(isogrid::separable(weights, weights, border), length);
  }
};

}  // namespace detail

/// May be called with a WindowSide, a sigma, and then a border. With a sigma of 0 or none, it takes the one
/// that OpenCV picks for that side.
template <int Side>
inline constexpr detail::MakeGaussian<Side> gaussian{};

}  // namespace isogrid
