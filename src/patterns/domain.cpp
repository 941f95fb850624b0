#include "isogrid/patterns/domain.hpp"

#include "core/text.hpp"

namespace isogrid::detail {

void require_indexes_fit(std::span<const Index> extents, std::span<const Index> longest) {
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    if (extents[axis] > longest[axis])
      throw ShapeError{text("for_each: the work is ", shape_text(extents), ", but the functor takes index ",
                            axis, " as a type that serves up to ", longest[axis],
                            " positions; take an ig::Index")};
}

}  // namespace isogrid::detail
