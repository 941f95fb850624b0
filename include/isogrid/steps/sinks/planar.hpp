#pragma once

#include "isogrid/chain/sink.hpp"
#include "isogrid/steps/sinks/planar_definition.hpp"

namespace isogrid {

namespace detail {

template <class T>
struct PlanarSink : SinkBase {
  template <class Definition, class Loop>
  static CpuSink cpu_sink(const Definition& sink, const Loop& loop) {
    loop.template as<T>().close();
    const auto find = [](const Definition& of, Index item, MemoryRows* planes) {
      for (int c = 0; c < channels_of<typename Loop::Value>; ++c) planes[c] = of.image(item).planes[c];
    };
    return memory_sink({sink, find}, /*packed=*/false);
  }
};

template <class T, int Rank>
struct Planar : PlanarSink<T> {
  using Takes = AnyPixel;
  template <class Value>
  static constexpr bool takes = Pixel<Value>;

  View<T, Rank> view;

  template <class Value>
  WritingPlanar<T, Rank> bind(Binding& binding, const Shape& shape) const {
    shape.require_fit(view.extents(), channels_of<Value>, "planar");
    binding.writes(region_of(view));
    return {view};
  }
};

template <class T, int Rank, int N>
struct WritePlanes : PlanarSink<T> {
  using Takes = Channels<N>;
  template <class Value>
  static constexpr bool takes = PixelFor<Value, Vec<T, N>>;

  Run<View<T, Rank>, N> views;

  template <class Value>
  WritingPlanes<T, Rank, N> bind(Binding& binding, const Shape& shape) const {
    for (const View<T, Rank>& view : views.values) {
      shape.require_fit(view.extents(), 0, "write_planes");
      binding.writes(region_of(view));
    }
    return {views};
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
    return detail::Planar<T, Rank>{{}, view};
  else
    return detail::BrokenSink{};
}

/// The sink with a view for each channel, each with its own pointer and pitch.
template <class T, int Rank, std::same_as<View<T, Rank>>... Others>
  requires(!std::is_const_v<T> && std::same_as<T, detail::ChannelOf<T>>)
detail::WritePlanes<T, Rank, 1 + sizeof...(Others)> write_planes(View<T, Rank> first, Others... others) {
  return {{}, {{first, others...}}};
}

}  // namespace isogrid
