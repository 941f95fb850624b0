#pragma once

#include <cstddef>

#include "driver_types.h"

namespace isogrid::cc::runtime {

/// The limits are an H100's.
const cudaDeviceProp& properties();

constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace isogrid::cc::runtime
