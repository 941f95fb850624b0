#pragma once

#include <cstddef>

#include "check/shadow.hpp"

namespace isogrid::check {

/// One that is about to be made.
struct Access {
  Address address;
  std::size_t bytes;
  Use use;
  Address return_address = 0;
  bool is_used = true;  ///< False for a read whose value is thrown away.

  bool overlaps(const Access& other) const {
    return address < other.address + other.bytes && other.address < address + bytes;
  }
};

}  // namespace isogrid::check
