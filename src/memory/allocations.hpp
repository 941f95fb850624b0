#pragma once

#include <optional>

#include "isogrid/memory/executor.hpp"

namespace isogrid::detail {

/// The executor that allocated the device, pinned or managed memory at an address, if any did.
std::optional<Executor> allocator_of(const void* address);

}  // namespace isogrid::detail
