#pragma once

#include "isogrid/core/integers.hpp"

namespace isogrid {

/// Write it with named fields: `{.width = 224, .height = 224}`.
struct Size {
  CheckedInt width = 0, height = 0;

  constexpr bool operator==(const Size&) const = default;
};

/// A box of pixels, laid out as four ints. Write it with named fields.
struct Rect {
  CheckedInt x = 0, y = 0, width = 0, height = 0;

  constexpr bool operator==(const Rect&) const = default;
};

}  // namespace isogrid
