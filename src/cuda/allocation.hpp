#pragma once

#include <cstddef>
#include <memory>

#include "cuda/context.hpp"
#include "isogrid/memory/space.hpp"

// Memory in the order of a stream, within CUDA's rules for one that is being captured. Each function needs
// the stream's context to be current.
namespace isogrid::detail {

/// Device memory that is asked for during a capture exists only in the graph's replays. A capture can free
/// nothing else: whatever else ends during one stays for as long as the graph, which may use it.
std::shared_ptr<void> allocate_on(const Stream& stream, std::size_t bytes, Space space);

/// See `Backend::scratch_of_graph`.
void* allocate_for_graph(const Stream& capturing, std::size_t bytes);

/// Frees what ended where it could not be freed: with a graph, or after a reset. Not during a capture.
void free_leftovers(const Stream& stream);

}  // namespace isogrid::detail
