#pragma once

#include "isogrid/core/extents.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/memory/space.hpp"

namespace isogrid::detail {

/// A view with its type and rank erased, so that checks and copies are compiled once.
struct Region {
  std::byte* data = nullptr;
  Space space = Space::host;
  int rank = 0;
  Index extents[max_rank]{};
  Index strides[max_rank]{};  ///< In bytes. The last is the size of an element.

#ifndef __CUDACC_RTC__
  std::span<const Index> shape() const { return {extents, static_cast<std::size_t>(rank)}; }
#endif
  Index element_bytes() const { return strides[rank - 1]; }
  Index count() const;
  /// From the first byte to just past the last, padding included.
  Index span_bytes() const;

  bool operator==(const Region&) const = default;
};

/// Whether the two may share a byte. Exact for dense regions, and for parts of one image.
bool overlap(const Region& a, const Region& b);

[[noreturn]] void throw_bad_layout(const Region& region);
[[noreturn]] void throw_bad_slice(const Region& region, int axis, Index first, Index count);
[[noreturn]] void throw_bad_reshape(const Region& region, std::span<const Index> wanted);

}  // namespace isogrid::detail
