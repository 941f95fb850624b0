#pragma once

#include "isogrid/core/integers.hpp"

namespace isogrid::detail {

/// That a pattern had more results than room. A GPU finds out only when the call has long returned.
struct OverflowReport {
  Index passed = 0, capacity = 0;
};

}  // namespace isogrid::detail
