#pragma once

// The parts that reports are made of.

#include <string>

#include "check/access.hpp"
#include "check/regions.hpp"
#include "check/reports/reporter.hpp"
#include "check/timelines.hpp"

namespace isogrid::check {

/// "block (1, 0, 0), thread (5, 0, 0)", "a copy on stream 3" or, for a record without a serial, "the host".
std::string who(const Record& record);

/// `what`, with the record's call stack and kernel.
Party party(std::string what, const Record& record);

/// "a write of 4 bytes by block ..."; the size is left out if it is 0.
Party access_by(const Record& record, std::size_t bytes = 0);

/// Where the address lies in or beside the region, and where that was allocated.
Party place_in(const Region& region, Address address);

/// "256 bytes of device memory" or "shared variable tile (256 bytes)".
std::string name_of(const Region& region);

/// Adds where the record's kernel was launched, if it has one.
void note_launch(Finding& finding, const Record& record);

// For an access out of bounds or in freed memory. The region is the nearest, or null. The finding lacks its
// party.
Kind kind_of_stray(const Region* region, const Access& access);
Finding describe_stray(const Region* region, const Access& access);

/// "1 byte", "2 bytes".
std::string counted(std::uint64_t count, std::string_view noun);
std::string hex(std::uint64_t value, int digits = 0);

}  // namespace isogrid::check
