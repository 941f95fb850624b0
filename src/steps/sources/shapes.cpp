// The shapes that sources give, and the input that they refuse.
#include <algorithm>

#include "core/text.hpp"
#include "isogrid/steps/points/lookup.hpp"
#include "isogrid/steps/sources/frames.hpp"
#include "isogrid/steps/sources/planes.hpp"

namespace isogrid::detail {

Shape shape_of_frames(std::span<const Extents<2>> frames) {
  if (frames.empty()) return Shape{Extents{0, 0, 0}};
  for (const Extents<2>& frame : frames) {
    Shape{frame}.require_int_sides("read");
    if (frame.count() == 0)
      throw ShapeError{text("read: frame ", &frame - frames.data(), " is ", shape_text(frame),
                            "; leave empty frames out")};
  }
  Shape batch{Extents{frames.size(), frames[0][0], frames[0][1]}};
  const auto other =
      std::ranges::find_if(frames, [&](const Extents<2>& frame) { return frame != frames[0]; });
  if (other == frames.end()) return batch;
  Size largest;
  for (const Extents<2>& frame : frames)
    largest = {std::max<Index>(largest.width, frame[1]), std::max<Index>(largest.height, frame[0])};
  return batch.with_irregular_size(text("frame 0 is ", shape_text(frames[0]), " but frame ",
                                        other - frames.begin(), " is ", shape_text(*other)),
                                   largest);
}

void throw_wrong_plane_count(std::span<const Index> extents, int channels) {
  throw ShapeError{text("read_planar<", channels, ">: the view is ", shape_text(extents),
                        "; its third axis from the end must be ", channels, " long")};
}

void throw_empty_table() { throw ShapeError{"lookup: the table is empty; give it an entry for each value"}; }

}  // namespace isogrid::detail
