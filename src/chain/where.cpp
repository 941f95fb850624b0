#include "isogrid/chain/where.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace isogrid::detail {

void require_mask_fits(const Shape& input, const Shape& mask) {
  if (input.items() == 0) return;
  if (!input.uniform() || !mask.uniform())
    throw ShapeError{
        "where: a mask needs images that are known to be of one size; resize them, or give a test"};
  const bool same_images = mask.rows() == input.rows() && mask.cols() == input.cols();
  if (!same_images || (mask.items() != 1 && !std::ranges::equal(mask.extents(), input.extents())))
    throw ShapeError{text("where: a mask of ", shape_text(mask.extents()), " for a chain of ",
                          shape_text(input.extents()), "; give it the same extents, or those of one image")};
}

}  // namespace isogrid::detail
