#pragma once

#include "isogrid/patterns/histogram.hpp"
#include "isogrid/patterns/nms.hpp"
#include "isogrid/patterns/scan.hpp"
#include "isogrid/pipeline/reduce.hpp"

// Scans and histograms of a chain with a Pipeline in it, and sorts whose types are known only at run time.
// They take any executor.
namespace isogrid::detail {

/// Throws TypeError for masked values, or for other channels than those of `sums`.
PipelineChain values_to_scan(const PipelineChain& chain, const PixelType& sums);

template <ScanElement T, int Rank, class Axis>
void scan(const Executor& exec, const PipelineChain& chain, const View<T, Rank>& sums, const Axis& axis,
          bool inclusive) {
  run_scan(exec, ValuesOfPipeline<T, false>{values_to_scan(chain, pixel_type_of<T>)}, sums, axis, inclusive);
}

const SlotCounter& slot_counter_of(const PixelType& type);

template <class Counts>
void histogram_of(const Executor& exec, const PipelineChain& chain, const Counts& counts,
                  const Binning& binning) {
  run_histogram(exec, ValuesOfPipeline<void, true>{chain}, chain.type(), slot_counter_of(chain.type()),
                counts, binning);
}

void sort_at_run_time(const Executor& exec, const Sorting& sorting);
void nms_at_run_time(const Executor& exec, const Suppression& nms);

}  // namespace isogrid::detail
