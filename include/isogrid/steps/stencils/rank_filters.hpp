#pragma once

#include "isogrid/steps/stencils/rank_filters_definition.hpp"
#include "isogrid/steps/stencils/stencil.hpp"

// Filters that pick one of a window's values, channel by channel, and so keep the pixel's type. A window
// with a NaN in it gives a NaN. Each may be called with a border, and the extremes with a WindowSide before
// it.
namespace isogrid {

namespace detail {

Recipe window_stage(PickFromWindow<Min>, CpuBorder border);
Recipe window_stage(PickFromWindow<Max>, CpuBorder border);
Recipe window_stage(MedianOfNine, CpuBorder border);
Recipe window_stage(MedianOf25, CpuBorder border);

template <class Pick, int Side>
struct MakeExtreme : StepMaker {
  template <BorderRule B = Border>
  TwoPasses<PickFromWindow<Pick>, Side, PickFromWindow<Pick>, Side, B> operator()(
      B border = Border::replicate) const {
    return {{}, {}, {}, border};
  }

  template <BorderRule B = Border>
  auto operator()(WindowSide side, B border = Border::replicate) const {
    return narrowed((*this)(border), checked_side(side, Side));
  }
};

}  // namespace detail

/// The least value of a square. Under the default border, pixels outside the image have no say.
template <int Side>
inline constexpr detail::MakeExtreme<detail::Min, Side> erode{};

/// The largest value of a square.
template <int Side>
inline constexpr detail::MakeExtreme<detail::Max, Side> dilate{};

inline constexpr detail::MakeSquare<detail::MedianOfNine> median3x3{};
inline constexpr detail::MakeSquare<detail::MedianOf25, 5> median5x5{};

}  // namespace isogrid
