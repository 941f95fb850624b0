#pragma once

#include <cstddef>
#include <span>

#include "isogrid/memory/executor.hpp"

// Ordinary memory, on which the CPU's and the emulator's back ends both stand.
namespace isogrid::detail {

/// Aligned like a GPU's allocations. Throws OutOfMemory.
void* allocate_host(std::size_t bytes);
void release_host(void* memory) noexcept;

void copy_host(const Rows& from, const Rows& to);
void fill_host(const Rows& to, std::span<const std::byte> element);

}  // namespace isogrid::detail
