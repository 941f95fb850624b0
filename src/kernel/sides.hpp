#pragma once

#include <string>

#include "core/text.hpp"
#include "isogrid/core/dim3.hpp"

namespace isogrid::detail {

/// "32 x 8 x 1"
inline std::string sides(Dim3 shape) { return text(shape.x, " x ", shape.y, " x ", shape.z); }

}  // namespace isogrid::detail
