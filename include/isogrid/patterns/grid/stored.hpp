#pragma once

#include "isogrid/chain/packed_image.hpp"
#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/planner/stored_images.hpp"

// The sink that ends one kernel of a chain, and the source that starts the next. `Ragged` images may
// differ in size.
namespace isogrid::detail {

template <class T, bool Ragged>
struct Storing {
  StoredImages images;

  ISOGRID_HD ISOGRID_INLINE PackedOutput<T> image(Index item) const {
    return {{images.start_of(item), images.pitch}};
  }
};

template <class Sink>
inline constexpr bool stores_ragged = false;

template <class T>
inline constexpr bool stores_ragged<Storing<T, true>> = true;

template <class T, bool Ragged>
struct Stored {
  StoredImages images;

  ISOGRID_HD ISOGRID_INLINE Packed<T> image(Index item) const {
    const Size size = Ragged ? images.size_of(item) : images.largest;
    return {{images.start_of(item), images.pitch}, size.height, size.width};
  }
};

}  // namespace isogrid::detail
