#pragma once

#include "isogrid/steps/stencils/demosaic_definition.hpp"
#include "isogrid/steps/stencils/stencil.hpp"

namespace isogrid {
namespace detail {

Recipe window_stage(Demosaic demosaic, CpuBorder border);

}  // namespace detail

/// RGB from a sensor's one channel, by bilinear interpolation. It keeps the type of the channel.
inline detail::Stencil<detail::Demosaic, 3, 3, Border> demosaic(Bayer layout) {
  // No other border keeps each pixel's color.
  return {{}, {layout}, Border::reflect_101};
}

}  // namespace isogrid
