#pragma once

#include <cstddef>

#include "isogrid/core/integers.hpp"
#include "isogrid/memory/wide_access.hpp"
#include "isogrid/patterns/cpu/vectorize.hpp"

// The CPU works on strips: parts of a row, short enough to stay in L1, with a plane for each channel.
// Hand-written SIMD moves pixels between memory and strips; one compiler-vectorised loop runs the user's
// operations over them.
namespace isogrid::detail {

inline constexpr int strip_length = 512;

/// SIMD code may run past the last pixel by this many. It also keeps the planes off each other's cache sets.
inline constexpr int strip_slack = 64;

inline constexpr int plane_stride = strip_length + strip_slack;

/// Pixel i of planes that are `plane_stride` apart.
template <class P>
struct PlanarPixels {
  const ChannelOf<P>* first;

  ISOGRID_INLINE P operator()(int i) const {
    return make_pixel<P>([&](int c) { return first[c * plane_stride + i]; });
  }
};

/// Uninitialised, and a member of whatever reads or writes rows.
template <class P>
struct Strip {
  alignas(64) ChannelOf<P> planes[channels_of<P> * plane_stride];

  PlanarPixels<P> pixels() const { return {planes}; }
};

/// Where the planes of some pixels start: in a strip, or in a sink's memory.
template <int Channels>
using PlaneStarts = Run<std::byte*, Channels>;

template <int Channels, class Channel>
PlaneStarts<Channels> starts_in_strip(Channel* first) {
  return make_run<Channels>([&](int c) { return reinterpret_cast<std::byte*>(first + c * plane_stride); });
}

/// Inlined by force: g++ takes a function that only prefetches for one that does nothing, and drops the call.
ISOGRID_INLINE void prefetch_bytes(const std::byte* first, Index bytes) {
  constexpr int cache_line = 64;
  for (Index offset = 0; offset < bytes; offset += cache_line) __builtin_prefetch(first + offset);
  __builtin_prefetch(first + bytes - 1);
}

/// The one loop: computes values 0 to `count - 1` of `fetch()`, with every operation since the last strip,
/// and stores their channels. `fetch` is called in here so that what it gives never passes through memory:
/// reloading it would wait for all earlier stores, streaming ones included.
template <class Fetch, int Channels>
void store_planes(InstructionSet set, const Fetch& fetch, int count, const PlaneStarts<Channels>& starts) {
  vectorized(set, [&fetch, &starts, count] {
    const auto pixels = fetch();
    const auto planes = starts;
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) {
      const auto pixel = pixels(i);
      unrolled<Channels>(
          [&](int c) { store(planes[c] + i * Index{sizeof channel(pixel, c)}, channel(pixel, c)); });
    }
  });
}

/// `op(pixels(i))`.
template <class Pixels, class Op>
struct MappedPixels {
  Pixels pixels;
  Op op;

  ISOGRID_INLINE auto operator()(int i) const { return op(pixels(i)); }
};

template <class Pixels, class Op>
auto mapped(const Pixels& pixels, const Op& op) {
  // A copy stays in registers, but a table, or whatever an operation owns, is not worth copying for each
  // strip.
  using Held = std::conditional_t<std::is_trivially_copyable_v<Op> && sizeof(Op) <= 256, Op, const Op&>;
  return MappedPixels<Pixels, Held>{pixels, op};
}

/// Whether the loop loads nothing narrower than a float, so that 16 pixels fill its vectors.
template <class Pixels>
inline constexpr bool fills_vectors = false;

template <class P>
inline constexpr bool fills_vectors<PlanarPixels<P>> = sizeof(ChannelOf<P>) >= 4;

template <class Pixels, class Op>
inline constexpr bool fills_vectors<MappedPixels<Pixels, Op>> = fills_vectors<Pixels>;

}  // namespace isogrid::detail
