#pragma once

#include <cstdint>
#include <string_view>

#include "core/text.hpp"
#include "isogrid/memory/region.hpp"

namespace isogrid::detail {

/// Throws ShapeError unless each element lies at a multiple of `alignment`, which is by default its size.
inline void require_aligned(const Region& view, std::string_view call, Index alignment = 0) {
  auto bits = reinterpret_cast<std::uintptr_t>(view.data);
  for (int axis = 0; axis < view.rank; ++axis) bits |= view.extents[axis] > 1 ? view.strides[axis] : 0;
  if (alignment == 0) alignment = view.element_bytes();
  if (view.count() > 0 && bits % alignment != 0)
    throw ShapeError{
        text(call, ": a view's address or pitch is no multiple of ", alignment, "; copy it to a Buffer")};
}

}  // namespace isogrid::detail
