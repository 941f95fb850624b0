#include "isogrid/memory/region.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>

#include "core/text.hpp"

namespace isogrid {

std::string_view to_string(Space space) {
  switch (space) {
    case Space::host: return "host";
    case Space::device: return "device";
    case Space::pinned: return "pinned";
    case Space::managed: return "managed";
  }
  return "unknown";
}

namespace detail {

namespace {

/// The bytes that the axes with strides under `period` cover: all of one period that the region can touch, if
/// its other strides are multiples of the period. Otherwise the whole period.
Index bytes_within(const Region& region, Index period) {
  Index bytes = region.element_bytes();
  for (int axis = 0; axis < region.rank; ++axis) {
    const Index stride = region.strides[axis], steps = region.extents[axis] - 1;
    if (stride < period)
      bytes += steps * stride;
    else if (steps > 0 && stride % period != 0)
      return period;
  }
  return bytes;
}

}  // namespace

Index Region::count() const { return std::accumulate(extents, extents + rank, Index{1}, std::multiplies{}); }

Index Region::span_bytes() const {
  if (count() == 0) return 0;
  Index bytes = element_bytes();
  for (int axis = 0; axis < rank; ++axis) bytes += (extents[axis] - 1) * strides[axis];
  return bytes;
}

bool overlap(const Region& a, const Region& b) {
  if (a.count() == 0 || b.count() == 0) return false;
  const Index distance = reinterpret_cast<std::intptr_t>(b.data) - reinterpret_cast<std::intptr_t>(a.data);
  if (distance >= a.span_bytes() || -distance >= b.span_bytes()) return false;

  // Regions that interleave, such as two halves of an image, keep to separate parts of some stride.
  const auto apart_within = [&](Index period) {
    const Index phase = (distance % period + period) % period;
    return bytes_within(a, period) <= phase && phase + bytes_within(b, period) <= period;
  };
  return std::none_of(a.strides, a.strides + a.rank - 1, apart_within) &&
         std::none_of(b.strides, b.strides + b.rank - 1, apart_within);
}

void throw_bad_layout(const Region& region) {
  if (region.data == nullptr)
    throw ShapeError{text("View: a null pointer for ", shape_text(region.shape()), " elements")};
  const Index cols = region.extents[region.rank - 1];
  throw ShapeError{text("View: a pitch of ", region.strides[region.rank - 2], " bytes is less than a row of ",
                        cols, " elements, which takes ", cols * region.element_bytes(),
                        "; give the pitch in bytes, and the extents as {rows, cols}")};
}

void throw_bad_slice(const Region& region, int axis, Index first, Index count) {
  throw ShapeError{text("slice: ", count, " positions from ", first, " on axis ", axis,
                        " are not inside a view of ", shape_text(region.shape()))};
}

void throw_bad_reshape(const Region& region, std::span<const Index> wanted) {
  const Index count = std::accumulate(wanted.begin(), wanted.end(), Index{1}, std::multiplies{});
  throw ShapeError{text("reshape: a view of ", shape_text(region.shape()), " cannot become ",
                        shape_text(wanted),
                        count == region.count() ? ": it has padding; copy it into a Buffer first"
                                                : ": the numbers of elements differ")};
}

}  // namespace detail

}  // namespace isogrid
