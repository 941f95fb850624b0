#include "isogrid/steps/points/where.hpp"

#include "core/text.hpp"

namespace isogrid::detail {

Shape shape_under_mask(std::span<const Shape> shapes) {
  const Shape &input = shapes[0], &mask = shapes[1];
  if (input.items() == 0) return input;
  if (!input.uniform() || !mask.uniform())
    throw ShapeError{
        "where: a mask needs images that are known to be of one size; resize them, or give a test"};
  if (!goes_with(input, mask))
    throw ShapeError{text("where: a mask of ", shape_text(mask.extents()), " for a chain of ",
                          shape_text(input.extents()), "; give it the same extents, or those of one image")};
  return input;
}

}  // namespace isogrid::detail
