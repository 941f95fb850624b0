#pragma once

// One function for each fault in the arguments of a copy or a fill, which words its report.

#include <string_view>

#include "check/access.hpp"
#include "check/regions.hpp"

namespace isogrid::check {

/// Out of bounds, or in freed memory. The region is the nearest, or null.
void report_stray_transfer(const Region* region, const Access& access);
/// The name is empty for a block of the heap.
void report_copy_past_host_memory(const Access& access, Address begin, std::size_t bytes,
                                  std::string_view name);
void report_copy_in_freed_host_memory(const Access& access, Address begin, std::size_t bytes);

void report_host_memory_on_device_side(const Access& access);
void report_device_memory_on_host_side(const Region& region, const Access& access);
void report_device_memory_used_by_library(const Region& region, const Access& access);
void report_transfer_by_hosts_address(const Region& variable, const Access& access);

}  // namespace isogrid::check
