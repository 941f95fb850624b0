#pragma once

#include <cstdlib>
#include <string_view>

namespace isogrid::detail {

/// Whether the environment variable is set to anything but nothing or 0.
inline bool switched_on(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value != '\0' && std::string_view{value} != "0";
}

}  // namespace isogrid::detail
