#pragma once

// What lies at an address that is no allocation and no variable of the device.

#include <cstddef>

#include "check/modules.hpp"

namespace isogrid::check {

struct HostArea {
  enum class Type {
    constants,      ///< Code, literals, `const` tables and virtual tables.
    statics,        ///< The writable variables of a program or library.
    thread_locals,  ///< Of the calling thread.
    other,          ///< A heap, a stack or a mapping.
    nothing,        ///< An access would crash.
  };

  Type type;
  Address begin = 0;  ///< Known for the first three.
  std::size_t bytes = 0;
};

bool is_mapped(Address address);
HostArea host_area_at(Address address);

}  // namespace isogrid::check
