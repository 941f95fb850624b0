// The shapes that sources give, and the input that they refuse.
#include "core/text.hpp"
#include "isogrid/steps/points/lookup.hpp"
#include "isogrid/steps/sources/frames.hpp"
#include "isogrid/steps/sources/planes.hpp"

namespace isogrid::detail {

Shape shape_of_frames(std::span<const Extents<2>> frames) {
  if (frames.empty()) return Shape{Extents{0, 0, 0}};
  std::vector<Size> sizes;
  sizes.reserve(frames.size());
  for (const Extents<2>& frame : frames) {
    Shape{frame}.require_int_sides("read");
    if (frame.count() == 0)
      throw ShapeError{
          text("read: frame ", sizes.size(), " is ", shape_text(frame), "; leave empty frames out")};
    sizes.push_back({.width = frame[1], .height = frame[0]});
  }
  return Shape{Extents{frames.size(), 0, 0}}.with_sizes(std::move(sizes), "frame");
}

void throw_wrong_plane_count(std::span<const Index> extents, int channels) {
  throw ShapeError{text("read_planar<", channels, ">: the view is ", shape_text(extents),
                        "; its third axis from the end must be ", channels, " long")};
}

void throw_empty_table() { throw ShapeError{"lookup: the table is empty; give it an entry for each value"}; }

}  // namespace isogrid::detail
