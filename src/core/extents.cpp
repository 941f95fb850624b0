#include "isogrid/core/extents.hpp"

#include <iomanip>

#include "core/text.hpp"

namespace isogrid::detail {

std::string shape_text(std::span<const Index> extents) {
  std::string joined;
  for (const Index length : extents) joined += text(joined.empty() ? "" : " x ", length);
  return joined;
}

void throw_out_of_range(const char* what, long double value, Index lowest, Index highest) {
  throw ShapeError{
      text(what, " is ", std::setprecision(20), value, "; it must be from ", lowest, " to ", highest)};
}

void throw_too_many_elements(std::span<const Index> extents) {
  throw ShapeError{text("extents of ", shape_text(extents), " are over the limit of 2^48 elements")};
}

}  // namespace isogrid::detail
