#pragma once

#include <type_traits>

#include "isogrid/chain/binding.hpp"
#include "isogrid/chain/pitched.hpp"
#include "isogrid/chain/shape.hpp"
#include "isogrid/chain/sinks/sink.hpp"
#include "isogrid/memory/wide_access.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

template <class T>
struct PlanarOutput {
  using Channel = T;

  Pitched<T> first_plane;
  Index plane_stride;

  ISOGRID_HD ISOGRID_INLINE std::byte* address(int plane, Index row, Index col) const {
    return first_plane.address(row, col) + plane * plane_stride;
  }

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    unrolled<channels_of<Value>>(
        [&](int c) { store(address(c, row, col), stored_as<T>(channel(value, c))); });
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    unrolled<channels_of<Value>>([&](int c) {
      store_wide(address(c, row, col), make_run<N>([&](int i) { return stored_as<T>(channel(run[i], c)); }));
    });
  }
};

template <class T, int Rank>
struct Planar {
  using Takes = AnyPixel;
  template <class Value>
  static constexpr bool takes = Pixel<Value>;

  View<T, Rank> view;

  template <class Value>
  Planar bind(Binding& binding, const Shape& shape) const {
    shape.require_fit(view.extents(), channels_of<Value>, "planar");
    binding.writes(region_of(view));
    return *this;
  }

  ISOGRID_HD ISOGRID_INLINE PlanarOutput<T> image(Index item) const {
    return {item_of<3>(view, item), view.stride(Rank - 3)};
  }
};

}  // namespace detail

/// The sink with a plane for each channel: `{channels, rows, cols}`, or `{items, channels, rows, cols}`
/// (NCHW). Channels of another type are converted as by `saturate_cast`.
template <class T, int Rank>
detail::Planar<T, Rank> planar(View<T, Rank> view) {
  static_assert(!std::is_const_v<T>, "isogrid: planar needs a view that is not const");
  static_assert(Rank >= 3 && !detail::PixelTraits<T>::is_vec,
                "isogrid: planar takes a view of numbers with the axes (items,) channels, rows, cols");
  return {view};
}

}  // namespace isogrid
