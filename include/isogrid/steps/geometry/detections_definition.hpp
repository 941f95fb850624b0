#pragma once

#include "isogrid/memory/view.hpp"
#include "isogrid/steps/geometry/crop_definition.hpp"

namespace isogrid {

/// A box as a detector gives it: corners on the edges of pixels, so the whole of a frame is 0, 0, width,
/// height.
struct Detection {
  float left = 0, top = 0, right = 0, bottom = 0;
  int frame = 0;  ///< Its image of the batch.
};

namespace detail {

/// No area if a corner is NaN, or further out than any image is large.
ISOGRID_HD ISOGRID_INLINE Rect nearest_box(const Detection& found) {
  constexpr float furthest = 0x1p29f;
  const bool sane = abs(found.left) < furthest && abs(found.top) < furthest && abs(found.right) < furthest &&
                    abs(found.bottom) < furthest;
  if (!sane) return {};
  const int x = saturate_cast<int>(found.left), y = saturate_cast<int>(found.top);
  return {.x = x,
          .y = y,
          .width = saturate_cast<int>(found.right) - x,
          .height = saturate_cast<int>(found.bottom) - y};
}

ISOGRID_HD ISOGRID_INLINE Cutout cutout_of(const Detection& found, Index frames) {
  const bool in_batch = found.frame >= 0 && found.frame < frames;
  return {in_batch ? found.frame : 0, in_batch ? nearest_box(found) : Rect{}};
}

struct ListedDetections {
  BoundList<Detection> list;
  Index frames;

  ISOGRID_HD ISOGRID_INLINE Cutout operator()(Index item) const { return cutout_of(list[item], frames); }
};

template <class Count>
struct CountedDetections {
  View<const Detection, 1> slots;
  View<const Count, 1> count;
  Index frames;

  ISOGRID_HD ISOGRID_INLINE Cutout operator()(Index item) const {
    return cutout_of(item < saturate_cast<Index>(count(0)) ? slots(item) : Detection{}, frames);
  }
};

}  // namespace detail

}  // namespace isogrid
