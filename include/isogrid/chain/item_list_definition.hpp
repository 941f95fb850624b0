#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/memory/wide_access.hpp"

namespace isogrid::detail {

/// An ItemList as a kernel sees it. A short list travels in the kernel's parameters: no copy precedes the
/// launch, and a captured graph keeps the list.
template <class T>
struct BoundList {
  static constexpr Index capacity = divide_up(Index{4096}, Index{sizeof(T)});

  const T* elsewhere = nullptr;
  Run<T, capacity> held;

  ISOGRID_HD ISOGRID_INLINE T operator[](Index item) const {
    if (elsewhere) return elsewhere[item];
    return held[static_cast<int>(item)];
  }

  /// For lanes that each want another entry. A GPU would fetch those from its parameters one by one; through
  /// a pointer that the compiler knows nothing of, they come from the first cache together.
  ISOGRID_HD ISOGRID_INLINE const T* entries() const {
    const T* first = elsewhere ? elsewhere : held.values;
#ifdef __CUDA_ARCH__
    asm("" : "+l"(first));
#endif
    return first;
  }

  /// For an entry that is too large to copy.
  ISOGRID_HD ISOGRID_INLINE const T& in_place(Index item) const {
    return elsewhere ? elsewhere[item] : held[static_cast<int>(item)];
  }
};

/// A list whose entries each go with an image of the batch, or all with a single image.
template <class T>
struct BoundPairs {
  BoundList<T> entries;
  bool broadcasts;

  ISOGRID_HD ISOGRID_INLINE Index input_item(Index item) const { return broadcasts ? 0 : item; }
};

}  // namespace isogrid::detail
