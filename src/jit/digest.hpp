#pragma once

#include <charconv>
#include <functional>
#include <string>
#include <string_view>

namespace isogrid::detail {

/// A short name for any bytes, in hexadecimal digits. It guards against accidents, and not against attacks.
inline std::string digest_of(std::string_view bytes) {
  char digits[2 * sizeof(std::size_t)];
  return {digits, std::to_chars(digits, std::end(digits), std::hash<std::string_view>{}(bytes), 16).ptr};
}

}  // namespace isogrid::detail
