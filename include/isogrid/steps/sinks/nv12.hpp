#pragma once

#include "isogrid/chain/sink.hpp"
#include "isogrid/steps/sinks/nv12_definition.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError unless each image has a chroma pair for every 2 x 2 pixels.
void require_nv12_planes(std::span<const Index> luma, std::span<const Index> chroma);

/// Takes bytes or floats.
CpuSink nv12_sink(PerItem<Nv12Output> output);

template <int Rank>
struct WriteNv12 : SinkBase {
  using Takes = Channels<3>;

  template <class Value>
  static constexpr bool takes = PixelFor<Value, RgbToYuv::Rgb>;

  WritingNv12<Rank> definition;

  template <class Value>
  WritingNv12<Rank> bind(Binding& binding, const Shape& shape) const {
    shape.require_fit(definition.luma.extents(), 0, "write_nv12");
    binding.writes(region_of(definition.luma));
    binding.writes(region_of(definition.chroma));
    return definition;
  }

  template <class Loop>
  static CpuSink cpu_sink(const WritingNv12<Rank>& sink, const Loop& loop) {
    using Channel = ChannelOf<typename Loop::Value>;
    loop.template as<std::conditional_t<std::same_as<Channel, std::uint8_t>, Channel, float>>().close();
    return nv12_sink({sink, [](const WritingNv12<Rank>& of, Index item) { return of.image(item); }});
  }
};

}  // namespace detail

/// The sink that encodes RGB from 0 to 255 into the two planes of an Nv12, or of a batch of them. A chroma
/// pair is the mean of the pixels that it covers: four, or fewer along an odd side.
template <int Rank>
  requires(Rank >= 2)
detail::WriteNv12<Rank> write_nv12(View<std::uint8_t, Rank> luma, View<Vec<std::uint8_t, 2>, Rank> chroma,
                                   YuvEncoding encoding = {}) {
  detail::require_nv12_planes(luma.extents(), chroma.extents());
  return {{}, {luma, chroma, detail::RgbToYuv{encoding}}};
}

}  // namespace isogrid
