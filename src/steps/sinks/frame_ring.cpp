#include "isogrid/steps/sinks/frame_ring.hpp"

#include "core/text.hpp"

namespace isogrid::detail {

Extents<4> ring_extents(Index length, Extents<3> frame) {
  if (length < 1 || length > max_elements)
    throw ShapeError{text("FrameRing: a length of ", length, "; give the number of frames to keep")};
  return {2 * length, frame[0], frame[1], frame[2]};
}

}  // namespace isogrid::detail
