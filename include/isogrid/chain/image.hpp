#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/memory/wide_access.hpp"
#include "isogrid/planner/declaration.hpp"

// An image is one item of a batch at one step of a chain. It holds no pixels: it computes them on request
// from the image before it. That is how a kernel fuses steps. Every image has
//
//   using Value;
//   static constexpr Lineage lineage;
//   static constexpr Offers offers;
//   Index rows() const, cols() const;
//   Value at(Index row, Index col) const;       its definition, for any position inside it
namespace isogrid::detail {

/// The quicker ways to an image's values. Each gives the bits of `at`, and includes those before it.
enum class Offers {
  single_values,
  /// `bool has_runs(const Area&)` says whether `Run<Value, N> run<N>(row, col)` may be used all over an area.
  runs,
  /// `has_blends(const Area&)` and `blend(row, col, weight)`: see `blend_of`.
  blends,
};

/// Rows `top` to `bottom` and columns `left` to `right` of an image, all four included.
struct Area {
  Index top, left, bottom, right;
};

template <class Image>
ISOGRID_HD ISOGRID_INLINE bool has_runs(const Image& image, [[maybe_unused]] const Area& area) {
  if constexpr (Image::offers >= Offers::runs)
    return image.has_runs(area);
  else
    return true;
}

template <class Image>
ISOGRID_HD ISOGRID_INLINE bool has_blends(const Image& image, const Area& area) {
  if constexpr (Image::offers == Offers::blends)
    return image.has_blends(area);
  else
    return has_runs(image, area);
}

template <class Image>
ISOGRID_HD ISOGRID_INLINE bool is_inside(const Image& image, const Area& area) {
  return area.top >= 0 && area.left >= 0 && area.bottom < image.rows() && area.right < image.cols();
}

/// For an area that may reach beyond the image.
template <class Image>
ISOGRID_HD ISOGRID_INLINE bool has_runs_inside(const Image& image, const Area& area) {
  return is_inside(image, area) && has_runs(image, area);
}

/// Only where `has_runs`.
template <int N, class Image>
ISOGRID_HD ISOGRID_INLINE Run<typename Image::Value, N> run_of(const Image& image, Index row, Index col) {
  if constexpr (Image::offers >= Offers::runs)
    return image.template run<N>(row, col);
  else
    return make_run<N>([&](int i) { return image.at(row, col + i); });
}

/// The same, converted to floats.
template <int N, class Image>
ISOGRID_HD ISOGRID_INLINE auto floats_of(const Image& image, Index row, Index col) {
  using Value = typename Image::Value;
  using Floats = WithChannel<Value, float>;
  if constexpr (Image::lineage.in_memory && SmallUnsigned<ChannelOf<Value>>) {
    const auto biased = load_biased<ChannelOf<Value>, N * channels_of<Value>>(image.memory.address(row, col));
    return make_run<N>([&](int i) {
      return make_pixel<Floats>([&](int c) { return biased[i * channels_of<Value> + c] - integer_bias; });
    });
  } else {
    const auto values = run_of<N>(image, row, col);
    return make_run<N>([&](int i) {
      return make_pixel<Floats>([&](int c) { return static_cast<float>(channel(values[i], c)); });
    });
  }
}

/// The linear blend, as floats, of the pixels at `col` and `col + 1`; a weight of 1 gives exactly the second.
/// Only where `has_blends`.
template <class Image>
ISOGRID_HD ISOGRID_INLINE auto blend_of(const Image& image, Index row, Index col, float weight) {
  if constexpr (Image::offers == Offers::blends) {
    return image.blend(row, col, weight);
  } else {
    const auto pair = run_of<2>(image, row, col);
    return lerp_pixels(select(weight < 1, pair[0], pair[1]), pair[1], weight);
  }
}

/// The steps before one that has a list. If they give a single image, that serves every item.
template <class Before>
struct BroadcastInput {
  const Before& before;
  bool is_single;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const { return before.image(is_single ? 0 : item); }
};

/// Steps that run in one kernel, as plain bytes. `Last` is the definition of a step: it has
/// `image(before, item)`, where `before.image(item)` is what the steps before it give.
template <class Before, class Last>
struct Fused {
  Before before;
  Last last;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const { return last.image(before, item); }
};

}  // namespace isogrid::detail
