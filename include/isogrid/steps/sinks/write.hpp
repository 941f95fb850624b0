#pragma once

#include "isogrid/chain/sink.hpp"
#include "isogrid/steps/sinks/write_definition.hpp"

namespace isogrid {

namespace detail {

template <class T, int Rank>
struct Write : SinkBase {
  using Takes = T;
  template <class Value>
  static constexpr bool takes = Storable<Value, T>;

  View<T, Rank> view;

  template <class Value>
  Writing<T, Rank> bind(Binding& binding, const Shape& shape) const {
    shape.require_fit(view.extents(), 0, "write");
    binding.writes(region_of(view));
    return {view};
  }

  template <class Loop>
  static CpuSink cpu_sink(const Writing<T, Rank>& sink, const Loop& loop) {
    loop.template as<ChannelOf<T>>().close();
    const auto find = [](const Writing<T, Rank>& of, Index item, MemoryRows* planes) {
      planes[0] = of.image(item).memory;
    };
    return memory_sink({sink, find}, /*packed=*/true);
  }
};

}  // namespace detail

/// The sink for packed pixels: `{rows, cols}`, or `{items, rows, cols}` (NHWC). Channels of another type are
/// converted as by `saturate_cast`.
template <class T, int Rank>
auto write([[maybe_unused]] View<T, Rank> view) {
  static_assert(!std::is_const_v<T>, "isogrid: write needs a view that is not const");
  if constexpr (std::is_const_v<T>)
    return detail::BrokenSink{};
  else
    return detail::Write<T, Rank>{{}, view};
}

}  // namespace isogrid
