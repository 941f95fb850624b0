#include "isogrid/patterns/domain.hpp"

#include <limits>

#include "core/text.hpp"

namespace isogrid::detail {

void require_indexes_fit(std::span<const Index> extents, unsigned narrow_axes) {
  constexpr Index most = std::numeric_limits<int>::max();
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    if ((narrow_axes >> axis & 1U) != 0 && extents[axis] > most)
      throw ShapeError{text("for_each: the work is ", shape_text(extents), ", but the functor takes index ",
                            axis, " as a 32-bit type, which serves up to ", most, "; take an ig::Index")};
}

}  // namespace isogrid::detail
