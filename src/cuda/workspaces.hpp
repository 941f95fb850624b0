#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cuda/context.hpp"
#include "memory/workspace.hpp"

// The library is not told when a caller's stream ends, and a new stream may get its handle while its work
// still runs. So workspaces belong to the context. A stream keeps getting the same one for as long as it has
// work in flight; after that any stream may take it over. There are never more than streams were busy at
// once.
namespace isogrid::detail {

/// The work that uses it has to be in the stream by the time that the last copy of the pointer goes. During a
/// capture it gives the one that all graphs share, which serves for reports only.
std::shared_ptr<Workspace> claim_workspace(const Stream& stream);

/// The report of that stream's work, or else of a graph's, which may have replayed on any stream.
std::optional<OverflowReport> take_overflow_report(const Context& context, std::uint64_t stream_id);

}  // namespace isogrid::detail
