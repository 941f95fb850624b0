#pragma once

#include <span>

#include "isogrid/pipeline/pipeline.hpp"
#include "isogrid/pipeline/strided_definition.hpp"

// Sources whose pixels are known only at run time.
namespace isogrid::detail {

/// `item_of`, for a view of any type whose last `item_rank` axes make up one item.
MemoryRows rows_of(const Region& view, int item_rank, Index item);

/// The planes of an item of `{items, channels, rows, cols}`.
void find_planes(const Region& view, Index item, MemoryRows* planes);

/// Picks each value from its own address.
Recipe strided_stage(PerItem<StridedLayout> layout);

/// Reads rows x columns x channels, or a batch of those, at any strides and with no copy. The chain keeps the
/// array's owner. Throws ShapeError or TypeError for what no Pipeline takes.
PipelineChain read_array(Array pixels);

/// A batch of such images, each with its own size and strides.
PipelineChain read_arrays(std::span<const Array> images);

}  // namespace isogrid::detail
