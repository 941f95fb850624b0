#include "isogrid/chain/geometry/resize.hpp"

#include "core/text.hpp"

namespace isogrid::detail {

Resize::Resize(Size size) : size_{size}, x_{size.width}, y_{size.height} {
  if (size.width < 0 || size.height < 0)
    throw ShapeError{text("resize: a width of ", size.width, " and a height of ", size.height,
                          "; neither can be negative")};
}

Shape Resize::shape(const Shape& input) const {
  input.require_int_sides("resize");
  Shape output = input.with_size(size_);
  if (input.empty() && !output.empty())
    throw ShapeError{text("resize: an image of ", input.rows(), " x ", input.cols(),
                          " has no pixels to make ", output.rows(), " x ", output.cols(),
                          " from; skip empty images")};
  return output;
}

}  // namespace isogrid::detail
