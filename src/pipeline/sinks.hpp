#pragma once

#include <functional>

#include "isogrid/pipeline/transform.hpp"
#include "pipeline/kernels.hpp"
#include "pipeline/nodes.hpp"

namespace isogrid::detail {

/// A sink whose memory has been checked.
struct CheckedSink {
  std::function<CpuSink(OpenNodes&)> on_cpu;  ///< Closes the nodes.
  std::function<GridSink()> on_grid;
};

/// What reaches a sink.
struct SinkInput {
  PixelType type;
  const Shape& shape;
  int number;  ///< The sink's own, as users count.
};

class PipelineSink {
 public:
  /// Throws TypeError, ShapeError or SpaceError if the sink does not fit.
  std::function<CheckedSink(Binding&, const SinkInput&)> bind;
};

}  // namespace isogrid::detail
