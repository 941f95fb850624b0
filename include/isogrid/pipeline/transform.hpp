#pragma once

#include <memory>
#include <vector>

#include "isogrid/pipeline/erased_steps.hpp"
#include "isogrid/steps/sinks/frame_ring.hpp"
#include "isogrid/steps/sinks/nv12.hpp"

namespace isogrid {
namespace detail {

/// A sink whose types are known only at run time. See src/pipeline/sinks.hpp.
class PipelineSink;
using SinkPtr = std::shared_ptr<const PipelineSink>;

/// The array's last axis is that of the channels.
SinkPtr packed_sink(Array pixels, std::string_view name = "write");
SinkPtr planar_sink(Array planes);
SinkPtr planes_sink(std::vector<Array> planes);
SinkPtr nv12_planes_sink(Array luma, Array chroma, const RgbToYuv& to_yuv);
SinkPtr forked_sink(SinkPtr first, SinkPtr second);
SinkPtr sink_through(const Pipeline& operation, SinkPtr next);
/// See NextFrame.
SinkPtr ring_sink(Array ring, Index* written);

template <class T, int Rank>
Array array_of_numbers(const View<T, Rank>& view) {
  return array_of(region_of(view), dtype_of(pixel_type_of<T>), {});
}

template <class T, int Rank>
SinkPtr erased_sink(const Write<T, Rank>& sink) {
  return packed_sink(array_of_pixels(sink.view));
}
template <class T, int Rank>
SinkPtr erased_sink(const Planar<T, Rank>& sink) {
  return planar_sink(array_of_numbers(sink.view));
}
template <class T, int Rank, int N>
SinkPtr erased_sink(const WritePlanes<T, Rank, N>& sink) {
  std::vector<Array> planes;
  for (const View<T, Rank>& view : sink.views.values) planes.push_back(array_of_numbers(view));
  return planes_sink(std::move(planes));
}
template <int Rank>
SinkPtr erased_sink(const WriteNv12<Rank>& sink) {
  const auto& [luma, chroma, to_yuv] = sink.definition;
  return nv12_planes_sink(array_of_pixels(luma), array_of_pixels(chroma), to_yuv);
}
template <class T>
SinkPtr erased_sink(const NextFrame<T>& sink) {
  return ring_sink(array_of_numbers(sink.ring), sink.written);
}
template <class Op, class Next>
SinkPtr erased_sink(const Through<Op, Next>& sink) {
  return sink_through(sink.op, erased_sink(sink.next));
}
template <class First, class Second>
SinkPtr erased_sink(const Fork<First, Second>& sink) {
  return forked_sink(erased_sink(sink.first), erased_sink(sink.second));
}

void transform_pipeline(const Executor& exec, const PipelineChain& chain, const PipelineSink& sink);

}  // namespace detail

/// For a chain with a Pipeline in it. Any file may call this with any executor: on `Cuda` and `Emulator` the
/// kernels are compiled when they are first needed.
template <class Sink>
void transform(const Executor& exec, const PipelineChain& chain, const Sink& sink) {
  if constexpr (requires { erased_sink(sink); })
    detail::transform_pipeline(exec, chain, *erased_sink(sink));
  else
    static_assert(std::is_same_v<Sink, detail::BrokenSink>,
                  "isogrid: a chain with a Pipeline in it ends in a built-in sink, such as write(view)");
}

}  // namespace isogrid
