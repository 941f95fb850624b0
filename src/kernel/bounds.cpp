#include "isogrid/memory/bounds.hpp"

#include "core/text.hpp"
#include "engine/describe.hpp"
#include "isogrid/core/error.hpp"

namespace isogrid::detail {

void throw_out_of_bounds(std::span<const Index> index, std::span<const Index> extents) {
  std::string listed;
  for (const Index along_axis : index) listed += text(listed.empty() ? "" : ", ", along_axis);
  const auto position = engine::running_position();
  throw ShapeError{text("View: index (", listed, ") is outside extents of ", shape_text(extents),
                        position ? ", in " + engine::describe(*position) : "")};
}

}  // namespace isogrid::detail
