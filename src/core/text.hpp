#pragma once

#include <sstream>
#include <string>
#include <string_view>

namespace isogrid::detail {

/// The parts, printed one after another: how every message is put together.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

/// "a, b, c"
template <class Range>
std::string listed(const Range& parts) {
  std::string list;
  for (const auto& part : parts) list += text(list.empty() ? "" : ", ", part);
  return list;
}

/// Some editors start a file of UTF-8 with this mark.
inline std::string_view without_byte_order_mark(std::string_view content) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return content.substr(content.starts_with(mark) ? mark.size() : 0);
}

}  // namespace isogrid::detail
