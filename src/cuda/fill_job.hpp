#pragma once

#include "isogrid/core/standard.hpp"

namespace isogrid::detail {

/// The parameter of the kernels in fill.cu. They differ in the size of the words that they store.
struct FillJob {
  alignas(16) std::byte pattern[1024];
  unsigned period;  ///< The words of the pattern. It divides the number of threads along x.
  std::byte* first;
  std::int64_t rows, row_bytes, pitch;
};

}  // namespace isogrid::detail
