#include "isogrid/chain/binding.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "isogrid/memory/buffer.hpp"
#include "isogrid/memory/copy.hpp"

namespace isogrid::detail {

void Binding::reads(const Region& input, std::string_view role) {
  require_reachable(exec_, input, call_, role);
  for (const Region& output : outputs_)
    if (overlap(input, output))
      throw SpaceError{text(call_, ": a ", role,
                            " overlaps a tap, or the sink of another chain; run the chain ",
                            "that writes it first, or write to another buffer")};
  inputs_.push_back({input, true});
}

void Binding::looks_up(const Region& list, std::string_view role) {
  reads(list, role);
  inputs_.back().replaceable = false;
}

void Binding::add_output(const Region& output, std::string_view role, bool in_place) {
  require_reachable(exec_, output, call_, role);
  for (const Input& input : inputs_)
    if (overlap(input.region, output) && !(in_place && input.replaceable && input.region == output))
      throw SpaceError{text(call_, ": the ", role,
                            " overlaps an input; only point operations can work in place, ",
                            "on the very same view, which nothing else reads, so write to another buffer")};
  for (const Region& other : outputs_)
    if (overlap(other, output))
      throw SpaceError{text(call_, ": one output overlaps another; give each its own memory")};
  outputs_.push_back(output);
  works_in_place_ = works_in_place_ ||
                    std::ranges::any_of(inputs_, [&](const Input& input) { return input.region == output; });
}

void Binding::next_chain() {
  for (Input& input : inputs_) input.replaceable = false;
  in_place_is_safe_ = true;
}

void Binding::require_no_capture(std::string_view reason) const {
  if (backend_of(exec_).capturing())
    throw LaunchError{text(call_, ": a graph cannot capture this, because ", reason)};
}

const void* Binding::stage(std::span<const std::byte> list, Index entries, Index limit,
                           std::string_view entry_name) {
  if (backend_of(exec_).capturing())
    throw LaunchError{text(call_, ": a graph can capture at most ", limit, " ", entry_name,
                           " from the host, not ", entries, "; pass them as a view of device memory")};
  void* const memory = kept_.emplace_back(allocate(exec_, std::ssize(list), 1, Space::device)).get();
  const Extents bytes{list.size()};
  isogrid::copy(exec_, View{list.data(), bytes}, View<std::byte, 1>{memory, bytes, Space::device});
  return memory;
}

}  // namespace isogrid::detail
