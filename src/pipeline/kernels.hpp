#pragma once

#include "isogrid/pipeline/reduce.hpp"

// What patterns/grid/kernels.hpp does with types, for nodes that have their definitions.
namespace isogrid::detail {

/// The definition of a sink, and what it asks of the last kernel.
struct GridSink {
  DeviceValue definition;
  Ending ending;
};

void transform_on_grid(const Executor& exec, Nodes& chain, const GridSink& sink, bool in_place);

void reduce_on_grid(const Executor& exec, std::string_view call, Nodes& chain, const Reduction& reduction,
                    const GridFold& fold);

/// See OverValues.
void launch_over_values(const Executor& exec, std::string_view call, Nodes& chain, const Grid& grid,
                        const DeviceValue& pattern);

}  // namespace isogrid::detail
