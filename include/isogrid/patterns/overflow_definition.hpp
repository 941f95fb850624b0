#pragma once

#include "isogrid/memory/overflow_report.hpp"
#include "isogrid/memory/wide_access.hpp"

namespace isogrid {

/// What `compact` and `reduce_by_key` do if they have more results than their views hold.
enum class Overflow {
  fail,        ///< ShapeError: on `Cpu` from the call, and else from the next `sync`.
  keep_first,  ///< The others are dropped, and not counted.
};

namespace detail {

/// Where such a pattern leaves the number of its results.
struct KeptCount {
  std::byte* element;
  Index element_bytes, capacity;
  OverflowReport* report = nullptr;  ///< Null if the results past the capacity may be dropped.

  ISOGRID_HD ISOGRID_INLINE void put(Index found) const {
    for (Index byte = 0; byte < element_bytes; ++byte)
      element[byte] = static_cast<std::byte>(min(found, capacity) >> 8 * byte);
    if (report != nullptr && found > capacity) *report = {found, capacity};
  }
};

}  // namespace detail
}  // namespace isogrid
