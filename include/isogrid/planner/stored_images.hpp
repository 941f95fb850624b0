#pragma once

#include "isogrid/core/rect.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid::detail {

/// Items `first` to `first + count - 1` of a batch.
struct Items {
  Index first = 0, count = 0;
};

/// Where the images of a stored step lie in the workspace. Each has the room of the largest.
struct StoredImages {
  std::byte* memory = nullptr;
  Items items;
  Index pitch = 0, item_bytes = 0;
  Size largest;
  Size* sizes = nullptr;  ///< Null if all have that size. The pass that stores them fills it in.

  ISOGRID_HD ISOGRID_INLINE std::byte* start_of(Index item) const {
    return memory + (item - items.first) * item_bytes;
  }

  ISOGRID_HD ISOGRID_INLINE Size size_of(Index item) const {
    return sizes != nullptr ? sizes[item - items.first] : largest;
  }

  ISOGRID_HD ISOGRID_INLINE void note_size(Index item, Index rows, Index cols) const {
    if (sizes != nullptr)
      sizes[item - items.first] = {.width = static_cast<int>(cols), .height = static_cast<int>(rows)};
  }
};

}  // namespace isogrid::detail
