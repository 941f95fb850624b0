#pragma once

// One function for each fault of an access, which words its report. `now` says who makes the access and
// where; it has no serial on the host.

#include <cstddef>
#include <string_view>

#include "check/access.hpp"
#include "check/regions.hpp"
#include "check/reports/reporter.hpp"

namespace isogrid::check {

struct CopiedGap;

enum class Race {
  plain,
  writer_lacks_fence,  ///< A flag was passed, but no fence came before it.
  reader_lacks_fence,  ///< None came between the flag and a plain read. A warning.
  same_value,          ///< A warning.
  source_in_flight,    ///< A store to what a bulk copy may yet read.
};

/// The region is null for ordinary host memory.
void report_race(const Region* region, const Access& access, Record now, Record earlier,
                 Race race = Race::plain);

/// Out of bounds, or in freed memory. The region is the nearest, or null.
void report_stray(const Region* region, const Access& access, Record now);
void report_bad_index(std::int64_t index, std::string_view array_type, Record now);
void report_misaligned(const Region* region, Address address, std::size_t alignment, Record now);
/// For shared memory of a block of the cluster that does not run.
void report_absent_block(const Region& mirror, const Access& access, Record now);
void report_constant_write(const Region& region, const Access& access, Record now);
void report_division(Record now);
/// A warning is for a value that went to a local variable, where the checker lost sight of it. `use` is where
/// the value is used, or for a warning may be; or 0.
void report_unwritten(const Region& region, const Access& access, Record now,
                      Severity severity = Severity::error, Path use = 0);
void report_copied_gap(const Access& access, Record now, const CopiedGap& gap);

void report_double_free(const Region& region, Record now);
void report_early_free(const Region& region, Address address, Record use);
void report_use_before_allocation(const Region& region, const Access& access, Record now);

void report_host_in_device_memory(const Region& region, const Access& access, Record now);
void report_host_free(const Region* region, Address address);
void report_kernel_in_host_memory(const Access& access, Record now);
void report_hosts_address_in_kernel(const Region& variable, const Access& access, Record now);

void report_leaks();

}  // namespace isogrid::check
