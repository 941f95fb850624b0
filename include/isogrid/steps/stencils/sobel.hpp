#pragma once

#include "isogrid/steps/stencils/sobel_definition.hpp"
#include "isogrid/steps/stencils/stencil.hpp"

namespace isogrid {

namespace detail {

Recipe sobel_stage(Gradient which, CpuBorder border);

template <Gradient Which>
Recipe window_stage(Sobel<Which>, CpuBorder border) {
  return sobel_stage(Which, std::move(border));
}

template <Gradient Which>
using MakeSobel = MakeSquare<Sobel<Which>>;

}  // namespace detail

// Each may be called with a border.
inline constexpr detail::MakeSobel<detail::Gradient::x> sobel_x{};
inline constexpr detail::MakeSobel<detail::Gradient::y> sobel_y{};
/// The Euclidean length of the two.
inline constexpr detail::MakeSobel<detail::Gradient::magnitude> sobel_magnitude{};

}  // namespace isogrid
