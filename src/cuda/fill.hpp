#pragma once

#include <cstddef>
#include <span>

#include "cuda/context.hpp"
#include "isogrid/memory/executor.hpp"

namespace isogrid::detail {

/// A memset for elements of any size. The stream's context must be current.
void fill_on(const Stream& stream, const Rows& to, std::span<const std::byte> element);

}  // namespace isogrid::detail
