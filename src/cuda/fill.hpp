#pragma once

#include <cstddef>
#include <span>

#include "isogrid/executors/cuda.hpp"

namespace isogrid::detail {

/// cudaMemset for elements of any size. The stream's device must be current.
void fill_device(CUstream_st* stream, const Rows& to, std::span<const std::byte> element);

}  // namespace isogrid::detail
