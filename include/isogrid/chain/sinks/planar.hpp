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
struct EvenlySpacedPlanes {
  Pitched<T> first;
  Index stride;

  ISOGRID_HD ISOGRID_INLINE Pitched<T> operator[](int plane) const {
    return {first.first + plane * stride, first.pitch};
  }
};

template <class T, class Planes>
struct PlanarOutput {
  using Channel = T;

  Planes planes;

  ISOGRID_HD ISOGRID_INLINE std::byte* address(int plane, Index row, Index col) const {
    return planes[plane].address(row, col);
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

  ISOGRID_HD ISOGRID_INLINE PlanarOutput<T, EvenlySpacedPlanes<T>> image(Index item) const {
    return {{item_of<3>(view, item), view.stride(Rank - 3)}};
  }
};

template <class T, int Rank, int N>
struct WritePlanes {
  using Takes = Channels<N>;
  template <class Value>
  static constexpr bool takes = PixelFor<Value, Vec<T, N>>;

  Run<View<T, Rank>, N> views;

  template <class Value>
  WritePlanes bind(Binding& binding, const Shape& shape) const {
    for (const View<T, Rank>& view : views.values) {
      shape.require_fit(view.extents(), 0, "write_planes");
      binding.writes(region_of(view));
    }
    return *this;
  }

  ISOGRID_HD ISOGRID_INLINE PlanarOutput<T, Run<Pitched<T>, N>> image(Index item) const {
    return {make_run<N>([&](int c) { return item_of<2>(views[c], item); })};
  }
};

}  // namespace detail

/// The sink with a plane for each channel: `{channels, rows, cols}`, or `{items, channels, rows, cols}`
/// (NCHW). Channels of another type are converted as by `saturate_cast`.
template <class T, int Rank>
auto planar([[maybe_unused]] View<T, Rank> view) {
  constexpr bool fits = !std::is_const_v<T> && Rank >= 3 && !detail::PixelTraits<T>::is_vec;
  static_assert(
      fits,
      "isogrid: planar takes a view of numbers, not const, with the axes (items,) channels, rows, cols");
  if constexpr (fits)
    return detail::Planar<T, Rank>{view};
  else
    return detail::BrokenSink{};
}

/// The sink with a view for each channel, each with its own pointer and pitch.
template <class T, int Rank, std::same_as<View<T, Rank>>... Others>
  requires(!std::is_const_v<T> && std::same_as<T, detail::ChannelOf<T>>)
detail::WritePlanes<T, Rank, 1 + sizeof...(Others)> write_planes(View<T, Rank> first, Others... others) {
  return {{{first, others...}}};
}

}  // namespace isogrid
