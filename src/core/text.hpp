#pragma once

#include <sstream>
#include <string>

namespace isogrid::detail {

/// The parts, printed one after another: how every message is put together.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

}  // namespace isogrid::detail
