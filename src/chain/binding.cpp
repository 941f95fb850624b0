#include "isogrid/chain/binding.hpp"

#include "core/text.hpp"
#include "isogrid/memory/buffer.hpp"
#include "isogrid/memory/copy.hpp"

namespace isogrid::detail {

void Binding::reads(const Region& input, std::string_view role) {
  require_reachable(exec_, input, call_, role);
  inputs_.push_back(input);
}

void Binding::writes(const Region& output) {
  require_reachable(exec_, output, call_, "sink");
  for (const Region& input : inputs_)
    if (overlap(input, output) && !(in_place_is_safe_ && input == output))
      throw SpaceError{
          text(call_, ": the sink overlaps the chain's input; only point operations can work in place, and ",
               "only on the very same view, so write to another buffer")};
  for (const Region& other : outputs_)
    if (overlap(other, output))
      throw SpaceError{text(call_, ": two sinks overlap; give each its own memory")};
  outputs_.push_back(output);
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
  void* const memory = staged_.emplace_back(allocate(exec_, std::ssize(list), 1, Space::device)).get();
  const Extents bytes{list.size()};
  isogrid::copy(exec_, View{list.data(), bytes}, View<std::byte, 1>{memory, bytes, Space::device});
  return memory;
}

}  // namespace isogrid::detail
